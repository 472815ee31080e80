"""The kinds of check. To add one, write its class and name it in `AnyCheck`; forms and files follow its fields."""

from typing import get_args

from revisions.engine.checks.base import Check
from revisions.engine.checks.counts import Bullets, Length, Marked
from revisions.engine.checks.json_text import Json
from revisions.engine.checks.language import Language
from revisions.engine.checks.structure import Divided, Headings, Postscript, Title
from revisions.engine.checks.style import LetterCase, Punctuation, ReadingGrade, SentenceLength
from revisions.engine.checks.terminology import Terminology
from revisions.engine.checks.terms import Avoids, Includes, KeepsFacts, Matches
from revisions.engine.checks.wording import ParagraphStart, Wording

AnyCheck = (
    Length
    | Bullets
    | Marked
    | Includes
    | Avoids
    | Terminology
    | Matches
    | KeepsFacts
    | Wording
    | ParagraphStart
    | Headings
    | Title
    | Postscript
    | Divided
    | SentenceLength
    | ReadingGrade
    | LetterCase
    | Punctuation
    | Language
    | Json
)

KINDS: dict[str, type[Check]] = {
    kind: check for check in get_args(AnyCheck) for kind in get_args(check.model_fields["kind"].annotation)
}
