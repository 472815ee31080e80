"""What docker-compose.yml runs, as plain processes behind nginx."""

import os
import re
import secrets
import ssl
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from ipaddress import ip_address, ip_network
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
import yaml

from tests.scripted import ScriptedModel, Stream, chunk, says
from tests.servers import Nginx, Postgres, Redis, free_port, program, sql
from tests.support import PASSWORD, Installation, finished, submit, wait_for

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "abc123", "WORKBENCH_SECRET_KEY": secrets.token_hex(32)}
SCRAPER = "a token for the scraper"


def compose(*args, **variables):
    plugin = subprocess.run("docker compose version", shell=True, capture_output=True).returncode == 0
    command = ["docker", "compose"] if plugin else [program("docker-compose", "Docker Compose")]
    env = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), **variables}
    with tempfile.NamedTemporaryFile() as empty:  # In place of a developer's own .env.
        command += ["--env-file", empty.name, *args, "config"]
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("name", SECRETS)
def test_there_is_no_default_secret(name):
    refused = compose(**{other: value for other, value in SECRETS.items() if other != name})
    assert (refused.returncode != 0, name in refused.stderr) == (True, True)


def test_every_service_has_a_health_check_and_only_the_web_port_is_published():
    services = yaml.safe_load(compose("--profile", "ollama", **SECRETS).stdout)["services"]
    assert {name for name, service in services.items() if "healthcheck" in service} == services.keys()
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert services["ollama"]["profiles"] == ["ollama"]


def test_a_proxy_is_trusted_on_any_network_that_docker_hands_out_by_default():
    given = yaml.safe_load(compose(**SECRETS).stdout)["services"]["web"]["environment"]["WORKBENCH_TRUSTED_PROXIES"]
    for gateway in ("172.17.0.1", "172.31.0.1", "192.168.0.1", "192.168.240.1"):
        assert any(ip_address(gateway) in ip_network(network) for network in given.split(","))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        postgres, redis, nginx = stack.enter_context(Postgres()), stack.enter_context(Redis()), Nginx()
        folder, port, model = tmp_path_factory.mktemp("site"), free_port(), ScriptedModel()
        stack.callback(model.close)
        sql(postgres.url(), "CREATE DATABASE workbench")
        given = {
            "WORKBENCH_URL": nginx.url,
            "WORKBENCH_METRICS_TOKEN": SCRAPER,
            "WORKBENCH_TRUSTED_PROXIES": "127.0.0.1",
        }
        config = compose(**SECRETS, **given, WORKBENCH_MODEL="scripted", OPENAI_BASE_URL=model.url).stdout
        conf = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, here in {
            "postgres:5432": f"127.0.0.1:{postgres.port}",
            "redis:6379": f"127.0.0.1:{redis.port}",
            "0.0.0.0": "127.0.0.1",
            "8000": port,
            "/tmp/alive": folder / "alive",
            "listen 443": f"listen 127.0.0.1:{nginx.port}",
            "/etc/ssl/workbench/fullchain.pem": nginx.certificate,
            "/etc/ssl/workbench/privkey.pem": nginx.key,
        }.items():
            config, conf = (re.sub(rf"{re.escape(theirs)}\b", str(here), text) for text in (config, conf))
        services = yaml.safe_load(config)["services"]
        stack.enter_context(nginx.configure(conf))
        workbench = Installation(folder, **services["web"]["environment"])
        stack.callback(workbench.close)

        def is_healthy(name):
            command = [sys.executable if word == "python" else word for word in services[name]["healthcheck"]["test"]]
            return subprocess.run(command[1:], capture_output=True).returncode == 0

        assert not any(map(is_healthy, ("web", "worker")))
        # All three meet an empty database at once, each with a data folder of its own, as on separate machines.
        for number in range(2):
            workbench.env["WORKBENCH_DATA_DIR"] = str(folder / f"machine-{number}")
            workbench.spawn(*services["worker"]["command"][1:])
        workbench.env["WORKBENCH_DATA_DIR"] = str(folder / "data")
        workbench.serve(*services["web"]["command"][1:])
        wait_for(lambda: is_healthy("web") and is_healthy("worker"), 60, 0.5)
        trust = ssl.create_default_context(cafile=nginx.certificate)
        pages = workbench.signed_in(verify=trust)
        yield SimpleNamespace(workbench=workbench, pages=pages, model=model, url=nginx.url, trust=trust, nginx=nginx)


def test_processes_that_start_together_migrate_once(site):
    database = site.workbench.env["DATABASE_URL"]
    wait_for(lambda: sql(database, "SELECT count(*) FROM revisions_worker") == [(2,)])
    assert sql(database, "SELECT name FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []
    assert not re.search("(?m)^Warning|ERROR", site.workbench.logs)


def test_the_deployment_check_is_clean(site):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, cwd=ROOT, env=site.workbench.env, capture_output=True, text=True)
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr


def test_pages_are_only_served_over_https(site):
    assert "max-age" in site.pages.get("/").raise_for_status().headers["Strict-Transport-Security"]
    assert [cookie.secure for cookie in site.pages.cookies.jar] == [True, True]
    assert httpx2.get(f"{site.workbench.url}/rubrics/").headers["Location"] == f"{site.url}/rubrics/"
    assert httpx2.get(f"{site.workbench.url}/readyz", headers={"Host": "10.1.2.3"}).json()["status"] == "ok"
    assert f"{site.url}/join/" in submit(site.pages, "/people/", name="Bo", role="editor", days=7).text
    assert "/setup/" not in (site.nginx.folder / "access").read_text()


def test_text_streams_through_the_proxy_and_the_metrics_count_it(site):
    release = threading.Event()
    site.model.texts = [Stream([chunk("The first half"), release.wait, *says(" and the rest.").events])]
    api = site.workbench.api()
    api = httpx2.Client(base_url=f"{site.url}/api/v1", headers=api.headers, verify=site.trust)
    document = api.post("/documents", json={"task": "Write.", "criteria": ["clear"]}).json()
    with site.pages.stream("GET", f"/documents/{document['id']}/events/") as events:
        assert 'data: "The first half"' in events.iter_lines()
    release.set()
    assert finished(api, document)["manager"]["baseline"] == 1

    scraper = {"Authorization": f"Bearer {SCRAPER}"}
    assert site.pages.get("/metrics", headers=scraper).status_code == 404
    assert 'workbench_runs{status="done"} 1.0' in httpx2.get(f"{site.workbench.url}/metrics", headers=scraper).text


def test_a_forwarded_address_cannot_be_forged_to_dodge_the_sign_in_limit(site):
    def attempt(number, password):
        headers = {"X-Forwarded-For": f"192.0.2.{number}"}
        with httpx2.Client(base_url=site.url, verify=site.trust, headers=headers, timeout=60) as stranger:
            return submit(stranger, "/sign-in/", username="owner", password=password).status_code

    assert [attempt(number, "a guess") for number in range(5)] == [200] * 4 + [429]
    assert attempt(6, PASSWORD) == 429
