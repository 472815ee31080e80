from django.db.models import QuerySet

from revisions.models import Rubric, Workspace


def saved_rubrics(workspace: Workspace) -> QuerySet[Rubric]:
    return workspace.rubrics.filter(listed=True).select_related("edition").order_by("created_at")
