"""One run of the training loop for a job: its device, torch's state and its checkpoint."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from postagger.corpus.parts import digest
from postagger.errors import PostaggerError, UsageError
from postagger.model.schema import Epoch
from postagger.training.job import Job
from postagger.training.networks.base import Network
from postagger.training.neural.checkpoint import Checkpoint
from postagger.training.neural.loop import Trainer, TrainingData

# The first optimiser imports for seconds more, which is not to be timed as training.
torch.optim.SGD([torch.zeros(1)])


def run_training(
    network: Network, device: torch.device, data: TrainingData, job: Job, fingerprint: str = ""
) -> list[Epoch]:
    checkpoint = None
    if job.checkpoint is not None:
        identity = {
            "kind": job.kind.name,
            "columns": list(job.tagsets),
            "training data": digest(job.train),
            "dev data": digest(job.dev),
            "teacher or unlabelled data": data.key,
            "vector or base model data": fingerprint,
            **{name: getattr(job.settings, name) for name in job.kind.settings},
        }
        checkpoint = Checkpoint(job.checkpoint, identity, job.resume)
    history = Trainer(network.to(device), data, job.settings).fit(job.dev, checkpoint)
    network.zero_grad()
    return history


def device_named(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        raise UsageError(f"Unknown device {name!r}. Try cpu, cuda, cuda:1, mps or auto.") from None
    try:
        torch.zeros(1, device=device).cpu()
    except RuntimeError, AssertionError, ImportError:
        raise PostaggerError(f"The device {name} is not available. Use --device cpu.") from None
    return device


@contextmanager
def torch_state(job: Job) -> Iterator[None]:
    """Set torch's globals for one run, and hand the caller's back."""
    threads = torch.get_num_threads()
    torch.set_num_threads(job.threads)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(job.settings.seed)
            yield
    finally:
        torch.set_num_threads(threads)


def keep_few_plans() -> None:
    """oneDNN keeps a plan for each batch shape, which pins a transformer's freed memory."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
