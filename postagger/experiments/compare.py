"""`compare`: train several kinds on one split, and score them on one test set."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from postagger.columns import one_column
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import Split, cross_folds, digest, hold_out, read_split
from postagger.corpus.reading import Corpus, as_corpora, refuse_unused_options
from postagger.corpus.sources import files_read
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.evaluation.evaluate import training_leak
from postagger.evaluation.scores import match_columns
from postagger.experiments.entrants import score_entrant
from postagger.experiments.ranking import Comparison, judge
from postagger.experiments.trials import Trained, Trial, train_all
from postagger.io.inputs import PathLike
from postagger.io.notices import log, progress
from postagger.io.outputs import OutputPolicy
from postagger.io.workers import Worker, usable_cores
from postagger.kinds import DEFAULT_KIND, KINDS, kind_named
from postagger.model.catalogue import model_files
from postagger.model.file import SUFFIXES
from postagger.sentence import count_words, filled_columns
from postagger.settings import Circumstances, Request, Settings, flag_of
from postagger.tagging.tagger import Tagger, as_model
from postagger.training.choice import choose_columns
from postagger.training.fitting import segmenter_members
from postagger.training.job import Job
from postagger.training.train import refuse_other_than_a_model

_TEST_SHARE = 0.1

Model = PathLike | Tagger


def compare(
    corpus: Corpus | Iterable[Corpus],
    *,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    kinds: str | Sequence[str] | None = None,
    models: Model | Iterable[Model] | None = None,
    column: str | None = None,
    config: PathLike | None = None,
    folds: int = 0,
    seeds: int = 1,
    keep: PathLike | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
    **settings: Any,
) -> Comparison:
    """Compare kinds, and saved `models`, on one column. Other keywords are settings."""
    corpora, options = as_corpora(corpus), ReadOptions(format, encoding, fields, tag_map)
    refuse_unused_options(options, [*corpora, dev, test])
    request, given = Request(config, settings), _as_models(models)
    chosen = {name: request.resolve(kind_named(name)) for name in _kind_names(kinds)}
    if not chosen and not given:
        raise UsageError("There is nothing to compare. Give --kinds or -m.")
    if folds == 1 or folds < 0 or seeds < 1 or (folds and (test or keep)):
        raise UsageError(
            "--folds needs at least 2, and takes no --test or --keep. --seeds needs 1."
        )
    if not chosen:
        for_training = {name: value for name, value in request.flags.items() if name != "seed"}
        for name, value in (for_training | {"dev": dev, "keep": keep, "seeds": seeds - 1}).items():
            if value:
                raise does_not_apply(flag_of(name), "no kind is trained")
    if device != "cpu" and not any(KINDS[name].is_neural for name in chosen):
        raise does_not_apply("--device", "it is for the neural kinds")
    if overwrite and keep is None:
        raise does_not_apply("--overwrite", "it is for the models that --keep saves")
    saved = list(map(as_model, given))
    kept = {name: Path(keep, name + SUFFIXES[0]) for name in chosen} if keep is not None else {}
    reads = [*files_read([*corpora, dev, test]), config, tag_map]
    reads += model_files([*given, *(each.embeddings for each in chosen.values())])
    for path in kept.values():
        refuse_other_than_a_model(path)
    OutputPolicy(reads, overwrite=overwrite).check_chosen(kept.values())

    split = read_split(corpora, options, dev, test, with_test=not folds)
    circumstances = Circumstances(has_dev_set=bool(split.dev))
    remarks = request.check_effect(chosen, circumstances)
    for remark in remarks:
        log.info("%s", remark)
    shared = request.resolve(KINDS[DEFAULT_KIND])
    splits = _splits(split, folds, shared)
    named = one_column(column)
    column = [*named, *choose_columns(splits[0].train, named).tagsets][0]
    tests = [[sentence.bare() for sentence in split.test] for split in splits]
    all_tests = [sentence for test in tests for sentence in test]
    if column not in filled_columns(all_tests):
        raise PostaggerError(f"The test set has no {column} tags to score against.")
    data = _describe(splits, shared.seed) | {"folds": folds, "seeds": seeds, "remarks": remarks}
    if repeated := data["test_sentences_in_training"]:
        log.warning("%d of the %d test sentences also occur in training.", repeated, len(all_tests))
    scored = [match_columns(all_tests, m.manifest.tags, m.name, m.manifest.derived) for m in saved]
    for model, columns in zip(saved, scored, strict=True):
        if column not in columns.values():
            raise PostaggerError(f"{model.name} does not predict the corpus's {column} tags.")

    cores = usable_cores(threads)
    trained = _train(chosen, splits, column, seeds, circumstances, cores, device, kept)
    log.info("Scoring, and timing each model alone on one core.")
    entrants, failures = [], {}
    # In a process that has never trained, which is fair to all, and where faiss meets no torch.
    with closing(Worker()) as judging:
        for kind, runs in trained.items():
            if error := next((each.error for run in runs for each in run if each.error), None):
                failures[kind] = error
                continue
            fitted = [[each.model for each in run if each.model] for run in runs]
            seconds = float(np.mean([each.seconds for run in runs for each in run]))
            scoring = judging.submit(score_entrant, kind, fitted, tests, {column: column}, seconds)
            entrants.append(scoring.result())
        for model, columns in zip(saved, scored, strict=True):
            own = next({mine: theirs} for mine, theirs in columns.items() if theirs == column)
            scoring = judging.submit(score_entrant, model.name, [[model]], [all_tests], own, None)
            entrants.append(scoring.result())
    result = judge(column, entrants, failures, data)
    leaks = filter(None, (training_leak(model, all_tests) for model in saved))
    result.verdict = " ".join([result.verdict, *leaks])
    return result


def _kind_names(kinds: str | Sequence[str] | None) -> list[str]:
    if kinds is None:
        return [name for name, kind in KINDS.items() if kind.compared_by_default]
    if isinstance(kinds, str):
        return [name.strip().lower() for name in kinds.split(",") if name.strip()]
    return list(kinds)


def _as_models(models: Model | Iterable[Model] | None) -> list[Model]:
    if isinstance(models, str) or not isinstance(models, Iterable):
        return [] if models is None else [models]
    return list(models)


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
    circumstances: Circumstances,
    cores: int,
    device: str,
    kept: Mapping[str, Path],
) -> dict[str, list[list[Trained]]]:
    """For each kind, the results by seed and then by fold. The first of a `kept` kind is saved."""
    trials, places = [], []
    threads = max(1, cores // max(1, len(splits) * len(chosen) * seeds))
    for fold, split in enumerate(splits):
        train, dev = ([s.bare() for s in part] for part in (split.train, split.dev))
        tagsets, derived = choose_columns(train, [column])
        segmenter = segmenter_members(split.train) if chosen else {}
        for name, settings in chosen.items():
            for repeat in range(seeds):
                seeded = msgspec.structs.replace(settings, seed=settings.seed + repeat)
                job = Job(KINDS[name], seeded, train, dev, tagsets, circumstances, threads, device)
                job.derived = derived
                trials.append(Trial(job, segmenter))
                places.append((name, repeat, fold))
    results = {name: [[Trained(None)] * len(splits) for _ in range(seeds)] for name in chosen}
    with progress("Training", len(trials)) as advance, closing(train_all(trials, cores)) as ended:
        for done, (number, result) in enumerate(ended, 1):
            name, repeat, fold = places[number]
            results[name][repeat][fold] = result
            ending = (
                f"failed: {result.error}" if result.error else f"trained in {result.seconds:.1f} s"
            )
            log.info("[%d/%d] %s %s", done, len(trials), name, ending)
            if name in kept and result.model is not None and repeat == 0:
                result.model.save(kept[name])
            advance(1)
    return results
