"""Makes criteria of a preference. What that would touch is said first, and nothing else is touched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.preferences.reading import as_criteria, lacking
from revisions.engine.rubrics.rubric import Criterion, build_rubric
from revisions.models import Document, Preference, Rubric, User
from revisions.queries.documents import documents_of
from revisions.queries.rubrics import all_includers_of, within
from revisions.services.documents import add_own_criteria, change_document
from revisions.services.preferences import change_preference
from revisions.services.rubrics import add_criteria, create_rubric

HOUSE_STYLE = "House style"
MOST_OFFERED = 50


@dataclass(frozen=True)
class Enforcement:
    preference: Preference
    into: Rubric | Document | None
    """None for a house style that is yet to be made."""

    @classmethod
    def of(cls, preference: Preference, into: Rubric | Document | None) -> "Enforcement":
        """By default, where the preference applies, or in the house style."""
        house = preference.workspace.rubrics.filter(listed=True, archived=False, edition__content__name=HOUSE_STYLE)
        return cls(preference, into or preference.document or preference.rubric or house.first())

    @property
    def name(self) -> str:
        if isinstance(self.into, Document):
            return self.into.title
        return self.into.current.value.name if self.into else HOUSE_STYLE

    @property
    def is_for_a_document(self) -> bool:
        return isinstance(self.into, Document)

    @cached_property
    def criteria(self) -> list[Criterion]:
        """Checks, where code can read it."""
        if self.into is None:
            return as_criteria(self.preference.text)
        edition = self.into.current.rubric if isinstance(self.into, Document) else self.into.current
        return lacking(self.preference.text, edition.value.criteria)

    @property
    def includers(self) -> list[str]:
        """The saved rubrics that follow this one's changes."""
        found = all_includers_of(self.into) if isinstance(self.into, Rubric) else ()
        return [rubric.current.value.name for rubric in found if rubric.listed]

    @property
    def documents(self) -> list[tuple[Document, bool]]:
        """Recent ones that could be given it too, each with whether it uses the rubric."""
        if isinstance(self.into, Document):
            return []
        recent = documents_of(self.preference.workspace).filter(place=Document.Place.INBOX)[:MOST_OFFERED]
        without = (one for one in recent if lacking(self.preference.text, one.current.rubric.value.criteria))
        rows = [(one, self.into is not None and str(self.into.pk) in within(one.current.rubric)) for one in without]
        return sorted(rows, key=lambda row: not row[1])


@transaction.atomic
def enforce(
    plan: Enforcement, *, author: User | None, share: bool = False, documents: Sequence[Document] = ()
) -> Rubric | Document:
    """`share` lets a private preference be read by all. Each of `documents` gains these criteria, and no others."""
    preference, into = plan.preference, plan.into
    if preference.person_id and not share:
        why = "This preference is private, and everyone in the workspace can read a criterion. Set `share` to go ahead."
        raise Conflict(why, code="private")
    if not plan.criteria and not documents:
        raise Invalid("That is among its criteria already.")
    was = into.edition_id if into else None
    if into is None:
        content = build_rubric({"name": HOUSE_STYLE, "criteria": plan.criteria})
        into = create_rubric(workspace=preference.workspace, author=author, content=content)
    elif isinstance(into, Document):
        documents = [into, *(other for other in documents if other != into)]
    elif plan.criteria:
        add_criteria(into, author=author, criteria=plan.criteria)
    for document in documents:
        if isinstance(into, Rubric) and document.current.rubric_id == was:
            change_document(document, author=author, criteria=into)
        elif missing := lacking(preference.text, document.current.rubric.value.criteria):
            add_own_criteria(document, author=author, criteria=missing)
    if into == preference.document:  # A rubric's stays on, for the documents on its earlier editions.
        change_preference(preference, author=author, enabled=False)
    return into
