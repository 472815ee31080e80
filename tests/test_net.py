"""Reading pages. Refusals are tested on the classifier, and on loopback servers that are started here."""

import time
from ipaddress import ip_address
from itertools import repeat

import pytest

from revisions.engine.base.refusals import Invalid
from revisions.formats.pdf_in import read_pdf
from revisions.net import client
from revisions.net.addresses import is_public, valid_url
from revisions.net.pages import _extracted
from tests.web import Site, pdf

PROSE = "".join(
    f"<p>The ferry to pier {n} runs all year, and it carries bicycles for no extra fare.</p>" for n in range(9)
)
MENU = "".join(f"<li><a href='/{n}'>Section number {n} of the site</a></li>" for n in range(30))
ARTICLE = (
    f"<html><head><title>Ferries</title></head><body><nav><ul>{MENU}</ul></nav><article>{PROSE}</article></body></html>"
)
HTML, HERE = {"content-type": "text/html"}, ["127.0.0.1"]
LINE = "The harbour opened in 1903 and has been dredged twice since then."


def test_the_classifier():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255"
    private += " ::1 :: fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1::1"
    assert [address for address in private.split() if is_public(ip_address(address))] == []
    assert all(is_public(ip_address(address)) for address in ("93.184.215.14", "2606:4700::1", "64:ff9b::5db8:d70e"))


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "example.org", "http://", "http://a:b@example.org", "http://a.example/\nb"]
)
def test_only_a_plain_web_address_is_taken(url):
    with pytest.raises(Invalid):
        valid_url(url)


def test_a_private_address_is_never_connected_to_by_name_or_by_either_way_of_fetching(site):
    with Site("127.0.0.2") as inner:
        assert client.fetch(site.url.replace("127.0.0.1", "localhost"), []).reason == client.PRIVATE
        assert (client.post(site.url, "{}", {}, []).error, site.connections) == (client.PRIVATE, 0)
        site.pages["/first"] = 302, {"location": inner.url}, ""
        site.pages["/second"] = lambda r: (
            (404, {}, "") if "trafilatura" in r.headers["user-agent"] else site.pages["/first"]
        )
        for path in site.pages:
            assert client.fetch(site.url + path, HERE).reason == client.PRIVATE
        assert (len(site.requests), inner.connections) == (3, 0)


def test_the_second_way_is_tried_only_when_the_first_gives_too_little(site):
    site.pages["/easy"] = 200, HTML, ARTICLE
    site.pages["/shy"] = lambda r: (
        200,
        HTML,
        "<p>No bots.</p>" if "trafilatura" in r.headers["user-agent"] else ARTICLE,
    )
    for path, requests in (("/easy", 1), ("/shy", 3)):
        page = client.fetch(site.url + path, HERE)
        assert (page.title, "pier 8" in page.text, "Section" in page.text, len(site.requests)) == (
            "Ferries",
            True,
            False,
            requests,
        )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"<ul>{MENU}</ul>", "running text"),
        ("<div id='app'></div><script>go()</script>", "running text"),
        (f"<article>{PROSE}<p>Please sign in or subscribe to continue reading.</p></article>", "sign-in"),
        ("<p>Welcome back.</p><form><input type='password'></form>", "sign-in"),
    ],
    ids=range(4),
)
def test_scraps_and_walls_are_rejected(body, cause):
    assert cause in _extracted(f"<html><body>{body}</body></html>", "https://example.org/", favor_recall=True)["error"]


def test_size_and_time_are_limited(site, monkeypatch):
    def drip():
        while True:
            time.sleep(0.2)
            yield "a"

    site.pages = {"/huge": lambda r: (200, HTML, repeat(b"a" * 2**20, 12)), "/slow": lambda r: (200, HTML, drip())}
    assert "10 MB" in client.fetch(f"{site.url}/huge", HERE).reason
    monkeypatch.setattr(client, "FETCH_SECONDS", 2)
    assert "longer than 2 seconds" in client.fetch(f"{site.url}/slow", HERE).reason


@pytest.mark.parametrize(
    ("typeset", "typed"),
    [
        ("the \\256nancial\nyear", "the financial year"),
        ("inter-\nnational trade", "international trade"),
        ("as well as known, a well-\nknown firm", "as well as known, a well-known firm"),
        ("a net at work, a network, a net-\nwork", "a net at work, a network, a network"),
        ("2019-\n2020, in Baden-\nBaden", "2019-2020, in Baden-Baden"),
    ],
)
def test_a_typeset_pdf_reads_as_it_was_typed(typeset, typed):
    assert read_pdf("a.pdf", pdf(f"{LINE} {typeset}")).text == f"{LINE} {typed}"


def test_a_pdf_is_read_unless_it_is_a_scan_or_damaged():
    read = read_pdf("a.pdf", pdf(LINE, "2", LINE))
    assert (read.text, read.losses) == (f"{LINE}\n\n{LINE}", ("1 page: left out, for having no text.",))
    for content, cause in ((pdf("", "2"), "seems to be a scan"), (b"%PDF-1.4 and no more", "damaged")):
        with pytest.raises(Invalid, match=cause):
            read_pdf("a.pdf", content)
