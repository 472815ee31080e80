from contextvars import ContextVar
from uuid import uuid4

# Names this process in the tables of workers and slots.
PROCESS = uuid4()

current_run: ContextVar[str] = ContextVar("current_run", default="")
