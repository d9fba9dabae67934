"""Fitting any neural kind: build the network and its data, run the loop, export."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import torch

from postagger.corpus.parts import digest
from postagger.errors import PostaggerError, UsageError
from postagger.forms import plain_forms
from postagger.io.notices import log
from postagger.training.examples import gold_examples
from postagger.training.export.network import export_network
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


def fit_neural(job: Job) -> ScorerParts:
    device = _device(job.device)
    gold = gold_examples(job.train, job.tagsets)
    counts = Counter(form for sentence in job.train for form in plain_forms(sentence.forms))
    data: TrainingData = GoldData(gold)
    identity = {"kind": job.kind, "columns": list(job.tagsets)}
    described: dict[str, object] = {}
    if job.teaching is not None:
        data = distilled = DistilledData(gold, job.teaching, job)
        counts += distilled.common_words()
        identity["teacher or unlabelled data"] = distilled.key
        described["model_labelled_words"] = distilled.labelled_words

    with _torch_state(job):
        network = _build(job, counts, described)
        if isinstance(network, TaggerNetwork):
            identity["vector or base model data"] = network.fingerprint()
        checkpoint = None
        if job.checkpoint is not None:
            identity |= {"training data": digest(job.train), "dev data": digest(job.dev)}
            identity |= msgspec.structs.asdict(job.settings)
            checkpoint = Checkpoint(job.checkpoint, identity, job.resume)
        history = Trainer(network.to(device), data, job.settings).fit(job.dev, checkpoint)
        network.zero_grad()
        if isinstance(network, TaggerNetwork):
            parts = export_network(network, job.settings)
        else:
            assert isinstance(network, TransformerNetwork)
            parts = export_transformer(network)
    parts.history, parts.data = history, described
    return parts


def _build(job: Job, counts: Counter[str], described: dict[str, object]) -> Network:
    if job.kind == "transformer":
        return TransformerNetwork(job.settings, job.tagsets)
    if job.base is not None:
        network = TaggerNetwork(
            job.kind, job.settings, job.tagsets, inherited_words(job.base, counts)
        )
        inherit_weights(network, job.base)
        return network
    table, coverage = build_word_table(job, counts)
    if coverage is not None:
        log.info("Vectors cover %.1f%% of the corpus's words.", 100 * coverage)
        described["vector_coverage"] = coverage
    return TaggerNetwork(job.kind, job.settings, job.tagsets, table)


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
    # oneDNN keeps a plan for each batch shape, which pins a transformer's freed memory.
    if job.kind == "transformer":
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, "16")
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(job.settings.seed)
            yield
    finally:
        torch.set_num_threads(threads)
