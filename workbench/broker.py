"""The embedded worker's queue. Kombu's own sleeps between looks, which would delay every run."""

from typing import Any

from kombu.transport import memory


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get(timeout=0.5)


class Transport(memory.Transport):
    Channel = Channel
    polling_interval = 0.01
