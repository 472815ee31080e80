"""Times searches of 1,000 documents and then of 10,000, each of 10 versions, on both databases."""

import itertools
import random
import statistics
import subprocess
import sys
import uuid
from pathlib import Path

from benchmarks.rig import FIRST, installation

SIZES, VERSIONS, REPEATS = (1000, 10_000), 10, 11
SEARCHES = {
    "a word in 10 documents": "zeppelin",
    "part of it": "eppeli",
    "two Chinese characters": "北京",
    "a phrase": '"zeppelin landed"',
    "a word in none": "quixotic",
    "a rare phrase of words that most documents have": '"year from then with"',
    "a sign in none": "§",
    "a word in every document": "the",
}


def fill(start, end):
    """Made-up words, as frequent as those of a language. A version rewrites one of five paragraphs of 40 words."""
    from workbench import celery  # noqa: F401, PLC0415  Sets Django up.

    # isort: split
    from django.db import connection, transaction  # noqa: PLC0415

    from benchmarks.fill import copy  # noqa: PLC0415
    from revisions.models import Document, Edition, Manager, Version  # noqa: PLC0415
    from revisions.services.indexing import index_title_and_task, index_version  # noqa: PLC0415

    chance, syllables = random.Random(0), [a + b for a in "bcdfghlmnprstvw" for b in "aeiou"]
    words = [
        "the",
        "with",
        "from",
        "then",
        "year",
        *("".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(30_000)),
    ]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    chance, first = random.Random(start), Document.objects.order_by("created_at", "updated_at").first()
    version = first.versions.first()

    def paragraph():
        return " ".join(chance.choices(words, cum_weights=weights, k=40)) + "."

    for hundred in range(start, end, 100):
        with transaction.atomic():
            for number in range(hundred, hundred + 100):
                edition = copy(first.edition, document_id=(id := uuid.uuid4()))
                document, paragraphs, versions = (
                    copy(first, id=id, edition_id=edition.id),
                    [paragraph() for _ in range(5)],
                    [],
                )
                if number == hundred < SIZES[0]:
                    paragraphs[0] += " The **Zeppelin** landed. 我们明天去北京开会。"
                for n in range(1, VERSIONS + 1):
                    versions.append(copy(version, document_id=id, number=n, text="\n\n".join(paragraphs)))
                    versions[-1].parent = versions[-2] if n > 1 else None
                    paragraphs[chance.randrange(1, 5)] = paragraph()
                rows = {Document: [document], Edition: [edition], Manager: [copy(first.manager, document_id=id)]}
                for table, some in {**rows, Version: versions}.items():
                    table.objects.bulk_create(some)
                document.edition = edition
                index_title_and_task(document, first=True)
                for one in versions:
                    index_version(one)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As its autovacuum would have by then.


def main():
    for is_team in (False, True):
        with installation(team=is_team) as workbench:
            browser, api, times = workbench.serve().signed_in(), workbench.api(), {}
            api.post("/documents", json={"task": "Write.", "draft": FIRST, "start": False}).raise_for_status()
            for start, size in itertools.pairwise((0, *SIZES)):
                command = [sys.executable, "-m", "benchmarks.search", str(start), str(size)]
                subprocess.run(command, env=workbench.env, cwd=Path(__file__).parents[1], check=True)
                assert api.get("/documents", params={"q": "北京"}).json()["count"] == 10
                for (name, q), (way, client, path) in itertools.product(
                    SEARCHES.items(), [("page", browser, "/"), ("API", api, "/documents")]
                ):
                    answers = (client.get(path, params={"q": q}).raise_for_status() for _ in range(REPEATS))
                    times.setdefault((way, name), []).append(
                        statistics.median(a.elapsed.total_seconds() for a in answers)
                    )
            for (way, name), (few, many) in sorted(times.items()):
                where = "PostgreSQL" if is_team else "SQLite"
                print(f"{where}, {way}, {name}: {few * 1000:.0f} ms, then {many * 1000:.0f} ms; {many / few:.2f} times")


if __name__ == "__main__":
    fill(*map(int, sys.argv[1:])) if sys.argv[1:] else main()
