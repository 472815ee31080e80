"""Workers, Redis and PostgreSQL fail; races are run. Nothing is lost or doubled."""

import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import httpx2
from celery import Celery

from tests.support import finished, wait_for
from tests.team.conftest import CALLS, JOB, LONG, SHORT


def readiness(team):
    answer = httpx2.get(f"{team.workbench.url}/readyz", timeout=60)
    return answer.status_code, {part for part, works in answer.json().items() if works is False}


def together(*deeds):
    barrier = Barrier(len(deeds))
    with ThreadPoolExecutor(len(deeds)) as pool:
        return list(pool.map(lambda deed: (barrier.wait(), deed())[1], deeds))


def test_without_a_worker_a_run_waits_and_the_page_says_why(team):
    team.stop_workers()
    document, pages = team.submit(), team.workbench.signed_in()
    assert readiness(team) == (200, {"worker"})
    for url in ("/", f"/documents/{document['id']}/"):
        assert "No worker is alive" in pages.get(url).text
    worker = team.worker()
    team.expect_whole(document)
    assert (readiness(team), "No worker is alive" in pages.get("/").text) == ((200, set()), False)
    wait_for(lambda: f"run={document['run']['id']} left as done rubric_met" in worker.log.read_text())


def test_a_worker_is_killed_in_mid_call(team):
    worker = team.worker()
    document, release = team.submit_and_hold()
    worker.kill()
    worker.wait()
    team.worker()
    team.expect_whole(document)
    assert len(team.model.requests) == CALLS + 1
    release.set()


def test_a_worker_is_frozen_until_its_lease_lapses_and_then_woken(team):
    frozen = team.worker()
    document, release = team.submit_and_hold()
    frozen.send_signal(signal.SIGSTOP)
    release.set()  # Its reply is waiting for it when it wakes.
    other = team.workbench.worker()
    team.expect_whole(document)
    other.terminate()
    other.wait(30)
    frozen.send_signal(signal.SIGCONT)
    wait_for(lambda: f"run={document['run']['id']} left as done" in frozen.log.read_text())
    team.expect_whole(document, team.submit())
    assert (team.texts(document), len(team.model.requests)) == ([LONG, SHORT], 2 * CALLS + 1)


FREEZE_WITH_THE_DOCUMENT_LOCKED = """
import os, signal, sys, workbench.celery
from revisions.models import Document
from revisions.services.manager import managing
with managing(Document.objects.get(pk=sys.argv[1])):
    print(flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def test_a_process_frozen_inside_a_transaction_does_not_keep_its_document(team):
    document = team.submit(draft="Mine.", start=False)
    command = [sys.executable, "-c", FREEZE_WITH_THE_DOCUMENT_LOCKED, document["id"]]
    with subprocess.Popen(command, env=team.workbench.env, stdout=subprocess.PIPE) as frozen:
        try:
            assert frozen.stdout.readline()
            decision = team.api.post(f"/documents/{document['id']}/decisions", json={"action": "accept", "version": 1})
            assert decision.status_code == 201
        finally:
            frozen.kill()


def test_a_worker_that_gets_sigterm_hands_its_run_back_at_once(team):
    worker = team.worker()
    document, release = team.submit_and_hold()
    worker.terminate()
    assert worker.wait(30) == 0
    run = "SELECT status, takeovers FROM revisions_run WHERE id = %s"
    assert team.sql(run, document["run"]["id"]) == [("queued", 0)]
    assert team.sql("SELECT * FROM revisions_slot") == []
    team.worker()
    team.expect_whole(document)
    assert len(team.model.requests) == CALLS + 1
    release.set()


def test_redis_is_down_when_a_run_is_submitted_and_restarts_during_another(team):
    team.worker()
    under_way, release = team.submit_and_hold()
    team.redis.stop()
    submitted = team.submit()
    release.set()
    finished(team.api, under_way)
    wait_for(lambda: readiness(team) == (200, {"queue", "worker"}), pause=0.5)
    assert team.api.get(f"/runs/{submitted['run']['id']}").json()["status"] == "queued"
    team.redis.start()
    team.expect_whole(under_way, submitted, team.submit())


def test_redis_is_flushed_with_runs_in_its_queue(team):
    worker = team.worker()
    worker.send_signal(signal.SIGSTOP)
    documents = [team.submit() for _ in range(3)]
    assert team.redis.client.llen("celery") >= 2  # The frozen worker's open read may have taken one.
    team.redis.client.flushall()
    worker.send_signal(signal.SIGCONT)
    team.expect_whole(*documents)


def test_a_message_arrives_twice(team):
    team.worker()
    with Celery(broker=team.redis.url, set_as_current=False) as app:
        document, release = team.submit_and_hold()
        for _ in range(2):  # While the run is under way, and when it is done.
            app.send_task("revisions.advance", [document["run"]["id"]])
            wait_for(lambda: not team.redis.client.llen("celery"))
            time.sleep(0.5)
            release.set()
            team.expect_whole(document)
    assert len(team.model.requests) == CALLS


def test_postgresql_crashes_and_restarts(team):
    team.worker()
    decided = team.submit()
    team.expect_whole(decided)
    document, release = team.submit_and_hold()
    decisions = f"/documents/{decided['id']}/decisions"
    acknowledged = team.api.post(decisions, json={"action": "accept", "version": 2}).raise_for_status().json()
    team.postgres.stop()
    release.set()  # The reply arrives when it can't be stored.
    refused, ready = together(lambda: team.api.post("/documents", json=JOB), lambda: readiness(team))
    assert (refused.status_code, refused.json()["code"], ready[0]) == (503, "unavailable", 503)
    team.postgres.start()
    assert team.api.get(decisions).json()["items"] == [acknowledged]
    team.expect_whole(document)
    assert len(team.model.requests) == CALLS


def test_the_first_request_after_a_quiet_restart_of_postgresql_works(team):
    together(*[lambda: team.api.get("/documents")] * 8)  # Fills the pool with connections.
    team.postgres.stop()
    team.postgres.start()
    assert [team.api.get("/preferences").status_code for _ in range(10)] == [200] * 10


def test_sixteen_simultaneous_decisions_have_one_winner(team):
    team.worker()
    document = finished(team.api, team.submit())
    url, seen = f"/documents/{document['id']}/decisions", {"version": 2, "expected_state": document["manager"]["state"]}
    deeds = [
        lambda action=action: team.api.post(url, json={"action": action, **seen}) for action in ("accept", "reject")
    ]
    answers = together(*deeds * 8)
    assert Counter(answer.status_code for answer in answers) == {201: 1, 409: 15}
    (winner,) = (answer.json() for answer in answers if answer.status_code == 201)
    assert team.api.get(url).json()["items"] == [winner]
    manager = team.api.get(f"/documents/{document['id']}").json()["manager"]
    assert (manager["baseline"], manager["candidate"]) == (2 if winner["action"] == "accept" else 1, None)
    team.audit()


def test_sixteen_simultaneous_requests_with_one_key_make_one_document(team):
    team.worker()
    body = JOB | {"title": "Only once"}
    answers = together(*[lambda: team.api.post("/documents", json=body, headers={"Idempotency-Key": "once"})] * 16)
    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    assert team.sql("SELECT count(*) FROM revisions_document WHERE title = 'Only once'") == [(1,)]
    team.expect_whole(answers[0].json())


def race(team, deed):
    """Does it ever later after the revision arrives, until the run has been first three times. Yields each outcome."""
    team.worker()
    delay, late = 0, 0
    while late < 3:
        document, release = team.submit_and_hold()
        answer = None if delay else deed(document)
        release.set()
        time.sleep(delay)
        answer = answer or deed(document)
        now = finished(team.api, document)
        delay, late = delay * 1.15 + 0.02, late + (now["run"]["status"] == "done")
        yield answer.raise_for_status().json(), now
    team.audit()


def test_cancel_races_with_finish(team):
    outcomes = set()
    for answer, now in race(team, lambda document: team.api.post(f"/runs/{document['run']['id']}/cancel")):
        outcomes.add((answer["status"], now["run"]["status"], now["manager"]["candidate"]))
    assert outcomes == {("cancelled", "cancelled", None), ("done", "done", 2)}


def test_a_hand_edit_races_with_a_revision(team):
    def edit(document):
        return team.api.post(f"/documents/{document['id']}/versions", json={"text": "My own words.", "parent": 1})

    outcomes = set()
    for mine, now in race(team, edit):
        assert (now["manager"]["baseline"], now["manager"]["candidate"]) == (1, mine["number"])
        assert team.texts(now) in ([LONG, "My own words."], [LONG, f"Half {SHORT}", "My own words."])
        outcomes.add(now["run"]["stop_reason"])
    assert outcomes == {"hand_edit", "rubric_met"}
