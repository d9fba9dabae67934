"""`compare`: train several kinds on one split, and score them on one test set."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import Split, as_corpora, cross_folds, digest, hold_out, read_split
from postagger.corpus.reading import Corpus
from postagger.errors import PostaggerError, UsageError
from postagger.evaluation.evaluate import model_outcomes, training_leak
from postagger.evaluation.scores import Outcome, match_columns
from postagger.experiments.ranking import Comparison, Entrant, judge
from postagger.experiments.trials import Trained, train_all
from postagger.io.inputs import PathLike
from postagger.io.notices import log, progress
from postagger.io.outputs import make_folder
from postagger.io.workers import usable_cores
from postagger.model.file import ModelFile, model_path, open_model
from postagger.sentence import Sentence, count_words, filled_columns
from postagger.settings import Settings, resolve_settings
from postagger.tagging.tagger import Tagger
from postagger.training.fitting import segmenter_members
from postagger.training.job import Job
from postagger.training.train import check_model_output, choose_tagsets

DEFAULT_KINDS = (
    "most-frequent",
    "nb",
    "logreg",
    "svm",
    "knn",
    "mlp",
    "rnn",
    "birnn",
    "lstm",
    "bilstm",
)
_TEST_SHARE = 0.1


def compare(
    corpus: Corpus | Sequence[Corpus],
    *,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    kinds: Sequence[str] | None = None,
    models: Sequence[PathLike] = (),
    column: str | None = None,
    config: PathLike | None = None,
    folds: int = 0,
    seeds: int = 1,
    keep: PathLike | None = None,
    threads: int | None = None,
    device: str = "cpu",
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
    **settings: Any,
) -> Comparison:
    """Compare kinds, and saved `models`, on one column. Other keywords are settings."""
    if isinstance(kinds, str):
        kinds = kinds.split(",")
    kinds = DEFAULT_KINDS if kinds is None else kinds
    chosen = {kind: resolve_settings(kind, config, settings) for kind in kinds}
    if not chosen and not models:
        raise UsageError("There is nothing to compare. Give --kinds or -m.")
    if folds == 1 or folds < 0 or seeds < 1 or (folds and (test or keep)):
        raise UsageError(
            "--folds needs at least 2, and takes no --test or --keep. --seeds needs 1."
        )
    saved = [open_model(model) for model in models]
    if keep is not None:
        make_folder(Path(keep))
        for kind in chosen:
            check_model_output(Path(keep, f"{kind}.tagger"), list(map(model_path, models)))
    shared = resolve_settings("bilstm", config, settings)
    options = ReadOptions(format, encoding, fields, tag_map)
    splits = _splits(
        read_split(as_corpora(corpus), options, dev, test, with_test=not folds), folds, shared
    )
    column = next(iter(choose_tagsets(splits[0].train, [column] if column else None)))
    tests = [sentence for split in splits for sentence in split.test]
    if column not in filled_columns(tests):
        raise PostaggerError(f"The test set has no {column} tags to score against.")
    data = _describe(splits, shared.seed) | {"folds": folds, "seeds": seeds}
    if data["test_sentences_in_training"]:
        log.warning(
            "%d of the %d test sentences also occur in training.",
            *(data["test_sentences_in_training"], len(tests)),
        )
    scored = [match_columns(tests, each.manifest.tags, each.name) for each in saved]
    for model, columns in zip(saved, scored, strict=True):
        if column not in columns.values():
            raise PostaggerError(f"{model.name} does not predict the corpus's {column} tags.")

    trained = _train(chosen, splits, column, seeds, usable_cores(threads), device, keep)
    log.info("Scoring, and timing each model alone on one core.")
    entrants, failures = [], {}
    for kind, runs in trained.items():
        if error := next((each.error for run in runs for each in run if each.error), None):
            failures[kind] = error
            continue
        fitted = [[each.model for each in run if each.model] for run in runs]
        seconds = float(np.mean([each.seconds for run in runs for each in run]))
        entrants.append(_entrant(kind, fitted, splits, {column: column}, seconds))
    for model, columns in zip(saved, scored, strict=True):
        own = next({mine: theirs} for mine, theirs in columns.items() if theirs == column)
        entrants.append(_entrant(model.name, [[model]], [Split([], [], tests)], own, None))
    result = judge(column, entrants, failures, data)
    leaks = filter(None, (training_leak(model, tests) for model in saved))
    result.verdict = " ".join([result.verdict, *leaks])
    return result


def _splits(split: Split, folds: int, settings: Settings) -> list[Split]:
    if folds:
        pairs = cross_folds(split.train, folds, settings.seed)
        splits = [Split(rest, split.dev, held) for rest, held in pairs]
    else:
        if not split.test:
            split.train, split.test = hold_out(split.train, _TEST_SHARE, settings.seed, "test")
        splits = [split]
    for each in splits:
        if not each.dev:
            each.train, each.dev = hold_out(each.train, settings.holdout, settings.seed, "dev")
    return splits


def _describe(splits: Sequence[Split], seed: int) -> dict[str, Any]:
    repeated = 0
    for split in splits:
        known = {tuple(sentence.forms) for sentence in split.train}
        repeated += sum(tuple(sentence.forms) in known for sentence in split.test)
    tests = [sentence for split in splits for sentence in split.test]
    parts = {"train": splits[0].train, "dev": splits[0].dev, "test": tests}
    sizes = {
        name: {"sentences": len(part), "words": count_words(part), "digest": digest(part)}
        for name, part in parts.items()
    }
    return {**sizes, "test_sentences_in_training": repeated, "seed": seed}


def _train(
    chosen: Mapping[str, Settings],
    splits: Sequence[Split],
    column: str,
    seeds: int,
    workers: int,
    device: str,
    keep: PathLike | None,
) -> dict[str, list[list[Trained]]]:
    """For each kind, the results by seed and then by fold."""
    jobs, places = [], []
    for fold, split in enumerate(splits):
        train, dev = ([s.bare() for s in part] for part in (split.train, split.dev))
        tagsets = choose_tagsets(train, [column])
        segmenter = segmenter_members(split.train) if chosen else {}
        for kind, settings in chosen.items():
            for repeat in range(seeds):
                seeded = msgspec.structs.replace(settings, seed=settings.seed + repeat)
                jobs.append((Job(kind, seeded, train, dev, tagsets, device=device), segmenter))
                places.append((kind, repeat, fold))
    for job, _ in jobs:
        job.threads = max(1, workers // len(jobs))
    results: dict[str, list[list[Trained]]] = {
        kind: [[Trained(None)] * len(splits) for _ in range(seeds)] for kind in chosen
    }
    with progress("Training", len(jobs)) as advance:
        for done, (number, result) in enumerate(train_all(jobs, workers), 1):
            kind, repeat, fold = places[number]
            results[kind][repeat][fold] = result
            ending = (
                f"failed: {result.error}" if result.error else f"trained in {result.seconds:.1f} s"
            )
            log.info("[%d/%d] %s %s", done, len(jobs), kind, ending)
            if keep is not None and result.model is not None and repeat == 0:
                result.model.save(Path(keep, f"{kind}.tagger"))
            advance(1)
    return results


def _entrant(
    name: str,
    runs: Sequence[Sequence[ModelFile]],
    splits: Sequence[Split],
    columns: dict[str, str],
    train_seconds: float | None,
) -> Entrant:
    (own,) = columns
    outcomes = [
        Outcome.joined(
            [
                model_outcomes(Tagger(model, [own]), split.test, columns)[own]
                for model, split in zip(run, splits, strict=True)
            ]
        )
        for run in runs
    ]
    model = runs[0][0]
    speed = _words_per_second(model, own, outcomes[0].sentences)
    return Entrant(name, model.manifest, outcomes, train_seconds, speed, model.size())


def _words_per_second(model: ModelFile, column: str, sentences: Sequence[Sentence]) -> float:
    """The best of up to three runs, each with a cold cache."""
    words = [sentence.forms for sentence in sentences]
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        tagger = Tagger(model, [column])
        started = time.perf_counter()
        for sentence in tagger.tag_words(words):
            sentence.tags()
        times.append(time.perf_counter() - started)
    return count_words(sentences) / min(times)
