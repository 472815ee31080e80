from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.test import Client
from django.utils import timezone

from revisions.engine.base.refusals import Forbidden, Invalid, NotFound
from revisions.models import User
from revisions.queries.accounts import setup_token
from revisions.services import identities
from revisions.services.accounts import change_account, command_line_account, command_line_workspace, create_owner
from revisions.services.tokens import create_token
from tests.support import PASSWORD, secret_on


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


def sign_in(password=PASSWORD, username="owner", address="192.0.2.1"):
    return Client().post("/sign-in/", {"username": username, "password": password}, REMOTE_ADDR=address).status_code


def test_five_wrong_passwords_lock_that_name_at_that_address_for_a_while(owner):
    assert [sign_in("wrong", name) for name in ("owner", "Owner", "OWNER", "oWner", "owneR")] == [200] * 4 + [429]
    assert (sign_in(), sign_in(address="192.0.2.2"), sign_in("wrong", "other")) == (429, 302, 200)
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(username="Owner") == 302
    assert "wrong" not in str(list(AccessAttempt.objects.values()))


def test_changing_a_password_needs_the_old_one_and_signs_out_elsewhere(pages, owner):
    elsewhere, new = Client(), {"new_password1": "battery staple 7", "new_password2": "battery staple 7"}
    elsewhere.force_login(owner)
    assert pages.post("/password/", {"old_password": "wrong", **new}).status_code == 422
    assert pages.post("/password/", {"old_password": PASSWORD, **new}).status_code == 302
    assert (pages.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert (sign_in(), sign_in("battery staple 7")) == (200, 302)
    assert [pages.post("/password/", {"old_password": "wrong", **new}).status_code for _ in range(6)][-1] == 429


def test_a_reset_link_works_once_lifts_a_lockout_and_expires(pages, viewer, settings):
    def link():
        return secret_on(pages.post(f"/accounts/{viewer.pk}/", {"action": "reset"}))

    assert [sign_in("wrong", "viewer") for _ in range(5)][-1] == 429
    client, first = Client(), link()
    assert client.post(client.get(first).url, {"new_password1": PASSWORD, "new_password2": PASSWORD}).url == "/"
    assert (client.get("/").status_code, sign_in(username="viewer"), Client().get(first).status_code) == (200, 302, 404)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert Client().get(link()).status_code == 404


def test_an_account_that_is_switched_off_can_do_nothing(pages, owner, outsider):
    client, user = Client(), User.objects.get(username="outsider")
    client.force_login(user)
    link = secret_on(pages.post(f"/accounts/{user.pk}/", {"action": "reset"}))
    assert "which only outsider owns" in pages.post(f"/accounts/{user.pk}/", {"action": "off"}, follow=True).text
    assert (client.get("/").status_code, client.get(link).status_code) == (302, 404)
    outsider.get("/documents", expect=401)
    pages.post(f"/accounts/{user.pk}/", {"action": "on"})
    outsider.get("/documents")


def test_an_administrator_can_appoint_another_but_not_dismiss_themselves(pages, owner, viewer):
    assert [pages.post(f"/accounts/{owner.pk}/", {"action": a}).status_code for a in ("off", "demote")] == [422] * 2
    pages.post(f"/accounts/{viewer.pk}/", {"action": "promote"})
    assert User.objects.filter(is_superuser=True, is_active=True).count() == 2


def test_of_two_who_use_the_set_up_link_at_once_the_second_is_refused(owner):
    with pytest.raises(NotFound):
        create_owner(username="second", password=PASSWORD)
    assert User.objects.get() == owner


def test_an_administrator_who_has_just_been_dismissed_cannot_dismiss_another(owner):
    other = User.objects.create_superuser("other")
    change_account(other, by=owner, administrator=False)
    with pytest.raises(Invalid):
        change_account(owner, by=other, administrator=False)
    assert User.objects.get(is_superuser=True) == owner


def test_disconnecting_single_sign_on_shuts_out_whoever_was_connected(pages, viewer):
    identities.connect(viewer, claims := identities.Claims("https://id.test", "7", "wrong@example.org", ""))
    (theirs := Client()).force_login(identities.account_for(claims))
    create_token(viewer.memberships.get(), name="Theirs")
    pages.post(f"/accounts/{viewer.pk}/", {"action": "disconnect"})
    assert not viewer.memberships.get().tokens.exists()
    assert (identities.account_for(claims), theirs.get("/").status_code, pages.get("/").status_code) == (None, 302, 200)


def test_an_address_counts_only_in_the_answer_that_calls_it_verified():
    token = {"sub": "7", "email": "mine@example.org", "email_verified": True}
    assert identities.claims_in(token, {"email": "boss@example.org"}).address == "mine@example.org"
    with pytest.raises(Forbidden):
        identities.claims_in(token, {"sub": "8"})
