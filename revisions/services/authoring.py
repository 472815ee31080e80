"""Asks a model for help with a rubric. Nothing that it says is saved until the person saves the rubric."""

from collections.abc import Sequence

from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.flows.suggest import Basis, Wanted
from revisions.engine.flows.try_rubric import MOST_SAMPLES, Sample, Tryout
from revisions.engine.rubrics.rubric import Rubric
from revisions.models import Membership, Run
from revisions.queries.connections import least_context
from revisions.services.runs import models_or_refusal, start_flow


def start_suggesting(
    member: Membership, *, source: Basis, text: str, purpose: str = "", known: Sequence[str] = ()
) -> Run:
    wanted = Wanted(
        source=source,
        text=valid_text(text, source),
        purpose=valid_text(purpose, "purpose", required=False).strip()[:1000],
        known=tuple(valid_remark(name, "name") for name in known),
    )
    return start_flow("suggest", wanted, workspace=member.workspace, author=member.user)


def start_tryout(member: Membership, *, rubric: Rubric, samples: Sequence[Sample]) -> Run:
    if not 1 <= len(samples) <= MOST_SAMPLES:
        raise Invalid(f"Give a text to try it on, or up to {MOST_SAMPLES}.")
    for sample in samples:
        valid_text(sample.text, "text")
    tryout = Tryout(rubric=rubric, samples=tuple(samples), context=least_context(models_or_refusal()))
    return start_flow("try_rubric", tryout, workspace=member.workspace, author=member.user)
