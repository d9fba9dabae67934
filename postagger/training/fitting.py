"""From sentences to a whole model: its scorer, what it records of its corpus, and its manifest."""

import dataclasses
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
from threadpoolctl import threadpool_limits

from postagger import __version__
from postagger.corpus.parts import digest
from postagger.corpus.statistics import ambiguous_forms
from postagger.errors import naming_missing_packages
from postagger.forms import plain_form, plain_forms
from postagger.identifiers import looks_like_identifier
from postagger.kinds import Kind
from postagger.model.file import ModelFile
from postagger.model.members import Members
from postagger.model.schema import Manifest, TrainingData
from postagger.model.segmenter import is_segmenter_member, pack_segmenter, unpack_segmenter
from postagger.model.training_words import TrainingWords
from postagger.sentence import Sentence, count_words
from postagger.settings import Settings, encoder_named, settings_in_effect
from postagger.training.agreement import completed_tags, learn_agreement
from postagger.training.calibration import calibrate
from postagger.training.job import Job, ScorerParts, UnlabelledText
from postagger.training.lemmas.learning import lemma_members
from postagger.training.privacy import disguised
from postagger.training.segmenter.learning import fit_segmenter, teach_segmenter
from postagger.training.segmenter.unlabelled import read_paragraphs

_SENTENCES_FOR_MARGIN = 300


def import_fitter(kind: Kind) -> Callable[[Job], ScorerParts]:
    fit: Callable[[Job], ScorerParts] = resolve_name(f"postagger.training.{kind.fitter}")
    return fit


def segmenter_members(
    sentences: Sequence[Sentence],
    base: ModelFile | None = None,
    text: UnlabelledText | None = None,
    vocabulary: Sequence[str] = (),
) -> Members:
    """A model that is fine-tuned keeps its segmenter, and only adds the words of any text."""
    paragraphs = () if text is None else read_paragraphs(text)
    if base is None:
        return pack_segmenter(fit_segmenter(sentences, paragraphs, vocabulary))
    if text is None:
        return {name: data for name, data in base.members.items() if is_segmenter_member(name)}
    with base.reading():
        segmenter = unpack_segmenter(base.members)
    return pack_segmenter(teach_segmenter(segmenter, paragraphs))


def vector_file(settings: Settings) -> str:
    """The file of vectors that the settings name, or an empty string."""
    if not settings.embeddings or encoder_named(settings.embeddings):
        return ""

    from postagger.embeddings.building import METHODS

    return "" if settings.embeddings in METHODS else settings.embeddings


def vector_words(settings: Settings) -> list[str]:
    """The commonest words of the vector file, if the settings name one."""
    if not (path := vector_file(settings)):
        return []

    from postagger.embeddings.reading import read_vectors

    return plain_forms(read_vectors(path, limit=settings.max_vectors).words)


def fit_model(job: Job, segmenter: Members) -> ModelFile:
    with naming_missing_packages():
        fit = import_fitter(job.kind)
        with threadpool_limits(1, "blas"):
            parts = fit(dataclasses.replace(job, train=_disguised(job.train, job.settings.seed)))
    model = assemble(job, parts)
    model.members |= segmenter
    fit_decoding(job, model)
    calibrate(model, job.dev, job.base.manifest.temperatures if job.base else {})
    return model


def assemble(job: Job, parts: ScorerParts) -> ModelFile:
    """A model that can score words."""
    seen, base = _training_words(job), job.base.manifest if job.base else None
    penn_quotes, plain_quotes = seen.times_seen(["``", '"']).tolist()
    manifest = Manifest(
        kind=job.kind.name,
        scorer=job.kind.scorer,
        tags=job.tagsets,
        temperatures=base.temperatures if base else {},
        structure=msgspec.to_builtins(parts.structure),
        penn_quotes=penn_quotes > plain_quotes,
        settings=_recorded_settings(job),
        data=TrainingData(
            digest=digest(job.train),
            sentences=len(job.train),
            words=count_words(job.train),
            model_labelled_words=parts.model_labelled_words,
            vector_coverage=parts.vector_coverage,
            fine_tuned_from=base.data if base else None,
        ),
        history=parts.history,
        licence=job.settings.licence,
        version=__version__,
    )
    return ModelFile(manifest, parts.members | seen.pack())


def fit_decoding(job: Job, model: ModelFile) -> None:
    """Add what is learned above any scorer: which tags go together, and the lemmas."""
    manifest = model.manifest
    tags = completed_tags(model, job.train)
    manifest.agreement = learn_agreement(job, tags)
    if manifest.agreement and job.kind.consults_columns:
        # A word is in doubt if its second tag is at least 1/e as likely as its first.
        calibrate(model, job.dev[:_SENTENCES_FOR_MARGIN], manifest.temperatures)
        leader = next(iter(manifest.agreement.values())).leaders[0]
        manifest.doubt_margin = manifest.temperatures.get(leader, 1.0)
    if job.derived:
        manifest.derived = job.derived
        with threadpool_limits(1, "blas"):
            model.members |= lemma_members(job, model, tags)


def _disguised(sentences: Sequence[Sentence], seed: int) -> list[Sentence]:
    """No fitter of any kind sees a real identifier, so none can keep one."""
    rng = random.Random(seed)
    hidden = set(filter(looks_like_identifier, {form for s in sentences for form in s.forms}))
    return [
        each
        if hidden.isdisjoint(each.forms)
        else dataclasses.replace(each, forms=[disguised(form, rng) for form in each.forms])
        for each in sentences
    ]


def _training_words(job: Job) -> TrainingWords:
    counts = Counter[str]()
    for form, count in Counter(form for each in job.train for form in each.forms).items():
        if not looks_like_identifier(form):
            counts[plain_form(form)] += count
    columns = [*job.tagsets, *job.derived]
    seen = TrainingWords.of(counts, {c: ambiguous_forms(job.train, c) for c in columns})
    if job.base is None:
        return seen
    identifiers = list(filter(looks_like_identifier, job.base.words("words")))  # of format 1
    return seen.plus(job.base.training_words().without(identifiers))


def _recorded_settings(job: Job) -> dict[str, Any]:
    settings = settings_in_effect(job.kind, job.settings, job.circumstances)
    for name in ("embeddings", "encoder"):  # a model does not tell where its maker keeps files
        given = settings.get(name, "")
        if (path := encoder_named(given) or given) and Path(path).exists():
            settings[name] = given.removesuffix(path) + Path(path).resolve().name
    return settings
