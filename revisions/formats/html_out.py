"""Writes a version as a web page that needs no other file."""

from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from revisions.engine.text.layout import MARKDOWN
from revisions.engine.text.prose import without_front_matter

_PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body {{ max-width: 40rem; margin: 2rem auto; padding: 0 1rem; font: 1.125rem/1.6 Georgia, serif; }}
table {{ border-collapse: collapse; }}
th, td {{ padding: 0.2rem 0.6rem; border: 1px solid #999; }}
aside {{ display: flex; gap: 0.4rem; align-items: baseline; font-size: 0.9rem; }}
aside p {{ margin: 0.2rem 0; }}
img {{ max-width: 100%; }}
</style>
</head>
<body dir="auto">
{body}</body>
</html>
"""


def _picture(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """One on another site stays a link, so that opening the page tells nobody."""
    address, text = str(tokens[index].attrs["src"]), escape(tokens[index].content)
    if address.startswith("data:image/") or not (":" in address or address.startswith("//")):
        return f'<img src="{escape(address)}" alt="{text}">'
    return f'<a href="{escape(address)}">{text or escape(address)}</a>'


def _footnote(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Each note stays where it was written, so one that nothing refers to isn't lost."""
    token = tokens[index]
    if token.nesting < 0:
        return "</div></aside>\n"
    id, mark = f"note-{quote(token.meta['label'])}", escape(token.meta["label"])
    return f'<aside id="{id}"><sup>{mark}</sup><div>' if token.nesting else f'<sup><a href="#{id}">{mark}</a></sup>'


_WRITER = MarkdownIt("commonmark", MARKDOWN.options).enable(["table", "strikethrough"])
_WRITER.use(footnote_plugin, inline=False, move_to_end=False).add_render_rule("image", _picture)
for _name in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
    _WRITER.add_render_rule(_name, _footnote)


def write_html(markdown: str, title: str) -> str:
    return _PAGE.format(title=escape(title), body=_WRITER.render(without_front_matter(markdown)))
