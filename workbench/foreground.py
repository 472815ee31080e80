"""`workbench run` and `test-judge`: one run, stored like any other, advanced by this process alone."""

import json
import logging
import threading
import time

import click

from workbench.installation import prepare

# isort: split
from revisions.api.schemas import document_out
from revisions.engine.rubric import Rubric
from revisions.engine.trust import pairs
from revisions.models import Run
from revisions.queries.documents import documents_of, version_of
from revisions.queries.review import critiques_of
from revisions.queries.runs import report_on, stop_in_words
from revisions.runtime.advance import advance, hand_back_runs
from revisions.services.accounts import command_line_workspace
from revisions.services.documents import create_document
from revisions.services.judges import start_test
from revisions.services.runs import RunOptions, cancel_run

MET, NOT_MET, FAILED = 0, 1, 3


def run_here(
    task: str, rubric: Rubric, *, rounds: int, username: str | None, as_json: bool, draft: str = "", material: str = ""
) -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    workspace, author = command_line_workspace(username=username)
    document = create_document(
        workspace=workspace,
        author=author,
        task=task,
        criteria=rubric,
        draft=draft,
        material=material,
        run=RunOptions(rounds=rounds),
        queued=False,
    )
    run = _watch(document.runs.get())
    document = documents_of(workspace).get(pk=document.pk)
    click.echo(f"{stop_in_words(run) or 'Interrupted'}. {run.error or document.manager.reason}", err=True)
    number = document.manager.candidate or document.manager.baseline
    text = version_of(document, number).text if number else None
    if as_json:
        click.echo(
            json.dumps({**document_out(document, report_on(run)).model_dump(mode="json"), "text": text}, indent=2)
        )
    elif text and run.status == Run.Status.DONE:
        click.echo(text, nl=not text.endswith("\n"))
    if run.status != Run.Status.DONE:
        return FAILED
    critique = critiques_of(document, number).last()
    return MET if critique and not critique.value.unmet else NOT_MET


def try_judge_here() -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    workspace, author = command_line_workspace(username=None)
    test = start_test(workspace=workspace, author=author, queued=False)
    assert test.run
    click.echo(f"Testing {test.model} on {len(pairs())} pairs…", err=True)
    if (run := _watch(test.run)).status != Run.Status.DONE:
        click.echo(f"{stop_in_words(run) or 'Interrupted'}. {run.error}", err=True)
        return FAILED
    test.refresh_from_db()
    click.echo(f"{test.trust.label}. {test.trust.tally} {test.trust.advice}")
    return NOT_MET if test.trust.grade == "chance" else MET


def _watch(run: Run) -> Run:
    told = 0
    worker = threading.Thread(target=advance, args=[run.pk], kwargs={"foreground": True})
    worker.start()
    working = True
    while working:
        try:
            time.sleep(0.1)
            working = worker.is_alive()
            run = Run.objects.defer("inputs").get(pk=run.pk)
            for stage in report_on(run).stages[told:]:
                if stage.status == "running":
                    break
                told += 1
                click.echo(f"{f'round {stage.round}: ' if stage.round else ''}{stage.name} {stage.status}", err=True)
        except KeyboardInterrupt:
            cancel_run(run, author=run.author)
    hand_back_runs()
    return run
