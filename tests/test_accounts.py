from django.conf import settings

from revisions.models import User
from revisions.queries.accounts import setup_token
from revisions.services.accounts import command_line_account, command_line_workspace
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
    command_line_account("first")
    client.post(f"/setup/{setup_token()}/", {"username": "first", "password": PASSWORD})
    assert User.objects.get().memberships.get().workspace == workspace


def test_the_secret_key_is_generated_and_private():
    file = settings.DATA_DIR / "secret-key"
    assert (file.read_text(), file.stat().st_mode & 0o777) == (settings.SECRET_KEY, 0o600)
    assert len(settings.SECRET_KEY) >= 50
