"""The empty Word file that exports start from, and how each shape of paragraph is set in it."""

from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from revisions.engine.text.layout import Paragraph, Style

# Of the comments that the workbench writes, by which they are known when the file comes back.
AUTHOR = "Revision Workbench"
# In twentieths of a point.
PAGE_WIDTH, _INDENT = 9360, 480
_LEVELS = 9


def w(name: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
    element.extend(child for child in children if child is not None)
    return element


def blank_document() -> Document:
    document = docx.Document()
    styles = document.styles
    styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(11)
    styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH).font.name = "Courier New"
    styles.add_style("Code Text", WD_STYLE_TYPE.CHARACTER).font.name = "Courier New"
    link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font
    link.underline, link.color.rgb = True, RGBColor(0x2F, 0x4F, 0x8F)
    rule = styles.add_style("Rule", WD_STYLE_TYPE.PARAGRAPH).element.get_or_add_pPr()
    rule.append(w("pBdr", w("bottom", val="single", sz=6, space=1, color="auto")))
    styles["Quote"].paragraph_format.left_indent = Inches(0.4)
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    # Without this, Word opens the file in its compatibility mode.
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    return document


def run_properties(style: Style) -> Any:
    named = "CodeText" if style.code else "Hyperlink" if style.link else ""
    switches = {"b": style.bold, "i": style.italic, "strike": style.struck}
    return w("rPr", w("rStyle", val=named) if named else None, *(w(name) for name, on in switches.items() if on))


class Setter:
    """Gives paragraphs their properties. It must see them in order, to number their lists."""

    def __init__(self, document: Document) -> None:
        self._numbering = document.part.numbering_part.element
        self._next = max(map(int, self._numbering.xpath("//@w:numId | //@w:abstractNumId"))) + 1
        self._open: dict[tuple[bool, ...], int] = {}

    def properties(self, paragraph: Paragraph, *, shared: bool) -> list[Any]:
        """A paragraph that isn't in both versions can't end a list, which may go on in the other."""
        shape, depth = paragraph.shape, min(len(paragraph.shape.lists), _LEVELS)
        if shared:
            self._open = {path: number for path, number in self._open.items() if shape.lists[: len(path)] == path}
        if shape.kind == "item":
            number = self._open.get(shape.lists) or self._new_list(shape.lists[-1], paragraph.number)
            self._open[shape.lists] = number
            return [w("pStyle", val="ListParagraph"), w("numPr", w("ilvl", val=depth - 1), w("numId", val=number))]
        names = {"heading": f"Heading{shape.level}", "code": "Code", "rule": "Rule"}
        name = names.get(shape.kind, "Quote" if shape.quotes else "Normal")
        return [w("pStyle", val=name), w("ind", left=_INDENT * depth) if depth else None]

    def forget_lists(self) -> None:
        self._open = {}

    def _new_list(self, numbered: bool, start: int) -> int:
        number, self._next = self._next, self._next + 1
        levels = [
            w(
                "lvl",
                w("start", val=start),
                w("numFmt", val="decimal" if numbered else "bullet"),
                w("lvlText", val=f"%{level + 1}." if numbered else "•"),
                w("pPr", w("ind", left=_INDENT * (level + 1), hanging=360)),
                ilvl=level,
            )
            for level in range(_LEVELS)
        ]
        self._numbering.insert(0, w("abstractNum", *levels, abstractNumId=number))
        self._numbering.append(w("num", w("abstractNumId", val=number), numId=number))
        return number
