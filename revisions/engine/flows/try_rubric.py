"""Critiques sample texts by a rubric that is still being edited. Nothing is stored on any document."""

from revisions.engine.base.paths import StepPath
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.critique import Critique
from revisions.engine.ports import Conclude, Runtime
from revisions.engine.revision.job import Job
from revisions.engine.rubrics.rubric import Rubric
from revisions.engine.steps.critic import unsaved_critique

MOST_SAMPLES = 4


class Sample(Value):
    label: str
    text: str
    task: str = "Write a text that meets the criteria."
    material: str = ""
    own_draft: str = ""
    document: str = ""

    def brief(self, rubric: Rubric) -> Brief:
        return Brief(edition=1, task=self.task, material=self.material, own_draft=self.own_draft, rubric=rubric)


class Tryout(Value):
    rubric: Rubric
    samples: tuple[Sample, ...]
    context: int


class Tried(Value):
    critiques: tuple[Critique, ...]


async def try_rubric(rt: Runtime, tryout: Tryout) -> None:
    jobs = (Job(brief=sample.brief(tryout.rubric), rounds=0, context=tryout.context) for sample in tryout.samples)
    critiques = await rt.gather(
        *(unsaved_critique(rt, StepPath("critique") / n, job, tryout.samples[n].text) for n, job in enumerate(jobs))
    )
    await rt.save(StepPath("critique") / "save", Conclude.of(Tried(critiques=tuple(critiques))))
