"""What a file or a paste turns out to hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from revisions.engine.base.phrasing import counted

MAX_FILE_BYTES = 20 * 1024 * 1024
# The time that a file takes to read goes with these, not with its size.
MOST_ELEMENTS = 60_000


@dataclass(frozen=True)
class Comment:
    author: str
    text: str
    quote: str


@dataclass(frozen=True)
class Imported:
    text: str
    losses: tuple[str, ...] = ()
    """A sentence for each kind of thing that couldn't be carried."""
    comments: tuple[Comment, ...] = ()
    origin: str = ""
    """What the workbench wrote into the file, if it exported it."""
    from_word: bool = False
    editors: tuple[str, ...] = ()
    """Whose tracked changes it has."""

    @property
    def all_losses(self) -> tuple[str, ...]:
        """Where there is no document yet for its comments to be notes of."""
        return (*self.losses, *losses((len(self.comments), "comments", "left out")))


def losses(*found: tuple[int, str, str]) -> tuple[str, ...]:
    """From how many of a thing there are, its plural, and what became of them."""
    return tuple(f"{counted(number, plural)}: {fate}." for number, plural, fate in found if number)


class Upload(Protocol):
    @property
    def name(self) -> str | None: ...

    @property
    def size(self) -> int | None: ...

    @property
    def read(self) -> Callable[[int], bytes]: ...


def uploaded(file: Upload, most: int = MAX_FILE_BYTES) -> tuple[str, bytes]:
    """Its name, and enough of it to tell that it is too large."""
    return file.name or "The file", file.read(min(file.size or most, most) + 1)
