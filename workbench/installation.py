"""What the commands do once Django is loaded."""

import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import click
import uvicorn
from django.conf import settings
from django.core import checks
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from workbench import celery

# isort: split
from revisions.engine.base.refusals import Invalid, NotFound
from revisions.models import Membership, User
from revisions.queries.accounts import memberships_of, setup_token
from revisions.queries.connections import unreadable_keys
from revisions.services.accounts import command_line_account, issue_reset
from revisions.services.tokens import create_token
from revisions.views.watcher import hang_up
from workbench import backup, interpreter, schema


def check_configuration(*, warn: bool = True) -> None:
    messages = checks.run_checks(tags=["workbench"])
    if errors := [f"{message.msg} {message.hint}" for message in messages if message.is_serious()]:
        raise Invalid("\n".join(errors))
    for message in messages if warn else ():
        click.echo(f"Warning: {message.msg} {message.hint}", err=True)


def prepare(*, warn: bool = True) -> None:
    check_configuration(warn=warn)
    schema.migrate()
    if warn:
        _warn_of_unreadable_keys()


def _warn_of_unreadable_keys() -> None:
    if names := ", ".join(unreadable_keys()):
        remedy = "Set WORKBENCH_SECRET_KEY to the one that it was stored with, or enter it again on the Models page."
        click.echo(f"Warning: the API key for {names} can't be read with this secret key. {remedy}", err=True)


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        hang_up()  # Open pages' streams would otherwise be waited for, and then cut with an error each.
        await super().shutdown(sockets)


def serve(host: str, port: int) -> None:
    prepare()
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise Invalid(f"Can't listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}"
    settings.SITE_URL = settings.PUBLIC_URL or address
    config = uvicorn.Config(
        "workbench.asgi:application",
        lifespan="off",
        log_config=None,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_graceful_shutdown=5,
    )
    config.load()
    reverse("documents")  # Loads the views now, rather than in the first request.
    interpreter.for_serving()
    interpreter.favour_latency()
    secret = setup_token()
    where = "PostgreSQL" if connection.vendor == "postgresql" else settings.DATA_DIR
    connection.close()
    click.echo(f"Revision Workbench is at {address} and keeps its data in {where}")
    if secret:
        link = f"{settings.SITE_URL}{reverse('setup', args=[secret])}"
        click.echo(f"Create your account with this one-time link:\n\n    {link}\n")
    # uvicorn raises the signal again when it has stopped; exiting this way lets the worker hand its runs back.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with nullcontext() if settings.REDIS_URL else celery.embedded_worker():
        _Server(config).run([listener])


def work(heartbeat: Path | None) -> None:
    check_configuration(warn=False)
    if not settings.REDIS_URL:
        raise Invalid("A separate worker needs REDIS_URL. Without it, `workbench serve` runs its own.")
    prepare()
    connection.close()
    interpreter.for_serving()
    celery.run_worker(heartbeat)


def token(username: str, name: str) -> str:
    prepare(warn=False)
    is_new = not Membership.objects.filter(user__username__iexact=username).exists()
    if is_new and (owner := User.objects.filter(is_superuser=True).first()):
        click.echo(f"“{username}” is in no workspace, so it gets one of its own. The owner is “{owner}”.", err=True)
    member = command_line_account(username)
    if memberships_of(member.user).count() > 1:
        click.echo(f"The token is for “{member.workspace.name}”. The API tokens page makes them for others.", err=True)
    return create_token(member, name=name)


def reset_link(username: str) -> str:
    prepare(warn=False)
    if setup_token():
        raise Invalid("Nobody has a password yet. Use the set-up link that `workbench serve` prints.")
    if not (user := User.objects.filter(username__iexact=username, is_active=True).first()):
        raise NotFound(f"There is no account called “{username}”, or it is switched off.")
    if not settings.PUBLIC_URL:
        click.echo("Without WORKBENCH_URL, this assumes the default address. Change it if yours differs.", err=True)
    return f"{settings.SITE_URL}{issue_reset(user, by=None)}"


def back_up(file: Path) -> None:
    check_configuration(warn=False)
    with nullcontext(sys.stdout.buffer) if str(file) == "-" else _new_file(file) as out:
        rows = backup.back_up(out)
    click.echo(f"Backed up {rows:,} rows. The secret key isn't among them; keep it too.", err=True)


def restore(file: Path, *, replace: bool) -> None:
    check_configuration(warn=False)
    former = settings.DATA_DIR / f"replaced-{timezone.now():%Y-%m-%d-%H%M%S}.backup"
    try:
        with _on_disk(file) as source:
            rows = backup.restore(source, replacing=(lambda: _new_file(former)) if replace else None)
    finally:
        if former.exists():
            click.echo(f"What was there before is backed up in {former}", err=True)
    click.echo(f"Restored {rows:,} rows, and checked each against the backup.", err=True)
    _warn_of_unreadable_keys()


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    """A backup is read twice, which standard input can't be."""
    if str(file) != "-":
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder) / "The input").open("wb") as out:
            shutil.copyfileobj(sys.stdin.buffer, out)
        yield copy


@contextmanager
def _new_file(file: Path) -> Iterator[IO[bytes]]:
    """Private, and under its name only once it is whole."""
    if file.exists():
        raise Invalid(f"{file} exists already. Choose another name.")
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.touch(0o600)
        with partial.open("wb") as out:
            yield out
            os.fsync(out.fileno())
        partial.replace(file)
    except OSError as error:
        raise Invalid(f"Can't write {file}: {error.strerror}.") from None
    finally:
        partial.unlink(missing_ok=True)
