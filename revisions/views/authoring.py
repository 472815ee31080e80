"""The criteria editor's helpers: live summaries, trying the rubric, and suggestions. Each answers with a fragment."""

from typing import Any, get_args
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from pydantic import ValidationError

from revisions.engine.base.refusals import Invalid, Refusal
from revisions.engine.base.values import valid_text
from revisions.engine.evaluation.critique import Result, run_checks
from revisions.engine.flows.suggest import Basis, Suggested
from revisions.engine.flows.try_rubric import MOST_SAMPLES, Sample, Tried, Tryout
from revisions.engine.rubrics.rubric import Criterion, Rubric, build_rubric
from revisions.engine.rubrics.rubric_changes import with_included
from revisions.forms.base import first_error
from revisions.forms.criteria import CriteriaEditor, CriterionForm
from revisions.forms.rubrics import TryoutForm
from revisions.models import Run
from revisions.queries.lookup import one
from revisions.queries.runs import outcome_of
from revisions.queries.samples import sample_of
from revisions.services.authoring import start_suggesting, start_tryout
from revisions.views.access import Request, page
from revisions.views.progress import Progress


@page("POST")
def preview(request: Request) -> HttpResponse:
    """Typing redraws the typed rows. Changing a row redraws only the summaries, so that the field keeps its focus."""
    if "whole" in request.POST:  # What the browser had kept.
        return render(request, "rubrics/_criteria.html", {"editor": CriteriaEditor(request.POST)})
    template = "rubrics/_typed.html" if request.htmx.trigger == "id_lines" else "rubrics/_summaries.html"
    return render(request, template, {"editor": CriteriaEditor(request.POST), "oob": True})


@page("POST")
def try_it(request: Request) -> HttpResponse:
    """Checks answer at once. The critic is asked only on request, and what it said stands while nothing has changed."""
    form, context = TryoutForm(request.member.workspace, request.POST), dict[str, Any]()
    try:
        if not form.is_valid():
            raise Invalid(first_error(form))
        rubric, samples = _as_edited(request, form), _samples(form)
        run = request.member.workspace.runs.filter(flow="try_rubric", pk=form.cleaned_data["trial"]).first()
        context = {"samples": samples, "judged": any(not criterion.check for criterion in rubric.criteria)}
        context |= {"rows": _verdicts(rubric, samples, run), "progress": Progress(run, None) if run else None}
        if "ask" in request.POST:
            context["progress"] = Progress(start_tryout(request.member, rubric=rubric, samples=samples), None)
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "rubrics/_verdicts.html", context)


def _as_edited(request: Request, form: TryoutForm) -> Rubric:
    own = CriteriaEditor(request.POST).criteria
    others = [(str(r.pk), r.current.number, r.current.value) for r in form.cleaned_data["includes"]]
    if not own and not others:
        raise Invalid("Give a criterion, and its verdict appears here.")
    about = build_rubric({"criteria": own}) if own else others[0][2]
    return with_included(about, about.criteria if own else (), others)[0]


def _samples(form: TryoutForm) -> list[Sample]:
    text, versions = valid_text(form.cleaned_data["sample"], "text", required=False), form.cleaned_data["versions"]
    pasted = [Sample(label="Your text", text=text)] if text.strip() else []
    if len(pasted) + len(versions) > MOST_SAMPLES:
        raise Invalid(f"Try it on {MOST_SAMPLES} texts at most.")
    return [*pasted, *map(sample_of, versions)]


def _verdicts(rubric: Rubric, samples: list[Sample], run: Run | None) -> list[tuple[Criterion, list[Result | None]]]:
    said: dict[tuple[str, str], Result | None] = {}
    if run and (tried := outcome_of(run, Tried)):
        asked = Tryout.model_validate(run.inputs)
        for sample, critique in zip(asked.samples, tried.critiques, strict=True):
            said |= {(c.wording, sample.text): critique.result(c.key) for c in asked.rubric.criteria}

    def verdict(criterion: Criterion, sample: Sample) -> Result | None:
        checked = run_checks([criterion], sample.text, sample.own_draft or sample.material or None)
        return checked[0] if checked else said.get((criterion.wording, sample.text))

    return [(criterion, [verdict(criterion, sample) for sample in samples]) for criterion in rubric.criteria]


@page("POST")
def suggest(request: Request) -> HttpResponse:
    given, editor = request.POST, CriteriaEditor(request.POST)
    source: Basis = next((kind for kind in get_args(Basis) if kind == given.get("source")), "task")
    purpose = given.get("task") or f"{given.get('name', '')}\n{given.get('description', '')}"
    text = given.get("about", "").strip() or (purpose if source == "task" else "")
    if row := next((row for row in editor.rows if row.prefix == given.get("replaces")), None):
        text = row.criterion.wording if row.is_valid() and row.criterion else ""
    known = [criterion.name for criterion in editor.criteria if source != "criterion"]
    try:
        run = start_suggesting(request.member, source=source, text=text, purpose=purpose, known=known)
    except Refusal as refusal:
        return render(request, "rubrics/_suggestions.html", {"refusal": refusal})
    return _suggestions(request, run, row.prefix or "" if row else "")


@page("GET", of=Run)
def suggestions(request: Request, id: UUID) -> HttpResponse:
    run = one(request.member.workspace.runs.filter(flow="suggest"), id)
    return _suggestions(request, run, request.GET.get("replaces", ""))


def _suggestions(request: Request, run: Run, replaces: str) -> HttpResponse:
    context = {"progress": Progress(run, None), "suggested": outcome_of(run, Suggested), "replaces": replaces}
    return render(request, "rubrics/_suggestions.html", context)


@page("POST")
def approve(request: Request) -> HttpResponse:
    """A suggestion as a row of the editor. One that replaces a row keeps that row's key, weight and levels."""
    try:
        criterion = Criterion.model_validate_json(request.POST.get("suggestion", ""))
    except ValidationError:
        raise Invalid("That isn't a criterion.") from None
    old = CriterionForm(request.POST, prefix=request.POST.get("replaces"))
    if old.prefix and old.is_valid() and old.criterion:
        criterion = old.criterion.model_copy(
            update={n: getattr(criterion, n) for n in ("name", "description", "check")}
        )
    row = CriterionForm.showing(criterion, old["line"].value() or "")
    return render(request, "rubrics/_row.html", {"row": row})
