from django.db import models

from revisions.models.documents import Document


class SearchEntry(models.Model):
    """Lines of a document, as search sees them. A version has only those that its parent lacks.

    Migration 0011 puts the database's full-text index on `keys`. On SQLite triggers keep that up, and a migration that
    alters this table has to make them again.
    """

    class Source(models.TextChoices):
        TITLE = "title"
        TASK = "task"
        TEXT = "text"

    id = models.BigAutoField(primary_key=True)  # SQLite's index names rows by a number.
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    source = models.CharField(max_length=10, choices=Source)
    version = models.PositiveIntegerField(null=True)
    text = models.TextField()
    folded = models.TextField()
    keys = models.TextField()
