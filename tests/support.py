"""Helpers that tests and benchmarks share."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import sync_playwright

from tests import warm

COMMAND = [str(Path(sys.executable).with_name("workbench"))]
_NOT_INHERITED = "WORKBENCH_|OPENAI_|DJANGO_|DATABASE_|REDIS_|EMAIL_|PYTHONDONTWRITEBYTECODE"
PASSWORD = "correct horse 9"


def words(count, word="word"):
    return " ".join([word] * count) + "."


def missing(what):
    """A developer's machine may lack something; CI may not."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not available")
    pytest.skip(f"{what} is not available", allow_module_level=True)


def wait_for(condition, seconds=30, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(pause)
    return result


@contextmanager
def chromium(*options):
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=options)


class Installation:
    """The real command, in processes of its own, on its own data folder."""

    def __init__(self, folder, model=None, command=COMMAND, *, forked=False, **variables):
        self.forked = forked
        self.folder, self.command, self.processes, self.tokens = Path(folder), command, [], {}
        self.folder.mkdir(exist_ok=True)
        self.env = {k: v for k, v in os.environ.items() if not re.match(_NOT_INHERITED, k)}
        self.env |= {"WORKBENCH_DATA_DIR": str(self.folder / "data"), **variables}
        if model:
            self.env |= {"OPENAI_BASE_URL": model.url, "WORKBENCH_MODEL": "scripted"}

    def run(self, *args, timeout=120):
        if self.forked:
            return warm.run(list(map(str, args)), self.env, self.folder, timeout)
        command = [*self.command, *map(str, args)]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=timeout)

    def spawn(self, *args):
        path = self.folder / f"process-{len(self.processes)}.log"
        with path.open("w") as log:
            if self.forked:
                process = warm.Warm(list(map(str, args)), self.env, self.folder, path, path)
            else:
                process = subprocess.Popen(
                    [*self.command, *args], env=self.env, cwd=self.folder, stdout=log, stderr=log
                )
        process.log = path
        self.processes.append(process)
        return process

    def serve(self, *args):
        self.server = self.spawn(*(args or ("serve", "--port", "0")))
        log = self.server.log
        wait_for(lambda: "is at" in log.read_text() or self.server.poll() is not None, 60)
        assert self.server.poll() is None, log.read_text()
        self.url = re.search(r"is at (http://\S+)", log.read_text())[1]
        httpx2.get(f"{self.url}/healthz", timeout=60).raise_for_status()
        self.setup_link = next(iter(re.findall(r"https?://\S+/setup/\S+", log.read_text())), None)
        return self

    def worker(self):
        """Returns once it has reported to the database."""
        heartbeat = self.folder / f"alive-{len(self.processes)}"
        worker = self.spawn("worker", "--heartbeat", heartbeat)
        wait_for(lambda: heartbeat.exists() or worker.poll() is not None, 60)
        assert worker.poll() is None, worker.log.read_text()
        return worker

    def api(self, username="owner"):
        if username not in self.tokens:
            self.tokens[username] = self.run("token", username).stdout.strip()
        headers = {"Authorization": f"Bearer {self.tokens[username]}"}
        return httpx2.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)

    def signed_in(self, **options):
        """Creates the owner, and returns a client with their cookies."""
        pages = httpx2.Client(base_url=self.setup_link.partition("/setup/")[0], timeout=60, **options)
        assert submit(pages, self.setup_link, username="owner", password=PASSWORD).is_redirect
        return pages

    @property
    def logs(self):
        return "".join(process.log.read_text() for process in self.processes)

    def create_owner(self, page):
        page.goto(self.setup_link)
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        page.wait_for_url(lambda url: "/setup/" not in url)
        # The page makes a token in a fraction of the time that the command takes to start.
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        with httpx2.Client(base_url=self.url, cookies=cookies, timeout=60) as pages:
            self.tokens["owner"] = secret_on(submit(pages, "/tokens/", name="Tests"))

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


def submit(pages, url, **fields):
    """Opens a page and posts its form, as a browser does."""
    form = pages.get(url)
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', form.text)[1]
    origin = f"{form.url.scheme}://{form.url.netloc.decode()}"
    return pages.post(url, data={**fields, "csrfmiddlewaretoken": token}, headers={"Origin": origin})


def secret_on(page):
    """The link or token that a page shows once."""
    return re.search(r'id="secret" value="(.*?)"', page.text)[1]


def finished(api, document, seconds=60, pause=0.1):
    def look():
        now = api.get(f"/documents/{document['id']}").json()
        return now if now["run"]["status"] not in ("queued", "running") else None

    return wait_for(look, seconds, pause)
