import re
from pathlib import Path

from revisions.engine.checks import KINDS
from revisions.engine.criteria_lines import read_lines
from revisions.formats.rubric_file import parse_rubric

RUBRICS = (Path(__file__).parents[1] / "docs/rubrics.md").read_text("utf-8")


def test_the_typed_examples_do_what_the_manual_says():
    examples = dict(re.findall(r"^\| `(.+)` \| (.+) \|$", RUBRICS.partition("## The rubric file")[0], re.MULTILINE))
    assert examples
    assert {line: read_lines(line).criteria[0].wording for line in examples} == examples


def test_the_manuals_rubric_file_is_valid_and_every_check_is_described():
    assert parse_rubric(re.search(r"```yaml\n(.*?)```", RUBRICS, re.DOTALL)[1]).name == "Paper summary"
    assert [kind for kind in KINDS if f"`{kind}`" not in RUBRICS] == []


def test_every_variable_is_in_the_manual_and_reaches_the_containers():
    root = Path(__file__).parents[1]
    names = set(re.findall(r'variables\.\w+\("(\w+)"', (root / "workbench/settings.py").read_text("utf-8")))
    assert len(names) > 10
    assert {name for name in names if f"`{name}`" not in (root / "docs/operations.md").read_text("utf-8")} == set()
    compose = (root / "docker-compose.yml").read_text()
    assert {name for name in names if f" {name}:" not in compose} == {"WORKBENCH_DATA_DIR"}
