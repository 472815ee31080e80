"""Reads a page that a person has named as a source."""

from revisions.engine.ports import Conclude, Fetch, Page, Runtime


async def read_source(rt: Runtime, fetch: Fetch) -> None:
    await rt.save("0/read/save", Conclude.of(await rt.perform("0/read/page", fetch, Page)))
