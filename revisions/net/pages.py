"""The process that reads one page: by trafilatura's own fetch, else by a plain client, else not at all."""

import base64
from typing import Any

import regex
import trafilatura
from trafilatura import downloads
from trafilatura.settings import use_config

from revisions.net.child import SILENCE_SECONDS, http, serve

MOST_BYTES = 10 * 1024 * 1024
LEAST_WORDS = 40
# A page this long is an article, even if it also asks the reader to sign in.
_PAST_ANY_WALL = 250
_WALL = regex.compile(
    r"\b(?:(?:sign|log)[ -]?in|subscribe|register|create an account)\b[^.]{0,40}"
    r"\bto (?:continue|read|view|see|access|keep)"
    r"|(?:subscribers|members) only|already a (?:subscriber|member)|forgot(?:ten)? (?:your )?password"
    r"|enable (?:javascript|cookies)|(?:you are|you're) (?:a )?(?:human|not a robot)",
    regex.I,
)
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+")
_SENTENCE_END = regex.compile(r"[.!?。！？।؟](?:\s|$|[\"”’)])|[。\p{Thai}]")


def read(request: dict[str, Any]) -> dict[str, Any]:
    url = request["fetch"]
    if (html := _by_trafilatura(url)) and "text" in (page := _extracted(html, url)):
        return page
    with http() as client, client.stream("GET", url, follow_redirects=True) as answer:
        if answer.status_code != 200:
            wall = " It wants a sign-in, or refuses programs." if answer.status_code in (401, 402, 403) else ""
            return {"error": f"It answered {answer.status_code}.{wall}"}
        body = bytearray()
        for chunk in answer.iter_bytes():
            body += chunk
            if len(body) > MOST_BYTES:
                return {"error": "It is larger than the limit of 10 MB."}
    kind = answer.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body.startswith(b"%PDF-"):
        return {"pdf": base64.b64encode(body).decode()}
    if kind in ("text/plain", "text/markdown"):
        return _judged("", body.decode(answer.encoding or "utf-8", "replace"), has_a_password=False)
    if kind and "html" not in kind and "xml" not in kind:
        return {"error": f"It is {kind[:100]}, not a page or a PDF."}
    return _extracted(bytes(body), url, favor_recall=True)


def _by_trafilatura(url: str) -> str | None:
    config = use_config()
    # Its own guard knows no allowed hosts, so ours stands in for it. That one can't see into libcurl.
    downloads.HAS_PYCURL = False
    limits = {"MAX_FILE_SIZE": MOST_BYTES, "DOWNLOAD_TIMEOUT": SILENCE_SECONDS // 3}
    config.read_dict({"DEFAULT": {**limits, "SSRF_PROTECTION": "off", "INSECURE_SSL_FALLBACK": "off"}})
    return trafilatura.fetch_url(url, config=config)


def _extracted(html: str | bytes, url: str, *, favor_recall: bool = False) -> dict[str, Any]:
    tree = trafilatura.load_html(html)
    if tree is None:
        return _judged("", "", has_a_password=False)
    title, has_a_password = tree.findtext(".//title") or "", bool(tree.xpath("//input[@type='password']"))
    for scrap in tree.xpath("//nav | //footer | //*[@role='navigation']"):
        scrap.drop_tree()
    text = trafilatura.extract(tree, url, favor_recall=favor_recall, include_comments=False)
    # Each line is a block, and a heading mustn't run on into the sentence after it.
    return _judged(title, regex.sub(r"\n+", "\n\n", text or ""), has_a_password=has_a_password)


def _judged(title: str, text: str, *, has_a_password: bool) -> dict[str, Any]:
    lines = (
        _WORD.findall(line) for line in text.split("\n\n" if "\n\n" in text else "\n") if _SENTENCE_END.search(line)
    )
    in_sentences = sum(len(words) for words in lines if len(words) >= 6)
    if in_sentences < _PAST_ANY_WALL and (_WALL.search(text) or (has_a_password and in_sentences < 2 * LEAST_WORDS)):
        return {"error": "It shows a sign-in or a check for robots instead of its text."}
    if in_sentences < LEAST_WORDS:
        return {
            "error": f"It has under {LEAST_WORDS} words of running text. It may be only navigation, or need JavaScript."
        }
    return {"title": " ".join(title.split()), "text": text}


if __name__ == "__main__":
    serve(read)
