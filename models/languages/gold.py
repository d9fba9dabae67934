"""The gold treebanks of the bundled languages other than English, and the use of each."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import postagger
from postagger.corpus.parts import hold_out
from postagger.corpus.spacing import recorded_tokens
from postagger.sentence import Sentence, count_words

EXAMPLES_OF_A_TOKEN = 8


@dataclass(frozen=True)
class Treebank:
    name: str
    # The words of it that the teacher sees in an epoch. It is sampled or repeated to give them.
    taught_words: int
    # Whether its tags follow the conventions of the language's main treebank.
    agrees: bool = False
    # Whether the segmenter and the lemmas learn from it, as the main dev set decided.
    splits: bool = True
    lemmatises: bool = True


# The first of each is the main one. Small ones are repeated, and one epoch is 450,000 words.
LANGUAGES = {
    "de": [
        Treebank("de_gsd", 22_000, agrees=True),
        Treebank("de_empirist", 18_000, splits=False),
        Treebank("de_rub", 6_000, splits=False),
    ],
    "es": [Treebank("es_gsd", 34_000, agrees=True), Treebank("es_coser", 4_000, splits=False)],
    "fr": [
        Treebank("fr_gsd", 32_000, agrees=True),
        Treebank("fr_parisstories", 5_000),
        Treebank("fr_rhapsodie", 5_000, splits=False),
    ],
    "it": [
        Treebank("it_markit", 20_000, agrees=True),
        Treebank("it_parlamint", 18_000, agrees=True),
        Treebank("it_twittiro", 6_000, splits=False),
        Treebank("it_valico", 6_000),
    ],
    "nl": [
        Treebank("nl_alpino", 21_000, agrees=True),
        Treebank("nl_lassysmall", 45_000, agrees=True),
        Treebank("nl_lassysmall2017", 0, splits=False),
    ],
    "pt": [Treebank("pt_bosque", 95_000, agrees=True)],
    "ru": [
        Treebank("ru_taiga", 25_000, agrees=True),
        Treebank("ru_taiga2020", 28_000),
        Treebank("ru_gsd", 12_000),
    ],
    "uk": [Treebank("uk_parlamint", 48_000, agrees=True)],
}


def read(data: Path, name: str, part: str) -> list[Sentence]:
    """Taiga's train file is five years older than its others, and its conventions have changed.

    So that file counts as an extra, and four fifths of the dev file stand in for it.
    """
    if name == "ru_taiga2020":
        return postagger.read_corpus(data / "ud" / "ru_taiga", part)
    if name == "ru_taiga" and part != "test":
        train, dev = hold_out(postagger.read_corpus(data / "ud" / name, "dev"), 0.2, 1, "dev")
        return train if part == "train" else dev
    return postagger.read_corpus(data / "ud" / name, part)


def main_part(data: Path, language: str, part: str) -> list[Sentence]:
    return read(data, LANGUAGES[language][0].name, part)


def _training(data: Path, language: str, is_wanted: Callable[[Treebank], bool]) -> list[Sentence]:
    chosen = filter(is_wanted, LANGUAGES[language])
    return [each for treebank in chosen for each in read(data, treebank.name, "train")]


def agreeing(data: Path, language: str) -> list[Sentence]:
    return _training(data, language, lambda treebank: treebank.agrees)


def differing(data: Path, language: str) -> list[Sentence]:
    return _training(data, language, lambda treebank: not treebank.agrees)


def for_segmenter(data: Path, language: str) -> list[Sentence]:
    return _training(data, language, lambda treebank: treebank.splits)


def for_lemmas(data: Path, language: str) -> list[Sentence]:
    """Where a treebank has other conventions, the model's own tags will stand in for its tags."""
    others = _training(data, language, lambda each: each.lemmatises and not each.agrees)
    untagged = [replace(each, columns={"lemma": each.tags("lemma")}) for each in others]
    own = agreeing(data, language)
    return [*own, *with_whole_tokens(own), *untagged]


def with_whole_tokens(sentences: list[Sentence]) -> Iterator[Sentence]:
    """Copies of some sentences, in which a token such as `zum` is one word, tagged as its first.

    Other programs leave such tokens whole, so that is how a model meets them in spaCy and NLTK.
    """
    seen = Counter[str]()
    for sentence in sentences:
        tokens = recorded_tokens(sentence)
        several = [text.lower() for text, size, _ in tokens if size > 1]
        if any(seen[text] < EXAMPLES_OF_A_TOKEN for text in several):
            seen.update(several)
            firsts = list(accumulate((size for _, size, _ in tokens[:-1]), initial=0))
            columns = {c: [tags[at] for at in firsts] for c, tags in sentence.columns.items()}
            yield Sentence([text for text, _, _ in tokens], columns)


def for_teacher(data: Path) -> list[Sentence]:
    """A treebank with other conventions has a sign before each sentence, as a word with no tags.

    So the teacher learns the language from it, and keeps its conventions for text with that sign.
    """
    rng, taught = random.Random(1), []
    for treebanks in LANGUAGES.values():
        for treebank, sign in zip(treebanks, " ★●■", strict=False):
            sentences = read(data, treebank.name, "train")
            rng.shuffle(sentences)
            share = treebank.taught_words / count_words(sentences)
            for number in range(round(share * len(sentences))):
                each = sentences[number % len(sentences)]
                taught.append(each if treebank.agrees else _signed(each, sign))
    return taught


def _signed(sentence: Sentence, sign: str) -> Sentence:
    columns = {column: ["_", *tags] for column, tags in sentence.columns.items()}
    return Sentence([sign, *sentence.forms], columns)
