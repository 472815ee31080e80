from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.db.backends.signals import connection_created

from workbench.checks import check_configuration


class WorkbenchConfig(AppConfig):
    name = "workbench"

    def ready(self) -> None:
        checks.register(check_configuration, "workbench")
        connection_created.connect(_replace_if_dead)


def _replace_if_dead(connection: Any, **_: object) -> None:
    """PostgreSQL's restart kills a whole pool. Django's own health check would wait longer after each dead one."""
    if connection.vendor == "postgresql" and connection.pool and not connection.is_usable():
        connection.pool.drain()
        connection.close()
        connection.connect()
