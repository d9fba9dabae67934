"""`train`: check the request, read the corpus, fit a model and save it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from postagger.columns import column_names
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import hold_out, read_split
from postagger.corpus.reading import Corpus, as_corpora, refuse_unused_options
from postagger.corpus.sources import files_read
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.io.inputs import PathLike, list_inputs
from postagger.io.notices import log
from postagger.io.outputs import OutputPolicy, is_stream
from postagger.io.workers import usable_cores
from postagger.kinds import DEFAULT_KIND, Kind, kind_named
from postagger.model.catalogue import looks_like_model, model_files
from postagger.model.file import SUFFIXES, ModelFile
from postagger.model.members import Members
from postagger.sentence import count_words, filled_columns
from postagger.settings import Circumstances, Request, encoder_named
from postagger.tagging.tagger import Tagger, as_model
from postagger.text.layouts import check_layout
from postagger.training.choice import choose_columns, choose_settings, teacher_settings
from postagger.training.fitting import fit_model, segmenter_members, vector_words
from postagger.training.job import Job, UnlabelledText


def train(
    corpus: Corpus | Iterable[Corpus],
    output: PathLike | None = None,
    *,
    dev: Corpus | None = None,
    kind: str | None = None,
    columns: str | Sequence[str] | None = None,
    config: PathLike | None = None,
    from_model: PathLike | Tagger | None = None,
    resume: bool = False,
    overwrite: bool = False,
    teacher: PathLike | Tagger | None = None,
    unlabelled: PathLike | Sequence[PathLike] | None = None,
    layout: str = "text",
    threads: int | None = None,
    device: str = "cpu",
    format: str | None = None,
    encoding: str = "utf-8",
    fields: str | None = None,
    tag_map: PathLike | None = None,
    **settings: Any,
) -> Tagger:
    """Train a tagger, and save it if `output` is given. Other keywords are settings."""
    corpora, options = as_corpora(corpus), ReadOptions(format, encoding, fields, tag_map)
    base = None if from_model is None else as_model(from_model)
    row = kind_named(kind or (base.manifest.kind if base else DEFAULT_KIND))
    request, wanted = Request(config, settings), column_names(columns)
    encoder = encoder_named(teacher) if isinstance(teacher, str) else ""
    chosen = choose_settings(request, row, base, encoder)
    text = _unlabelled_text(unlabelled, layout, encoding)
    refuse_unused_options(options, [*corpora, dev], has_text=text is not None)
    if teacher is not None and text is None and not chosen.least_text:
        raise UsageError("--teacher needs text to label: give --unlabelled or --least-text too.")
    for option, given in (
        ("--teacher", teacher),
        ("--device", device != "cpu"),
        ("--resume", resume),
    ):
        if given and not row.is_neural:
            raise does_not_apply(option, f"it is for the neural kinds, and {row.name} is not one")
    saved = None if teacher is None or encoder else as_model(teacher)

    reads = [*files_read([*corpora, dev]), config, tag_map]
    reads += model_files([from_model, teacher, chosen.embeddings])
    reads += [source.path for source in text.sources] if text else []
    if encoder and output is not None:  # the same command goes on from any of its stages
        resume = Path(f"{output}.checkpoint").exists() and not overwrite
    checkpoint = _check_outputs(output, row, reads, resume=resume, overwrite=overwrite)

    split = read_split(corpora, options, dev, with_test=text is not None)
    circumstances = Circumstances(teacher is not None, bool(split.dev), base is not None)
    for remark in request.check_effect({row.name: [chosen]}, circumstances):
        log.info("%s", remark)
    whole = split.train  # the segmenter needs no dev set, so it learns from what is held out too
    if not split.dev:
        split.train, split.dev = hold_out(split.train, chosen.holdout, chosen.seed, "dev")
    tagsets, derived = choose_columns(split.train, wanted, base)
    if split.dev and not tagsets.keys() & set(filled_columns(split.dev)):
        raise PostaggerError(f"The dev set has no {' or '.join(tagsets)} tags to score against.")
    if text is not None:
        text.held_out = split.dev + split.test

    job = Job(row, chosen, split.train, split.dev, tagsets, circumstances, usable_cores(threads))
    job.device, job.base, job.unlabelled = device, base, text
    job.derived, job.checkpoint, job.resume = derived, checkpoint, resume
    log.info(
        "Training %s for %s on %s words in %s sentences.",
        *(
            row.name,
            ", ".join([*tagsets, *derived]),
            f"{count_words(job.train):,}",
            f"{len(job.train):,}",
        ),
    )
    vocabulary = vector_words(chosen) if text is None and base is None else []
    segmenter = segmenter_members(whole, base, text, vocabulary)
    if teacher is not None:
        _engage_teacher(job, saved or encoder, request, segmenter)
    model = fit_model(job, segmenter)
    if output is not None:
        model.save(output)
        log.info("Saved %s (%.1f MB).", output, Path(output).stat().st_size / 1e6)
    if checkpoint is not None:
        checkpoint.unlink(missing_ok=True)
    _say_scores("The teacher's dev accuracy", job.teacher.dev if job.teacher else {})
    _say_scores("Dev accuracy", model.manifest.dev)
    return Tagger(model)


def _engage_teacher(job: Job, given: ModelFile | str, request: Request, segmenter: Members) -> None:
    """A saved model, or the name of an encoder. If that is of no use, the job is a plain one."""
    from postagger.training.teaching.teacher import saved_teacher

    if isinstance(given, ModelFile):
        job.teacher = saved_teacher(given, job.threads)
        return

    from postagger.training.teaching.tuning import tuned_teacher

    job.teacher = tuned_teacher(job, teacher_settings(request, given), segmenter)
    if job.teacher is None:
        job.settings = choose_settings(request, job.kind, job.base)
        job.circumstances = job.circumstances._replace(has_teacher=False)


def _say_scores(whose: str, scores: Mapping[str, float]) -> None:
    if scores:
        log.info("%s: %s", whose, ", ".join(f"{c} {score:.2%}" for c, score in scores.items()))


def _unlabelled_text(
    given: PathLike | Sequence[PathLike] | None, layout: str, encoding: str
) -> UnlabelledText | None:
    check_layout(layout)
    paths = [given] if isinstance(given, str | os.PathLike) else list(given or ())
    if not paths:
        if layout != "text":
            raise does_not_apply("-i", "it gives the layout of --unlabelled text")
        return None
    sources = [each.source for each in list_inputs(paths)]
    for source in sources:
        if is_stream(source.path):
            raise UsageError(f"Unlabelled text is read twice, so save {source.name} as a file.")
    return UnlabelledText(sources, layout, encoding)


def _check_outputs(
    output: PathLike | None,
    kind: Kind,
    reads: Sequence[PathLike | None],
    *,
    resume: bool,
    overwrite: bool,
) -> Path | None:
    """Returns the checkpoint's path, if the run keeps one."""
    if output is None:
        if resume or overwrite:
            raise does_not_apply("resume" if resume else "overwrite", "there is no output")
        return None
    if is_stream(output):
        raise UsageError(f"A model is saved as a file, and {output} is not one.")
    policy = OutputPolicy(reads, overwrite=overwrite or resume)
    refuse_other_than_a_model(output)
    policy.check_typed(output, "a model", SUFFIXES, packs=False)
    if not kind.is_neural:
        return None
    checkpoint = Path(f"{output}.checkpoint")
    if resume and not checkpoint.exists():
        raise PostaggerError(
            f"There is no checkpoint of {output} to resume. Train again without --resume."
        )
    policy.check_chosen([checkpoint], ", or --resume to go on from it")
    return checkpoint


def refuse_other_than_a_model(output: PathLike) -> None:
    if os.path.isfile(output) and not looks_like_model(output):
        raise PostaggerError(f"{output} exists and is not a model, so it will not be replaced.")
