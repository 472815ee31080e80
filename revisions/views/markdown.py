"""Renders a version for reading. HTML in it stays text, and an image is only ever a link."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

_RENDERER = (
    MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
)


def rendered(markdown: str) -> SafeString:
    return SafeString(_RENDERER.render(markdown))
