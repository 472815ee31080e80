"""Saved rubrics: the list, the editor, their editions, files, and how far their verdicts are trusted."""

from base64 import b64encode
from typing import get_args
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Invalid, NotFound, Refusal
from revisions.formats.rubric_file import Ending, parse_rubric, read_rubrics, starters
from revisions.forms.base import refusals_on
from revisions.forms.criteria import CriteriaEditor
from revisions.forms.files import RubricFileForm
from revisions.forms.rubrics import RubricForm, TryoutForm
from revisions.models import Rubric
from revisions.queries.exports import rubric_file
from revisions.queries.lookup import one
from revisions.queries.rubrics import history_of, included_in, saved_rubrics
from revisions.queries.trust import models_used, standing_of
from revisions.services import rubrics as services
from revisions.views.access import Request, page

MOST_CASES = 100


def _rubric(request: Request, id: UUID) -> Rubric:
    return one(saved_rubrics(request.member.workspace), id)


@page("GET")
def rubrics(request: Request) -> HttpResponse:
    saved = saved_rubrics(request.member.workspace)
    context = {"rubrics": saved.filter(archived=False), "archived": saved.filter(archived=True), "starters": starters()}
    return render(request, "rubrics/list.html", context)


@page("GET", "POST", reads="editor")
def new(request: Request) -> HttpResponse:
    return _edit(request, None)


@page("GET", "POST", of=Rubric)
def edit(request: Request, id: UUID) -> HttpResponse:
    return _edit(request, _rubric(request, id))


def _edit(request: Request, rubric: Rubric | None) -> HttpResponse:
    data, workspace = request.POST or None, request.member.workspace
    shown = rubric.current.value if rubric else starters().get(request.GET.get("starter", ""))
    initial = {**dict(shown or ()), "includes": included_in(rubric.current) if rubric else []}
    form = RubricForm(workspace, rubric, data, initial=initial)
    editor = CriteriaEditor(data, rubric.current.own_criteria if rubric else shown.criteria if shown else ())
    if form.is_valid():
        with refusals_on(form):
            given, includes = form.cleaned_data, list(form.cleaned_data["includes"])
            theirs = includes[0].current.value.criteria if includes else ()
            content = editor.rubric(theirs, name=given["name"], description=given["description"])
            if rubric:
                services.edit_rubric(
                    rubric, author=request.user, content=content, includes=includes, expected_edition=given["edition"]
                )
            else:
                services.create_rubric(workspace=workspace, author=request.user, content=content, includes=includes)
            messages.success(request, f"“{content.name}” is saved.")
            return redirect("rubrics")
    tryout = TryoutForm(workspace, initial={"sample": request.POST.get("sample")})
    context = {"rubric": rubric, "form": form, "editor": editor, "tryout": tryout}
    return render(request, "rubrics/edit.html", context, status=422 if data else 200)


@page("POST", of=Rubric)
def copy(request: Request, id: UUID) -> HttpResponse:
    return redirect("edit-rubric", services.copy_rubric(_rubric(request, id), author=request.user).pk)


@page("POST", of=Rubric)
def archive(request: Request, id: UUID) -> HttpResponse:
    services.archive_rubric(_rubric(request, id), author=request.user, archived="restore" not in request.POST)
    return redirect("rubrics")


@page("GET", of=Rubric)
def editions(request: Request, id: UUID) -> HttpResponse:
    rubric = _rubric(request, id)
    shown = Paginator(rubric.editions.select_related("author").order_by("-number"), 20).get_page(
        request.GET.get("page")
    )
    return render(
        request, "rubrics/editions.html", {"rubric": rubric, "page": shown, "history": history_of(list(shown))}
    )


@page("POST", of=Rubric)
def restore(request: Request, id: UUID, number: int) -> HttpResponse:
    try:
        rubric = services.restore_edition(_rubric(request, id), author=request.user, number=number)
        messages.success(request, f"Edition {rubric.current.number} has the criteria of edition {number}.")
    except Invalid as refusal:
        messages.error(request, str(refusal))
    return redirect("rubric-editions", id)


@page("GET", of=Rubric)
def trust(request: Request, id: UUID) -> HttpResponse:
    rubric = _rubric(request, id)
    models = models_used(rubric)
    model = next((model for model in models if model == request.GET.get("model")), models[0] if models else None)
    standing = standing_of(rubric, model) if model else None
    context = {"rubric": rubric, "models": models, "standing": standing, "most_cases": f":{MOST_CASES}"}
    return render(request, "rubrics/trust.html", context)


@page("GET", of=Rubric)
def download(request: Request, id: UUID, ending: Ending) -> HttpResponse:
    if ending not in get_args(Ending):
        raise NotFound("A rubric can be had as .yaml, .json or .csv.")
    return rubric_file(_rubric(request, id), ending).response()


@page("GET", "POST", reads="editor")
def import_file(request: Request) -> HttpResponse:
    """A file is previewed, and the preview posts back those of its rubrics that are ticked."""
    form, found, file = RubricFileForm(request.POST or None, request.FILES or None), [], ("", b"")
    if "previewed" in request.POST:
        form = RubricFileForm()
        try:
            contents = [parse_rubric(chosen) for chosen in request.POST.getlist("rubric")]
            made = services.create_rubrics(workspace=request.member.workspace, author=request.user, contents=contents)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"Imported {counted(len(made), 'rubrics')}.")
            return redirect("edit-rubric", made[0].pk) if len(made) == 1 else redirect("rubrics")
    elif form.is_valid():
        with refusals_on(form):
            found = read_rubrics(*(file := form.given()), form.answers())
    questions = list({question.column: question for read in found for question in read.questions}.values())
    context = {
        "form": form,
        "found": found,
        "questions": questions,
        "is_unsure": any(question.is_open for question in questions),
        "name": file[0],
        "content": b64encode(file[1]).decode() if questions else "",
    }
    return render(request, "rubrics/import.html", context, status=422 if form.errors else 200)
