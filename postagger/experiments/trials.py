"""Training many models side by side, so that one's failure costs no other."""

import queue
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, as_completed
from typing import Any, NamedTuple

from postagger.errors import PostaggerError
from postagger.io.workers import start_pool
from postagger.model.file import Members, ModelFile
from postagger.training.fitting import fit_model, import_fitter, is_neural
from postagger.training.job import Job


class Trained(NamedTuple):
    model: ModelFile | None
    seconds: float = 0.0
    error: str | None = None


def _train(job: Job, segmenter: Members) -> Trained:
    try:
        import_fitter(job.kind)  # before the clock starts
        if is_neural(job.kind):
            import torch

            torch.optim.SGD([torch.zeros(1)])  # the first optimiser imports for seconds more
        started = time.perf_counter()
        return Trained(fit_model(job, segmenter), time.perf_counter() - started)
    except PostaggerError as error:
        return Trained(None, error=str(error))
    except Exception as error:
        return Trained(None, error=f"{type(error).__name__}: {error}")


def train_all(jobs: Sequence[tuple[Job, Members]], workers: int) -> Iterator[tuple[int, Trained]]:
    """Yield each job's number and result as it ends. Every worker has a pool of its own."""
    workers = min(workers, len(jobs))
    if not jobs:
        return
    pools = [start_pool(1) for _ in range(workers)]
    idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for pool in pools:
        idle.put(pool)

    def run(number: int) -> tuple[int, Trained]:
        pool = idle.get()
        try:
            return number, pool.submit(_train, *jobs[number]).result()
        except BrokenExecutor:
            pools.append(pool := start_pool(1))
            return number, Trained(None, error="Its process died, perhaps for lack of memory.")
        finally:
            idle.put(pool)

    # The slow kinds go first, so that the quick ones fill in at the end.
    order = sorted(
        range(len(jobs)),
        key=lambda n: (not is_neural(jobs[n][0].kind), "bi" not in jobs[n][0].kind),
    )
    threads = ThreadPoolExecutor(workers)
    try:
        for future in as_completed([threads.submit(run, number) for number in order]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for pool in pools:
            pool.shutdown(kill_workers=True)
