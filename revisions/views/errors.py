"""Error pages. Under /api/ they are JSON, like every other answer there."""

import logging

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from revisions.engine.base.refusals import Refusal
from revisions.runtime.database import OUTAGES, is_a_full_disk

log = logging.getLogger(__name__)


def _error(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail, "code": code}, status=status)
    return HttpResponse(
        render_to_string("error.html", {"detail": detail, "status": status, "typed": request.method == "POST"}),
        status=status,
    )


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_a_full_disk(error):
            log.error("A request failed because the disk is full.")
            detail = "The server's disk is full, so this wasn't saved. Nothing that was saved is lost. Free some space."
            return _error(request, 503, "disk_full", detail)
        if isinstance(error, OUTAGES):
            log.warning("A request failed because the database didn't answer: %s", type(error).__name__)
            detail = "The database isn't answering. Nothing that was saved is lost. Try again in a moment."
            response = _error(request, 503, "unavailable", detail)
            response["Retry-After"] = "5"
            return response
        return _error(request, error.status, error.code, str(error)) if isinstance(error, Refusal) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code != 405:
            return response
        refusal = _error(request, 405, "wrong_method", f"This address takes only {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        detail = "That is too much at once: a text may have 2 MB, and a rubric 100 criteria. Go back to shorten it."
        return _error(request, 413, "too_large", detail)
    if isinstance(exception, DisallowedHost):
        return _error(request, 400, "unknown_host", "To use this host name, add it to WORKBENCH_ALLOWED_HOSTS.")
    return _error(request, 400, "invalid", "The request couldn't be read.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "not_found", "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _error(request, 500, "internal_error", "Something went wrong in the workbench. The server's log says what.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "This form is from an earlier sign-in. Go back, copy anything that you typed, and reload the page."
    return _error(request, 403, "forbidden", detail)


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = settings.AXES_COOLOFF_TIME.seconds
    detail = f"Too many wrong passwords. Wait {seconds // 60} minutes, or ask the administrator for a reset link."
    response = _error(request, 429, "locked_out", detail)
    response["Retry-After"] = seconds
    return response
