"""Turns a file's bytes into text."""

import math

from charset_normalizer import from_bytes

from revisions.engine.base.refusals import Invalid
from revisions.formats.imported import Imported

_WINDOWS = "cp1252"
_AS_WINDOWS = (
    "It was read as Windows-1252, for Western European languages. If its accents look wrong, save it as UTF-8."
)
# How garbled Japanese, Chinese or Russian looks when it is read as Windows-1252, by the library's measure.
_GARBLED = 1.0


def decoded(name: str, data: bytes) -> Imported:
    """UTF-8, UTF-16 or Windows-1252, as Notepad and Excel save them."""
    fits = from_bytes(data, cp_isolation=["utf_8", "utf_16", _WINDOWS], threshold=math.inf, preemptive_behaviour=False)
    # The library's own ranking takes about one UTF-8 text in fifty for Windows-1252, and "€" for "â‚¬".
    read = min(fits, key=lambda fit: fit.could_be_from_charset == [_WINDOWS], default=None)
    is_windows = read is not None and read.could_be_from_charset == [_WINDOWS]
    if read is None or (is_windows and read.chaos >= _GARBLED):
        form = "“CSV UTF-8”, or as .xlsx" if name.lower().endswith(".csv") else "plain text with the encoding UTF-8"
        raise Invalid(f"{name} isn't UTF-8, UTF-16 or Windows-1252 text. Save it as {form}.")
    return Imported(str(read).replace("\r\n", "\n").replace("\r", "\n"), (_AS_WINDOWS,) if is_windows else ())
