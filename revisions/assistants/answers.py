"""What the tools answer: less than the API does, since all of it goes into an assistant's context."""

from typing import Annotated
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from pydantic import BaseModel, Field

from revisions.engine.base.phrasing import clipped
from revisions.engine.evaluation.audit import Query
from revisions.engine.evaluation.critique import Result
from revisions.engine.rubrics.rubric import Criterion
from revisions.models import Document, Run
from revisions.queries.blockers import blockers_of
from revisions.queries.comments import Discussion, threads_of
from revisions.queries.control import locks_of
from revisions.queries.review import version_with_results

MOST_COMMENTS = 30


class Standard(BaseModel):
    name: str
    must: bool
    meaning: str

    @classmethod
    def of(cls, criterion: Criterion) -> "Standard":
        meaning = criterion.check.describe() if criterion.check else criterion.description
        return cls(name=criterion.name, must=criterion.must, meaning=meaning)


class StoredRubric(BaseModel):
    id: UUID
    name: str
    description: str
    criteria: list[Standard]


class Fault(BaseModel):
    quote: str
    problem: str


class Mark(BaseModel):
    criterion: str
    status: str
    detail: str
    faults: list[Fault]

    @classmethod
    def of(cls, result: Result) -> "Mark":
        faults = [Fault(quote=finding.quote, problem=finding.problem) for finding in result.standing_findings]
        detail = result.reason or result.detail
        return cls(criterion=result.criterion, status=result.status, detail=detail, faults=faults)


class Checks(BaseModel):
    passed: bool
    marks: list[Mark]
    unchecked: Annotated[list[Standard], Field(description="Criteria that take a reader's judgement.")]


class Thread(BaseModel):
    quote: str
    posts: list[str]

    @classmethod
    def of(cls, discussion: Discussion) -> "Thread":
        posts = [f"{one.who}: {clipped(one.text, 1000)}" for one in discussion.comments]
        if (left_out := len(posts) - MOST_COMMENTS) > 0:
            posts[1 : 1 + left_out] = [f"({left_out} earlier replies are left out.)"]
        return cls(quote=clipped(discussion.words, 300), posts=posts)


class Listed(BaseModel):
    document: UUID
    title: str
    standing: str

    @classmethod
    def of(cls, document: Document) -> "Listed":
        return cls(document=document.pk, title=document.title, standing=document.manager.reason)


class Standing(Listed):
    page: Annotated[str, Field(description="Where a person reads it, and decides.")]
    working: Annotated[bool, Field(description="A run is under way. Call read_document until it isn't.")]
    task: str
    facts: str
    criteria: list[Standard]
    locked: Annotated[list[str], Field(description="Wording that has to stay as it is.")]
    baseline: int | None
    candidate: int | None
    version: Annotated[int | None, Field(description="The one that the rest is about.")]
    text: str = ""
    marks: list[Mark] = []
    comparison: str = ""
    comments: Annotated[list[Thread], Field(description="What colleagues have said, and nobody has resolved.")] = []
    more_comments: Annotated[int, Field(description="How many further threads there are.")] = 0
    queries: Annotated[list[Query], Field(description="Changes of meaning that a person has to confirm.")] = []
    blockers: Annotated[list[str], Field(description="Why it can't be relied on unread.")] = []


def standing_of(document: Document, run: Run | None, number: int | None, address: str) -> Standing:
    manager, edition = document.manager, document.current
    standing = Standing(
        **dict(Listed.of(document)),
        page=f"{settings.PUBLIC_URL or address}{reverse('document', args=[document.pk])}",
        working=bool(run and run.unfinished and not run.asking),
        task=edition.task,
        facts=edition.material,
        criteria=list(map(Standard.of, edition.rubric.value.criteria)),
        locked=list(locks_of(document)),
        baseline=manager.baseline,
        candidate=manager.candidate,
        version=number or manager.candidate or manager.baseline,
    )
    if standing.version:
        version = version_with_results(document, standing.version)
        standing.text = version.text
        threads = [one for one in threads_of(document, version.text) if not one.first.resolved]
        standing.comments = list(map(Thread.of, threads[:MOST_COMMENTS]))
        standing.more_comments = len(threads[MOST_COMMENTS:])
        standing.blockers = [blocker.detail for blocker in blockers_of(document, version.number)]
        for critique in list(version.critiques.all())[-1:]:
            standing.marks = list(map(Mark.of, critique.value.results))
        for row in list(version.comparisons.all())[-1:]:
            comparison = row.value.under(edition.number)
            standing.comparison, standing.queries = comparison.summary, list(comparison.open_queries)
    return standing
