"""Word has one spelling for what Markdown has many for, so a text that has been there is given its own again."""

from revisions.engine.merging import merge
from revisions.formats.docx_in import read_docx
from revisions.formats.docx_out import write_docx


def respelt(returned: str, sent: str) -> str:
    """Where nobody typed, the text that was sent stays, unless half of a construct would, and so say something else."""
    merged = merge(_through_word(sent), returned, sent).text
    return merged if merged in (sent, returned) or _through_word(merged) == _through_word(returned) else returned


def _through_word(markdown: str) -> str:
    return read_docx(write_docx(markdown), "The version").text
