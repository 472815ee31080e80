"""Misconfiguration, each with its remedy. An error stops the command; a warning is printed."""

import difflib
import ipaddress
import os
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.db import connection
from django.http.request import split_domain_port

from revisions.llm import builtin
from workbench import variables

NEW_SECRET = "python3 -c 'import secrets; print(secrets.token_hex(32))'"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def check_configuration(**_: object) -> list[CheckMessage]:
    return [*_variables(), *_addresses(), *_secrets(), *_model(), *_workers(), *_email(), *_single_sign_on()]


def _variables() -> Iterator[CheckMessage]:
    for name, wanted in variables.MISREAD.items():
        yield Error(f"{name} can't be read.", f"Set it to {wanted}.", id="workbench.E001")
    for name in os.environ.keys() - variables.KNOWN:
        # Kubernetes describes a service called workbench in variables like these.
        if name.startswith("WORKBENCH_") and not re.search("_(SERVICE|PORT)(_|$)", name):
            alike = difflib.get_close_matches(name.removeprefix("WORKBENCH_"), variables.KNOWN, 1, 0.9)
            alike = alike or difflib.get_close_matches(name, variables.KNOWN, 1, 0.85)
            hint = f"Did you mean {alike[0]}?" if alike else "The operations page of the manual lists the variables."
            yield Warning(f"{name} is ignored.", hint, id="workbench.W008")


def _addresses() -> Iterator[CheckMessage]:
    for host in settings.ALLOWED_HOSTS:
        domain, port = split_domain_port(host)
        if host != "*" and (port or not domain):
            hint = "Give names alone, with no https://, port or path."
            yield Error(f"“{host}” in WORKBENCH_ALLOWED_HOSTS isn't a host name.", hint, id="workbench.E002")
    if any(urlsplit(settings.PUBLIC_URL)[2:]):
        hint = "Give the workbench a host name of its own; it can't be served from a folder."
        yield Error("WORKBENCH_URL has a path.", hint, id="workbench.E003")
    for proxy in settings.TRUSTED_PROXIES:
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            hint = "Give IP addresses or networks, such as 10.0.0.5 or 172.16.0.0/12."
            yield Error(f"“{proxy}” in WORKBENCH_TRUSTED_PROXIES isn't an address.", hint, id="workbench.E004")
    public = [host for host in settings.ALLOWED_HOSTS if host not in ("localhost", "127.0.0.1", "[::1]")]
    if public and not settings.PUBLIC_URL.startswith("https://"):
        hint = "Put an HTTPS proxy in front, and set WORKBENCH_URL to its https:// address."
        yield Warning(f"Passwords and texts may reach {public[0]} unencrypted.", hint, id="workbench.W001")


def _secrets() -> Iterator[CheckMessage]:
    if len(settings.SECRET_KEY) < 50:
        hint = f"Use 50 characters or more, from: {NEW_SECRET}"
        yield Warning("WORKBENCH_SECRET_KEY is short enough to guess.", hint, id="workbench.W002")
    if 0 < len(settings.METRICS_TOKEN) < 16:
        hint = f"Use 16 characters or more, from: {NEW_SECRET}"
        yield Warning("WORKBENCH_METRICS_TOKEN is short enough to guess.", hint, id="workbench.W003")


def _model() -> Iterator[CheckMessage]:
    given = settings.MODEL_CONNECTION
    if given["base_url"] and not given["model"]:
        hint = "Set WORKBENCH_MODEL to the model's name on that server."
        yield Warning("OPENAI_BASE_URL is ignored without WORKBENCH_MODEL.", hint, id="workbench.W004")
    if given["model"].partition(":")[0] == "builtin" and not builtin.is_installed():
        yield Warning("WORKBENCH_MODEL names the built-in model.", builtin.NOT_INSTALLED, id="workbench.W005")


def _workers() -> Iterator[CheckMessage]:
    if settings.REDIS_URL and connection.vendor == "sqlite" and "DATABASE_URL" not in variables.MISREAD:
        hint = "Set DATABASE_URL to PostgreSQL, unless all of them share this data folder on one machine."
        yield Warning("Separate workers can't see this SQLite file.", hint, id="workbench.W006")
    if settings.WORKSPACE_RUNS >= settings.WORKER_RUNS and not settings.REDIS_URL:
        hint = "Set WORKBENCH_WORKSPACE_RUNS lower than WORKBENCH_WORKER_RUNS."
        yield Warning("One workspace can occupy the whole worker.", hint, id="workbench.W007")


def _email() -> Iterator[CheckMessage]:
    if settings.SENDS_EMAIL and not settings.PUBLIC_URL:
        hint = "Set WORKBENCH_URL to the address that people use."
        yield Warning("Links in emails will work only on this computer.", hint, id="workbench.W009")
    is_plain = not (settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL)
    if settings.EMAIL_HOST_PASSWORD and is_plain and settings.EMAIL_HOST not in _THIS_MACHINE:
        hint = "Begin it with smtp+tls:// for port 587, or smtp+ssl:// for port 465."
        yield Error("EMAIL_URL would send its password unencrypted.", hint, id="workbench.E005")


def _single_sign_on() -> Iterator[CheckMessage]:
    given = [settings.OIDC[part] for part in ("issuer", "client_id", "secret")]
    if any(given) and not all(given) and "WORKBENCH_OIDC_ISSUER" not in variables.MISREAD:
        hint = "Set all of WORKBENCH_OIDC_ISSUER, WORKBENCH_OIDC_CLIENT_ID and WORKBENCH_OIDC_CLIENT_SECRET."
        yield Error("Single sign-on is only partly set up.", hint, id="workbench.E006")
    if (issuer := urlsplit(given[0])).scheme == "http" and issuer.hostname not in _THIS_MACHINE:
        hint = "Give its https:// address: the connection is what proves that an answer is the provider's."
        yield Error("WORKBENCH_OIDC_ISSUER isn't encrypted.", hint, id="workbench.E007")
