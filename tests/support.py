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

COMMAND = [str(Path(sys.executable).with_name("workbench"))]
PASSWORD = "correct horse 9"


def words(count, word="word"):
    return " ".join([word] * count) + "."


def missing(what):
    """A developer's machine may lack something; CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.02)
    return result


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Installation:
    """The real command, in processes of its own, on its own data folder."""

    def __init__(self, folder, model=None, command=COMMAND, **variables):
        self.folder, self.command, self.processes = Path(folder), command, []
        self.env = {
            k: v for k, v in os.environ.items() if not re.match("WORKBENCH_|OPENAI_|DJANGO_|DATABASE_|REDIS_", k)
        }
        self.env |= {"WORKBENCH_DATA_DIR": str(self.folder / "data"), **variables}
        if model:
            self.env |= {"OPENAI_BASE_URL": model.url, "WORKBENCH_MODEL": "scripted"}

    def run(self, *args, timeout=120):
        command = [*self.command, *map(str, args)]
        return subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=timeout)

    def spawn(self, *args):
        self.log = self.folder / f"process-{len(self.processes)}.log"
        with self.log.open("w") as log:
            process = subprocess.Popen([*self.command, *args], env=self.env, cwd=self.folder, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self):
        self.server = self.spawn("serve", "--port", "0")
        wait_for(lambda: "is at" in self.log.read_text() or self.server.poll() is not None, 60)
        assert self.server.poll() is None, self.log.read_text()
        self.url = re.search(r"http://\S+", self.log.read_text())[0]
        httpx2.get(f"{self.url}/healthz", timeout=60).raise_for_status()
        self.setup_link = next(iter(re.findall(r"http://\S+/setup/\S+", self.log.read_text())), None)
        return self

    def api(self):
        headers = {"Authorization": f"Bearer {self.run('token', 'owner').stdout.strip()}"}
        return httpx2.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=30)

    def create_owner(self, page):
        page.goto(self.setup_link)
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


def finished(api, document, seconds=60):
    def look():
        now = api.get(f"/documents/{document['id']}").json()
        return now if now["run"]["status"] not in ("queued", "running") else None

    return wait_for(look, seconds)
