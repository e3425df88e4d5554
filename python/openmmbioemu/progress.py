"""Showing how long work is getting on."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm.auto import tqdm

logger = logging.getLogger("openmmbioemu")
LOG_SECONDS = 60


@contextmanager
def showProgress(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Give a function to call with the amount done. A terminal or a notebook gets a bar, and a job log lines."""
    layout = "{l_bar}{bar}| {n:.0f}/{total} [{elapsed}<{remaining}]"
    start = logged = time.monotonic()

    def update(done: float) -> None:
        nonlocal logged
        done = min(done, total)
        bar.update(done - bar.n)
        if bar.disable and time.monotonic() > logged + LOG_SECONDS:
            logged = time.monotonic()
            logger.info("%s: %d of %d after %s", title, done, total, tqdm.format_interval(logged - start))

    with tqdm(desc=title, total=total, disable=None, delay=1, leave=False, bar_format=layout, smoothing=0) as bar:
        yield update
