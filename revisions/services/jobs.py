"""What a person asks of an improving run, and the frozen inputs that come of it."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_remark
from revisions.engine.briefs.brief import Version as Written
from revisions.engine.evidence.claims import checkable
from revisions.engine.evidence.sources import Source
from revisions.engine.planning.estimate import to_read_once
from revisions.engine.planning.outline import is_long
from revisions.engine.ports import Role
from revisions.engine.revision.job import ROUNDS, Deliberation, Job
from revisions.engine.revision.state import fingerprint
from revisions.engine.text.bounds import Bounds, Depth
from revisions.engine.text.places import chosen
from revisions.engine.text.prose import Span
from revisions.models import Document, User, Version
from revisions.queries.connections import Choice, least_context
from revisions.queries.control import dismissals_of, locks_of, overrulings_of, queries_for
from revisions.queries.conversation import recent_turns
from revisions.queries.documents import basis_of, brief_of, parents_of, version_of
from revisions.queries.history import ancestry
from revisions.queries.judges import effort_for, use_of
from revisions.queries.originals import original_of
from revisions.queries.preferences import taste_for
from revisions.queries.review import (
    accepted_by_a_person,
    current_comparison,
    latest_critique,
    rejected_versions,
)
from revisions.queries.sources import has_sources, sources_of

Calls = Annotated[int, Field(ge=1, le=10_000)]
Tokens = Annotated[int, Field(ge=1, le=100_000_000)]
Seconds = Annotated[int, Field(ge=1, le=86_400)]
_IF_GIVEN = Field(default=None, exclude_if=lambda value: value is None)


class Selection(BaseModel):
    """A passage, by its offsets in code points or by a quotation that stands once in the text."""

    model_config = ConfigDict(extra="forbid")

    start: int | None = None
    end: int | None = None
    quote: str = ""

    def place_in(self, text: str) -> Span:
        if self.start is not None and self.end is not None:
            return chosen(text, (self.start, self.end))
        return chosen(text, None, valid_remark(self.quote, "selection"))


class RunOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rounds: Annotated[int, Field(ge=0, le=20, description="0 critiques and compares without revising.")] = ROUNDS
    note: str | None = None
    from_version: int | None = None
    selection: Selection | None = None
    depth: Depth = "rewrite"
    auto_accept: bool = False
    attended: bool = False
    deliberate: Annotated[bool | None, Field(description="By default, for a draft of 3,000 words or more.")] = None
    plan_first: Annotated[bool, Field(description="Wait for the plan to be approved. It needs `attended`.")] = False
    min_confidence: Annotated[float, Field(ge=0, le=1, description="A planner that is less sure asks.")] = 0.5
    max_replans: Annotated[int, Field(ge=0, le=5, description="For each section.")] = 2
    check_claims: Annotated[bool, Field(description="Those in the selection, or all that state a fact.")] = False
    max_calls: Calls = 200
    max_tokens: Tokens = 500_000
    max_seconds: Seconds = 7200


class Limits(BaseModel):
    """Higher ones, for a run to go on under."""

    model_config = ConfigDict(extra="forbid")

    max_calls: Calls | None = _IF_GIVEN
    max_tokens: Tokens | None = _IF_GIVEN
    max_seconds: Seconds | None = _IF_GIVEN


def refuse_if_it_cant_finish(job: Job, options: RunOptions) -> None:
    """Before the first call, rather than after the last."""
    if not job.start or job.start.number in job.critiques:
        return
    calls, tokens = to_read_once(job.brief, job.context, job.start.text) or (0, 0)
    if calls > options.max_calls or tokens > options.max_tokens:
        raise Invalid(
            f"Just reading this text once takes at least {calls:,} calls and {tokens:,} tokens, and revising it about "
            f"five times that. The run's limits are {options.max_calls:,} calls and {options.max_tokens:,} tokens. "
            "Raise them, or split the text.",
            code="over_the_limits",
        )


def start_and_bounds(document: Document, options: RunOptions) -> tuple[Version | None, Bounds]:
    manager = document.manager
    number = manager.candidate or manager.baseline if options.from_version is None else options.from_version
    if number is None:
        if options.selection or options.depth != "rewrite":
            raise Invalid(
                "There is no text yet to select from, proofread, edit or condense. Give a draft, or choose rewrite."
            )
        return None, Bounds()
    start = version_of(document, number)
    selection = options.selection.place_in(start.text) if options.selection else None
    return start, Bounds.of(
        start.text, options.depth, locks_of(document), selection, tokens=bool(original_of(document, number))
    )


def job_for(
    document: Document,
    author: User | None,
    options: RunOptions,
    models: dict[Role, Choice],
    start: int | None,
    bounds: Bounds,
) -> Job:
    manager = document.manager
    numbers = {number for number in (start, manager.baseline, manager.candidate) if number is not None}
    versions = {number: version_of(document, number).value for number in numbers}
    accepted = accepted_by_a_person(document) if numbers else set()
    for number in numbers & accepted:
        versions[number] = versions[number].model_copy(update={"read": True})
    own = _last_own(document, start, accepted) if start and start != manager.baseline else None
    reference = own or versions.get(manager.baseline or 0)
    brief, context = brief_of(document, start), least_context(models)
    taste = taste_for(document, author, brief, context)
    brief = taste.applied_to(brief)
    if brief.has_notes:
        brief = brief.model_copy(update={"conversation": recent_turns(document, start, context)})
    # Only the latest results are reused: the manager and the page go by those, whatever an earlier one said.
    basis, critic, judge = basis_of(brief), models["critic"], models["judge"]
    critiques = {
        number: made.value
        for number in numbers
        if (made := latest_critique(document, number))
        and (made.server, made.model) == (critic.server, critic.model)
        # Whoever gives a note wants its revision, and not the old text graded again.
        and (made.basis == basis or (options.rounds and brief.has_notes))
        and all(result.status != "unknown" and not result.partial for result in made.value.results)
    }
    compared = current_comparison(document, manager.candidate) if manager.candidate else None
    sources = tuple(row.value for row in sources_of(document).filter(status="ready")) if has_sources(document) else ()
    rejected = rejected_versions(document) - numbers if numbers else ()
    known = {n: versions[n].text for n in numbers} | {n: version_of(document, n).text for n in rejected}
    return Job(
        brief=brief,
        rounds=options.rounds,
        auto_accept=options.auto_accept,
        judge=use_of(judge),
        effort=effort_for(models),
        start=versions.get(start or 0),
        reference=reference,
        queries=queries_for(document, own.number if own else None),
        start_queries=tuple(query for query in queries_for(document, start) if query.status == "open"),
        baseline=versions.get(manager.baseline or 0),
        candidate=versions.get(manager.candidate or 0),
        critiques=critiques,
        candidate_is_compared=compared is not None
        and (compared.basis, compared.server, compared.model) == (basis, judge.server, judge.model),
        known_texts=tuple(fingerprint(known[number]) for number in sorted(known)),
        bounds=bounds,
        context=context,
        taste=taste,
        dismissals=dismissals_of(document),
        overrulings=overrulings_of(document, numbers),
        sources=sources,
        claims=_claims(options, sources, versions.get(start or 0), bounds),
        deliberation=_deliberation(options, by_default=is_long(brief) and not start),
    )


def _last_own(document: Document, start: int, accepted: set[int]) -> Written | None:
    """The nearest ancestor that a person wrote or accepted. One that they picked is still a model's wording."""
    written = set(document.versions.filter(by_person=True, picked=False).values_list("number", flat=True))
    for number in ancestry(parents_of(document), start):
        if number in written or number in accepted:
            return version_of(document, number).value.model_copy(update={"read": True})
    return None


def _claims(
    options: RunOptions, sources: Sequence[Source], start: Written | None, bounds: Bounds
) -> tuple[str, ...] | None:
    if not options.check_claims:
        return None
    if not sources:
        raise Invalid("There is nothing to check claims against. Add a source first.")
    if not start:
        return ()
    if not (claims := checkable(start.text, bounds.editable(start.text) if bounds.outside else None)):
        raise Invalid("No sentence there states a number, a date, a name or a quotation. Select the one to check.")
    return tuple(claims)


def _deliberation(options: RunOptions, *, by_default: bool) -> Deliberation | None:
    if options.plan_first and not options.attended:
        raise Invalid("Only an attended run can wait for its plan to be approved. Set `attended` too.")
    if not (options.plan_first or (by_default if options.deliberate is None else options.deliberate)):
        return None
    return Deliberation(
        attended=options.attended,
        plan_first=options.plan_first,
        threshold=options.min_confidence,
        replans=options.max_replans,
    )
