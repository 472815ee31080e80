"""Rubric files in and out. Anything wrong with one is named by its line or field."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePath
from typing import Any, Literal

import regex
import yaml

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.rubric import Rubric, build_rubric
from revisions.formats.rubric_columns import Answers
from revisions.formats.rubric_table import ReadRubric, read_rubric_tables, write_rubric_table
from revisions.formats.text_file import read_bytes, read_file

Location = tuple[int | str, ...]
Ending = Literal["yaml", "json", "csv"]

_TABLES = (".csv", ".tsv", ".xlsx", ".md")
# Left to itself, YAML reads the term `no` as false and `1.10` as 1.1.
_WORDING = {"name", "description", "key", "text", "pattern", "terms", "titles"}
_LISTS = {"terms", "titles", "only", "swaps"}
_MOST_VALUES = 100_000


def read_rubrics(name: str, data: bytes, answers: Answers | None = None) -> list[ReadRubric]:
    """By the name's ending. One that is unknown is taken for YAML."""
    path = PurePath(name)
    try:
        if path.suffix.lower() in (*_TABLES, ".xls", ".ods", ".numbers") or _is_from_excel(name, data):
            return read_rubric_tables(name, data, path.stem.replace("_", " "), answers or {})
        read = read_file(name, data)
        return [ReadRubric(parse_rubric(read.text), list(read.losses))]
    except Invalid as error:
        raise Invalid(str(error) if name in str(error) else f"{name}: {error}", code="invalid_rubric") from None


def _is_from_excel(name: str, data: bytes) -> bool:
    """Its "Unicode text" is a .txt file with tabs between the cells, where YAML and JSON have none."""
    return name.lower().endswith(".txt") and bool(regex.search(r"(?m)^[^\t\n:]*+(?<=\S)\t", read_file(name, data).text))


def read_rubric(path: Path) -> ReadRubric:
    first, *others = read_rubrics(path.name, read_bytes(path))
    if others:
        raise Invalid(f"{path.name} has {len(others) + 1} rubrics. Keep one, or import them on the Rubrics page.")
    return first.if_sure("Rename the column Weight or Notes, or import it on the Rubrics page.")


def write_rubric(rubric: Rubric, ending: Ending) -> bytes:
    if ending == "csv":
        return write_rubric_table(rubric)
    data = rubric.model_dump(mode="json", exclude_defaults=True)
    for given, criterion in zip(data["criteria"], rubric.criteria, strict=True):
        given |= {"must": criterion.must, "weight": criterion.weight}
    data = {"name": rubric.name, **data}
    if ending == "json":
        return json.dumps(data, ensure_ascii=False, indent=2).encode()
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=120).encode()


@cache
def starters() -> dict[str, Rubric]:
    """The rubrics that come with the workbench, by their files' names."""
    folder = files("revisions").joinpath("starters")
    found = {file.name.removesuffix(".yaml"): parse_rubric(file.read_text("utf-8")) for file in folder.iterdir()}
    return dict(sorted(found.items()))


def parse_rubric(text: str) -> Rubric:
    if text.lstrip().startswith("```"):  # Copied from a chat with its fence. The lines keep their numbers.
        text = "\n".join("" if line.startswith("```") else line for line in text.split("\n"))
    try:
        # JSON is YAML too, except that it may be indented with tabs, which can't occur inside its strings.
        root = yaml.compose(text.replace("\t", " ") if _is_json(text) else text, yaml.SafeLoader)
        if root is None:
            raise Invalid("The rubric is empty.")
        reader = _Reader()
        return build_rubric(reader.read(root, ()), reader.lines)
    except yaml.MarkedYAMLError as error:
        line = f"Line {error.problem_mark.line + 1}" if error.problem_mark else "The file"
        since = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise Invalid(f"{line}: this isn't valid YAML or JSON: {error.problem}{since}.") from None
    except yaml.YAMLError as error:
        raise Invalid(f"This isn't valid YAML or JSON: {error}.") from None
    except RecursionError:
        raise Invalid("The rubric is nested too deeply, or an alias refers to itself.") from None


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


class _Reader:
    """Builds plain data from YAML's nodes, remembering the line of each."""

    def __init__(self) -> None:
        self.lines: dict[Location, int] = {}
        self._loader = yaml.SafeLoader("")

    def read(self, node: yaml.Node, at: Location) -> Any:
        line = self.lines.setdefault(at, node.start_mark.line + 1)
        if len(self.lines) > _MOST_VALUES:
            raise Invalid(f"Line {line}: the rubric has more than {_MOST_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*at, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, at)
        # An escaped emoji in JSON is two surrogates.
        text = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if "schema" not in at and not node.tag.endswith(":null"):
            if at[-1:] == ("kind",):
                return text.strip().lower().replace(" ", "_").replace("-", "_")
            if _WORDING.intersection(at[-2:]) or "only" in at or "swaps" in at:
                return [text] if at[-1] in _LISTS else text
        try:
            return text if node.tag.endswith((":str", ":timestamp")) else self._loader.construct_object(node)
        except (ValueError, LookupError):
            raise Invalid(f"Line {line}: {quoted(text)} isn't a valid value.") from None

    def _mapping(self, node: yaml.MappingNode, at: Location) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        free = "schema" in at or at[-1:] == ("swaps",)
        for key_node, value_node in node.value:
            key = str(key_node.value) if free else str(key_node.value).strip().lower()
            if (*at, key) in self.lines:
                raise Invalid(f"Line {key_node.start_mark.line + 1}: “{key}” is given twice.")
            self.lines[(*at, key)] = key_node.start_mark.line + 1
            if (value := self.read(value_node, (*at, key))) is not None or free:
                fields[key] = value
        return fields
