"""`compare`: train several kinds on one split, and score them on one test set."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from postagger.columns import one_column
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import read_split
from postagger.corpus.reading import Corpus, as_corpora, refuse_unused_options
from postagger.corpus.sources import files_read
from postagger.embeddings.reading import check_vectors
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.evaluation.evaluate import training_leak
from postagger.experiments.entrants import own_column, score_all
from postagger.experiments.finished import FinishedModels
from postagger.experiments.plan import Place, Plan, make_splits
from postagger.experiments.ranking import Comparison, judge
from postagger.experiments.trials import Trained, Trial, train_all
from postagger.experiments.variants import Variant, Vary, list_variants, parse_shares
from postagger.io.inputs import PathLike
from postagger.io.notices import log, progress
from postagger.io.outputs import OutputPolicy
from postagger.io.workers import usable_cores
from postagger.kinds import DEFAULT_KIND, KINDS
from postagger.model.catalogue import model_files
from postagger.model.file import open_model
from postagger.sentence import filled_columns
from postagger.settings import Circumstances, Request, Settings, flag_of
from postagger.tagging.tagger import Tagger, as_model
from postagger.training.choice import choose_columns
from postagger.training.fitting import vector_file
from postagger.training.train import refuse_other_than_a_model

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
    vary: Vary | None = None,
    sizes: str | Iterable[float] | None = None,
    folds: int = 0,
    seeds: int = 1,
    keep: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
    write: Callable[[Comparison], None] = lambda result: None,
    **settings: Any,
) -> Comparison:
    """Compare kinds, and saved `models`, on one column. Other keywords are settings.

    The run can be resumed until `write` has had the result.
    """
    corpora, options = as_corpora(corpus), ReadOptions(format, encoding, fields, tag_map)
    refuse_unused_options(options, [*corpora, dev, test])
    request, given = Request(config, settings), _as_models(models)
    variants, shares = list_variants(kinds, request, vary), parse_shares(sizes)
    if not variants and not given:
        raise UsageError("There is nothing to compare. Give --kinds or -m.")
    if folds == 1 or folds < 0 or seeds < 1 or (folds and (test or keep)):
        raise UsageError(
            "--folds needs at least 2, and takes no --test or --keep. --seeds needs 1."
        )
    if not variants:
        for_training = {name: value for name, value in request.flags.items() if name != "seed"}
        for_training |= {"dev": dev, "keep": keep, "sizes": sizes, "resume": resume}
        for name, value in (for_training | {"seeds": seeds - 1}).items():
            if value:
                raise does_not_apply(flag_of(name), "no kind is trained")
    if device != "cpu" and not any(each.kind.is_neural for each in variants):
        raise does_not_apply("--device", "it is for the neural kinds")
    if overwrite and keep is None:
        raise does_not_apply("--overwrite", "it is for the files of --keep and --plots")
    saved, kept = list(map(as_model, given)), _paths_to_keep(keep, variants, shares[-1])
    reads = [*files_read([*corpora, dev, test]), config, tag_map]
    reads += model_files([*given, *(each.settings.embeddings for each in variants)])
    policy = OutputPolicy(reads, overwrite=overwrite)
    if not resume:
        policy.check_chosen(kept.values(), ", or --resume to go on with an interrupted run")
    for path in filter(None, {vector_file(each.settings) for each in variants}):
        check_vectors(path)  # a mistyped name should not wait for its turn to train

    split = read_split(corpora, options, dev, test, with_test=not folds)
    circumstances = Circumstances(has_dev_set=bool(split.dev))
    remarks = request.check_effect(_by_kind(variants), circumstances)
    shared = request.resolve(KINDS[DEFAULT_KIND])
    splits, named = make_splits(split, folds, shared, picks=bool(vary)), one_column(column)
    tagsets = choose_columns(splits[0].train, named).tagsets
    column = [*named, *tagsets][0]
    if vary and column not in filled_columns(splits[0].dev):
        raise UsageError(f"--vary picks among settings on a dev set, which needs {column} tags.")
    if kinds is None:
        tags = len(tagsets.get(column, ()))
        slow = {each.kind.name for each in variants if tags > each.kind.most_tags_by_default}
        variants = [each for each in variants if each.kind.name not in slow]
        remarks += [f"With {tags} tags, {name} is left out unless it is named." for name in slow]
    for remark in remarks:
        log.info("%s", remark)
    plan = Plan(variants, splits, shares, seeds, shared.seed)
    tests = [sentence for split in plan.splits for sentence in split.test]
    if column not in filled_columns(tests):
        raise PostaggerError(f"The test set has no {column} tags to score against.")
    data = plan.describe() | {"remarks": remarks}
    if repeated := data["test_sentences_in_training"]:
        log.warning("%d of the %d test sentences also occur in training.", repeated, len(tests))
    others = [(model, own_column(model, tests, column)) for model in saved]

    cores, finished = usable_cores(threads), FinishedModels()
    trials = plan.trials(column, circumstances, cores, device)
    trained = _earlier_results(trials, finished, resume=resume)
    if resume:
        kept = {at: path for at, path in kept.items() if not _holds(path, trained.get(at))}
        policy.check_chosen(kept.values())
    _train(trials, trained, cores, finished, kept)
    result = judge(column, score_all(plan, trained, others, column), data)
    leaks = filter(None, (training_leak(model, tests) for model in saved))
    result.verdict = " ".join([result.verdict, *leaks])
    write(result)
    if not result.failures:
        finished.forget(trials.values())
    return result


def _as_models(models: Model | Iterable[Model] | None) -> list[Model]:
    if isinstance(models, str) or not isinstance(models, Iterable):
        return [] if models is None else [models]
    return list(models)


def _by_kind(variants: Iterable[Variant]) -> dict[str, list[Settings]]:
    settings = defaultdict(list)
    for variant in variants:
        settings[variant.kind.name].append(variant.settings)
    return settings


def _paths_to_keep(
    folder: PathLike | None, variants: Iterable[Variant], share: float
) -> dict[Place, Path]:
    if folder is None:
        return {}
    paths = {Place(each.name, share, 0, 0): Path(folder, each.file_name) for each in variants}
    for path in paths.values():
        refuse_other_than_a_model(path)
    return paths


def _holds(path: Path, trained: Trained | None) -> bool:
    """Whether the interrupted run has saved this very model there."""
    if trained is None or trained.model is None or not os.path.isfile(path):
        return False
    return open_model(path).members == trained.model.members


def _earlier_results(
    trials: Mapping[Place, Trial], finished: FinishedModels, *, resume: bool
) -> dict[Place, Trained]:
    found = {place: trial for place, trial in trials.items() if finished.has(trial)}
    if resume:
        log.info("An earlier run finished %d of these %d models.", len(found), len(trials))
        return {place: finished.load(trial) for place, trial in found.items()}
    if found:
        log.info("An earlier run finished %d of these models. --resume would use them.", len(found))
    return {}


def _train(
    trials: Mapping[Place, Trial],
    trained: dict[Place, Trained],
    cores: int,
    finished: FinishedModels,
    kept: Mapping[Place, Path],
) -> None:
    """Add the results that `trained` lacks."""

    def keep(place: Place) -> None:
        if place in kept and (model := trained[place].model) is not None:
            model.save(kept[place])

    for place in trained:
        keep(place)
    left = [place for place in trials if place not in trained]
    has_shares = len({place.share for place in trials}) > 1
    ended = train_all([trials[place] for place in left], cores)
    with progress("Training", len(left)) as advance, closing(ended):
        for number, result in ended:
            trained[place := left[number]] = result
            if result.model is not None:
                finished.save(trials[place], result.model, result.seconds)
            keep(place)
            name = place.described if has_shares else place.name
            ending = (
                f"failed: {result.error}" if result.error else f"trained in {result.seconds:.1f} s"
            )
            log.info("[%d/%d] %s %s", len(trained), len(trials), name, ending)
            advance(1)
