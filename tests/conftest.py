import shutil
import sys
from pathlib import Path

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import settings as hypothesis_settings

from revisions.engine.evaluation.trust import pairs
from revisions.llm import retry
from revisions.models import Connection, JudgeTest, Membership, Run, User
from revisions.runtime.advance import advance
from revisions.services.accounts import command_line_account, create_owner
from revisions.services.tokens import create_token
from tests.scripted import ScriptedModel
from tests.servers import Postgres
from tests.support import PASSWORD, Installation
from tests.web import Site
from workbench import celery, interpreter  # noqa: F401  Runs are queued on Celery's in-memory transport, unread.

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
hypothesis_settings.load_profile("seeded")


MANAGE = Path(__file__).parents[1] / "manage.py"
_STARTED_COLD = ("test_serve", "test_builtin")
ON_POSTGRESQL = connection.vendor == "postgresql"

# The product has no use for Django's permissions, which would otherwise be made again after every test.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
post_migrate.disconnect(create_contenttypes)


def pytest_collection_finish():
    interpreter.for_serving()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("system", "team"):
            item.add_marker("slow")
    yield  # To `-m`, which needs the marks, and to pytest-django, which sorts by a rule of its own.
    # The slow ones first, so that no process is left working alone at the end.
    items.sort(key=lambda item: item.path.parent.name not in ("system", "team"))
    # The second pass leaves out what would only repeat: tests with no database, or with one of their own.
    if ON_POSTGRESQL:
        items[:] = [
            item
            for item in items
            if {"django_db_setup", "install"} & set(item.fixturenames) and not item.get_closest_marker("once")
        ]


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRESQL:
        connection.settings_dict["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def django_db_keepdb():
    """It goes with its folder. PostgreSQL wouldn't drop it while the runtime's threads are connected."""
    return True


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(retry, "WAITS", [0.001] * len(retry.WAITS))


@pytest.fixture
def server():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()


@pytest.fixture
def site(settings):
    settings.PRIVATE_HOSTS = ["127.0.0.1"]
    with Site() as serving:
        yield serving


@pytest.fixture
def model(server, transactional_db):
    """The scripted server, connected for every role."""
    Connection.objects.create(preset="other", base_url=server.url, model="scripted", concurrency=16)
    return server


@pytest.fixture
def proved(model):
    """The scripted server, once it has tested sound."""
    answers = [{"defect": pair.defect, "verdict": "better", "position_biased": False} for pair in pairs()]
    for role in ("judge", "critic"):
        JudgeTest.objects.create(role=role, server=model.url, model="scripted", answers=answers)
    return model


@pytest.fixture
def owner(transactional_db):
    return create_owner(username="owner", password=PASSWORD)


@pytest.fixture
def viewer(owner):
    user = User.objects.create_user("viewer")
    Membership.objects.create(user=user, workspace=owner.memberships.get().workspace, role="viewer")
    return user


@pytest.fixture
def pages(client, owner):
    client.force_login(owner)
    return client


def work():
    """Advances the queued runs, and those that their ending queues."""
    tried = []
    while run := Run.objects.filter(status="queued").exclude(pk__in=tried).first():
        tried.append(run.pk)
        advance(run.pk)


class Api:
    def __init__(self, client, username):
        token = create_token(command_line_account(username), name="tests")
        self.client, self.username, self.headers = client, username, {"Authorization": f"Bearer {token}"}

    def send(self, method, path, body=None, expect=None):
        call = getattr(self.client, method)
        given = {} if method == "get" else {"data": body or {}, "content_type": "application/json"}
        response = call(f"/api/v1{path}", headers=self.headers, **given)
        assert response.status_code == expect if expect else response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, expect=None):
        return self.send("get", path, expect=expect)

    def post(self, path, expect=None, **body):
        return self.send("post", path, body, expect)

    def outcome(self, path, **body):
        """Of the run that a request starts."""
        run = self.post(path, **body)["id"]
        work()
        return self.get(f"/runs/{run}")["outcome"]

    def upload(self, path, name, content, expect=None, **fields):
        data = {"file": SimpleUploadedFile(name, content), **fields}
        response = self.client.post(f"/api/v1{path}", data, headers=self.headers)
        assert response.status_code == expect if expect else response.status_code < 300, response.content
        return response.json()

    def document(self, *criteria, **fields):
        """A new document, after its run if it has one."""
        given = {"criteria": list(criteria)} if criteria else {}
        return Doc(self, self.post("/documents", **{"task": "Write a note.", **given, **fields})["id"]).work()


class Doc:
    def __init__(self, api, id):
        self.api, self.id, self.path, self.url = api, id, f"/documents/{id}", f"/documents/{id}/"

    def work(self):
        work()
        return self

    def revise(self, **options):
        self.api.post(f"{self.path}/runs", **options)
        return self.work()

    def decide(self, action, version, **more):
        return self.api.post(f"{self.path}/decisions", action=action, version=version, **more)

    def edit(self, text, parent, **more):
        return self.api.post(f"{self.path}/versions", text=text, parent=parent, **more)

    def version(self, number):
        return self.api.get(f"{self.path}/versions/{number}")

    def findings(self, number):
        return self.api.get(f"{self.path}/versions/{number}/findings")["items"]

    def changes(self, old, new):
        return self.api.get(f"{self.path}/changes?old={old}&new={new}")["changes"]

    def file(self, number, query):
        return self.api.client.get(
            f"/api/v1{self.path}/versions/{number}/file?{query}", headers=self.api.headers
        ).content

    def blockers(self, number):
        return [blocker["code"] for blocker in self.version(number)["blockers"]]

    def statuses(self, number):
        return {r["criterion"]: r["status"] for r in self.version(number)["critique"]["results"]}

    def verdicts(self, number):
        return {r["criterion"]: r["verdict"] for r in self.version(number)["comparison"]["results"]}

    @property
    def versions(self):
        return self.api.get(f"{self.path}/versions")["items"]

    @property
    def manager(self):
        return self.api.get(self.path)["manager"]

    @property
    def run(self):
        return self.api.get(self.path)["run"]

    @property
    def position(self):
        manager = self.manager
        return manager["baseline"], manager["candidate"], manager["review_status"]


@pytest.fixture
def api(client, owner):
    return Api(client, "owner")


@pytest.fixture
def colleague(client, owner):
    user = User.objects.create_user("colleague")
    Membership.objects.create(user=user, workspace=owner.memberships.get().workspace, role="editor")
    return Api(client, "colleague")


@pytest.fixture
def outsider(client, owner):
    return Api(client, "outsider")


@pytest.fixture(scope="session")
def migrated(tmp_path_factory, request):
    """An empty installation to copy, since migrating takes longer than most tests do."""
    database = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if ON_POSTGRESQL else {}
    template = Installation(tmp_path_factory.mktemp("migrated"), command=[sys.executable, MANAGE], **database)
    template.run("migrate", "--skip-checks").check_returncode()
    return template


@pytest.fixture
def install(tmp_path, request):
    made = []

    def make(*args, folder=tmp_path, fresh=False, **kwargs):
        """A `fresh` one has no tables yet. The tests of starting, stopping and memory get the command as it is."""
        kwargs["forked"] = request.path.parent.name == "system" and request.path.stem not in _STARTED_COLD
        own_database = "DATABASE_URL" in kwargs
        template = None if fresh or own_database else request.getfixturevalue("migrated")
        if ON_POSTGRESQL and not own_database:
            kwargs["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(
                template and template.env["DATABASE_URL"]
            )
        elif template and not (folder / "data").exists():
            shutil.copytree(template.folder / "data", folder / "data", ignore=shutil.ignore_patterns("secret*"))
        made.append(Installation(folder, *args, **kwargs))
        return made[-1]

    yield make
    for installation in made:
        installation.close()
