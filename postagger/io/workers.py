"""Sharing work among processes, with results in order, memory bounded and nothing left behind.

Each worker has its own pair of pipes, and the other end of each is in one process only. So the
death of either side, at any moment, is an end of file to the other. A pool whose workers share one
queue of results cannot promise that: it waits for ever for the rest of a half-written result.
"""

import gc
import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from postagger.errors import PostaggerError, UsageError

if TYPE_CHECKING:
    from concurrent.futures import Future


_SECONDS_ALONE = 0.4
_ITEMS_AHEAD = 2
# A worker leaves Ctrl-C to its parent. It is a fresh process, which runs no script of the caller's.
_START_WORKER = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    "from postagger.io.workers import serve; serve()"
)
# In a worker of `map_in_order`: the function that it applies.
_work: Callable[[Any], Any]


class WorkerDiedError(PostaggerError):
    def __init__(self) -> None:
        super().__init__("A worker process died, perhaps for lack of memory. Try fewer --threads.")


class Worker:
    """A process that runs calls in the order given. It ends when closed, or with its parent."""

    def __init__(self) -> None:
        import subprocess

        command = [sys.executable, "-c", _START_WORKER, *map(str, sys.path)]
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}  # a worker has one core
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        self._sender, self._receiver = _Background(), _Background()

    def submit[Result](self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        sent = self._sender.submit(self._send, (function, arguments))
        return self._receiver.submit(self._receive, sent)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for thread, pipe in (
            (self._sender, self._process.stdin),
            (self._receiver, self._process.stdout),
        ):
            assert pipe is not None
            thread.submit(pipe.close)
            thread.close()

    def _send(self, call: Any) -> None:
        with suppress(OSError):  # the receiver will find that it is dead
            _write(self._process.stdin, call)

    def _receive(self, sent: Future[None]) -> Any:
        sent.result()
        if (message := _read(self._process.stdout)) is None:
            raise WorkerDiedError
        error, result = pickle.loads(message)
        if error is not None:
            raise error
        return result


def serve() -> None:
    """A worker's whole life. Calls come on standard input, and results go to standard output."""
    collect_seldom()
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library's chatter is never taken for a result
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    # Reading goes on during a call, so that the parent's end is seen even in a long training.
    def listen() -> None:
        while (message := _read(sys.stdin.buffer)) is not None:
            calls.put(message)
        os._exit(0)

    def reply(outcome: tuple[Exception | None, Any]) -> None:
        try:
            _write(results, outcome)
        except BaseException:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    sender = _Background()
    try:
        while True:
            try:
                function, arguments = pickle.loads(calls.get())
                sender.submit(reply, (None, function(*arguments)))
            except Exception as error:
                sender.submit(reply, (error, None))
    finally:
        os._exit(1)


def _write(pipe: Any, value: Any) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(8))
    pipe.write(data)
    pipe.flush()


def _read(pipe: Any) -> bytes | None:
    """The next message, or None if the other process ended before it had sent one whole."""
    head = pipe.read(8)
    data: bytes = pipe.read(size := int.from_bytes(head)) if len(head) == 8 else b""
    return data if data and len(data) == size else None


class _Background:
    """A thread that runs calls in the order given. Unlike an executor's, it never delays exit."""

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        threading.Thread(target=self._run, daemon=True).start()

    def submit[Result](self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        from concurrent.futures import Future

        outcome: Future[Result] = Future()

        def call() -> None:
            try:
                outcome.set_result(function(*arguments))
            except BaseException as error:
                outcome.set_exception(error)

        self._calls.put(call)
        return outcome

    def close(self) -> None:
        self._calls.put(None)

    def _run(self) -> None:
        for call in iter(self._calls.get, None):
            call()
            del call  # it holds the arguments and the result


def collect_seldom() -> None:
    """For our own processes. Sentences come in great numbers, and hold no cycles."""
    gc.set_threshold(300_000, 20, 50)


def usable_cores(requested: int | None = None) -> int:
    """The number asked for, or all that affinity and the container's quota allow."""
    if requested is None:
        from joblib import cpu_count

        return int(cpu_count())
    if requested < 1:
        raise UsageError("--threads must be at least 1.")
    return requested


def interruptibly[Result](work: Callable[[], Result]) -> Result:
    """Run a long call into C on a thread, since Python cannot answer Ctrl-C while inside one."""
    with closing(_Background()) as thread:
        return thread.submit(work).result()


def map_in_order[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None
) -> Generator[Result]:
    """`map`, which moves to worker processes once the work proves long enough to repay them."""
    items, spent = iter(items), 0.0
    for item in items:
        started = time.perf_counter()
        result = work(item)
        spent += time.perf_counter() - started
        yield result
        if spent > _SECONDS_ALONE:
            cores = usable_cores(workers)
            yield from _map_in_workers(work, items, cores) if cores > 1 else map(work, items)


def _map_in_workers[Item, Result](
    work: Callable[[Item], Result], items: Iterator[Item], cores: int
) -> Iterator[Result]:
    """This process is one of the workers: it takes an item whenever the others have enough."""
    from concurrent.futures import ThreadPoolExecutor

    pending: queue.Queue[Future[Result] | BaseException | None] = queue.Queue(4 * cores)
    # A ticket is a free place in one worker's short queue: a function that puts an item there.
    tickets: queue.Queue[Callable[[Item], Future[Result]]] = queue.Queue()

    def offer(submit: Callable[[Item], Future[Result]], places: int, _: object = None) -> None:
        for _ in range(places):
            tickets.put(submit)

    def enlist(worker: Worker, started: Future[Any]) -> None:
        """A worker that failed to start answers with that failure."""
        failed = started.exception() is not None
        offer((lambda item: started) if failed else partial(worker.submit, _apply), _ITEMS_AHEAD)

    # Items are drawn on a thread, so that waiting for slow input never holds back a result.
    def feed() -> None:
        try:
            for item in items:
                submit = tickets.get()
                future = submit(item)
                future.add_done_callback(partial(offer, submit, 1))
                pending.put(future)
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    with ExitStack() as stack:
        here = ThreadPoolExecutor(1)
        stack.callback(here.shutdown, cancel_futures=True)
        offer(lambda item: here.submit(work, item), _ITEMS_AHEAD)
        threading.Thread(target=feed, daemon=True).start()
        for _ in range(cores - 1):
            worker = stack.enter_context(closing(Worker()))
            worker.submit(_adopt, work).add_done_callback(partial(enlist, worker))
        while (outcome := pending.get()) is not None:
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome.result()


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _apply(item: Any) -> Any:
    return _work(item)
