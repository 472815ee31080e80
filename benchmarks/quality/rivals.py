"""What people would use instead. Each starts from the product's own first draft, and knows the same criteria."""

import asyncio
import logging

from benchmarks.quality.calls import NotStored
from benchmarks.quality.product import Run
from revisions.engine.base.paths import StepPath
from revisions.engine.ports import FlowFailed, Message, Prompt, Reply
from revisions.engine.prompting.replies import written_text
from revisions.engine.revision.correcting import corrections, outcomes
from revisions.engine.steps.write import draft, draft_prompt
from revisions.engine.text.edits import apply_edits
from revisions.llm.chat import ModelFault

CRITIQUE = "Critique your text against the task and the criteria. List what should be improved, briefly."
REWRITE = "Rewrite the text to address that critique. Reply with the finished text only."
DSPY_ATTEMPTS = 3


def passed(brief, text):
    """The share of the product's checks that a text passes."""
    results = outcomes(brief, text).values()
    return sum(outcome.status == "pass" for outcome in results) / len(results) if text else 0


async def first_draft(model, brief):
    run = Run(model)
    try:
        return (await draft(run, StepPath("draft"), brief)).text, run.tab
    except FlowFailed:
        return "", run.tab


async def best_of_n(model, brief, tokens):
    """Drafts until `tokens` are spent, finishing the last. It stops at a text that passes, as none could beat that."""
    best, tab = await first_draft(model, brief)
    while tab.tokens < tokens and passed(brief, best) < 1:
        text = written_text(await tab.ask(draft_prompt(brief)))
        best = text if passed(brief, text) > passed(brief, best) else best
    return best, tab


def with_the_checker(brief, text):
    return apply_edits(text, corrections(brief, text, drafted=True))


async def self_refine(model, brief):
    """Critique, rewrite, keep the last, unless that was cut off."""
    first, tab = await first_draft(model, brief)
    prompt, text = draft_prompt(brief), first
    for request in (CRITIQUE, REWRITE):
        turns = Message(role="assistant", content=text), Message(role="user", content=request)
        prompt = prompt.model_copy(update={"messages": (*prompt.messages, *turns)})
        reply = await tab.ask(prompt)
        text = reply.text
    return written_text(reply) or first, tab


async def dspy_refine(model, brief):
    """DSPy's `Refine`, rewarded by the checks. Its first attempt is the shared draft; the rest is its own."""
    import dspy  # noqa: PLC0415  No other arm needs it.

    logging.getLogger("dspy").setLevel(logging.ERROR)
    first, tab = await first_draft(model, brief)
    loop, lm15, room, faults = asyncio.get_running_loop(), dspy.lm15, draft_prompt(brief).max_tokens, []

    class Stored:
        supports_response_schema, supported_params = True, {"response_format"}

        def complete(self, request):
            turns = [Message(role=turn.role, content=turn.parts[0].text) for turn in request.messages]
            asked = Prompt(
                role="writer",
                messages=(Message(role="system", content=request.system), *turns),
                max_tokens=room,
                temperature=request.config.temperature,
                reply_schema=(request.config.response_format or {}).get("schema"),
                strict=False,
            )
            try:
                reply = asyncio.run_coroutine_threadsafe(tab.ask(asked), loop).result()
            except (NotStored, ModelFault) as fault:  # Refine would count it as a bad attempt, and go on.
                faults.append(fault)
                raise
            said = lm15.Message.assistant(reply.text or " ")
            ending = "length" if reply.cut_off else "stop"
            return lm15.Response(id=None, model=model.name, message=said, finish_reason=ending, usage=lm15.Usage())

    class Write(dspy.Module):
        def __init__(self):
            self.write = dspy.Predict("task, criteria -> text")

        def forward(self, task, criteria):
            if not attempts:
                attempts.append(dspy.Prediction(text=first))
                dspy.settings.trace.append((self.write, {"task": task, "criteria": criteria}, attempts[0]))
                return attempts[0]
            return self.write(task=task, criteria=criteria)

    def reward(inputs, prediction):
        """The share of the criteria that the text meets."""
        return passed(brief, prediction.text)

    def refine():
        criteria = "; ".join(criterion.wording for criterion in brief.rubric.criteria)
        with dspy.context(lm=dspy.BaseLM(model.name, engine=Stored(), temperature=0.7, cache=False, num_retries=0)):
            refined = dspy.Refine(Write(), N=DSPY_ATTEMPTS, reward_fn=reward, threshold=1, fail_count=2 * DSPY_ATTEMPTS)
            return refined(task=brief.task, criteria=criteria)

    attempts = []
    result = await asyncio.to_thread(refine)
    if faults and getattr(faults[0], "code", "") != "context_too_long":
        raise faults[0]
    return written_text(Reply(text=result.text if result else "", model="")) or first, tab
