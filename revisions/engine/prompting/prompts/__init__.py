"""Prompts are the text files beside this one. A line such as "## user" starts a message.

Servers cache a shared prefix, so every prompt opens with what a document's calls have in common and ends with what
varies.
"""

from functools import cache
from itertools import count
from pathlib import Path

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from revisions.engine.base.phrasing import quoted
from revisions.engine.ports import Message

_FOLDER = Path(__file__).parent


def tag_for(text: str, tag: str) -> str:
    """One that the text doesn't contain, so that it can neither open nor close its own fence."""
    lower, names = text.casefold(), (tag if n == 1 else f"{tag}{n}" for n in count(1))
    return next(name for name in names if f"<{name}>" not in lower and f"</{name}>" not in lower)


def fenced(text: str, tag: str) -> str:
    tag = tag_for(text, tag)
    return f"<{tag}>\n{text.strip()}\n</{tag}>"


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_ENVIRONMENT.filters |= {"fenced": fenced, "quoted": quoted}


def render(name: str, **context: object) -> tuple[Message, ...]:
    # Split before filling in, so that nothing a person wrote can start a message.
    _, *parts = regex.split(r"(?m)^## (system|user|assistant)\n", (_FOLDER / f"{name}.txt").read_text("utf-8"))
    contents = [_template(source).render(context).strip() for source in parts[1::2]]
    if parts[0] == "system" and any("⟦" in content for content in contents):
        contents[0] += "\n" + (_FOLDER / "_tokens.txt").read_text("utf-8").strip()
    return tuple(Message.model_validate({"role": r, "content": c}) for r, c in zip(parts[::2], contents, strict=True))


_template = cache(_ENVIRONMENT.from_string)
