"""Word and Excel files are zip archives, which may unpack to far more than they weigh."""

import io
import zipfile
from pathlib import PurePath

from revisions.engine.base.refusals import Invalid, TooLarge

MAX_UNPACKED_BYTES = 100 * 1024 * 1024
# Parsed, XML takes many times its size, so the parts that hold text have a limit of their own.
MAX_XML_BYTES = 20 * 1024 * 1024
# Office keeps a file with a password, and one from before 2007, in this container instead of a zip.
_OLE = bytes.fromhex("d0cf11e0")


def refuse_unless_safe_to_unpack(data: bytes, name: str) -> None:
    """A part that is longer than it says is refused by zipfile itself."""
    ending = PurePath(name).suffix.lower()
    if data.startswith(_OLE):
        raise Invalid(f"{name} has a password, or is in the old format. Save it as {ending} without a password.")
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise Invalid(f"{name} has a password. Save it as {ending} without one.")
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"Unpacked, {name} is larger than the limit of 100 MB. Take out its pictures, or split it.")
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > MAX_XML_BYTES:
        raise TooLarge(f"Unpacked, the text of {name} is larger than the limit of 20 MB. Split it into parts.")
