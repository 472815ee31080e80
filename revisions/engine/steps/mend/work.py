"""A text under repair. The model suggests small edits, and code keeps those that bring a check closer."""

from collections.abc import Callable
from itertools import count
from typing import ParamSpec, TypeVar

from revisions.engine.base.paths import StepPath
from revisions.engine.base.phrasing import listed
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.parts import fits, outline_of
from revisions.engine.evaluation.comparison import verdict_on
from revisions.engine.evaluation.damage import damage
from revisions.engine.ports import CHECKER, Prompt, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.replies import written_text
from revisions.engine.prompting.structured import Schema, Structured
from revisions.engine.revision.correcting import corrections, is_a_gain, outcomes
from revisions.engine.revision.state import RevisionState
from revisions.engine.rubrics.checks.base import Outcome
from revisions.engine.rubrics.checks.style import Punctuation
from revisions.engine.text import prose
from revisions.engine.text.bounds import confine
from revisions.engine.text.edits import Edit, apply_edits, compose, for_criterion

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound=Structured)

# After so many replies in a row that aren't what was asked for, this model won't be mending anything.
MOST_UNREADABLE = 2


class Standing(Value):
    outcomes: dict[str, Outcome]
    """As they will be after the checker's edits, so that a closing line still to come counts towards the length."""
    harmed: bool = False


def standing(brief: Brief, old: str, new: str, *, drafted: bool) -> Standing:
    corrected = apply_edits(new, corrections(brief, new, drafted=drafted, at_any_cost=True))
    # A model's own draft may lose a figure or gain one. The person's may not.
    strict = bool(brief.original)
    harmed = old != new and (
        any(damage(brief, old, new))
        or bool(prose.literals(old) - prose.literals(new))
        or any(c.own or (strict and c.unsourced and c.kind != "placeholder") for c in brief.fact_changes(old, new))
    )
    return Standing(outcomes=outcomes(brief, corrected), harmed=harmed)


def outcome_as_it_is(brief: Brief, key: str, text: str) -> Outcome:
    return next(check.run(text, brief.original) for criterion, check in brief.checks if criterion.key == key)


class Work:
    def __init__(self, rt: Runtime, path: StepPath, state: RevisionState, text: str) -> None:
        self.rt, self.brief, self.text, self.drafted, self.model = rt, state.brief, text, state.drafted_here, CHECKER
        self._state, self._bounds = state, state.bounds
        self.edits: list[Edit] = []
        self.outcomes: dict[str, Outcome] = {}
        self._path, self._steps, self._original, self._unreadable = path, count(1), text, 0

    async def begin(self) -> None:
        self.outcomes = (await self.step(standing, self.brief, self.text, self.text, drafted=self.drafted)).outcomes

    async def step(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.rt.step(self._next(), work, *args, **kwargs)

    def off(self, key: str) -> float:
        return sum(self.outcomes[key].misses.values())

    def may_mend(self, key: str) -> bool:
        return not self._bounds.restrict or any(fault.key == key for fault in self._state.faults)

    def may_change(self, place: prose.Span) -> bool:
        return self._bounds.can_reach(self.text, place)

    @property
    def body(self) -> prose.Span:
        (start, end), editable = self.brief.body(self.text), self._bounds.editable(self.text)
        return prose.Span(start := max(start, editable.start), max(start, min(end, editable.end)))

    async def places(self, key: str) -> list[prose.Span]:
        return list(filter(self.may_change, (await self.step(outcome_as_it_is, self.brief, key, self.text)).spans))

    def prompt(
        self, name: str, schema: Schema, max_tokens: int, temperature: float = 0, /, **context: object
    ) -> Prompt:
        """Prompts leave out the whole text where they can: on a small machine, reading it is most of the cost."""
        context = {"brief": self.brief, "text": self.text, **context}
        if not fits(self.brief, self._state.context, self.text):
            context |= {"brief": self.brief.model_copy(update={"own_draft": ""}), "text": outline_of(self.text)}
        return Prompt(
            role="writer",
            messages=prompts.render(name, **context),
            max_tokens=max_tokens,
            temperature=temperature,
            reply_schema=schema,
        )

    async def ask(
        self, name: str, model: type[S], schema: Schema, max_tokens: int, temperature: float = 0, /, **context: object
    ) -> S:
        return (await self.ask_each(model, [self.prompt(name, schema, max_tokens, temperature, **context)]))[0]

    async def ask_each(self, model: type[S], questions: list[Prompt]) -> list[S]:
        """Side by side. Nothing may depend on which reply comes first, or a resumed run would go another way."""
        if self._unreadable >= MOST_UNREADABLE:
            return [model() for _ in questions]
        replies = await self.rt.gather(*(self.rt.ask(self._next(), question) for question in questions))
        answers = [model.read(reply) for reply in replies]
        self.model = replies[-1].model
        self._unreadable = self._unreadable + len(answers) if all(one.is_empty for one in answers) else 0
        return answers

    async def next_sentence(self, place: int, wanted: str) -> str:
        """As plain text: writing JSON, a small model uses half as many of the words that it is given."""
        if self._unreadable >= MOST_UNREADABLE:
            return ""
        before = " ".join(prose.sentences(self.text[:place])[-2:])
        marks = [mark for _, c in self.brief.checks if isinstance(c, Punctuation) and not c.max for mark in c.marks]
        context = {"brief": self.brief, "before": before, "wanted": wanted, "banned": listed(marks, last="or")}
        messages = prompts.render("next_sentence", **context)
        reply = await self.rt.ask(
            self._next(), Prompt(role="writer", messages=messages, max_tokens=120, temperature=0.5)
        )
        line = written_text(reply)
        line = line[1:-1] if line[:1] == line[-1:] == '"' and line.count('"') == 2 else line
        usable = line and "\n" not in line and len(prose.split_sentences(line)) <= 2
        self.model, self._unreadable = reply.model, 0 if usable else self._unreadable + 1
        return line if usable else ""

    async def keep(self, key: str, *edits: Edit) -> bool:
        """Makes the edits if no check is the worse for them, one is better, and they do no damage."""
        caused = for_criterion(key, self.text, edits)
        if self._bounds.restrict and (await self.step(confine, self._bounds, self.text, caused)).held_back:
            return False
        new = apply_edits(self.text, caused)
        after = await self.step(standing, self.brief, self.text, new, drafted=self.drafted)
        if after.harmed or not is_a_gain(self.outcomes, after.outcomes):
            return False
        self.edits, self.text, self.outcomes = compose(self._original, self.edits, caused), new, after.outcomes
        return True

    async def revert_unneeded_edits(self, key: str) -> None:
        """Takes back the edits for a check that later ones have made needless, the largest first."""
        for edit in sorted(self.edits, key=lambda edit: len(edit.text) - (edit.end - edit.start)):
            if self.off(key) or edit.findings != (key,):
                continue
            text = apply_edits(self._original, rest := [other for other in self.edits if other != edit])
            after = await self.step(standing, self.brief, text, text, drafted=self.drafted)
            if all(verdict_on(self.outcomes[k], outcome) != "worse" for k, outcome in after.outcomes.items()):
                self.edits, self.text, self.outcomes = rest, text, after.outcomes

    def _next(self) -> StepPath:
        return self._path / next(self._steps)
