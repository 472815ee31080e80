"""`workbench run`, `compare`, `batch` and the tests of models: stored runs that this process advances."""

import json
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

import click
from django.db import transaction
from django.db.models import Q

from workbench.installation import prepare

# isort: split
from revisions.api.schemas import document_out, version_out
from revisions.engine.base.phrasing import counted, quoted
from revisions.engine.base.values import valid_text
from revisions.engine.evaluation.audit import Query
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.evaluation.open_points import Blocker
from revisions.engine.evaluation.trust import pairs
from revisions.engine.planning.estimate import in_words
from revisions.engine.ports import Role
from revisions.engine.rubrics.rubric import Rubric
from revisions.formats.batch_table import BatchTable
from revisions.formats.imported import Imported
from revisions.models import Batch, JudgeTest, Run, User, Workspace
from revisions.models.runs import UNFINISHED
from revisions.queries.batches import counts_of, reason_for, results_table, rows_of
from revisions.queries.blockers import Cases, blockers_of
from revisions.queries.connections import choices, least_context
from revisions.queries.documents import documents_of, version_of
from revisions.queries.judges import cost_of_testing
from revisions.queries.originals import plain_text_of
from revisions.queries.reports import report_on, stop_in_words
from revisions.queries.review import current_comparison, version_with_results
from revisions.runtime.advance import advance, hand_back_runs
from revisions.services import batches
from revisions.services.accounts import command_line_workspace
from revisions.services.comparing import compare_texts
from revisions.services.documents import create_document
from revisions.services.jobs import RunOptions
from revisions.services.judges import start_test
from revisions.services.originals import keep_file
from revisions.services.runs import cancel_run, models_or_refusal, prove_models, start_run
from revisions.services.sources import add_text

MET, NOT_MET, FAILED = 0, 1, 3


def run_here(
    task: str,
    rubric: Rubric,
    options: dict[str, Any],
    sources: list[tuple[str, str]],
    *,
    username: str | None,
    as_json: bool,
    draft: tuple[str, Imported] | None = None,
    material: str = "",
) -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    workspace, author = command_line_workspace(username=username)
    models_or_refusal()
    for title, content in sources:
        valid_text(content, f"source “{title}”")
    file = (
        keep_file(workspace=workspace, author=author, name=draft[0], file=draft[1]) if draft and draft[1].word else None
    )
    document = create_document(
        workspace=workspace,
        author=author,
        task=task,
        criteria=rubric,
        draft=draft[1].text if draft and not file else "",
        file=file,
        material=material,
    )
    for title, content in sources:
        add_text(document, author=author, text=content, title=title[:200])
    with transaction.atomic():  # A run that would be refused is, before any call is spent on a test.
        start_run(document, author=author, options=RunOptions(**options), queued=False)
        transaction.set_rollback(True)
    _prove_models(workspace, author)
    run = _watch(start_run(document, author=author, options=RunOptions(**options), queued=False))
    document = documents_of(workspace).get(pk=document.pk)
    click.echo(f"{stop_in_words(run) or 'Interrupted'}. {run.error or document.manager.reason}", err=True)
    number = document.manager.candidate or document.manager.baseline
    text = plain_text_of(document, version_of(document, number)) if number else None
    blockers = blockers_of(document, number) if number else []
    if as_json:
        more = {"text": text, "blockers": [blocker.model_dump() for blocker in blockers]}
        click.echo(json.dumps(document_out(document, report_on(run)).model_dump(mode="json") | more, indent=2))
    elif text and run.status == Run.Status.DONE:
        click.echo(text, nl=not text.endswith("\n"))
    if run.status != Run.Status.DONE:
        return FAILED
    row = current_comparison(document, number)
    for query in row.value.open_queries if row else ():
        click.echo(_in_words(query), err=True)
    return _exit_code(blockers)


def compare_here(
    old: str, new: str, task: str, rubric: Rubric | None, title: str, username: str | None, *, as_json: bool
) -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    workspace, author = command_line_workspace(username=username)
    given: dict[str, Any] = {"old": old, "new": new, "task": task, "criteria": rubric, "title": title, "queued": False}
    with transaction.atomic():  # As for a run.
        compare_texts(workspace=workspace, author=author, **given)
        transaction.set_rollback(True)
    _prove_models(workspace, author)
    document, run = compare_texts(workspace=workspace, author=author, **given)
    if (run := _watch(run)).status != Run.Status.DONE:
        click.echo(f"{stop_in_words(run) or 'Interrupted'}. {run.error}", err=True)
        return FAILED
    document = documents_of(workspace).get(pk=document.pk)
    version = version_out(version_with_results(document, 2), document.current.number, Cases(document))
    assert version.comparison
    click.echo(version.model_dump_json(indent=2) if as_json else "\n".join(_report(version.comparison)))
    return _exit_code(version.blockers)


def _report(comparison: Comparison) -> Iterator[str]:
    yield f"{comparison.summary} (v1 is the old text, and v2 the new.)\n"
    yield from (f"{row.verdict:<7}  {row.criterion}: {row.reason or row.detail}" for row in comparison.results)
    yield from (f"\n{_in_words(query)}" for query in comparison.open_queries)


def _in_words(query: Query) -> str:
    quotes = (f"\n  {side}: {quoted(words, 300)}" for side, words in (("Was", query.old), ("Now", query.new)) if words)
    return f"Query: {query.question}{''.join(quotes)}"


def _exit_code(blockers: Sequence[Blocker]) -> int:
    for blocker in blockers:
        click.echo(f"Not confirmed ({blocker.code}): {blocker.detail}", err=True)
    return NOT_MET if blockers else MET


def _prove_models(workspace: Workspace, author: User | None) -> None:
    if cost := cost_of_testing(choices()):
        click.echo(cost, err=True)
    for run in prove_models(workspace=workspace, author=author, queued=False):
        while (run := _watch(run, is_last=False)).unfinished:  # Another process has it.
            time.sleep(1)
        if run.status == Run.Status.CANCELLED:
            raise click.exceptions.Exit(FAILED)
        test, usage = JudgeTest.objects.get(run=run), report_on(run).usage
        price = f", ${usage.cost:.4f}" if usage.cost else ""
        spent = f"{counted(usage.calls, 'calls')}, {usage.input_tokens + usage.output_tokens:,} tokens{price}"
        click.echo(
            f"{test.model} as the {test.role}: {test.trust.label if test.answers else 'The test failed'} ({spent}).",
            err=True,
        )


def batch_here(
    name: str,
    table: BatchTable,
    rubric: Rubric,
    task: str,
    rounds: int,
    username: str | None,
    *,
    only_estimate: bool,
    accept: bool,
) -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    bad = [row for row in table.rows if row.error]
    for row in bad:
        click.echo(f"Row {row.number}: {row.error}", err=True)
    least, most = batches.estimate(table, rubric, task, rounds, least_context(choices()))
    click.echo(f"{counted(len(table.rows) - len(bad), 'rows')}: {least:,} to {most:,} calls.", err=not only_estimate)
    if only_estimate and (cost := cost_of_testing(choices())):
        click.echo(cost, err=True)
    if only_estimate or len(bad) == len(table.rows):
        return NOT_MET if bad else MET
    models_or_refusal()
    workspace, author = command_line_workspace(username=username)
    batch = batches.create_batch(
        workspace=workspace, author=author, name=name, table=table, rubric=rubric, task=task, rounds=rounds
    )
    _prove_models(workspace, author)
    batches.start_batch(batch, author=author, queued=False)
    _work_through(batch)
    if accept:
        batches.accept_recommended(batch, author=author)
    for failed in rows_of(batch).filter(state="failed"):
        click.echo(f"Row {failed.number}: {reason_for(failed)}", err=True)
    click.echo(results_table(batch), nl=False)
    counts = counts_of(batch)
    return FAILED if counts["failed"] or counts["cancelled"] or counts["waiting"] else NOT_MET if counts["bad"] else MET


def _work_through(batch: Batch) -> None:
    workers: dict[UUID, threading.Thread] = {}
    told = None
    while workers or Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING).exists():
        try:
            batches.feed(batch.pk, most=batches.FIRST_ROWS, queued=False)
            for id in Run.objects.filter(batch_row__batch=batch, status=Run.Status.QUEUED).values_list("pk", flat=True):
                if id not in workers:
                    workers[id] = threading.Thread(target=advance, args=[id], kwargs={"foreground": True})
                    workers[id].start()
            time.sleep(0.1)
            workers = {id: worker for id, worker in workers.items() if worker.is_alive()}
            if told != (told := batch.rows.filter(Q(waiting=True) | Q(run__status__in=UNFINISHED)).count()):
                click.echo(f"{counted(told, 'rows')} to go", err=True)
        except KeyboardInterrupt:
            batches.cancel_batch(batch, author=batch.author)
    hand_back_runs()


def try_model_here(role: Role) -> int:
    prepare(warn=False)
    logging.getLogger("revisions").setLevel(logging.WARNING)
    workspace, author = command_line_workspace(username=None)
    test = start_test(workspace=workspace, author=author, role=role, queued=False)
    assert test.run
    click.echo(f"Testing {test.model} as the {role} on {len(pairs())} pairs…", err=True)
    if (run := _watch(test.run)).status != Run.Status.DONE:
        click.echo(f"{stop_in_words(run) or 'Interrupted'}. {run.error}", err=True)
        return FAILED
    test.refresh_from_db()
    click.echo(f"{test.trust.label}. {test.trust.tally} {test.trust.advice}")
    return NOT_MET if test.trust.grade == "chance" else MET


def _watch(run: Run, *, is_last: bool = True) -> Run:
    told = 0
    if run.likely_seconds:
        click.echo(f"At this model's speed, the run is likely to take {in_words(run.likely_seconds)}.", err=True)
    worker = threading.Thread(target=advance, args=[run.pk], kwargs={"foreground": True})
    worker.start()
    working = True
    while working:
        try:
            time.sleep(0.1)
            working = worker.is_alive()
            run = Run.objects.defer("inputs").get(pk=run.pk)
            for stage in report_on(run).stages[told:] if is_last else ():
                if stage.status == "running":
                    break
                told += 1
                click.echo(f"{f'round {stage.round}: ' if stage.round else ''}{stage.name} {stage.status}", err=True)
        except KeyboardInterrupt:
            cancel_run(run, author=run.author)
    if is_last:
        hand_back_runs()
    return run
