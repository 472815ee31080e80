"""The prompt lab's values, and which wordings of a task did best."""

from typing import Literal

from revisions.engine.base.values import Value
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.evaluation.critique import Critique

ORIGINAL = "original"
AIMS = {
    "precision": "Say exactly what the text must contain, and for whom it is.",
    "brevity": "Ask for the shortest text that does the job.",
    "evidence": "Ask that each claim rests on a fact, a figure or an example.",
    "creativity": "Ask for a fresh angle, and an opening that makes people read on.",
    "executive usefulness": "Ask for the conclusion first, then what it means and what to decide.",
}
Standing = Literal["better", "worse", "tie", "mixed", "unclear"]


class Wordings(Value):
    tasks: tuple[tuple[str, str], ...]
    """Each aim with its wording, which is empty where the model gave none."""


class Entry(Value):
    aim: str
    task: str
    text: str
    """Empty if the model's draft was empty or cut off."""
    model: str
    critique: Critique | None = None


class Match(Value):
    old: str
    new: str
    """Aims."""
    comparison: Comparison

    @property
    def standing(self) -> Standing:
        """Of the new one. As everywhere, a gain doesn't cancel a loss."""
        better, worse = (bool(self.comparison.having(verdict)) for verdict in ("better", "worse"))
        if better or worse:
            return "mixed" if better and worse else "better" if better else "worse"
        unclear = [row for row in self.comparison.having("unclear") if row.origin != "standing"]
        return "unclear" if unclear else "tie"

    @property
    def loser(self) -> str | None:
        return {"better": self.old, "worse": self.new}.get(self.standing)


class Contest(Value):
    entries: tuple[Entry, ...]
    """The original first."""
    matches: tuple[Match, ...]
    best: tuple[str, ...] = ()
    """More than one is a tie."""

    def against_the_original(self, aim: str) -> Match | None:
        return next((match for match in self.matches if (match.old, match.new) == (ORIGINAL, aim)), None)

    @property
    def challengers(self) -> list[str]:
        """Those that beat the original, or every one with a draft if it has none."""
        if not self.entries[0].text:
            return [entry.aim for entry in self.entries if entry.text]
        return [match.new for match in self.matches if match.loser == ORIGINAL]

    def settled(self) -> "Contest":
        """Where nothing beat the original, it shares first place with all that it didn't beat."""
        field = self.challengers or [entry.aim for entry in self.entries if entry.text]
        losers = {match.loser for match in self.matches}
        return self.model_copy(update={"best": tuple([aim for aim in field if aim not in losers] or field)})
