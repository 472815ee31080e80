from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.forms.base import refusals_on
from revisions.forms.criteria import CriteriaEditor
from revisions.forms.rubrics import RubricForm
from revisions.models import Rubric
from revisions.queries.lookup import one
from revisions.queries.rubrics import saved_rubrics
from revisions.services import rubrics as services
from revisions.views.access import Request, page


def _rubric(request: Request, id: UUID) -> Rubric:
    return one(saved_rubrics(request.member.workspace), id)


@page("GET")
def rubrics(request: Request) -> HttpResponse:
    saved = saved_rubrics(request.member.workspace)
    context = {"rubrics": saved.filter(archived=False), "archived": saved.filter(archived=True)}
    return render(request, "rubrics/list.html", context)


@page("GET", "POST", reads="editor")
def new(request: Request) -> HttpResponse:
    return _edit(request, None)


@page("GET", "POST", of=Rubric)
def edit(request: Request, id: UUID) -> HttpResponse:
    return _edit(request, _rubric(request, id))


def _edit(request: Request, rubric: Rubric | None) -> HttpResponse:
    data = request.POST or None
    form = RubricForm(data, initial=dict(rubric.current.value) if rubric else None)
    editor = CriteriaEditor(data, rubric.current.value.criteria if rubric else ())
    if form.is_valid():
        with refusals_on(form):
            content = editor.rubric(name=form.cleaned_data["name"], description=form.cleaned_data["description"])
            if rubric:
                seen = form.cleaned_data["edition"]
                services.edit_rubric(rubric, author=request.user, content=content, expected_edition=seen)
            else:
                services.create_rubric(workspace=request.member.workspace, author=request.user, content=content)
            messages.success(request, f"“{content.name}” is saved.")
            return redirect("rubrics")
    context = {"rubric": rubric, "form": form, "editor": editor}
    return render(request, "rubrics/edit.html", context, status=422 if data else 200)


@page("POST", of=Rubric)
def copy(request: Request, id: UUID) -> HttpResponse:
    return redirect("edit-rubric", services.copy_rubric(_rubric(request, id), author=request.user).pk)


@page("POST", of=Rubric)
def archive(request: Request, id: UUID) -> HttpResponse:
    services.archive_rubric(_rubric(request, id), author=request.user, archived="restore" not in request.POST)
    return redirect("rubrics")


@page("POST")
def preview(request: Request) -> HttpResponse:
    """Typing redraws the typed rows. Changing a row redraws only the summaries, so that the field keeps its focus."""
    template = "rubrics/_typed.html" if request.htmx.trigger == "id_lines" else "rubrics/_summaries.html"
    return render(request, template, {"editor": CriteriaEditor(request.POST), "oob": True})
