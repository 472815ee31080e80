"""The server's half of `typing.js`, which keeps what is typed into a form until it has been saved."""

from contextlib import suppress
from uuid import UUID

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from revisions.models import Document
from revisions.views.access import Request, account_page

MOST_ASKED = 100


class SavedMiddleware(MiddlewareMixin):
    """Tells the browser, on its next page, that it can let go of a form's typing."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_a_form = request.method == "POST" and not request.path.startswith("/api/") and response.status_code < 400
        is_a_preview = "HX-Request" in request.headers and "HX-Redirect" not in response
        token = request.POST.get("typed_as", "") if is_a_form and not is_a_preview else ""
        if token.isalnum() and token.isascii() and request.user.is_authenticated and not _was_refused(request):
            response.set_cookie("workbench_saved", token[:20], samesite="Strict", secure=request.is_secure())
        return response


def _was_refused(request: HttpRequest) -> bool:
    waiting = messages.get_messages(request)
    assert isinstance(waiting, BaseStorage)
    used, refused = waiting.used, any(message.level == messages.ERROR for message in waiting)
    waiting.used = used  # Looking at them isn't showing them.
    return refused


@account_page("GET")
def gone(request: Request) -> JsonResponse:
    """Which of these documents have been deleted for good. One that a person has only lost access to hasn't."""
    asked = set()
    for id in request.GET.getlist("id")[:MOST_ASKED]:
        with suppress(ValueError):
            asked.add(UUID(id))
    return JsonResponse(
        list(asked - set(Document.objects.filter(pk__in=asked).values_list("pk", flat=True))), safe=False
    )
