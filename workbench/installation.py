"""Prepares the database, and starts the web server or a worker."""

import signal
import socket
import sys
from contextlib import nullcontext

import click
import uvicorn
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError
from django.urls import reverse
from filelock import FileLock

from workbench import celery

# isort: split
from revisions.engine.refusals import Invalid
from revisions.models import User
from revisions.queries.accounts import setup_token
from revisions.services.accounts import create_token


def migrate() -> None:
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as error:
        raise Invalid(f"The database can't be opened: {error}") from None


def serve(host: str, port: int) -> None:
    migrate()
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Invalid(f"Can't listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}"
    # An open event stream never ends by itself, so without a timeout Ctrl-C would wait for ever.
    config = uvicorn.Config("workbench.asgi:application", lifespan="off", log_config=None, timeout_graceful_shutdown=2)
    config.load()
    secret = setup_token()
    click.echo(f"Revision Workbench is at {address} and keeps its data in {settings.DATA_DIR}")
    if secret:
        click.echo(f"Create your account with this one-time link:\n\n    {address}{reverse('setup', args=[secret])}\n")
    # uvicorn raises the signal again when it has stopped; exiting this way lets the worker hand its runs back.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with nullcontext() if settings.REDIS_URL else celery.embedded_worker():
        uvicorn.Server(config).run([listener])


def work() -> None:
    if not settings.REDIS_URL:
        raise Invalid("A separate worker needs REDIS_URL. Without it, `workbench serve` runs its own.")
    celery.run_worker()


def token(username: str) -> str:
    migrate()
    if not User.objects.filter(username=username).exists() and (
        owner := User.objects.filter(is_superuser=True).first()
    ):
        click.echo(f"“{username}” is a new account with a workspace of its own. The owner is “{owner}”.", err=True)
    return create_token(username=username)
