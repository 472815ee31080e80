"""The one settings file. Everything that differs between installations comes from the environment."""

import os
from pathlib import Path
from typing import Any

import environ
import platformdirs
from csp.constants import NONE, SELF

from workbench.secret import stored_secret_key


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _whole_number(name: str) -> int | None:
    if (value := _variable(name)) and not (value.isdecimal() and int(value) > 0):
        raise SystemExit(f"{name} should be a positive whole number, not “{value}”.")
    return int(value) if value else None


DATA_DIR = (
    Path(_variable("WORKBENCH_DATA_DIR") or platformdirs.user_data_dir("revision-workbench")).expanduser().resolve()
)
DATA_DIR.mkdir(0o700, parents=True, exist_ok=True)

# A wheel carries templates/ and static/ inside this package; a clone has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
SECRET_KEY = _variable("WORKBENCH_SECRET_KEY") or stored_secret_key(DATA_DIR)
ALLOWED_HOSTS = (_variable("WORKBENCH_ALLOWED_HOSTS") or "localhost,127.0.0.1,[::1]").replace(",", " ").split()

MODEL_CONNECTION: dict[str, Any] = {
    "model": _variable("WORKBENCH_MODEL"),
    "base_url": _variable("OPENAI_BASE_URL"),
    "api_key": _variable("OPENAI_API_KEY"),
    "concurrency": _whole_number("WORKBENCH_MODEL_CONCURRENCY"),
    "deadline": _whole_number("WORKBENCH_MODEL_DEADLINE") or 1200,
    "context_tokens": _whole_number("WORKBENCH_MODEL_CONTEXT"),
}

DATABASES: dict[str, Any] = {
    "default": environ.Env.db_url_config(_variable("DATABASE_URL"))
    if _variable("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "workbench.sqlite3"}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails at once with "database is locked".
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }

REDIS_URL = _variable("REDIS_URL")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.05}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 64
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "revisions",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "revisions.views.errors.RefusalMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "workbench.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

AUTH_USER_MODEL = "revisions.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "documents"
# Cookies ignore ports, so the default names would clash with any other Django site on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "workbench_session", "workbench_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "revisions.views.errors.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{f"{kind}-src": [SELF] for kind in ("script", "style", "img", "connect")},
        "default-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Three texts of 2 MB, each up to three times as long once it is encoded; and 100 criteria with all their fields.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
