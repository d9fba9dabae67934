"""Notices and progress bars. Both go to standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("postagger")

_SECONDS_BETWEEN_LINES = 60


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar. Off a terminal, it gives a notice now and then."""
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield _in_lines(description, total)
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _in_lines(description: str, total: float | None) -> Callable[[float], None]:
    started = said = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal said, done
        done, now = done + amount, time.monotonic()
        if total and 0 < done < total and now - said >= _SECONDS_BETWEEN_LINES:
            said, left = now, (now - started) * (total / done - 1) / 60
            log.info("%s: %d%%, about %d min left.", description, 100 * done / total, left + 1)

    return advance


@contextmanager
def silenced() -> Iterator[None]:
    def nothing(_: logging.LogRecord) -> bool:
        return False

    log.addFilter(nothing)
    try:
        yield
    finally:
        log.removeFilter(nothing)
