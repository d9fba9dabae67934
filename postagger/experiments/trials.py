"""Training many models side by side, so that one's failure costs no other."""

import queue
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from postagger.errors import PostaggerError, naming_missing_packages
from postagger.io.workers import Worker, WorkerDiedError
from postagger.model.file import ModelFile
from postagger.model.members import Members
from postagger.training.fitting import fit_model, import_fitter
from postagger.training.job import Job


class Trial(NamedTuple):
    job: Job
    segmenter: Members
    # Tells its sentences from any others.
    data_key: str = ""


class Trained(NamedTuple):
    model: ModelFile | None
    seconds: float = 0.0
    error: str | None = None


def _train(trial: Trial) -> Trained:
    try:
        with naming_missing_packages():
            import_fitter(trial.job.kind)  # before the clock starts
        started = time.perf_counter()
        return Trained(fit_model(trial.job, trial.segmenter), time.perf_counter() - started)
    except PostaggerError as error:
        return Trained(None, error=str(error))
    except Exception as error:
        return Trained(None, error=f"{type(error).__name__}: {error}")


@dataclass
class _Slot:
    """A place for one worker, which is started when it is needed."""

    worker: Worker | None = None

    def submit(self, trial: Trial) -> Future[Trained]:
        self.worker = self.worker or Worker()
        return self.worker.submit(_train, trial)

    def close(self) -> None:
        if self.worker is not None:
            self.worker.close()
        self.worker = None


def train_all(trials: Sequence[Trial], workers: int) -> Generator[tuple[int, Trained]]:
    """Yield each trial's number and result as it ends. Closing the generator ends the workers."""
    # The slow kinds go first, so that the quick ones fill in at the end.
    efforts = [trial.job.kind.effort * len(trial.job.train) for trial in trials]
    waiting = iter(sorted(range(len(trials)), key=lambda number: -efforts[number]))
    ended: queue.SimpleQueue[tuple[_Slot, int, Future[Trained]]] = queue.SimpleQueue()

    def start_next(slot: _Slot) -> None:
        if (number := next(waiting, None)) is None:
            slot.close()
        else:
            slot.submit(trials[number]).add_done_callback(lambda f: ended.put((slot, number, f)))

    slots = [_Slot() for _ in range(min(workers, len(trials)))]
    try:
        for slot in slots:
            start_next(slot)
        for _ in trials:
            slot, number, future = ended.get()
            try:
                result = future.result()
            except WorkerDiedError:
                slot.close()
                result = Trained(None, error="Its process died, perhaps for lack of memory.")
            start_next(slot)
            yield number, result
    finally:
        for slot in slots:
            slot.close()
