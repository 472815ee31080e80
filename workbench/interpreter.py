"""Python's own settings, tuned for a server."""

import gc
import sys


def while_loading() -> None:
    """Collecting garbage would take a tenth of the time, and find none."""
    gc.disable()


def for_serving() -> None:
    # What has been loaded lives for ever, so the collector need never pause to look at it again.
    gc.freeze()
    gc.set_threshold(2000)
    gc.enable()


def favour_latency() -> None:
    """After each query, a request waits this long for a busy thread to give way. The default is 5 ms."""
    sys.setswitchinterval(0.001)
