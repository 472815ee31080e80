"""Stores versions, critiques and comparisons. Callers hold the document through `managing` or `touching`."""

from typing import Any

from revisions.engine.evaluation import comparison, critique
from revisions.models import Comparison, Critique, Document, Edition, Finding, Version
from revisions.models.prepared import first, insert
from revisions.services.indexing import index_version
from revisions.services.manager import move


def add_version(document: Document, **fields: Any) -> Version:
    number = 1 + (
        first(lambda id: Version.objects.filter(document=id).reverse().values_list("number", flat=True)[:1], document)
        or 0
    )
    if number == 1:
        move(document, document.manager.position.with_first_version(number))
    index_version(version := Version.objects.create(document=document, number=number, **fields))
    return version


def add_critique(version: Version, basis: str, value: critique.Critique, **more: Any) -> None:
    stored = Critique.objects.create(
        version=version,
        edition=_edition(version.document, value.edition),
        basis=basis,
        model=value.model,
        results=[result.model_dump(exclude={"findings"}) for result in value.results],
        **more,
    )
    findings = [(result.key, finding) for result in value.results for finding in result.findings]
    insert([Finding(critique=stored, position=n, key=key, **one.model_dump()) for n, (key, one) in enumerate(findings)])


def add_comparison(version: Version, basis: str, value: comparison.Comparison, **more: Any) -> None:
    edition, fields = _edition(version.document, value.edition), value.model_dump(exclude={"edition"})
    insert([Comparison(version=version, edition=edition, basis=basis, **fields, **more)])


def _edition(document: Document, number: int) -> Edition:
    return document.current if document.current.number == number else document.editions.get(number=number)
