import re
import uuid

from django.conf import settings

from revisions.models import User
from revisions.queries.accounts import setup_token
from revisions.services.accounts import command_line_workspace, create_token
from revisions.views.urls import urlpatterns
from tests.support import PASSWORD


def test_the_set_up_link_works_once(client, db):
    link, form = f"/setup/{setup_token()}/", {"username": "first", "password": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert client.post(link, {**form, "password": "short"}).status_code == 422
    assert client.post(link, form).url == "/models/"
    assert client.post(link, {**form, "username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_the_owner_gets_what_the_command_stored_before(client, db):
    workspace, _ = command_line_workspace(username=None)
    create_token(username="first")
    client.post(f"/setup/{setup_token()}/", {"username": "first", "password": PASSWORD})
    assert User.objects.get().memberships.get().workspace == workspace


def test_every_other_page_needs_a_sign_in(client, owner):
    routes = {str(pattern.pattern) for pattern in urlpatterns} - {
        "healthz",
        "setup/<str:token>/",
        "sign-in/",
        "sign-out/",
    }
    for route in routes:
        url = "/" + re.sub(r"<int:\w+>", "1", re.sub(r"<uuid:\w+>", str(uuid.uuid4()), route))
        assert client.get(url).url.startswith("/sign-in/"), route
        assert client.post(url).url.startswith("/sign-in/"), route
    assert client.post("/sign-in/", {"username": "owner", "password": PASSWORD}).url == "/"


def test_a_viewer_cannot_write_or_see_the_models(client, viewer):
    client.force_login(viewer)
    assert client.get("/preferences/").status_code == 200
    assert client.post("/preferences/", {"text": "x"}).status_code == client.get("/models/").status_code == 403


def test_pages_of_another_workspace_are_not_found(pages, outsider, model):
    doc = outsider.document("clear", draft="Theirs.")
    for url in (doc.url, f"{doc.url}versions/1.md", f"/runs/{doc.run['id']}/", f"/runs/{doc.run['id']}/events/"):
        assert pages.get(url).status_code == 404


def test_the_secret_key_is_generated_and_private():
    file = settings.DATA_DIR / "secret-key"
    assert (file.read_text(), file.stat().st_mode & 0o777) == (settings.SECRET_KEY, 0o600)
    assert len(settings.SECRET_KEY) >= 50
