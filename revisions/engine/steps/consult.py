"""Gives a writer the passages of the sources that bear on what it is to write."""

from revisions.engine.base.paths import StepPath
from revisions.engine.evidence.sources import PASSAGE_CHARACTERS, Passage
from revisions.engine.ports import Found, Lookup, NoteExcerpts, Runtime
from revisions.engine.revision.job import Job

MOST_PASSAGES = 16


async def consult(rt: Runtime, path: StepPath, job: Job, query: str) -> tuple[Passage, ...]:
    """They get a quarter of the context at most."""
    if not job.sources:
        return ()
    most = max(min(job.context // PASSAGE_CHARACTERS, MOST_PASSAGES), 1)
    found = await rt.perform(path / "sources", Lookup(sources=job.sources, query=query, most=most), Found)
    await rt.save(path / "excerpts", NoteExcerpts(passages=found.passages))
    return found.passages
