"""The generated secret key."""

import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret_key(folder: Path) -> str:
    file = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        file.touch(0o600)
        if not file.read_text().strip():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()
