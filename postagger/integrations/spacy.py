"""A spaCy component, `nlp.add_pipe("postagger")`, that fills `pos_` and `tag_`."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from postagger.errors import missing_extra
from postagger.io.inputs import PathLike
from postagger.io.outputs import make_folder
from postagger.sentence import batched

try:
    from spacy.attrs import IS_SPACE, POS, SENT_START, TAG
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
except ImportError:
    raise missing_extra("spacy", "The spaCy component") from None

_SAVED_NAME = "model.tagger"


class SpacyTagger:
    """Tags spaCy's own tokens, in its sentences if they are set and else between stops."""

    def __init__(self, model: PathLike) -> None:
        self._model = model

    # Opened on first use: a saved pipeline brings its own copy, and the original may be gone.
    # spaCy also imports this module whenever it starts, so the top of it stays light.
    @cached_property
    def tagger(self) -> Any:
        return _open(self._model)

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 0) -> Iterator[Any]:
        for batch in batched(docs, self.tagger.batch_words):
            places = [_sentences(doc) for doc in batch]
            words = []
            for doc, sentences in zip(batch, places, strict=True):
                forms = [token.text for token in doc]
                words += [[forms[index] for index in sentence] for sentence in sentences]
            tagged = self.tagger.tag_words(words)
            for doc, sentences in zip(batch, places, strict=True):
                yield _annotate(doc, sentences, [next(tagged) for _ in sentences])

    def to_disk(self, path: PathLike, exclude: Sequence[str] = ()) -> None:
        make_folder(Path(path))
        self.tagger.model.save(Path(path, _SAVED_NAME))

    def from_disk(self, path: PathLike, exclude: Sequence[str] = ()) -> "SpacyTagger":
        self.tagger = _open(Path(path, _SAVED_NAME))
        return self

    def to_bytes(self, exclude: Sequence[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _SAVED_NAME).read_bytes()

    def from_bytes(self, data: bytes, exclude: Sequence[str] = ()) -> "SpacyTagger":
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, _SAVED_NAME).write_bytes(data)
            return self.from_disk(folder)


@Language.factory(  # type: ignore[untyped-decorator]
    "postagger", default_config={"model": "en"}, assigns=["token.pos", "token.tag"]
)
def make_component(nlp: Any, name: str, model: str) -> SpacyTagger:
    return SpacyTagger(model)


def _open(model: PathLike) -> Any:
    from postagger.model.file import open_model
    from postagger.tagging.tagger import Tagger

    opened = open_model(model)
    return Tagger(opened, [column for column in ("upos", "xpos") if column in opened.manifest.tags])


def _sentences(doc: Any) -> list[list[int]]:
    """The tokens of each sentence, less those that are only space."""
    spaces, begins = doc.to_array([IS_SPACE, SENT_START]).reshape(-1, 2).T.tolist()
    if not doc.has_annotation("SENT_START"):
        from spacy.pipeline import Sentencizer

        begins = Sentencizer().predict([doc])[0]
    edges = [0, *(index for index, begin in enumerate(begins) if index and begin == 1), len(doc)]
    return [[i for i in range(start, stop) if not spaces[i]] for start, stop in pairwise(edges)]


def _annotate(doc: Any, sentences: list[list[int]], tagged: list[Any]) -> Any:
    if not len(doc):
        return doc
    strings, values = doc.vocab.strings, doc.to_array([POS, TAG])
    places = [index for sentence in sentences for index in sentence]
    values[doc.to_array(IS_SPACE) == 1] = IDS["SPACE"], strings.add("_SP")
    # `pos_` takes only Universal tags. `tag_` gets UPOS where the model has no XPOS.
    upos = [tag for each in tagged for tag in each.columns.get("upos", ())]
    xpos = [tag for each in tagged for tag in each.columns.get("xpos") or each.tags()]
    if upos:
        values[places, 0] = [IDS.get(tag, IDS["X"]) for tag in upos]
    numbers = {tag: strings.add(tag) for tag in set(xpos)}
    for place, tag in zip(places, xpos, strict=True):
        values[place, 1] = numbers[tag]
    return doc.from_array([POS, TAG], values)
