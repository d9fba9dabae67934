"""A spaCy component, `nlp.add_pipe("postagger")`, for `pos_`, `tag_`, `morph` and `lemma_`."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from postagger.errors import UsageError, missing_extra
from postagger.io.inputs import PathLike
from postagger.io.outputs import make_folder

try:
    from spacy.attrs import IS_SPACE, SENT_START
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
    from spacy.scorer import Scorer
    from spacy.util import minibatch
except ImportError:
    raise missing_extra("spacy", "The spaCy component") from None

_SAVED_NAME = "model.tagger"
_BLANK = "_"  # in a model as in spaCy: a word that has no features
_ATTRIBUTES = {"upos": "pos", "xpos": "tag", "feats": "morph", "lemma": "lemma"}
_FOR_SPACE = {"upos": "SPACE", "xpos": "_SP", "feats": _BLANK}
# `pos_` takes only UD's tags, and a model may have learned the older twelve.
_POS_NUMBERS = IDS | {".": IDS["PUNCT"], "PRT": IDS["PART"]}
_UD_FEATS = re.compile(r"_|[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


class SpacyTagger:
    """Tags spaCy's own tokens, in its sentences if they are set and else between stops."""

    def __init__(self, model: PathLike, columns: Sequence[str] | None = None) -> None:
        if columns is not None and not (columns and set(columns) <= set(_ATTRIBUTES)):
            raise UsageError(
                f"columns takes a list from {', '.join(_ATTRIBUTES)}, not {columns!r}."
            )
        self._model, self._columns = model, columns

    # Opened on first use: a saved pipeline brings its own copy, and the original may be gone.
    # spaCy also imports this module whenever it starts, so the top of it stays light.
    @cached_property
    def tagger(self) -> Any:
        return _open(self._model, self._columns)

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 1000) -> Iterator[Any]:
        if batch_size < 1:
            raise UsageError(f"batch_size is a number of documents, from 1 up, not {batch_size}.")
        for batch in minibatch(docs, batch_size):
            places = [_sentences(doc) for doc in batch]
            words = []
            for doc, sentences in zip(batch, places, strict=True):
                forms = [token.text for token in doc]
                words += [[forms[index] for index in sentence] for sentence in sentences]
            tagged = self.tagger.tag_words(words)
            for doc, sentences in zip(batch, places, strict=True):
                self._annotate(doc, sentences, [next(tagged) for _ in sentences])
                yield doc

    def _annotate(self, doc: Any, sentences: list[list[int]], tagged: list[Any]) -> None:
        places = [index for sentence in sentences for index in sentence]
        for column in self.tagger.columns:
            for_space = _FOR_SPACE.get(column)  # a space is its own lemma
            tags = [for_space] * len(doc) if for_space else [token.text for token in doc]
            found = (tag for each in tagged for tag in each.tags(column))
            for place, tag in zip(places, found, strict=True):
                tags[place] = tag
            _write(doc, _ATTRIBUTES[column], tags)
            if column == "upos" and self._upos_as_tag:
                _write(doc, "tag", [tag if tag != "SPACE" else "_SP" for tag in tags], False)

    @property
    def _upos_as_tag(self) -> bool:
        """spaCy's own pipelines repeat UPOS in `tag_` for a treebank that has no XPOS."""
        columns = self.tagger.columns
        return self._columns is None and "upos" in columns and "xpos" not in columns

    def score(self, examples: Iterable[Any], **options: Any) -> dict[str, Any]:
        """What `nlp.evaluate` reports, under the names that spaCy's own components use."""
        examples, columns = list(examples), self.tagger.columns
        scores: dict[str, Any] = {}
        if "upos" in columns:
            scores |= Scorer.score_token_attr(examples, "pos", **options)
        if "xpos" in columns or self._upos_as_tag:
            scores |= Scorer.score_token_attr(examples, "tag", **options)
        if "feats" in columns:
            for measure in (Scorer.score_token_attr, Scorer.score_token_attr_per_feat):
                scores |= measure(examples, "morph", getter=_morph_key, **options)
        if "lemma" in columns:
            scores |= Scorer.score_token_attr(examples, "lemma", **options)
        return scores

    def to_disk(self, path: PathLike, exclude: Sequence[str] = ()) -> None:
        make_folder(Path(path))
        self.tagger.model.save(Path(path, _SAVED_NAME))

    def from_disk(self, path: PathLike, exclude: Sequence[str] = ()) -> SpacyTagger:
        self.tagger = _open(Path(path, _SAVED_NAME), self._columns)
        return self

    def to_bytes(self, exclude: Sequence[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _SAVED_NAME).read_bytes()

    def from_bytes(self, data: bytes, exclude: Sequence[str] = ()) -> SpacyTagger:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _SAVED_NAME).write_bytes(data)
            return self.from_disk(folder)


@Language.factory(  # type: ignore[untyped-decorator]
    "postagger",
    default_config={"model": "en", "columns": None},
    assigns=[f"token.{attribute}" for attribute in _ATTRIBUTES.values()],
    default_score_weights={f"{name}_acc": 1 for name in _ATTRIBUTES.values()}
    | {"morph_per_feat": None},
)
def make_component(nlp: Any, name: str, model: str, columns: list[str] | None) -> SpacyTagger:
    return SpacyTagger(model, columns)


def _open(model: PathLike, columns: Sequence[str] | None) -> Any:
    from postagger.model.file import open_model
    from postagger.tagging.tagger import Tagger

    opened = open_model(model)
    tagsets = opened.manifest.tags
    usable = [column for column in _ATTRIBUTES if column in opened.manifest.columns]
    if not all(map(_UD_FEATS.fullmatch, tagsets.get("feats", ()))):
        usable.remove("feats")
    if not usable or not set(columns or ()) <= set(usable):
        raise UsageError(
            f"The columns of {opened.name} that spaCy can hold are: {', '.join(usable) or 'none'}. "
            "Set columns to some of those, or use another model. FEATS must be Name=Value pairs."
        )
    return Tagger(opened, columns or usable)


def _sentences(doc: Any) -> list[list[int]]:
    """The tokens of each sentence, less those that are only space."""
    spaces, begins = doc.to_array([IS_SPACE, SENT_START]).reshape(-1, 2).T.tolist()
    if not doc.has_annotation("SENT_START"):
        from spacy.pipeline import Sentencizer

        begins = Sentencizer().predict([doc])[0]
    edges = [0, *(index for index, begin in enumerate(begins) if index and begin == 1), len(doc)]
    return [[i for i in range(start, stop) if not spaces[i]] for start, stop in pairwise(edges)]


def _write(doc: Any, attribute: str, tags: list[str], overwrite: bool = True) -> None:
    """Set one attribute of every token. A blank never takes the place of what a token has."""
    if not tags:
        return
    numbers = {tag: _number(doc.vocab, attribute, tag) for tag in set(tags)}
    values = doc.to_array(attribute)
    values[:] = [
        old if old and (tag == _BLANK or not overwrite) else numbers[tag]
        for old, tag in zip(values.tolist(), tags, strict=True)
    ]
    doc.from_array(attribute, values)


def _number(vocab: Any, attribute: str, tag: str) -> int:
    if attribute == "pos":
        return int(_POS_NUMBERS.get(tag, IDS["X"]))
    return int(vocab.morphology.add(tag) if attribute == "morph" else vocab.strings.add(tag))


def _morph_key(token: Any, attribute: str) -> int:
    return int(token.morph.key)
