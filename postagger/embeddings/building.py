"""Training word2vec and fastText vectors with gensim."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from postagger.corpus.formats import ReadOptions
from postagger.corpus.sources import files_read
from postagger.embeddings.reading import Vectors
from postagger.embeddings.texts import read_sentences
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike, plain_suffix
from postagger.io.notices import log, progress
from postagger.io.outputs import OutputPolicy, open_output
from postagger.model.catalogue import model_files

METHODS = ("word2vec", "fasttext")
# With fewer words to learn from than this, counting repeats, all vectors still point one way.
_WORDS_TO_SEE = 6_000_000
_FEWEST_PASSES, _MOST_PASSES = 5, 100
# Given as a count, gensim's `sample` thins only the words of a large text. The usual share would
# thin the small words of any, and those are what tell a neighbour's part of speech.
_THINNING_COUNT = 10_000
Passes = Callable[[], Iterable[list[str]]]


@dataclass(frozen=True)
class VectorSettings:
    method: str = "word2vec"
    cbow: bool = False
    size: int = 100
    window: int = 2  # a narrow window groups words by their syntax
    min_count: int = 2
    epochs: int = 0  # to suit the text
    seed: int = 1
    threads: int = 1  # gensim repeats itself on one thread only

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"Unknown method {self.method!r}. Choose from: {', '.join(METHODS)}.")


class _Repeated:
    """gensim iterates once for the vocabulary and once for each epoch."""

    def __init__(self, passes: Passes, advance: Callable[[float], None]) -> None:
        self._passes, self._advance = passes, advance

    def __iter__(self) -> Iterator[list[str]]:
        yield from self._passes()
        self._advance(1)


def _train(passes: Passes, settings: VectorSettings) -> Any:
    from gensim.models import FastText, Word2Vec

    shared = {
        "vector_size": settings.size,
        "window": settings.window,
        "min_count": settings.min_count,
        "sample": _THINNING_COUNT,
        "sg": int(not settings.cbow),
        "seed": settings.seed,
        "workers": settings.threads,
        "max_vocab_size": 5_000_000,
    }
    fast = settings.method == "fasttext"
    model = FastText(**shared, bucket=200_000) if fast else Word2Vec(**shared)
    model.build_vocab(_Repeated(passes, lambda _: None))
    if not len(model.wv):
        raise PostaggerError(
            f"No word occurs {settings.min_count} times. Give more text, or lower --min-count."
        )
    suited = round(_WORDS_TO_SEE / model.corpus_total_words)
    epochs = settings.epochs or min(_MOST_PASSES, max(_FEWEST_PASSES, suited))
    with progress("Training vectors", epochs) as advance:
        model.train(_Repeated(passes, advance), total_examples=model.corpus_count, epochs=epochs)
    return model


def build_vectors(passes: Passes, settings: VectorSettings) -> Vectors:
    vectors = _train(passes, settings).wv
    return Vectors(list(vectors.index_to_key), vectors.vectors)


def train_vectors(
    inputs: Sequence[PathLike],
    output: PathLike,
    settings: VectorSettings,
    layout: str | None,
    model: PathLike | None,
    options: ReadOptions,
) -> None:
    """Save in word2vec's text format or, for a `.bin` file, in the method's binary one."""
    from gensim.models.fasttext import save_facebook_model

    policy = OutputPolicy([*files_read(inputs), *model_files([model])])
    policy.check_typed(output, "word vectors", (".vec", ".txt", ".bin"))
    sentences = read_sentences(inputs, layout, model, options)
    with tempfile.TemporaryDirectory() as folder:
        # Split once, onto disk: there are several passes, and the text may be a pipe, or huge.
        tokens, saved = Path(folder, "tokens"), Path(folder, "vectors")
        with tokens.open("w", encoding="utf-8", newline="\n") as stream:
            for forms in sentences:
                # The formats part a key from its numbers with a space, so words get a no-break one.
                stream.write("\t".join(forms).replace(" ", "\u00a0") + "\n")

        def passes() -> Iterator[list[str]]:
            with tokens.open(encoding="utf-8") as lines:
                yield from (line[:-1].split("\t") for line in lines if len(line) > 1)

        trained, binary = _train(passes, settings), plain_suffix(output) == ".bin"
        if binary and settings.method == "fasttext":
            save_facebook_model(trained, str(saved))
        else:
            trained.wv.save_word2vec_format(str(saved), binary=binary)
        with saved.open("rb") as source, open_output(output) as target:
            shutil.copyfileobj(source, target)
    log.info("Saved %s vectors of size %d in %s.", f"{len(trained.wv):,}", settings.size, output)
