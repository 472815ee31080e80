"""Log lines carry the run's id, and never a text, a key or a secret link."""

import logging
import re
import traceback
from types import TracebackType

from revisions.runtime.context import current_run

_SECRET_LINK = re.compile(r"(/(?:setup|join|reset))/\S+")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        run = f" run={id}" if (id := current_run.get()) else ""
        # Libraries put an exception's message into their own, and it may quote any text.
        message = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            if not record.name.startswith(("revisions", "workbench", "django.request")):
                message = f"{record.name} reported an error."
            message += f"\n{_without_messages(error, record.exc_info[2])}"
        message = _SECRET_LINK.sub(r"\1/…", message)
        return f"{self.formatTime(record)} {record.levelname}{run} {message}"


def _without_messages(error: BaseException, frames: TracebackType | None) -> str:
    cause = error.__cause__
    before = f"{_without_messages(cause, cause.__traceback__)}\nwhich caused:\n" if cause else ""
    return f"{before}{''.join(traceback.format_tb(frames))}{type(error).__module__}.{type(error).__qualname__}"
