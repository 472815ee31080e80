"""A weak writer goes on to say what it changed, in words of every kind. So it is asked to put its text in tags."""

import regex

from revisions.engine.ports import Prompt, Reply
from revisions.engine.prompting.prompts import tag_for


def enclosing(prompt: Prompt, old: str) -> Prompt:
    tag, (*earlier, last) = tag_for(old, "text"), prompt.messages
    last = last.model_copy(update={"content": f"{last.content} Put it between <{tag}> and </{tag}>."})
    return prompt.model_copy(update={"messages": (*earlier, last)})


def enclosed(reply: Reply, old: str) -> Reply:
    """It is whole if its tag was closed, even where the remarks after it were cut off."""
    tag = tag_for(old, "text")
    before, *rest = regex.split(rf"<(/?){tag}>", reply.text)
    if not rest:
        return reply
    if rest[0]:  # Only closed.
        return reply.model_copy(update={"text": before, "cut_off": False})
    # It may enclose each paragraph, and leave the author's title outside.
    pieces = rest[1::2]
    title = before if before.strip() != old.strip() and old.lstrip().startswith(before.strip()) else ""
    text = "\n\n".join(filter(None, map(str.strip, [title, *pieces[::2]])))
    return reply.model_copy(update={"text": text, "cut_off": reply.cut_off and len(pieces) % 2 == 1})


def untagged(unfinished: str) -> str:
    """For the page, as it is written."""
    return regex.sub(r"(?s)\A\s*<(text\d*)>\s*(.*?)(?:</\1>.*)?\Z", r"\2", unfinished)
