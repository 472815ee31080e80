"""Reads a page that a person has named as a source."""

from revisions.engine.base.paths import StepPath
from revisions.engine.ports import Conclude, Fetch, Page, Runtime


async def read_source(rt: Runtime, fetch: Fetch) -> None:
    await rt.save(StepPath("read") / "save", Conclude.of(await rt.perform(StepPath("read") / "page", fetch, Page)))
