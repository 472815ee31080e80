"""Asks a model where a run can go on without the answer."""

from revisions.engine.base.paths import StepPath
from revisions.engine.ports import Asker, LimitReached, Prompt, Reply
from revisions.engine.prompting.enclosing import enclosed, enclosing


async def ask(rt: Asker, path: StepPath, prompt: Prompt) -> Reply | None:
    """None means that the budget was spent."""
    try:
        return await rt.ask(path, prompt)
    except LimitReached:
        return None


async def ask_to_revise(rt: Asker, path: StepPath, prompt: Prompt, old: str, *, enclose: bool) -> Reply | None:
    reply = await ask(rt, path, enclosing(prompt, old) if enclose else prompt)
    return enclosed(reply, old) if reply and enclose else reply
