"""Counts that describe a corpus."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from postagger.forms import plain_form
from postagger.sentence import Sentence, count_words, filled_columns, flat_labels


def ambiguous_forms(sentences: Sequence[Sentence], column: str) -> set[str]:
    """The forms, plainly spelled, that have more than one tag."""
    tags = defaultdict(set)
    pairs = (zip(each.forms, each.labels(column), strict=True) for each in sentences)
    for form, tag in set[tuple[str, str | None]]().union(*pairs):
        if tag is not None:
            tags[plain_form(form)].add(tag)
    return {form for form, own in tags.items() if len(own) > 1}


def count_tags(sentences: Sequence[Sentence], column: str) -> dict[str, int]:
    """Commonest first."""
    counts = Counter(flat_labels(sentences, column))
    return {tag: count for tag, count in counts.most_common() if tag is not None}


def describe_corpus(parts: dict[str, list[Sentence]]) -> dict[str, Any]:
    whole = [sentence for part in parts.values() for sentence in part]
    columns = {
        column: {
            "tags": count_tags(whole, column),
            "ambiguous_forms": len(ambiguous_forms(whole, column)),
        }
        for column in filled_columns(whole)
    }
    return {
        **_sizes(whole),
        "parts": {name: _sizes(part) for name, part in parts.items()},
        "columns": columns,
    }


def _sizes(sentences: Sequence[Sentence]) -> dict[str, int]:
    return {
        "sentences": len(sentences),
        "words": count_words(sentences),
        "forms": len({form for sentence in sentences for form in sentence.forms}),
        "longest_sentence": max(map(len, sentences)),
    }
