"""Reads a Word file as Markdown, with every tracked change accepted."""

import io
import re
from collections import defaultdict

import docx
import mammoth
from docx.document import Document
from docx.oxml.ns import qn

from revisions.engine.base.phrasing import listed
from revisions.engine.base.refusals import Invalid, Refusal, TooLarge
from revisions.engine.text.places import quotation
from revisions.engine.text.prose import Span
from revisions.formats.docx_styles import AUTHOR
from revisions.formats.html_in import read_html
from revisions.formats.imported import MOST_ELEMENTS, Comment, Imported, losses
from revisions.formats.packages import refuse_unless_safe_to_unpack

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Code'] => pre:fresh
p[style-name='Rule'] => hr:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Bullet 3'] => ul|ol > li > ul|ol > li > ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='List Number 3'] => ul|ol > li > ul|ol > li > ol > li:fresh
r[style-name='Code Text'] => code
r[style-name='Emphasis'] => em
u => u
"""
_NOTE_MARK = re.compile(r'<sup><a href="#((?:foot|end)note-[-\d]+)" id="[\w-]+">\[(\d+)\]</a></sup>')
_NOTE = re.compile(r'<li id="((?:foot|end)note-[-\d]+)">(.*?) ?<a href="#[\w-]+">↑</a></p></li>', re.S)
# In place of the colon, which the converter would escape.
_NOTE_COLON = "\uf8fe"


def read_docx(data: bytes, name: str) -> Imported:
    try:
        refuse_unless_safe_to_unpack(data, name)
        document = docx.Document(io.BytesIO(data))
        if document.element.xpath("count(//w:p) + count(//w:r)") > MOST_ELEMENTS:
            raise TooLarge(f"{name} has over {MOST_ELEMENTS:,} paragraphs and runs of text. Split it into parts.")
        no_picture = mammoth.images.img_element(lambda image: {})
        options = {"style_map": _STYLES, "convert_image": no_picture, "include_embedded_style_map": False}
        html = mammoth.convert_to_html(io.BytesIO(data), **options).value
        lost, comments = _losses(document), _comments(document)
    except Refusal:
        raise
    except Exception:  # Three libraries read it, and each fails on a damaged file in ways of its own.
        raise Invalid(f"{name} is damaged, or isn't a Word file. Open it in Word and save it as .docx.") from None
    text = read_html(_with_markdown_notes(html))
    names = document.element.xpath("(//w:ins | //w:del | //w:moveTo)/@w:author")
    editors = tuple(dict.fromkeys(str(name) for name in names if name.strip() and name != AUTHOR))
    if editors:
        lost += (f"Tracked changes by {listed(editors, 5)}: accepted.",)
    origin = document.core_properties.identifier
    return Imported(
        text.text.replace(_NOTE_COLON, ":"), (*text.losses, *lost), comments, origin, from_word=True, editors=editors
    )


def _with_markdown_notes(html: str) -> str:
    """Mammoth writes a link for each mark, and a list of the notes in the same order."""
    numbers = {found[1]: found[2] for found in _NOTE_MARK.finditer(html)}

    def note(found: re.Match[str]) -> str:
        words = re.sub(r"</?p>", " ", found[2]).strip()
        return f"<p>[^{numbers.get(found[1])}]{_NOTE_COLON} {words}</p>"

    body, opening, notes = html.rpartition(f'<ol><li id="{next(iter(numbers), "")}">')
    if not opening:
        return html
    return _NOTE_MARK.sub(r"[^\2]", body) + _NOTE.sub(note, opening.removeprefix("<ol>") + notes.removesuffix("</ol>"))


def _losses(document: Document) -> tuple[str, ...]:
    def count(path: str) -> int:
        return len(document.element.xpath(path))

    margins = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(("header", "footer"))]
    return losses(
        (count("//w:pStyle[@w:val = 'Title'][//w:pStyle/@w:val = 'Heading1']"), "titles", "made a first-level heading"),
        (count("//w:endnoteReference"), "endnotes", "made footnotes"),
        (count("//m:oMath"), "equations", "left out"),
        (count("//w:drawing[not(.//pic:pic or .//w:txbxContent)] | //w:object"), "drawings", "left out"),
        (count("//w:pict//w:txbxContent"), "text frames", "put into the running text"),
        (
            sum(bool(part.element.xpath("string()").strip()) for part in margins),
            "running heads",
            "left out, with all else in headers and footers",
        ),
        (count("//w:r[w:rPr/w:vanish]"), "hidden passages", "shown"),
        (count("//w:r[w:rPr/w:highlight[@w:val != 'none']]"), "highlighted passages", "kept as plain text"),
    )


def _comments(document: Document) -> tuple[Comment, ...]:
    """Those that people wrote, each with the words that it is on."""
    pieces, length, edges = [], 0, defaultdict(list)
    for element in document.element.iter(*map(qn, ("w:commentRangeStart", "w:commentRangeEnd", "w:t", "w:p"))):
        if (number := element.get(qn("w:id"))) is None:
            pieces.append(element.text or "" if element.tag == qn("w:t") else " ")
            length += len(pieces[-1])
        else:
            edges[int(number)].append(length)
    text = "".join(pieces)
    places = {number: Span(min(found), max(found)) for number, found in edges.items()}
    return tuple(
        Comment(comment.author, comment.text.strip(), quotation(text, places.get(comment.comment_id, Span(0, 0))))
        for comment in document.comments
        if comment.author != AUTHOR and comment.text.strip()
    )
