from django.conf import settings
from django.urls import include, path

from revisions.api import api
from revisions.views import errors

urlpatterns = [
    path("api/v1/", api.urls),
    path("", include("revisions.views.urls")),
]
if settings.OIDC["issuer"]:
    urlpatterns.append(path("sso/", include("revisions.views.oidc")))

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
