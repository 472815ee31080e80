from django.core.asgi import get_asgi_application

import workbench.celery  # noqa: F401  Sets Django up, and makes the app that runs are queued on.

application = get_asgi_application()
