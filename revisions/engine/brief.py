"""What a text is written to and judged by: the task, the person's material, the rubric, notes and preferences."""

from revisions.engine.checks import Count
from revisions.engine.facts import FactChange, fact_changes
from revisions.engine.phrasing import clipped
from revisions.engine.rubric import Criterion, Rubric
from revisions.engine.values import Value

TASK_KEY = "standing:task"
PREFERENCES_KEY = "standing:preferences"


class Note(Value):
    number: int
    text: str
    rejected: int | None = None
    """The version that was rejected, when the note is the reason for that."""

    @property
    def criterion(self) -> Criterion:
        # The critic and the judge read this too, so it doesn't say which version was meant.
        lead_in = "Avoids what the author objected to" if self.rejected else "Follows the author's instruction"
        name = f"{'Objection' if self.rejected else 'Note'}: {clipped(self.text, 60)}"
        return Criterion(key=f"note:{self.number}", name=name, description=f"{lead_in}: {self.text}")


class Version(Value):
    number: int
    text: str
    by_person: bool = False
    notes: tuple[int, ...] = ()
    """The notes that it was written for."""


class Brief(Value):
    edition: int
    task: str
    rubric: Rubric
    material: str = ""
    own_draft: str = ""
    typed_facts: tuple[str, ...] = ()
    """Facts that the person added in hand edits."""
    notes: tuple[Note, ...] = ()
    preferences: tuple[str, ...] = ()

    @property
    def criteria(self) -> list[Criterion]:
        standing = [Criterion(key=TASK_KEY, name="Does the task", must=True)]
        if self.preferences:
            standing.append(Criterion(key=PREFERENCES_KEY, name="Follows the preferences"))
        return [*self.rubric.criteria, *(note.criterion for note in self.notes), *standing]

    @property
    def judged(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if not criterion.check]

    @property
    def counts(self) -> list[Count]:
        return [criterion.check for criterion in self.rubric.criteria if isinstance(criterion.check, Count)]

    @property
    def original(self) -> str:
        """What `keeps_facts` holds a version to."""
        return self.own_draft or self.material

    def too_long(self, text: str) -> bool:
        return any(count.excess(text) for count in self.counts if count.kind in ("words", "characters"))

    def fact_changes(self, old: str, new: str) -> list[FactChange]:
        own = "\n\n".join([self.own_draft, self.material, *(f"see {fact}" for fact in self.typed_facts)])
        instructions = "\n\n".join([self.task, *self.typed_facts, *(n.text for n in self.notes), *self.preferences])
        inputs = "\n\n".join([own, instructions, *(criterion.wording for criterion in self.rubric.criteria)])
        return fact_changes(old, new, own=f"{own}\n\n{self.task}", inputs=inputs, instructions=instructions)
