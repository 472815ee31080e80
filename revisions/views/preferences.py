"""Preferences, what a person's edits propose, and examples."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Invalid, Refusal
from revisions.engine.flows.propose import Proposed
from revisions.engine.preferences.reading import as_criteria
from revisions.engine.preferences.taste import budget
from revisions.models import Document, Example, Preference, Proposal, Rubric
from revisions.queries import preferences as queries
from revisions.queries.connections import choices, least_context
from revisions.queries.documents import brief_of, documents_of
from revisions.queries.lookup import one
from revisions.queries.rubrics import saved_rubrics
from revisions.queries.runs import outcome_of
from revisions.services import enforcing, proposals
from revisions.services import preferences as services
from revisions.views.access import Request, document_for, page
from revisions.views.progress import Progress
from revisions.views.review import back


def _list(request: Request, refusal: Refusal | None = None, editing: UUID | None = None) -> HttpResponse:
    member, context_tokens = request.member, least_context(choices())
    rows = list(queries.preferences_of(member))
    clashes = queries.clashes_among(rows)
    rubrics = list(saved_rubrics(member.workspace).filter(archived=False))
    looking = member.workspace.runs.filter(flow="propose", author=request.user).defer("inputs").last()
    context: dict[str, Any] = {
        "preferences": [
            (row, clashes[row.pk], as_criteria(row.text), queries.enforced_in(row, rubrics)) for row in rows
        ],
        "proposals": queries.proposals_of(member),
        "unread": queries.unread_clues(member).count(),
        "progress": Progress(looking, None) if looking else None,
        "looked": outcome_of(looking, Proposed),
        "examples": queries.examples_of(member.workspace).defer("version__text"),
        "rubrics": rubrics,
        "budget": budget(context_tokens),
        "refusal": refusal,
        "editing": editing,
        "chosen_scope": request.POST.get("scope", "document" if "document" in request.GET else "").partition(":")[0],
        "here": request.GET.urlencode(),
    }
    # Where one click enforces a preference that has no rubric or document of its own: where the person is at work.
    document = (
        documents_of(member.workspace)
        .filter(
            place=Document.Place.INBOX, edition__rubric__rubric__listed=True, edition__rubric__rubric__archived=False
        )
        .first()
    )
    context["home"] = document.current.rubric.rubric if document else next(reversed(rubrics), None)
    if asked := request.GET.get("document"):
        context["document"] = document = one(documents_of(member.workspace), asked)
        brief = brief_of(document, document.manager.baseline)
        context["taste"] = queries.taste_for(document, request.user, brief, context_tokens)
    template = "preferences/_proposals.html" if request.htmx.target == "proposals" else "preferences/list.html"
    return render(request, template, context, status=refusal.status if refusal else 200)


def _acting(request: Request, act: Callable[[], object], editing: UUID | None = None) -> HttpResponse:
    try:
        act()
    except Refusal as refusal:
        return _list(request, refusal, editing)
    return redirect(f"{reverse('preferences')}?{request.GET.urlencode()}".removesuffix("?"))


def _owner(request: Request) -> services.Owner | None:
    scope, _, id = request.POST.get("scope", "").partition(":")
    return queries.owner_named(request.member, scope, id) if scope else None


@page("GET", "POST")
def preferences(request: Request) -> HttpResponse:
    def add() -> None:
        text, workspace = request.POST.get("text", ""), request.member.workspace
        services.add_preference(workspace=workspace, author=request.user, text=text, owner=_owner(request))

    return _list(request) if request.method == "GET" else _acting(request, add)


@page("GET", "POST", of=Preference)
def preference(request: Request, id: UUID) -> HttpResponse:
    preference, action = one(queries.preferences_of(request.member), id), request.POST.get("action")
    if request.method == "GET":
        uses = Paginator(queries.uses_of(preference), 50).get_page(request.GET.get("page"))
        return render(request, "preferences/uses.html", {"preference": preference, "page": uses})

    def change() -> None:
        if action == "delete":
            services.delete_preference(preference, author=request.user)
        elif action in ("on", "off"):
            services.change_preference(preference, author=request.user, enabled=action == "on")
        else:
            text = request.POST.get("text", "")
            services.change_preference(preference, author=request.user, text=text, owner=_owner(request))

    return _acting(request, change, editing=None if action else id)


@page("GET", "POST", of=Preference, reads="editor")
def enforce(request: Request, id: UUID) -> HttpResponse:
    """Says what it will touch, and does that once the form comes back."""
    preference, given = one(queries.preferences_of(request.member), id), request.POST or request.GET
    scope, _, named = given.get("into", "").partition(":")
    into = queries.owner_named(request.member, scope, named) if scope else None
    if not isinstance(into, Rubric | Document | None):
        raise Invalid("Criteria belong to a rubric or a document.")
    plan, refusal = enforcing.Enforcement.of(preference, into), None
    if request.method == "POST":
        try:
            documents = [
                document_for(request, one) for one in request.POST.getlist("document")[: enforcing.MOST_OFFERED]
            ]
            enforcing.enforce(plan, author=request.user, share="share" in request.POST, documents=documents)
        except Refusal as refused:
            refusal = refused
        else:
            also = f", and in {counted(len(documents), 'documents')}" if documents else ""
            messages.success(request, f"It is now enforced in “{plan.name}”{also}.")
            return redirect("preferences")
    clashes = queries.clashes_among(list(queries.preferences_of(request.member)))[preference.pk]
    context = {"plan": plan, "into": given.get("into", ""), "clashes": clashes, "refusal": refusal}
    return render(request, "preferences/enforce.html", context, status=refusal.status if refusal else 200)


@page("POST", of=Proposal)
def answer(request: Request, id: UUID) -> HttpResponse:
    proposal = one(request.member.workspace.proposals.filter(person=request.user), id)

    def act() -> None:
        if request.POST.get("action") == "decline":
            proposals.decline(proposal)
            messages.success(request, "Declined. It won't be proposed again.")
        else:
            proposals.approve(
                proposal, by=request.member, text=request.POST.get("text", "").strip(), owner=_owner(request)
            )

    return _acting(request, act, editing=id)


@page("POST")
def look(request: Request) -> HttpResponse:
    return _acting(request, lambda: proposals.start_looking(request.member))


@page("POST", of=Document)
def keep_reason(request: Request, id: UUID, decision: UUID) -> HttpResponse:
    document = document_for(request, id)
    text = one(document.decisions.all(), decision).reason
    services.add_preference(workspace=document.workspace, author=request.user, text=text)
    messages.success(request, "Kept as a preference. Every later draft and revision is given it.")
    return redirect(document)


@page("POST", of=Document)
def keep_example(request: Request, id: UUID, number: int) -> HttpResponse:
    services.keep_example(document := document_for(request, id), author=request.user, number=number)
    messages.success(request, "Kept as an example. Drafts for similar tasks are shown it, with its facts taken out.")
    return back(request, document)


@page("POST", of=Example)
def remove_example(request: Request, id: UUID) -> HttpResponse:
    example = one(queries.examples_of(request.member.workspace), id)
    return _acting(request, lambda: services.remove_example(example, author=request.user))
