"""Single sign-on against a provider on loopback, with email sent by the real worker."""

import re

import httpx2
import pytest
from playwright.sync_api import expect

from tests.servers import OidcProvider, Smtp
from tests.support import PASSWORD, secret_on, submit, wait_for

pytestmark = pytest.mark.once


@pytest.fixture
def provider():
    with OidcProvider() as server:
        yield server


def test_signing_on(install, provider, page):
    def sign_on(subject, **claims):
        httpx2.put(f"{provider.url}/users/{subject}", json=claims).raise_for_status()
        client = httpx2.Client(base_url=workbench.url, follow_redirects=True)
        return client, client.post(client.get("/sso/").url, data={"sub": subject})

    def who(answer):
        return next(iter(re.findall(r"Menu for </span>(\w+)", answer.text)), answer.url.path)

    with Smtp() as smtp:
        oidc = {"ISSUER": provider.url, "CLIENT_ID": "desk", "CLIENT_SECRET": "hush", "NAME": "Acme"}
        variables = {f"WORKBENCH_OIDC_{name}": value for name, value in oidc.items()}
        workbench = install(EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}", **variables).serve()
        assert sign_on("early")[1].status_code == 403
        owner = workbench.signed_in()
        submit(owner, "/email/", address="owner@example.org", password=PASSWORD)
        submit(owner, re.search(r"http\S+", wait_for(lambda: smtp.messages)[0].get_content())[0])

    # An address that the provider hasn't verified opens nothing, and a new account has no workspace.
    client, answer = sign_on("forger", email="owner@example.org", email_verified=False)
    assert who(answer) == "/sso/welcome/" and submit(client, "/sso/welcome/", username="owner").status_code == 422
    answer = submit(client, "/sso/welcome/", username="mallory")
    assert who(answer) == "mallory" and "in any workspace" in answer.text
    assert who(sign_on("forger", email="owner@example.org", email_verified=True)[1]) == "mallory"
    assert who(sign_on("boss", email="Owner@example.org", email_verified=True)[1]) == "owner"
    assert who(sign_on("successor", email="owner@example.org", email_verified=True)[1]) == "/sso/welcome/"

    # An account with no address is connected with its password, which goes on working.
    invitation = {"name": "A colleague", "role": "editor", "days": 1}
    submit(httpx2.Client(), secret_on(submit(owner, "/people/", **invitation)), username="bo", password=PASSWORD)
    client, _ = sign_on("b0")
    assert who(submit(client, "/sign-in/?connect", username="bo", password=PASSWORD)) == who(sign_on("b0")[1]) == "bo"
    assert submit(httpx2.Client(), f"{workbench.url}/sign-in/", username="bo", password=PASSWORD).is_redirect
    account = re.search(r"(?s)<strong>bo<.*?action=\"(.*?)\"", (accounts := owner.get("/accounts/")).text)[1]
    owner.post(account, data={"action": "off", "csrfmiddlewaretoken": owner.cookies["workbench_csrf"]})
    assert accounts.text.count("Single sign-on") == 3 and sign_on("b0")[1].status_code == 403
    assert "didn&#x27;t work" in client.get("/sso/callback/?code=guess&state=guess").text

    # In a browser, under the pages' policy, from an invitation.
    page.route(lambda url: "127.0.0.1" not in url, lambda route: route.fulfill(body="", content_type="text/css"))
    page.route("**/favicon.ico", lambda route: route.fulfill(body=""))
    page.goto(secret_on(submit(owner, "/people/", **invitation)))
    page.get_by_role("link", name="Join with Acme").click()
    page.locator("input[name=sub]").first.fill("cy@example.org")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Join as cy").click()
    expect(page.get_by_role("heading", name="Documents")).to_be_visible()

    provider.stop()
    assert "didn&#x27;t work" in httpx2.Client(follow_redirects=True).get(f"{workbench.url}/sso/").text
    assert "Traceback" not in workbench.logs
