"""Runs the product's own flow, with its default options, keeping in memory what a run would store."""

import asyncio

from benchmarks.quality.calls import Tab
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.flows.improve import improve
from revisions.engine.ports import AddVersion, Finish, FlowFailed, LimitReached
from revisions.engine.revision.job import ROUNDS, Job


class Run:
    """The engine's `Runtime`."""

    limit_reached = None

    def __init__(self, model, draft="", library=None, *, with_critic=True):
        self.tab, self.changes, self.offer, self.library = Tab(model), [], None, library
        self.handovers, self.with_critic = [], with_critic
        self.versions = [AddVersion(text=draft, parent=None, model="", summary="own draft", notes=())] if draft else []

    async def ask(self, path, prompt):
        if prompt.role == "critic" and not self.with_critic:
            raise LimitReached
        return await self.tab.ask(prompt)

    async def step(self, path, work, *args, **kwargs):
        result = work(*args, **kwargs)
        if path.action == "handover":
            self.handovers.append((*args[:3], result))
        return result

    async def save(self, path, change):
        self.changes.append(change)
        if isinstance(change, AddVersion):
            self.versions.append(change)
        if isinstance(change, Finish):
            self.offer = change.offer
        return len(self.versions)

    async def gather(self, *work):
        return await asyncio.gather(*work)

    async def perform(self, path, effect, answer):
        found = self.library.around(effect.around) if effect.around else self.library.search(effect.query, effect.most)
        return answer(passages=found)

    async def unless_cancelled(self, path, step, work):
        await work()
        return True

    def corrections(self, step):
        return []

    @property
    def lineage(self):
        """The versions from the first to the one that the person is shown: the candidate, else the baseline."""
        line, number = [], self.versions and (self.offer or 1)
        while number:
            line.insert(0, self.versions[number - 1])
            number = line[0].parent
        return line

    @property
    def first(self):
        return self.versions[0].text if self.versions else ""

    @property
    def result(self):
        return self.lineage[-1].text if self.versions else ""


def brief_for(task, criteria, draft=""):
    rubric = {"criteria": criteria}
    return Brief.model_validate({"edition": 1, "task": task, "rubric": rubric, "own_draft": draft})


async def run_product(model, brief, *, with_critic=True, **options):
    run = Run(model, brief.own_draft, with_critic=with_critic)
    start = Version(number=1, text=brief.own_draft, by_person=True) if brief.own_draft else None
    try:
        await improve(run, Job(brief=brief, start=start, baseline=start, **{"rounds": ROUNDS, **options}))
    except FlowFailed:
        assert not run.versions  # No draft came, which scores as an empty text.
    return run
