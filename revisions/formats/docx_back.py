"""Word has one spelling for what Markdown has many for, so a text that has been there is given its own again."""

from bisect import bisect_left

from revisions.engine.text.diff import as_edits, hunks, leaving
from revisions.engine.text.edits import apply_edits
from revisions.engine.text.prose import front_matter
from revisions.formats.docx_in import read_docx
from revisions.formats.docx_out import write_docx


def restore_markdown_syntax(returned: str, sent: str) -> str:
    """Where nobody typed, the text that was sent stays, unless half of a construct would, and so say something else."""
    head = front_matter(sent)  # It never went to Word.
    sent = sent.removeprefix(head)
    merged = _with_both(_through_word(sent), returned, sent)
    return head + (
        merged if merged in (sent, returned) or _through_word(merged) == _through_word(returned) else returned
    )


def _with_both(exported: str, returned: str, sent: str) -> str:
    typed, spellings, left = as_edits(returned, hunks(exported, returned)), hunks(exported, sent), set()
    for hunk in spellings:
        index = bisect_left(typed, hunk.old_start, key=lambda edit: edit.end)
        if index < len(typed) and typed[index].start <= hunk.old_end:
            left.add(hunk.change)
    return apply_edits(exported, [*typed, *leaving(sent, spellings, left)])


def _through_word(markdown: str) -> str:
    return read_docx(write_docx(markdown), "The version").text
