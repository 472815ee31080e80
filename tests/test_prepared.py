import pytest
from django.utils import timezone

from revisions.models import Document, Version
from revisions.models.prepared import fetch, update


def test_a_prepared_query_answers_as_the_plain_one_does_for_each_value(api):
    def build(document, since):
        return Version.objects.filter(document=document, created_at__gt=since).select_related("document")

    for text in ("One.", "Two."):
        api.document("clear", draft=text, start=False).edit(f"{text} More.", 1)
    for document in Document.objects.all():
        for since, count in ((document.created_at, 2), (timezone.now(), 0)):
            prepared, plain = (
                [(row.pk, row.text, row.notes, row.created_at, row.document.title) for row in rows]
                for rows in (fetch(build, document, since), build(document, since))
            )
            assert (prepared, len(plain)) == (plain, count)
    assert update(lambda id, title: (Document.objects.filter(pk=id), {"title": title}), document, "50% ?") == 1
    assert Document.objects.get(title="50% ?") == document
    with pytest.raises(AssertionError, match="first call"):
        fetch(lambda: Version.objects.filter(document=document))
