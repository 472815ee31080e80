"""The one settings file. Everything that differs between installations comes from the environment."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from csp.constants import NONCE, NONE, SELF

from revisions.engine.base.refusals import Invalid
from workbench import variables
from workbench.secret import stored_secret_key

_DATA_DIR = variables.text("WORKBENCH_DATA_DIR") or platformdirs.user_data_dir("revision-workbench")
DATA_DIR = Path(_DATA_DIR).expanduser().resolve()
try:
    DATA_DIR.mkdir(0o700, parents=True, exist_ok=True)
    SECRET_KEY = variables.text("WORKBENCH_SECRET_KEY") or stored_secret_key(DATA_DIR)
except OSError as error:
    remedy = "Set WORKBENCH_DATA_DIR to a folder that you may write to."
    raise Invalid(f"{DATA_DIR} can't be the data folder: {error.strerror}. {remedy}") from None

# A wheel carries templates/ and static/ inside this package; a clone has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
METRICS_TOKEN = variables.text("WORKBENCH_METRICS_TOKEN")

PUBLIC_URL = variables.address("WORKBENCH_URL", ("http", "https"), "https://workbench.example.org").rstrip("/").lower()
ALLOWED_HOSTS = variables.names("WORKBENCH_ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]
if _host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
TRUSTED_PROXIES = variables.names("WORKBENCH_TRUSTED_PROXIES") or ["127.0.0.1", "::1"]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# For links in what no request asked for. Without WORKBENCH_URL, `workbench serve` puts its own address here.
SITE_URL = PUBLIC_URL or "http://127.0.0.1:8000"

_MAIL = variables.mail_server("EMAIL_URL", _host or "localhost")
SENDS_EMAIL = bool(_MAIL)
if _MAIL:
    EMAIL_HOST, EMAIL_PORT, DEFAULT_FROM_EMAIL = _MAIL["EMAIL_HOST"], _MAIL["EMAIL_PORT"], _MAIL["FROM"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _MAIL["EMAIL_HOST_USER"] or "", _MAIL["EMAIL_HOST_PASSWORD"] or ""
    EMAIL_USE_TLS, EMAIL_USE_SSL = bool(_MAIL.get("EMAIL_USE_TLS")), bool(_MAIL.get("EMAIL_USE_SSL"))
EMAIL_TIMEOUT = 20

MODEL_CONNECTION: dict[str, Any] = {
    "model": variables.text("WORKBENCH_MODEL"),
    "base_url": variables.address("OPENAI_BASE_URL", ("http", "https"), "http://localhost:11434/v1"),
    "api_key": variables.text("OPENAI_API_KEY"),
    "concurrency": variables.whole_number("WORKBENCH_MODEL_CONCURRENCY"),
    "deadline": variables.whole_number("WORKBENCH_MODEL_DEADLINE") or 1200,
    "context_tokens": variables.whole_number("WORKBENCH_MODEL_CONTEXT"),
}
PRIVATE_HOSTS = variables.names("WORKBENCH_PRIVATE_HOSTS")
LEASE = timedelta(seconds=variables.whole_number("WORKBENCH_LEASE_SECONDS", least=3) or 15)
WORKSPACE_RUNS = variables.whole_number("WORKBENCH_WORKSPACE_RUNS") or 100
WORKER_RUNS = variables.whole_number("WORKBENCH_WORKER_RUNS") or 200

_SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "workbench.sqlite3"}
DATABASES: dict[str, Any] = {"default": variables.database("DATABASE_URL") or _SQLITE}
if DATABASES["default"]["ENGINE"] == _SQLITE["ENGINE"]:
    # Without IMMEDIATE, a transaction that reads and then writes fails at once with "database is locked".
    _OPTIONS: dict[str, Any] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    _OPTIONS = {
        # Giving up on reconnecting leaves it to the next request, which is sooner than the pool's own back-off.
        "pool": {"min_size": 1, "max_size": 10, "timeout": 10, "reconnect_timeout": 2},
        # A process that freezes inside a transaction would otherwise keep its locks for ever.
        "options": f"-c idle_in_transaction_session_timeout={LEASE.seconds}s",
        "connect_timeout": 5,
        # Prepared statements save PostgreSQL from planning the same few queries again and again.
        "server_side_binding": True,
        "prepare_threshold": 2,
        # Notices a database machine that has vanished without closing its connections.
        "keepalives_idle": 10,
        "tcp_user_timeout": 30_000,
    }
DATABASES["default"]["OPTIONS"] = _OPTIONS | DATABASES["default"].get("OPTIONS", {})

REDIS_URL = variables.address("REDIS_URL", ("redis", "rediss", "redis+socket"), "redis://HOST:6379/0", path=r"/?\d*")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
if REDIS_URL:
    # A request doesn't wait for Redis to come back; the sweep sends what it couldn't.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "socket_keepalive": True,
    }
else:
    CELERY_BROKER_TRANSPORT = "workbench.broker:Transport"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = CELERY_RESULT_BACKEND_THREAD_SAFE = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = WORKER_RUNS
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
    "axes",
    "django_htmx",
    "revisions",
    "workbench",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "revisions.views.health.CommonButForProbes",
    "revisions.views.errors.RefusalMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "revisions.views.unsaved.SavedMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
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
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that a stranger can't lock a person out, nor one person a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "revisions.views.errors.locked_out"
OIDC = {
    "issuer": variables.address("WORKBENCH_OIDC_ISSUER", ("https", "http"), "https://id.example.org").rstrip("/"),
    "client_id": variables.text("WORKBENCH_OIDC_CLIENT_ID"),
    "secret": variables.text("WORKBENCH_OIDC_CLIENT_SECRET"),
    "name": variables.text("WORKBENCH_OIDC_NAME") or "your organisation's account",
}
if OIDC["issuer"]:
    INSTALLED_APPS += [f"allauth{app}" for app in ("", ".account", ".socialaccount")]
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    MIDDLEWARE.append("allauth.account.middleware.AccountMiddleware")
    SOCIALACCOUNT_ADAPTER = "revisions.views.oidc.Adapter"
    # A form couldn't lead to the provider, under the policy below.
    SOCIALACCOUNT_LOGIN_ON_GET = True
    _APP = {"provider_id": "sso", "client_id": OIDC["client_id"], "secret": OIDC["secret"]}
    _PROVIDER = {"server_url": OIDC["issuer"], "oauth_pkce_enabled": True}
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [{**_APP, "settings": _PROVIDER}]}}
PASSWORD_RESET_TIMEOUT = 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "documents"
# Cookies ignore ports, so the default names would clash with any other Django site on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "workbench_session", "workbench_csrf"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_FAILURE_VIEW = "revisions.views.errors.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{f"{kind}-src": [SELF] for kind in ("script", "img", "connect")},
        "style-src": [SELF, NONCE],  # The editor makes a style sheet of its own.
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
    "formatters": {"plain": {"()": "workbench.logs.Formatter"}},
    # bm25s sets its own logger to DEBUG.
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": "INFO"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "revisions": {"level": "INFO"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # The page says what to do.
        # It would log what was typed as a username, which is sometimes a password.
        "axes": {"level": "CRITICAL"},
    },
}
