import re
from pathlib import Path

from django.utils.text import slugify

from revisions.engine.rubrics.checks import KINDS
from revisions.engine.rubrics.criteria_lines import read_lines
from revisions.formats.rubric_file import parse_rubric
from tests.released.interface import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
RUBRICS = (ROOT / "docs/rubrics.md").read_text("utf-8")


def test_the_typed_examples_do_what_the_manual_says():
    examples = dict(re.findall(r"^\| `(.+)` \| (.+) \|$", RUBRICS.partition("## The rubric file")[0], re.MULTILINE))
    assert examples
    assert {line: read_lines(line).criteria[0].wording for line in examples} == examples


def test_the_manuals_rubric_file_is_valid_and_every_check_is_described():
    assert parse_rubric(re.search(r"```yaml\n(.*?)```", RUBRICS, re.DOTALL)[1]).name == "Paper summary"
    assert [kind for kind in KINDS if f"`{kind}`" not in RUBRICS] == []


def test_every_variable_is_in_the_manual_and_reaches_the_containers():
    names = set(re.findall(r'variables\.\w+\("(\w+)"', (ROOT / "workbench/settings.py").read_text("utf-8")))
    assert len(names) > 10
    assert {name for name in names if f"`{name}`" not in (ROOT / "docs/operations.md").read_text("utf-8")} == set()
    compose = (ROOT / "docker-compose.yml").read_text()
    assert {name for name in names if f" {name}:" not in compose} == {"WORKBENCH_DATA_DIR"}


def test_every_link_in_the_manual_leads_to_a_page_and_a_heading_and_every_page_is_linked():
    reached = set()
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            reached.add(path := (page.parent / target).resolve() if target else page)
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else []
            assert path.exists() and anchor in ["", *map(slugify, headings)], (page.name, target, anchor)
    assert set(PAGES[1:]) <= reached


def test_the_manual_has_every_command_and_option_as_they_are():
    rows = re.findall(r"`workbench ([\w-]+)([^`]*)`", (ROOT / "docs/programs.md").read_text("utf-8"))
    said = {name: set(re.findall(r"--[\w-]+", usage)) for name, usage in rows}
    assert said == {name: {p for p in params if p.startswith("--")} for name, params in commands().items()}


def test_the_manual_names_only_targets_that_make_has():
    named = {target for page in PAGES for target in re.findall(r"(?m)(?:^|`)make ([\w-]+)", page.read_text("utf-8"))}
    assert named == set(re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text()))
