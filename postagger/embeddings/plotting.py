"""A picture of word vectors in two dimensions, coloured by tag."""

import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from postagger.columns import BLANK, TAG_COLUMNS, one_column
from postagger.corpus.reading import read_corpus
from postagger.corpus.sources import files_read
from postagger.embeddings.exploring import find_words
from postagger.embeddings.labels import label_dots
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.forms import fold_case, plain_form, printable
from postagger.io.inputs import PathLike, plain_suffix
from postagger.io.outputs import OutputPolicy, replace_file
from postagger.model.catalogue import DEFAULT_MODEL, model_files, names_a_model
from postagger.sentence import Sentence, filled_columns
from postagger.tagging.tagger import Tagger, load

_USUAL_COUNT = 150
_CONTEXTS, _WORDS_EACH_SIDE = 100, 2


def plot_words(
    vectors: PathLike,
    words: Sequence[str],
    count: int | None,
    output: PathLike,
    method: str,
    corpus: PathLike | None,
    model: PathLike | None,
    column: str | None,
    encoding: str,
) -> None:
    """Colours come from `corpus`, or else from the tag that a model mostly gives each word."""
    if Path(output).suffix.lower() not in (".png", ".svg"):
        raise UsageError("The picture's name must end in .png or .svg.")
    if method not in ("pca", "tsne"):
        raise UsageError(f"Unknown method {method!r}. Choose pca or tsne.")
    if words and count is not None:
        raise does_not_apply("--count", "the words are named")
    if corpus is not None and model is not None:
        raise does_not_apply("-m", "the colours come from --corpus")
    if corpus is None and encoding != "utf-8":
        raise does_not_apply("--encoding", "it is for --corpus")
    reads = [*model_files([vectors, model]), *files_read([corpus])]
    OutputPolicy(reads).check_typed(output, "a picture", (".png", ".svg"))
    count = count or _USUAL_COUNT
    found, rows = find_words(vectors, words, 20 * count)
    rows, common = rows or _first_words(found.words[: 20 * count])[:count], found.words
    if len(rows) < 3:
        raise PostaggerError("A picture needs at least three words.")
    words, matrix = [found.words[row] for row in rows], found.matrix[rows]
    if corpus is not None:
        usual = _usual_tags(read_corpus(corpus, encoding=encoding), column)
        tags = [usual.get(fold_case(plain_form(word)), "not in corpus") for word in words]
    else:
        model = model or (vectors if names_a_model(vectors) else DEFAULT_MODEL)
        tags = _tags_among_others(load(model, one_column(column, TAG_COLUMNS)), words, common)
    title = f"{len(words)} words by {'PCA' if method == 'pca' else 't-SNE'}"
    _draw(words, _project(matrix, method), tags, title, output)


def _first_words(words: Sequence[str]) -> list[int]:
    """The places of those that are made of letters, each in its first case alone."""
    distinct: dict[str, int] = {}
    for row, word in enumerate(words):
        if "".join(word.split()).isalpha():
            distinct.setdefault(fold_case(word), row)
    return list(distinct.values())


def _tags_among_others(tagger: Tagger, words: Sequence[str], common: Sequence[str]) -> list[str]:
    """The tag that each word mostly gets between random words, drawn by Zipf's law from `common`.

    On its own a word looks like a heading, and `a` is then taken for a name.
    """
    weights = [1 / (rank + 10) for rank in range(len(common))]
    draw = partial(random.Random(0).choices, common, weights, k=_WORDS_EACH_SIDE)
    contexts = [(draw(), draw()) for _ in range(_CONTEXTS)]
    sentences = ([*before, word, *after] for word in words for before, after in contexts)
    tags = (each.tags()[_WORDS_EACH_SIDE] for each in tagger.tag_words(sentences))
    return [Counter(own).most_common(1)[0][0] for own in batched(tags, _CONTEXTS, strict=True)]


def _usual_tags(sentences: Sequence[Sentence], column: str | None) -> dict[str, str]:
    column = next(iter(one_column(column, TAG_COLUMNS) or filled_columns(sentences)), "upos")
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for form, tag in zip(sentence.forms, sentence.tags(column), strict=True):
            seen[fold_case(plain_form(form))][tag] += tag != BLANK
    return {form: tags.most_common(1)[0][0] for form, tags in seen.items()}


def _project(matrix: np.ndarray, method: str) -> np.ndarray:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE
    from sklearn.preprocessing import normalize

    directions = np.pad(normalize(matrix), ((0, 0), (0, 1)))
    perplexity = min(20, (len(matrix) - 1) / 3)
    model = (
        PCA(2, random_state=0) if method == "pca" else TSNE(perplexity=perplexity, random_state=0)
    )
    return np.asarray(model.fit_transform(directions))


def _draw(
    words: Sequence[str], points: np.ndarray, tags: Sequence[str], title: str, output: PathLike
) -> None:
    palette: Any = matplotlib.colormaps["tab20"]
    colours = [*palette.colors[::2], *palette.colors[1::2]]
    style = matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"})
    with style, warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(12, 8.5), layout="constrained")
        axes = figure.subplots()
        names = [tag for tag, _ in Counter(tags).most_common()]
        dots = [
            axes.scatter(*points[[tag == name for tag in tags]].T, color=colours[number % 20])
            for number, name in enumerate(names)
        ]
        figure.legend(dots, list(map(printable, names)), loc="outside right upper", frameon=False)
        axes.set(xticks=[], yticks=[], title=title)
        figure.draw_without_rendering()
        label_dots(axes, list(map(printable, words)), points)
        with replace_file(output) as stream:
            figure.savefig(stream, format=plain_suffix(output)[1:], dpi=120)
