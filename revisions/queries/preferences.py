"""Preferences, examples and proposals, as one person may see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Left

from revisions.engine.base.refusals import Invalid
from revisions.engine.briefs.brief import Brief
from revisions.engine.preferences import taste
from revisions.engine.preferences.reading import Relation, lacking, relation
from revisions.engine.text.tokens import as_plain_text
from revisions.models import Clue, Document, Example, Membership, Preference, Proposal, Rubric, Use, User, Workspace
from revisions.queries.documents import documents_of, preferences_for
from revisions.queries.lookup import one
from revisions.queries.rubrics import saved_rubrics, within

# An example that is longer could fit no budget.
_LONGEST_EXAMPLE = 8 * taste.MOST_TOKENS + 4


@dataclass(frozen=True)
class Clash:
    other: Preference
    relation: Relation
    wins: bool | None
    """Whether this one does. None where neither is narrower."""


def preferences_of(member: Membership) -> QuerySet[Preference]:
    """With counts of the versions written to its present wording: `used`, `breached` and `untold`."""
    current = Q(uses__text=F("text"))
    return (
        member.workspace.preferences.filter(Q(person=None) | Q(person=member.user_id))
        .select_related("rubric__edition", "document__edition__rubric")
        .annotate(
            used=Count("uses", filter=current),
            breached=Count("uses", filter=current & Q(uses__breached=True)),
            untold=Count("uses", filter=current & Q(uses__breached=None)),
        )
        .order_by("created_at")
    )


def owner_named(member: Membership, scope: str, id: str | None) -> Workspace | User | Rubric | Document:
    match scope:
        case "workspace":
            return member.workspace
        case "person":
            return member.user
        case "rubric":
            return one(saved_rubrics(member.workspace), id or "")
        case "document":
            return one(documents_of(member.workspace), id or "")
    raise Invalid("A preference belongs to a person, the workspace, a rubric or a document.")


def uses_of(preference: Preference) -> QuerySet[Use]:
    return preference.uses.select_related("version__document").defer("version__text").order_by("-created_at")


def clashes_among(preferences: Sequence[Preference]) -> dict[UUID, list[Clash]]:
    """Between those that are on, and that one run could be given together."""
    on = [preference for preference in preferences if preference.enabled]
    reach = {p.pk: _rubrics_of(p) for p in on}
    found: dict[UUID, list[Clash]] = {preference.pk: [] for preference in preferences}
    for number, this in enumerate(on):
        for other in on[:number]:
            apart = this.document_id and other.document_id and this.document_id != other.document_id
            mine, theirs = reach[this.pk], reach[other.pk]
            if apart or (mine and theirs and not (mine <= theirs or theirs <= mine)):
                continue
            if how := relation(this.text, other.text):
                lead = taste.SCOPES.index(other.scope) - taste.SCOPES.index(this.scope)
                found[this.pk].append(Clash(other, how, lead > 0 if lead else None))
                found[other.pk].append(Clash(this, how, lead < 0 if lead else None))
    return found


def _rubrics_of(preference: Preference) -> set[str]:
    if preference.document:
        return within(preference.document.current.rubric)
    return within(preference.rubric.current) if preference.rubric else set()


def enforced_in(preference: Preference, rubrics: Sequence[Rubric]) -> list[str]:
    """The names of its document, or of those of the rubrics that have all that it would add."""
    if document := preference.document:
        return [] if lacking(preference.text, document.current.rubric.value.criteria) else [document.title]
    values = (rubric.current.value for rubric in rubrics)
    return [rubric.name for rubric in values if not lacking(preference.text, rubric.criteria)]


def examples_of(workspace: Workspace) -> QuerySet[Example]:
    return workspace.examples.select_related("version__document")


def taste_for(document: Document, person: User | None, brief: Brief, context: int) -> taste.Taste:
    """Examples are for drafting, so a document with the person's own draft gets none."""
    examples = [] if brief.own_draft else _examples_for(document)
    return taste.choose(brief, context, [row.value for row in preferences_for(document, person)], examples)


def _examples_for(document: Document) -> list[taste.Example]:
    kept = Example.objects.filter(workspace=document.workspace_id).exclude(version__document=document)
    usable = kept.exclude(version__document__place=Document.Place.BIN).values_list(
        "version__document",
        "version__document__title",
        Left("version__text", _LONGEST_EXAMPLE),
        Left("version__document__edition__task", 2000),
        "version__document__edition__rubric__content__name",
    )
    return [
        taste.Example(document=str(id), title=title, text=as_plain_text(text), about=f"{task} {rubric}")
        for id, title, text, task, rubric in usable
    ]


def proposals_of(member: Membership) -> QuerySet[Proposal]:
    """Those that wait for an answer, and still have edits to show for themselves."""
    rows = member.workspace.proposals.filter(person=member.user_id, status=Proposal.Status.OPEN)
    return rows.filter(pk__in=Clue.objects.filter(person=member.user_id).values("proposal")).prefetch_related(
        "clues__document"
    )


def unread_clues(member: Membership) -> QuerySet[Clue]:
    """What code made nothing of, and no model has looked at."""
    rows = Clue.objects.filter(person=member.user_id, document__workspace=member.workspace_id)
    return rows.filter(read=False, proposal=None).order_by("-created_at")
