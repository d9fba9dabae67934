"""Fitting any neural kind: build the network and its data, run the loop, export."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from postagger.batching import batched
from postagger.features.batch import Batch
from postagger.forms import plain_forms
from postagger.settings import Settings
from postagger.training.examples import augmented, gold_examples
from postagger.training.export.transformer import export_transformer
from postagger.training.export.trial import exportable_network
from postagger.training.job import Job, ScorerParts
from postagger.training.networks.tagger import TaggerNetwork
from postagger.training.neural.fine_tuning import inherit_weights, inherited_words
from postagger.training.neural.loop import GoldData, TrainingData
from postagger.training.neural.rehearsal import rehearsal
from postagger.training.neural.running import (
    device_named,
    keep_few_plans,
    run_training,
    torch_state,
)
from postagger.training.pretrained.word_table import build_word_table
from postagger.training.teaching.distillation import DistilledData

_MOST_SAMPLED, _SAMPLED_AT_ONCE = 4_000_000, 10_000


def fit_network(job: Job) -> ScorerParts:
    device, data = device_named(job.device), _training_data(job)
    counts = Counter(form for sentence in job.train for form in plain_forms(sentence.forms))
    counts += data.common_words()
    table = inherited_words(job.base, counts) if job.base else build_word_table(job, counts)
    with torch_state(job):
        network = TaggerNetwork(job.kind, job.settings, job.tagsets, table)
        if job.base is not None:
            inherit_weights(network, job.base)
        history = run_training(network, device, data, job, network.fingerprint())
        parts = network.export(_sample(data, job.settings))
    return replace(
        parts,
        history=history,
        model_labelled_words=data.model_labelled_words,
        vector_coverage=table.coverage,
    )


def fit_transformer(job: Job) -> ScorerParts:
    keep_few_plans()
    device = device_named(job.device)
    with torch_state(job):
        network = exportable_network(job.settings, job.tagsets)  # first, since it may be refused
        data = _training_data(job)
        history = run_training(network, device, data, job)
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
