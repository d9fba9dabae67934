"""Sharing work among processes, with results in order and memory bounded."""

import gc
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from postagger.errors import PostaggerError, UsageError

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_ALONE = 0.4
_work: Callable[[Any], Any]


def collect_seldom() -> None:
    """For our own processes. Sentences come in great numbers, and hold no cycles."""
    gc.set_threshold(100_000, 20, 50)


def usable_cores(requested: int | None = None) -> int:
    """The number asked for, or all that affinity and the container's quota allow."""
    if requested is None:
        from joblib import cpu_count

        return int(cpu_count())
    if requested < 1:
        raise UsageError("--threads must be at least 1.")
    return requested


def interruptibly(work: Callable[[], Result]) -> Result:
    """Run a long call into C on a thread, since Python cannot answer Ctrl-C while inside one."""
    from concurrent.futures import Future

    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result()


def map_in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None
) -> Iterator[Result]:
    """`map`, which moves to worker processes once the work proves long enough to repay them."""
    jobs, spent = iter(jobs), 0.0
    for job in jobs:
        started = time.perf_counter()
        result = work(job)
        spent += time.perf_counter() - started
        yield result
        if spent > _SECONDS_ALONE:
            cores = usable_cores(workers)
            yield from _map_in_pool(work, jobs, cores) if cores > 1 else map(work, jobs)


def start_pool(workers: int, work: Callable[[Any], Any] | None = None) -> Any:
    """Fresh processes on every platform, which do not run the caller's script again."""
    from joblib.externals.loky import ProcessPoolExecutor

    # The timeout also ends the workers of a parent that was killed.
    return ProcessPoolExecutor(workers, initializer=_adopt, initargs=(work,), timeout=60)


def _map_in_pool(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int
) -> Iterator[Result]:
    """This process is one of the workers: it takes a job whenever the others have enough."""
    from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

    pool, here = start_pool(workers - 1, work), ThreadPoolExecutor(1)
    pending: queue.Queue[Future[Result] | BaseException | None] = queue.Queue(4 * workers)
    # A ticket is a free place in a worker's short queue.
    tickets: queue.Queue[Callable[[Job], Future[Result]]] = queue.Queue()

    def offer(submit: Callable[[Job], "Future[Result]"], places: int) -> None:
        for _ in range(places):
            tickets.put(submit)

    # Jobs are drawn on a thread, so that waiting for slow input never holds back a result.
    def feed() -> None:
        try:
            for job in jobs:
                submit = tickets.get()
                future = submit(job)
                future.add_done_callback(lambda _, submit=submit: offer(submit, 1))  # type: ignore[misc]
                pending.put(future)
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    offer(lambda job: here.submit(work, job), 2)
    threading.Thread(target=feed, daemon=True).start()
    try:
        started = pool.submit(int)
        started.add_done_callback(lambda _: offer(partial(pool.submit, _run), 2 * (workers - 1)))
        while (item := pending.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item.result()
    except BrokenExecutor:
        raise PostaggerError(
            "A worker process died, perhaps for lack of memory. Try fewer --threads."
        ) from None
    finally:
        here.shutdown(cancel_futures=True)
        pool.shutdown(kill_workers=True)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _run(job: Any) -> Any:
    return _work(job)
