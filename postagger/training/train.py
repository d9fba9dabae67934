"""`train`: check the request, read the corpus, fit a model and save it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import as_corpora, hold_out, read_split
from postagger.corpus.reading import Corpus
from postagger.corpus.statistics import count_tags
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.io.outputs import check_output
from postagger.io.workers import usable_cores
from postagger.model.file import ModelFile, looks_like_model, model_path, open_model
from postagger.pipeline.streaming import list_inputs
from postagger.sentence import COLUMNS, Sentence, count_words, filled_columns
from postagger.settings import SHAPE_SETTINGS, Settings, resolve_settings
from postagger.tagging.tagger import Tagger, as_tagger
from postagger.text.layouts import check_layout
from postagger.training.examples import Tagsets
from postagger.training.fitting import fit_model, is_neural, segmenter_members
from postagger.training.job import Job, Teaching

# Fine-tuning takes smaller and fewer steps, so as to keep what the model knows.
_FINE_TUNING = {"learning_rate": 1e-3, "updates": 600}


def train(
    corpus: Corpus | Sequence[Corpus],
    output: PathLike | None = None,
    *,
    dev: Corpus | None = None,
    kind: str | None = None,
    columns: Sequence[str] | None = None,
    config: PathLike | None = None,
    from_model: PathLike | None = None,
    resume: bool = False,
    teacher: PathLike | Tagger | None = None,
    unlabelled: PathLike | Sequence[PathLike] = (),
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
    base = None if from_model is None else open_model(from_model)
    kind = kind or (base.manifest.kind if base else "bilstm")
    chosen = _settings(kind, config, settings, base)
    texts = [unlabelled] if isinstance(unlabelled, str | os.PathLike) else list(unlabelled)
    if (teacher is None) != (not texts):
        raise UsageError("--teacher and --unlabelled go together: give both.")
    if teacher is not None and not is_neural(kind):
        raise UsageError(f"Only a neural kind can learn from a teacher, and {kind} is not one.")
    if chosen.embeddings and (kind == "transformer" or not is_neural(kind)):
        if settings.get("embeddings"):
            raise UsageError(f"The {kind} kind does not use --embeddings.")
        log.info("The %s kind does not use embeddings.", kind)
    check_layout(layout)
    checkpoint = None
    if output is not None:
        used = [each for each in (from_model, teacher) if isinstance(each, str | Path)]
        check_model_output(output, list(map(model_path, used)))
        checkpoint = Path(f"{output}.checkpoint") if is_neural(kind) else None
    if resume and not (checkpoint and checkpoint.exists()):
        raise PostaggerError(
            f"There is no checkpoint of {output} to resume. Train again without --resume."
        )

    if not resume and checkpoint is not None and checkpoint.exists():
        log.warning("Starting afresh. To go on from %s, stop now and add --resume.", checkpoint)

    split = read_split(corpora, options, dev)
    whole = split.train  # the segmenter needs no dev set, so it learns from what is held out too
    if not split.dev:
        split.train, split.dev = hold_out(split.train, chosen.holdout, chosen.seed, "dev")
    tagsets = choose_tagsets(split.train, columns, base)
    if split.dev and not tagsets.keys() & set(filled_columns(split.dev)):
        raise PostaggerError(f"The dev set has no {' or '.join(tagsets)} tags to score against.")
    job = Job(kind, chosen, split.train, split.dev, tagsets, usable_cores(threads), device, base)
    job.checkpoint, job.resume = checkpoint, resume
    if teacher is not None:
        sources = [source for source, _ in list_inputs(texts)]
        job.teaching = Teaching(as_tagger(teacher).model, sources, layout, encoding)
    log.info(
        "Training %s for %s on %s words in %s sentences.",
        *(kind, ", ".join(tagsets), f"{count_words(job.train):,}", f"{len(job.train):,}"),
    )
    model = fit_model(job, segmenter_members(whole, base))
    if output is not None:
        model.save(output)
        log.info("Saved %s (%.1f MB).", output, Path(output).stat().st_size / 1e6)
    if checkpoint is not None:
        checkpoint.unlink(missing_ok=True)
    if model.manifest.dev:
        scores = (f"{column} {score:.2%}" for column, score in model.manifest.dev.items())
        log.info("Dev accuracy: %s", ", ".join(scores))
    return Tagger(model)


def check_model_output(output: PathLike, inputs: Sequence[PathLike] = ()) -> None:
    check_output(output, inputs)
    if Path(output).exists() and not looks_like_model(output):
        raise PostaggerError(f"{output} exists and is not a model. Name another file with -o.")


def _settings(
    kind: str, config: PathLike | None, overrides: dict[str, Any], base: ModelFile | None
) -> Settings:
    if base is None:
        return resolve_settings(kind, config, overrides)
    if base.manifest.scorer != "neural":
        raise PostaggerError(
            f"{base.name} is a {base.manifest.kind} model, which --from cannot fine-tune. "
            "It takes the recurrent kinds, mlp and cnn."
        )
    shape = {name: base.manifest.settings[name] for name in SHAPE_SETTINGS}
    kept = {name: base.manifest.settings[name] for name in ("licence", "review_below")}
    inherited = shape | kept | _FINE_TUNING
    chosen = resolve_settings(kind, config, overrides, inherited)
    changed = [name for name in shape if getattr(chosen, name) != shape[name]]
    changed += ["kind"] * (kind != base.manifest.kind) + ["embeddings"] * bool(chosen.embeddings)
    if changed:
        raise UsageError(f"--from keeps the model's shape, so {', '.join(changed)} cannot be set.")
    return chosen


def choose_tagsets(
    sentences: Sequence[Sentence], columns: Sequence[str] | None, base: ModelFile | None = None
) -> Tagsets:
    """The columns to learn and their tags. A base model's tags keep their places."""
    filled = filled_columns(sentences)
    if not filled:
        raise PostaggerError("The corpus has no tags: every tag column holds only _.")
    if isinstance(columns, str):
        columns = columns.split(",")
    for column in columns or ():
        if column not in COLUMNS:
            raise UsageError(f"Unknown column {column!r}. Choose from: {', '.join(COLUMNS)}.")
        if column not in filled:
            raise PostaggerError(f"The corpus has no {column} tags. It has: {', '.join(filled)}.")
    wanted = columns or [column for column in filled if column != "feats"] or filled
    tagsets = {c: list(count_tags(sentences, c)) for c in COLUMNS if c in wanted}
    if base is None:
        return tagsets
    old = base.manifest.tags
    return {
        column: list(dict.fromkeys([*old.get(column, ()), *tagsets.get(column, ())]))
        for column in COLUMNS
        if column in tagsets or (column in old and not columns)
    }
