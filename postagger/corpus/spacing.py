"""The text that a corpus's sentences came from: as it is recorded, or else as it is likely."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from postagger.corpus.formats.conllu.reading import comment, written_tokens
from postagger.sentence import Sentence

# A token's text, how many words it holds, and whether a space follows.
Written = tuple[str, int, bool]

_PENN_QUOTES = {"``": '"', "''": '"', "`": "'"}
_LEANS_LEFT = re.compile(r"[.,;:!?%…。，、；：！？]+|''|\w?['’]\w{1,2}")
_LEANS_RIGHT = re.compile(r"``?|[¿¡]|\w{1,6}['’]")


def recorded_tokens(sentence: Sentence) -> list[Written]:
    """By `# text` if it fits the tokens, else by `SpaceAfter`, else with spaces throughout."""
    if sentence.rows is None:
        return [(form, 1, True) for form in sentence.forms]
    tokens = list(written_tokens(sentence.rows))
    rest, spaced = comment(sentence.rows, "text") or "", []
    for text, size, _ in tokens:
        if not rest.startswith(text):
            return tokens
        spaced.append((text, size, rest[len(text) : len(text) + 1].isspace()))
        rest = rest[len(text) :].lstrip()
    return [*spaced[:-1], tokens[-1]]


def guessed_tokens(sentence: Sentence) -> list[Written]:
    """Lean punctuation and clitics against their neighbours, as typed text has them."""
    tokens = recorded_tokens(sentence)
    left, right, in_quote = [], [], False
    for text, _, _ in tokens:
        category = unicodedata.category(text[-1])
        opens = category in ("Ps", "Pi", "Sc") or bool(_LEANS_RIGHT.fullmatch(text))
        closes = category in ("Pe", "Pf") or bool(_LEANS_LEFT.fullmatch(text))
        if text == '"':
            opens = in_quote = not in_quote
            closes = not opens
        left.append(closes or text == "'")
        right.append(opens and not closes)
    return [
        (_PENN_QUOTES.get(text, text), size, not (right[index] or any(left[index + 1 : index + 2])))
        if index + 1 < len(tokens)
        else (_PENN_QUOTES.get(text, text), size, True)
        for index, (text, size, _) in enumerate(tokens)
    ]


def spelled_out(sentence: Sentence, tokens: Iterable[Written], offset: int = 0) -> Sentence:
    """A copy with text and spans, as if it stood at `offset` in a longer text."""
    parts, starts, ends, at, spaced = [], [], [], offset, True
    for text, size, spaced in tokens:
        starts += [at] * size
        ends += [at + len(text)] * size
        parts.append(text + " " * spaced)
        at += len(parts[-1])
    text = "".join(parts)
    return dataclasses.replace(
        sentence,
        text=text[:-1] if spaced else text,
        offset=offset,
        starts=starts,
        ends=ends,
        space_after=spaced,
    )


def rebuild_text(sentences: Sequence[Sentence]) -> tuple[str, list[Sentence]]:
    """The corpus as one text, with a blank line before each paragraph, and spans into it."""
    parts: list[str] = []
    placed: list[Sentence] = []
    at = 0
    for sentence, tokens in zip(sentences, _likely_tokens(sentences), strict=True):
        if placed:
            parts.append("\n\n" if sentence.new_paragraph else " " * placed[-1].space_after)
            at += len(parts[-1])
        placed.append(spelled_out(sentence, tokens, at))
        parts.append(placed[-1].text or "")
        at += len(parts[-1])
    return "".join(parts), placed


def _likely_tokens(sentences: Sequence[Sentence]) -> Iterator[list[Written]]:
    recorded = [None if each.rows is None else recorded_tokens(each) for each in sentences]
    has_spacing = any(not spaced for tokens in recorded for _, _, spaced in tokens or ())
    for sentence, tokens in zip(sentences, recorded, strict=True):
        yield tokens if tokens and has_spacing else guessed_tokens(sentence)
