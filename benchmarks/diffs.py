"""Times the diff beside `git diff --word-diff`, on made-up prose with an editor's kinds of change."""

import random
import subprocess
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from statistics import median

from revisions.engine.text.diff import diff

SIZES = 2000, 20_000, 200_000
# The share of the sentences that are changed.
REVISIONS = {"light": 0.1, "heavy": 0.5}
REPEATS = 9


class Writer:
    """Its words are as unevenly common as a real language's."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        lengths = (self.random.randint(2, 4 + min(rank // 40, 7)) for rank in range(20_000))
        self._words = ["".join(self.random.choices("etaoinshrdlucmfw", k=length)) for length in lengths]
        self._weights = list(accumulate(1 / rank for rank in range(1, 20_001)))

    def words(self, count):
        return self.random.choices(self._words, cum_weights=self._weights, k=count)

    def paragraphs(self, words):
        return [[self.words(self.random.randint(10, 30)) for _ in range(5)] for _ in range(words // 100)]

    def revised(self, paragraphs, share):
        """Of the changed sentences, a tenth are rewritten and a tenth deleted. One paragraph in a hundred moves."""
        new = [[self._changed(s) if self.random.random() < share else s for s in p] for p in paragraphs]
        for _ in range(len(new) // 100):
            new.insert(self.random.randrange(len(new)), new.pop(self.random.randrange(len(new))))
        return new

    def _changed(self, sentence):
        if (roll := self.random.random()) < 0.2:
            return self.words(len(sentence)) if roll < 0.1 else []
        place = self.random.randrange(len(sentence))
        gone, added = self.random.choice([(1, 1), (2, 1), (1, 0), (0, 2)])
        return sentence[:place] + self.words(added) + sentence[place + gone :]


def text_of(paragraphs):
    return "\n\n".join(" ".join(" ".join(s).capitalize() + "." for s in p if s) for p in paragraphs) + "\n"


def seconds(work, *args, **kwargs):
    began = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - began


def row(name, old, new, repeats):
    with tempfile.TemporaryDirectory() as folder:
        for file, text in (("old", old), ("new", new)):
            Path(folder, file).write_text(text, "utf-8")
        command = ["git", "diff", "--no-index", "--word-diff", "old", "new"]
        times = [
            (seconds(diff, old, new), seconds(subprocess.run, command, cwd=folder, stdout=subprocess.DEVNULL))
            for _ in range(repeats)
        ]
    ours, git = map(median, zip(*times, strict=True))
    print(f"| {name} | {1000 * ours:,.1f} | {1000 * git:,.1f} | {ours / git:.1f} |", flush=True)


def main():
    print("| Texts | Workbench, ms | git, ms | Ratio |\n| --- | --- | --- | --- |")
    writer = Writer(1)
    for size in SIZES:
        old = writer.paragraphs(size)
        for name, share in REVISIONS.items():
            row(f"{size:,} words, {name}", text_of(old), text_of(writer.revised(old, share)), REPEATS)
    size = SIZES[-1]
    row(f"{size:,} words, unrelated", *(text_of(writer.paragraphs(size)) for _ in "ab"), 1)
    row(
        f"{size:,} words, only “ab” and “ba”", *(" ".join(writer.random.choices(["ab", "ba"], k=size)) for _ in "ab"), 1
    )


if __name__ == "__main__":
    main()
