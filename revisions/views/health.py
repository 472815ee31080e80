"""For load balancers and monitoring."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.middleware.common import CommonMiddleware
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from revisions.engine.base.refusals import NotFound
from revisions.queries.health import Metrics, living_workers
from revisions.runtime.database import OUTAGES
from revisions.services.runs import queue_is_reachable


class CommonButForProbes(CommonMiddleware):
    """Probes come to an IP address, which isn't among the allowed host names."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        return None if request.path in ("/healthz", "/readyz", "/metrics") else super().process_request(request)


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    """Only the database decides. Without Redis or a worker, people can still read and decide, and their runs wait."""
    try:
        parts = {"database": True, "worker": living_workers() > 0}
    except OUTAGES:
        parts = {"database": False, "worker": False}
    parts["queue"] = queue_is_reachable()
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] else "unavailable"
    return JsonResponse({"status": status, **parts}, status=200 if parts["database"] else 503)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise NotFound("There are no metrics until WORKBENCH_METRICS_TOKEN is set.")
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse("Send the metrics token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Metrics()), CONTENT_TYPE_LATEST)
