"""Writes a version as a web page that needs no other file."""

from html import escape

from revisions.engine.layout import MARKDOWN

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
</style>
</head>
<body dir="auto">
{body}</body>
</html>
"""


def write_html(markdown: str, title: str) -> str:
    return _PAGE.format(title=escape(title), body=MARKDOWN.render(markdown))
