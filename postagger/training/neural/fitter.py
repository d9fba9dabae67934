"""Fitting any neural kind: build the network and its data, run the loop, export."""

import os
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import msgspec
import torch

from postagger.corpus.parts import digest
from postagger.errors import PostaggerError, UsageError
from postagger.features.batch import Batch
from postagger.forms import plain_forms
from postagger.io.notices import log
from postagger.model.schema import Epoch
from postagger.sentence import batched
from postagger.settings import Settings
from postagger.training.examples import augmented, gold_examples
from postagger.training.export.transformer import export_transformer
from postagger.training.job import Job, ScorerParts
from postagger.training.networks.base import Network
from postagger.training.networks.tagger import TaggerNetwork
from postagger.training.networks.transformer import TransformerNetwork
from postagger.training.networks.word_table import build_word_table
from postagger.training.neural.checkpoint import Checkpoint
from postagger.training.neural.distillation import DistilledData
from postagger.training.neural.fine_tuning import inherit_weights, inherited_words
from postagger.training.neural.loop import GoldData, Trainer, TrainingData
from postagger.training.neural.rehearsal import rehearsal

_MOST_SAMPLED, _SAMPLED_AT_ONCE = 4_000_000, 10_000

# The first optimiser imports for seconds more, which is not to be timed as training.
torch.optim.SGD([torch.zeros(1)])


def fit_network(job: Job) -> ScorerParts:
    device, data = _device(job.device), _training_data(job)
    counts = Counter(form for sentence in job.train for form in plain_forms(sentence.forms))
    counts += data.common_words()
    table = inherited_words(job.base, counts) if job.base else build_word_table(job, counts)
    if table.coverage is not None:
        log.info("Vectors cover %.1f%% of the corpus's words.", 100 * table.coverage)
    with _torch_state(job):
        network = TaggerNetwork(job.kind, job.settings, job.tagsets, table)
        if job.base is not None:
            inherit_weights(network, job.base)
        history = _train(network, device, data, job, network.fingerprint())
        parts = network.export(_sample(data, job.settings))
    return replace(
        parts,
        history=history,
        model_labelled_words=data.model_labelled_words,
        vector_coverage=table.coverage,
    )


def fit_transformer(job: Job) -> ScorerParts:
    # oneDNN keeps a plan for each batch shape, which pins a transformer's freed memory.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    device = _device(job.device)
    with _torch_state(job):
        network = TransformerNetwork(job.settings, job.tagsets)  # first, since it may be refused
        data = _training_data(job)
        history = _train(network, device, data, job)
        parts = export_transformer(network)
    return replace(parts, history=history, model_labelled_words=data.model_labelled_words)


def _training_data(job: Job) -> TrainingData:
    gold = gold_examples(job.train, job.tagsets) if job.base is None else rehearsal(job, job.base)
    return GoldData(gold) if job.teacher is None else DistilledData(gold, job)


def _sample(data: TrainingData, settings: Settings) -> Iterator[Batch]:
    """The start of an epoch, recased as training's are."""
    rng = random.Random(settings.seed)
    pools = (augmented(pool, settings.augment, rng) for pool in data.pools(rng))
    # Sentences of one length go together, since a network pads the shorter ones.
    lists = (forms for pool in pools for forms in sorted((each.forms for each in pool), key=len))
    return map(
        Batch.of, islice(batched(lists, _SAMPLED_AT_ONCE), _MOST_SAMPLED // _SAMPLED_AT_ONCE)
    )


def _train(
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
            **msgspec.structs.asdict(job.settings),
        }
        checkpoint = Checkpoint(job.checkpoint, identity, job.resume)
    history = Trainer(network.to(device), data, job.settings).fit(job.dev, checkpoint)
    network.zero_grad()
    return history


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        raise UsageError(f"Unknown device {name!r}. Try cpu, cuda, cuda:1, mps or auto.") from None
    try:
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        raise PostaggerError(f"The device {name} is not available. Use --device cpu.") from None
    return device


@contextmanager
def _torch_state(job: Job) -> Iterator[None]:
    """Set torch's globals for one run, and hand the caller's back."""
    threads = torch.get_num_threads()
    torch.set_num_threads(job.threads)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(job.settings.seed)
            yield
    finally:
        torch.set_num_threads(threads)
