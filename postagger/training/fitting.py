"""From sentences to a whole model: the table of kinds, calibration and the manifest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
import numpy as np
from scipy.optimize import minimize_scalar
from threadpoolctl import threadpool_limits

from postagger import __version__
from postagger.corpus.parts import digest
from postagger.corpus.statistics import ambiguous_forms
from postagger.forms import plain_form
from postagger.model.file import Manifest, Members, ModelFile, pack
from postagger.model.segmenter import pack_segmenter
from postagger.sentence import Sentence, batched, count_words
from postagger.tagging.scorers import probabilities
from postagger.tagging.tagger import Tagger
from postagger.training.examples import tag_numbers
from postagger.training.job import Job, ScorerParts
from postagger.training.segmenter.segmenter import fit_segmenter

# By name, so that a baseline does not import torch.
_LINEAR = "postagger.training.baselines.linear:fit_linear"
_NEURAL = "postagger.training.neural.fitter:fit_neural"
FITTERS = {
    **dict.fromkeys(("most-frequent", "nb", "logreg", "svm", "perceptron"), _LINEAR),
    "knn": "postagger.training.baselines.knn:fit_knn",
    **dict.fromkeys(("mlp", "cnn", "rnn", "birnn", "lstm", "bilstm", "gru", "bigru"), _NEURAL),
    "transformer": _NEURAL,
}
_MOST_CALIBRATION_SCORES = 20_000_000


def is_neural(kind: str) -> bool:
    return FITTERS[kind] == _NEURAL


def import_fitter(kind: str) -> Callable[[Job], ScorerParts]:
    fit: Callable[[Job], ScorerParts] = resolve_name(FITTERS[kind])
    return fit


def segmenter_members(sentences: Sequence[Sentence], base: ModelFile | None = None) -> Members:
    if base is not None and count_words(sentences) < base.manifest.data["words"] / 10:
        # So small a corpus would split text worse than the model does already.
        return {name: data for name, data in base.members.items() if "segmenter" in name}
    return pack_segmenter(fit_segmenter(sentences))


def fit_model(job: Job, segmenter: Members) -> ModelFile:
    fit = import_fitter(job.kind)
    with threadpool_limits(1, "blas"):
        parts = fit(job)
    seen = word_statistics(job.train, list(job.tagsets), job.base)
    settings = msgspec.structs.asdict(job.settings)
    for name in ("embeddings", "encoder"):  # a model does not tell where its maker keeps files
        if settings[name] and Path(settings[name]).exists():
            settings[name] = Path(settings[name]).resolve().name
    manifest = Manifest(
        kind=job.kind,
        scorer=parts.scorer,
        tags=job.tagsets,
        structure=parts.structure,
        penn_quotes=seen["counts"].get("``", 0) > seen["counts"].get('"', 0),
        feats_of_upos=_feats_of_upos(job),
        settings=settings,
        data={
            "digest": digest(job.train),
            "sentences": len(job.train),
            "words": count_words(job.train),
            **({"fine_tuned_from": job.base.manifest.data} if job.base else {}),
            **parts.data,
        },
        history=parts.history,
        licence=job.settings.licence,
        version=__version__,
    )
    model = ModelFile(manifest, parts.members | segmenter | pack(training_words=seen))
    if job.dev:
        _calibrate(model, job.dev)
    return model


def _feats_of_upos(job: Job) -> list[list[int]]:
    if not {"upos", "feats"} <= job.tagsets.keys():
        return []
    upos, feats = (tag_numbers(job.train, name, job.tagsets[name]) for name in ("upos", "feats"))
    earlier = dict(enumerate(job.base.manifest.feats_of_upos if job.base else ()))
    return [
        sorted({*feats[(upos == number) & (feats >= 0)].tolist(), *earlier.get(number, ())})
        for number in range(len(job.tagsets["upos"]))
    ]


def word_statistics(
    sentences: Sequence[Sentence], columns: Sequence[str], base: ModelFile | None = None
) -> dict[str, Any]:
    """How often training saw each word, and for each column the words that had several tags."""
    earlier: Any = {"counts": {}, "ambiguous": {}} if base is None else base.json("training_words")
    counts = Counter[str](earlier["counts"])
    for form, count in Counter(form for each in sentences for form in each.forms).items():
        counts[plain_form(form)] += count
    ambiguous = {
        column: sorted(
            ambiguous_forms(sentences, column).union(earlier["ambiguous"].get(column, ()))
        )
        for column in columns
    }
    return {"counts": dict(counts), "ambiguous": ambiguous}


def _calibrate(model: ModelFile, dev: Sequence[Sentence]) -> None:
    """Record the dev accuracy of the exported model, and a temperature for each column."""
    tagger = Tagger(model)
    right, labelled = Counter[str](), Counter[str]()
    kept: dict[str, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
    room = _MOST_CALIBRATION_SCORES
    for batch in batched(dev, tagger.batch_words):
        for column, scores in tagger.scores(batch).items():
            gold = tag_numbers(batch, column, tagger.tagsets[column])
            right[column] += int((scores.argmax(1) == gold).sum())
            labelled[column] += int((gold >= 0).sum())
            known = (gold >= 0) & (gold < scores.shape[1])
            if room > 0 and known.any():
                kept[column].append((scores[known], gold[known]))
                room -= scores.size
    model.manifest.dev = {column: right[column] / n for column, n in labelled.items() if n}
    for column, pairs in kept.items():
        scores, gold = map(np.concatenate, zip(*pairs, strict=True))
        model.manifest.temperatures[column] = _best_temperature(scores, gold)


def _best_temperature(scores: np.ndarray, gold: np.ndarray) -> float:
    """The one at which confidence best predicts whether the chosen tag is right."""
    # A little doubt in the labels keeps a small, flawless dev set from teaching certainty.
    doubt = 1 / (len(gold) + 2)
    right = np.where(scores.argmax(1) == gold, 1 - doubt, doubt)

    def loss(logarithm: float) -> float:
        sure = probabilities(scores, np.exp(logarithm)).max(1).astype(float).clip(1e-6, 1 - 1e-6)
        return float(-(right * np.log(sure) + (1 - right) * np.log1p(-sure)).mean())

    best = minimize_scalar(loss, bounds=(-3.5, 5), method="bounded", options={"xatol": 0.01})
    return round(float(np.exp(best.x)), 4)
