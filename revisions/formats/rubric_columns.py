"""What each column of a rubric's table means. Where that is unsure, a person is asked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import regex

from revisions.formats.table import Table, label_of

Meaning = Literal["weight", "description", "level", "nothing"]
# By the column's heading.
Answers = Mapping[str, Meaning]
NUMBER = regex.compile(
    r"[x×/]? ?(\d+(?:[.,]\d+)?|[.,]\d+)(e[+-]?\d+)? ?(?:%|pts?\.?|points?|marks?|puntos?|punkte?|[x×分])?", regex.I
)

# In English, German, French, Spanish and Chinese, the likeliest first.
_HEADINGS = {
    "name": "criterion, criteria, criteria name, criterion name, kriterium, kriterien, critere, criteres, criterio, "
    "criterios, criterio de evaluacion, criterios de evaluacion, 标准, 评分标准, 评价指标, name, nom, nombre, "
    "category, kategorie, categorie, categoria, dimension, aspecto, aspectos, 维度",
    "description": "description, criteria description, criterion description, details, definition, beschreibung, "
    "descripcion, detalles, definicion, 描述, 说明",
    "must": "must have, must, required, pflicht, obligatoire, obligatorio, 必须",
    "check": "check",
    "levels": "levels",
    "key": "key",
}
HEADINGS = {part: names.split(", ") for part, names in _HEADINGS.items()}
_WEIGHS = regex.compile(r"weight(?:s|ing|age)?|gewicht(?:ung)?|poids|coefficient|ponderation|peso|ponderacion|权重")
_SCORES = regex.compile(
    r"points?|pts|scores?|marks?|percent(?:age)?|value|punkte|punktzahl|bareme|puntos|puntuacion|puntaje|porcentaje|valor|分值"
)
_THE_MOST = regex.compile(r"max(?:im\w+)?|possibles?|posibles|available|mogliche|out|total|满分")
_POINTS = ("points", "pts", "punkte", "puntos", "bareme", "分值")
_NO_LEVEL = regex.compile(
    r"|no|nr|id|number|notes?|comments?|remarks?|feedback|score|total|owner|unnamed \d+|notas|comentarios|observaciones"
    r"|bemerkung(?:en)?|kommentare?|commentaires?|remarques|备注"
)
_OF_A_RATING = regex.compile(
    r"(?:rating|level) (?:(?P<n>\d+) )?(?P<what>name|title|(?:long )?description|points|pts|score)(?: (?P<n>\d+))?"
    r"|(?:rating|level) (?P<n>\d+)"
)


@dataclass(frozen=True)
class Question:
    column: str
    examples: str
    meaning: Meaning
    """What it has been taken for."""
    is_open: bool
    """Nobody has said so, and nothing in the file does."""


@dataclass
class Columns:
    at: dict[str, int | None]
    levels: list[int] = field(default_factory=list)
    ratings: list[dict[str, int]] = field(default_factory=list)
    """Levels that have a column each for their name, description or points."""
    left_out: list[int] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def columns_of(table: Table, answers: Answers) -> Columns:
    header = table.header
    columns = Columns({part: header.column(*names) for part, names in HEADINGS.items()}, ratings=_ratings(table))
    taken = {*columns.at.values(), *(column for rating in columns.ratings for column in rating.values())}
    cells = {n: [row.cell(n) for row in table.rows if row.cell(n)] for n in range(len(header.cells)) if n not in taken}
    figures = [n for n, filled in cells.items() if filled and all(map(NUMBER.fullmatch, filled))]
    # "Excellent (4 points)" has words under it, and no weight has.
    words = [
        n for n, filled in cells.items() if filled and n not in figures and not _NO_LEVEL.fullmatch(header.labels[n])
    ]
    named = sorted(
        (n for n in cells if cells[n] and _sureness(header.cell(n))), key=lambda n: -_sureness(header.cell(n))
    )
    is_sure = named and (not named[1:] or _sureness(header.cell(named[0])) > _sureness(header.cell(named[1])))
    meanings: dict[int, Meaning] = {n: "level" for n in words if n not in named}
    unsure = [n for n in figures if not _only_counts(cells[n], header.labels[n])]
    if is_sure:
        meanings[named[0]], unsure = "weight", []
    scale = [n for n, meaning in meanings.items() if meaning == "level"]
    if lone := scale if len(scale) == 1 else []:  # One column is no scale.
        meanings[lone[0]] = "description" if columns.at["description"] is None else "nothing"
    for n in (*unsure, *lone):
        if header.labels[n]:
            header.column(header.labels[n])  # An answer goes by the heading, so two alike are refused.
        meanings[n] = answers.get(header.cell(n), meanings.get(n, "nothing"))
        is_open = n in unsure and header.cell(n) not in answers
        columns.questions.append(Question(header.cell(n), "; ".join(cells[n][:3])[:120], meanings[n], is_open))
    columns.levels = sorted(n for n, meaning in meanings.items() if meaning == "level")
    for part in ("weight", "description"):
        columns.at[part] = next((n for n, meaning in meanings.items() if meaning == part), columns.at.get(part))
    columns.left_out = [n for n in cells if n not in (*columns.at.values(), *columns.levels) and header.cell(n)]
    return columns


def _sureness(heading: str) -> int:
    """That it is over the weights. "Score" alone may be what a marker gave."""
    words = label_of(heading).split()
    if not 0 < len(words) <= 4 or any(map(str.isdigit, words)):
        return 0
    if any(map(_WEIGHS.fullmatch, words)):
        return 3
    if any(map(_THE_MOST.fullmatch, words)) and (
        any(map(_SCORES.fullmatch, words)) or words[0] not in ("total", "available")
    ):
        return 2
    return int(" ".join(words) in _POINTS)


def _only_counts(cells: list[str], label: str) -> bool:
    return not _SCORES.search(label) and cells == [str(number) for number in range(1, len(cells) + 1)]


def _ratings(table: Table) -> list[dict[str, int]]:
    """By their numbers or, as Canvas has them, by the same headings coming round again."""
    ratings: list[tuple[str | None, dict[str, int]]] = []
    for column, label in enumerate(table.header.labels):
        if found := _OF_A_RATING.fullmatch(label):
            what = {"title": "name", None: "name", "pts": "points", "score": "points"}.get(found["what"], found["what"])
            rating = next((one for n, one in ratings[::-1] if n == found["n"] and what not in one), None)
            if rating is None:
                ratings.append((found["n"], rating := {}))
            rating[what] = column
    return [rating for _, rating in ratings] if any(len(rating) > 1 for _, rating in ratings) else []
