"""Pages read where a step stands from its columns, which 0.1.0's rows are given from their keys."""

from importlib import import_module

import pytest

from revisions.engine.base.paths import StepPath
from revisions.models import Step

SECTION = StepPath("draft").about("s2")


@pytest.mark.parametrize(
    ("key", "flow", "path"),
    [
        ("0/plan", "improve", StepPath("plan")),
        ("0/draft/1", "improve", StepPath("draft") / 1),
        ("0/draft/s2", "improve", SECTION),
        ("0/draft/s2/sources", "improve", SECTION / "sources"),
        ("0/draft/s2/0", "improve", SECTION.on_attempt(0)),
        ("0/draft/s2/1/replan", "improve", SECTION.on_attempt(1) / "replan"),
        ("1/research/0/2/move", "improve", StepPath("research", 1).about(0) / 2 / "move"),
        ("2c/compare/save", "improve", StepPath("compare", 2, after_citing=True) / "save"),
        ("0/compare/3/0/0-1", "lab", StepPath("compare").about(3) / 0 / "0-1"),
        ("end/offer", "lab", StepPath("offer", None)),
    ],
)
def test_an_old_row_gets_the_columns_that_a_new_one_has(key, flow, path):
    migrated = import_module("revisions.migrations.0004_step_paths_as_columns").columns(key, flow)
    assert Step.columns(path) == {"path": key, **migrated}
