"""A pretrained encoder as a teacher: fine-tuned on the corpus once, and kept in the cache."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor

from postagger.batching import batched
from postagger.corpus.parts import digest
from postagger.errors import naming_missing_packages
from postagger.io.notices import log, progress
from postagger.io.outputs import replace_file
from postagger.kinds import KINDS
from postagger.model.members import Members
from postagger.model.segmenter import unpack_segmenter
from postagger.sentence import Sentence, count_words, filled_columns
from postagger.settings import Request, Settings
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import split_block
from postagger.training.calibration import best_temperature
from postagger.training.examples import gold_examples
from postagger.training.export.transformer import export_transformer
from postagger.training.export.trial import exportable_network
from postagger.training.fitting import assemble, fit_model
from postagger.training.job import Job
from postagger.training.networks.base import has_bfloat16
from postagger.training.networks.transformer import TransformerNetwork
from postagger.training.neural.guesses import Scores
from postagger.training.neural.loop import GoldData
from postagger.training.neural.running import (
    device_named,
    keep_few_plans,
    run_training,
    torch_state,
)
from postagger.training.teaching.teacher import Teacher, teacher_folder

# A network that has no teacher makes up to a fifth fewer errors than a linear model does.
_MOST_ERRORS_FOR_EACH_LINEAR = 0.8
_DEV_BATCH_WORDS = 4_000


class _Report(msgspec.Struct):
    """How a teacher did on the dev set."""

    accuracies: dict[str, float] = {}
    temperatures: dict[str, float] = {}
    # Whether it knows more than a network would learn without it.
    is_of_use: bool = True


def tuned_teacher(student: Job, settings: Settings, segmenter: Members) -> Teacher | None:
    """None if it does too poorly on the dev set, as in a language that the encoder never saw."""
    tagged = [each for each in student.train if filled_columns([each], student.tagsets)]
    job = Job(KINDS["transformer"], settings, tagged, [], student.tagsets)
    job.threads, job.device = student.threads, student.device
    own = {name: getattr(settings, name) for name in job.kind.settings}
    described = [own, job.tagsets, digest(tagged), digest(student.dev)]
    folder = teacher_folder([msgspec.json.encode(described), *_digests_in(settings.encoder)])
    job.checkpoint, saved = folder / "teacher.checkpoint", folder / "report.json"
    load = cache(partial(_tuned_scores, job))
    if saved.exists():
        log.info("The teacher is in the cache already, in %s.", folder)
    else:
        log.info("Fine-tuning %s as the teacher, in %s.", settings.encoder, folder)
        report = _try_on_dev(load(), replace(job, dev=student.dev))
        with replace_file(saved, private=True) as stream:
            stream.write(msgspec.json.encode(report))
    report = msgspec.json.decode(saved.read_bytes(), type=_Report)
    if not report.is_of_use:
        column, accuracy = next(iter(report.accuracies.items()))
        log.warning(
            "The teacher's dev accuracy, %s %.2f%%, is no more than a model reaches without it. "
            "%s may not know this language, so it is left out.",
            *(column, 100 * accuracy, settings.encoder),
        )
        return None
    return Teacher(
        name=settings.encoder,
        tagsets=job.tagsets,
        folder=folder,
        split=partial(
            split_block, segmenter=cache(partial(unpack_segmenter, segmenter)), spans=False
        ),
        load=load,
        temperatures=report.temperatures,
        workers=job.threads if device_named(job.device).type == "cpu" else 1,
        dev=report.accuracies,
    )


def _digests_in(encoder: str) -> Iterator[bytes]:
    """An encoder in a folder may change and keep its name."""
    for path in sorted(filter(Path.is_file, Path(encoder).glob("*"))):
        with path.open("rb") as stream:
            yield hashlib.file_digest(stream, "sha256").digest()


def _tuned_scores(job: Job) -> Scores:
    """Train for the epochs that the checkpoint lacks. On a CPU, the export then labels faster."""
    assert job.checkpoint is not None
    job, device = replace(job, resume=job.checkpoint.exists()), device_named(job.device)
    on_cpu = device.type == "cpu"
    keep_few_plans()
    with naming_missing_packages(), torch_state(job):
        make = exportable_network if on_cpu else TransformerNetwork
        network = make(job.settings, job.tagsets, "--teacher")
        run_training(network, device, GoldData(gold_examples(job.train, job.tagsets)), job)
        if not on_cpu:
            return partial(_scores_on_device, network)
        log.info("Exporting the teacher.")
        return Tagger(assemble(job, export_transformer(network))).scores


@torch.no_grad()
def _scores_on_device(
    network: TransformerNetwork, sentences: Sequence[Sentence]
) -> dict[str, Tensor]:
    with torch.autocast(network.device.type, torch.bfloat16, has_bfloat16(network.device)):
        scores: dict[str, Tensor] = network([each.forms for each in sentences])[0]
    return scores


def _try_on_dev(scores_of: Scores, job: Job) -> _Report:
    dev, report = sorted(job.dev, key=len), _Report()
    found: dict[str, list[Tensor]] = {column: [] for column in filled_columns(dev, job.tagsets)}
    with progress("Scoring the teacher", count_words(dev)) as advance:
        for batch in batched(dev, _DEV_BATCH_WORDS):
            scored = scores_of(batch)
            for column, parts in found.items():
                parts.append(torch.as_tensor(scored[column]).float().cpu())
            advance(count_words(batch))
    for column, parts in found.items():
        gold = tag_numbers(dev, column, job.tagsets[column])
        scores, gold = torch.cat(parts).numpy()[gold >= 0], gold[gold >= 0]
        report.accuracies[column] = float(np.mean(scores.argmax(1) == gold))
        report.temperatures[column] = best_temperature(scores, gold)
    if column := next(iter(found), ""):
        most_errors = _MOST_ERRORS_FOR_EACH_LINEAR * (1 - _linear_accuracy(job, column))
        report.is_of_use = 1 - report.accuracies[column] <= most_errors
    return report


def _linear_accuracy(job: Job, column: str) -> float:
    svm = KINDS["svm"]
    quick = Job(svm, Request().resolve(svm), job.train, job.dev, {column: job.tagsets[column]})
    quick.threads = job.threads
    return fit_model(quick, {}).manifest.dev[column]
