"""Reads a Word file as Markdown, with every tracked change accepted."""

import io
import zipfile
from collections import defaultdict

import docx
import mammoth
from docx.document import Document
from docx.oxml.ns import qn

from revisions.engine.phrasing import listed
from revisions.engine.places import quotation
from revisions.engine.prose import Span
from revisions.engine.refusals import Invalid, Refusal, TooLarge
from revisions.formats.docx_styles import AUTHOR
from revisions.formats.html_in import read_html
from revisions.formats.imported import MOST_ELEMENTS, Comment, Imported, losses

MAX_UNPACKED_BYTES = 100 * 1024 * 1024
# Parsed, XML takes many times its size, so the parts that hold text have a limit of their own.
MAX_XML_BYTES = 20 * 1024 * 1024
# Word keeps a file with a password, and one from before 2007, in this container instead of a zip.
_OLE = bytes.fromhex("d0cf11e0")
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


def read_docx(data: bytes, name: str) -> Imported:
    if data.startswith(_OLE):
        raise Invalid(f"{name} has a password, or is in Word's old format. Save it as .docx without a password.")
    try:
        _refuse_unless_safe_to_unpack(data, name)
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
    text = read_html(html.replace("↑</a>", "</a>"))
    names = document.element.xpath("(//w:ins | //w:del | //w:moveTo)/@w:author")
    editors = tuple(dict.fromkeys(str(name) for name in names if name.strip() and name != AUTHOR))
    lost += (f"Tracked changes by {listed(editors, 5)}: accepted.",) * bool(editors)
    origin = document.core_properties.identifier
    return Imported(text.text, (*text.losses, *lost), comments, origin, from_word=True, editors=editors)


def _refuse_unless_safe_to_unpack(data: bytes, name: str) -> None:
    """A part that is longer than it says is refused by zipfile itself."""
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise Invalid(f"{name} has a password. Save it as .docx without one.")
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"Unpacked, {name} is larger than the limit of 100 MB. Take out its pictures, or split it.")
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > MAX_XML_BYTES:
        raise TooLarge(f"Unpacked, the text of {name} is larger than the limit of 20 MB. Split it into parts.")


def _losses(document: Document) -> tuple[str, ...]:
    def count(path: str) -> int:
        return len(document.element.xpath(path))

    margins = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(("header", "footer"))]
    return losses(
        (count("//w:pStyle[@w:val = 'Title'][//w:pStyle/@w:val = 'Heading1']"), "titles", "made a first-level heading"),
        (count("//w:footnoteReference | //w:endnoteReference"), "footnotes", "put in a list at the end"),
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
