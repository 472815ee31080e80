"""Real servers on loopback, for tests and benchmarks."""

import email
import email.policy
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psycopg
import redis
from aiosmtpd.controller import Controller

from tests.support import missing, wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name, what):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, debians)])
    return shutil.which(name, path=path) or missing(what)


class Server:
    STOP = signal.SIGTERM

    def __init__(self, port=None):
        self.port, self.process = port or free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="workbench-server-"))

    def _spawn(self, *command, **options):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([*map(str, command)], cwd=self.folder, stdout=log, stderr=log, **options)
        wait_for(lambda: self.process.poll() is not None or self._answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.STOP)
            self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Server):
    STOP = signal.SIGQUIT  # As in a crash: it has to recover from its log.

    def __init__(self, port=None, durable=False):
        self._bin = Path(program("initdb", "PostgreSQL")).resolve().parent
        super().__init__(port)
        # Without fsync, commits survive the process's death though not the machine's.
        self._settings = ["-c", f"fsync={'on' if durable else 'off'}"]
        self._as = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        if self._as:
            shutil.chown(self.folder, "nobody")
        command = [
            self._bin / "initdb",
            "--no-sync",
            "-U",
            "workbench",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C",
            "db",
        ]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._as)

    def start(self):
        where = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return self._spawn(self._bin / "postgres", "-D", "db", *where, *self._settings, **self._as)

    def url(self, name="postgres"):
        return f"postgres://workbench@127.0.0.1:{self.port}/{name}"

    def new_database(self, like=None):
        """`like` is the address of one to copy."""
        name = f"w{uuid.uuid4().hex}"
        sql(self.url(), f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2] if like else 'template1'}")
        return self.url(name)

    def _answers(self):
        try:
            return sql(self.url(), "SELECT 1")
        except psycopg.OperationalError:
            return False


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


class Redis(Server):
    """It saves nothing, so a restart loses every message."""

    def __init__(self):
        self._program = program("redis-server", "Redis")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        return self._spawn(self._program, "--bind", "127.0.0.1", "--port", self.port, "--save", "")


class Nginx(Server):
    """Serves a site's `server` block over HTTPS, with a certificate for localhost."""

    def __init__(self):
        self._program = program("nginx", "nginx")
        super().__init__()
        self.url, self.certificate, self.key = f"https://localhost:{self.port}", self.folder / "c", self.folder / "k"
        self.folder.chmod(0o755)
        names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-nodes", "-out", self.certificate, "-keyout", self.key]
        command = [program("openssl", "OpenSSL"), "req", "-x509", "-newkey", "rsa:2048", *names, *files]
        subprocess.run(command, check=True, capture_output=True)

    def configure(self, site):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        (self.folder / "conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log {self.folder}/access; {scratch} {site} }}"
        )
        return self

    def start(self):
        return self._spawn(self._program, "-p", self.folder, "-c", "conf", "-e", "stderr")


class Smtp:
    """Keeps what it is sent. `answers` are given first, in place of taking a recipient."""

    def __init__(self, **options):
        self.port, self.messages, self.answers = free_port(), [], []
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="test", **options)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answers.pop(0) if self.answers else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message := email.message_from_bytes(envelope.content, policy=email.policy.default))
        message.recipients = envelope.rcpt_tos
        return "250 OK"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()


class OidcProvider(Server):
    def start(self):
        self.url = f"http://127.0.0.1:{self.port}"
        return self._spawn(Path(sys.executable).with_name("oidc-provider-mock"), "--port", self.port)
