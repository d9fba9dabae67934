"""Telling whether texts are plainly in a language other than English, and in which.

Running text in any language is full of its own commonest words, while names, code and slang are
not full of any one language's. So the evidence is a short list of such words for each language.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

import numpy as np

ENGLISH = "en"
_WORD = re.compile(r"""(?<!\S)[(\["'«„“¿¡]*+([^\W\d_]++)[)\]"'»“”.,:;!?…]*+(?!\S)""")
_LETTER, _OTHER_SCRIPT = re.compile(r"[^\W\d_]"), re.compile(r"[^\W\d_\x00-\u036f\u1e00-\u1eff]")
_SENTENCE_END = re.compile("[.!?。।؟։።]")
_FEWEST_WORDS = 30
_FEWEST_LETTERS, _UNSPACED_RUN = 150, 15  # for a script without spaces
# Of the common words of a language that English lacks: how many, and what share of the text.
_FEWEST_DISTINCT, _LEAST_SHARE = 8, 0.14
# A language that is not listed may come near that share with the words of one that is.
_LEAST_SHARE_TO_NAME = 0.22
# Fewer will do to let English pass, or to name the language of another script.
_FEWEST_TO_TELL = 3
_LEAST_SHARE_OF_FOREIGN, _LEAST_SHARE_OF_PASSAGES = 0.8, 0.6
# Lists of names have common words too, as in `de la Cruz`, but their other words have capitals.
_MOST_SHARE_OF_CAPITALS = 0.8


class Foreign(NamedTuple):
    # Its code, if it is one of the listed languages and there is enough of it to tell.
    language: str | None


class _Evidence:
    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", text)
        self.words, self.tokens = Counter(_WORD.findall(self.text)), self.text.split()

    def hits(self, words: Set[str]) -> int:
        return sum(self.words[word] for word in words & self.words.keys())

    def is_in_another_script(self) -> bool:
        others = len(_OTHER_SCRIPT.findall(self.text))
        return others > _LEAST_SHARE_OF_FOREIGN * len(_LETTER.findall(self.text))

    def is_mostly_names(self, common: Set[str]) -> bool:
        others = [each for each in self.tokens if each[0].isalpha() and each not in common]
        return sum(each[0].isupper() for each in others) > _MOST_SHARE_OF_CAPITALS * len(others)


class _Verdict(NamedTuple):
    is_plain: bool  # that the text is not English
    is_known: bool  # which language it is


class _Rival(NamedTuple):
    """The common words of the likeliest language, set against those of English."""

    common: Set[str]
    own: Set[str]  # which English lacks
    english: Set[str]  # which it lacks

    def by_script(self, found: _Evidence) -> _Verdict:
        tokens = len(found.tokens)
        is_known = len(self.own & found.words.keys()) >= _FEWEST_TO_TELL
        is_unspaced = len(found.text) > max(_FEWEST_LETTERS, _UNSPACED_RUN * tokens)
        is_prose = is_known or bool(_SENTENCE_END.search(found.text))
        return _Verdict(is_unspaced or (is_prose and tokens >= _FEWEST_WORDS), is_known)

    def by_words(self, found: _Evidence) -> _Verdict:
        tokens, hits = len(found.tokens), found.hits(self.own)
        distinct = sum(len(word) > 1 for word in self.own & found.words.keys())  # not `x` or `i`
        is_plain = (
            tokens >= _FEWEST_WORDS
            and distinct >= _FEWEST_DISTINCT
            and hits >= _LEAST_SHARE * tokens
            and hits >= _LEAST_SHARE_OF_FOREIGN * (hits + found.hits(self.english))
        )
        return _Verdict(is_plain, found.hits(self.common) >= _LEAST_SHARE_TO_NAME * tokens)

    def leads_in(self, passage: str) -> bool:
        found = _Evidence(passage)
        return found.hits(self.own) > found.hits(self.english) or found.is_in_another_script()


class LanguageJudge:
    def __init__(self, common_words: Mapping[str, Iterable[str]]) -> None:
        self._common = {code: set(words) for code, words in common_words.items()}
        self._english = self._common[ENGLISH]

    def is_english(self, text: str) -> bool:
        found = _Evidence(text)
        has_enough = len(self._english & found.words.keys()) >= _FEWEST_TO_TELL
        return has_enough and self._likeliest(found) == ENGLISH

    def foreign(self, inputs: Sequence[Sequence[str]]) -> Foreign | None:
        """Each input is some passages. They must be foreign together, and mostly one by one."""
        found = _Evidence(" ".join(chain.from_iterable(inputs)))
        code = self._likeliest(found)
        common = self._common[code]
        rival = _Rival(common, common - self._english, self._english - common)
        if found.is_mostly_names(common):
            return None
        by_rule = rival.by_script if found.is_in_another_script() else rival.by_words
        is_plain, is_known = by_rule(found)
        shares = [sum(map(rival.leads_in, each)) / len(each) for each in inputs if each]
        if is_plain and np.mean(shares) >= _LEAST_SHARE_OF_PASSAGES:
            return Foreign(code if is_known else None)
        return None

    def _likeliest(self, found: _Evidence) -> str:
        return max(self._common, key=lambda code: found.hits(self._common[code]))
