"""Giving a model its lemmas, once it can tag."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from postagger.columns import COLUMNS, usual_columns
from postagger.model.file import ModelFile
from postagger.model.lemmas import is_lemma_member, pack_lemmas, unpack_lemmas
from postagger.model.members import Members
from postagger.model.segmenter import unpack_segmenter
from postagger.sentence import Sentence, filled_columns, flat_labels
from postagger.tagging.tagger import Tagger
from postagger.training.job import Job
from postagger.training.lemmas.rankers import empty_tables, fit_lemmas

# To read FEATS takes much more time, so that must raise dev accuracy by this much.
_LEAST_GAIN = 0.001


def lemma_members(job: Job, model: ModelFile, tags: Mapping[str, Sequence[str]]) -> Members:
    """`tags` has a tag for every word of the training set, in each of the model's columns."""
    usage = unpack_segmenter(model.members).tokenizer.usage
    if job.base is not None and job.base.manifest.derived:
        if not filled_columns(job.train, ["lemma"]):
            return {name: data for name, data in job.base.members.items() if is_lemma_member(name)}
        with job.base.reading():
            start = unpack_lemmas(job.base.members)
        return pack_lemmas(fit_lemmas(job.train, tags, start, usage, job.settings.seed))

    def reading(columns: Sequence[str]) -> Members:
        start = empty_tables(columns)
        return pack_lemmas(fit_lemmas(job.train, tags, start, usage, job.settings.seed))

    evidence = [c for c in COLUMNS["lemma"].follows if c in job.tagsets] or list(job.tagsets)
    full = reading(evidence)
    if usual_columns(evidence) == evidence or not filled_columns(job.dev, ["lemma"]):
        return full
    quick = reading(usual_columns(evidence))
    gain = _accuracy(model, full, job.dev) - _accuracy(model, quick, job.dev)
    return full if gain >= _LEAST_GAIN else quick


def _accuracy(model: ModelFile, lemmas: Members, dev: Sequence[Sentence]) -> float:
    tagger = Tagger(replace(model, members=model.members | lemmas), ["lemma"])
    pairs = zip(flat_labels(dev, "lemma"), tagger.predict_all(dev)["lemma"], strict=True)
    return float(np.mean([gold == found for gold, found in pairs if gold is not None]))
