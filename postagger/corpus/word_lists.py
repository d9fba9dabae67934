"""`corpus stats --words`: a corpus's forms or lemmas, by frequency and tag."""

from collections import Counter
from typing import Any

from postagger.columns import BLANK, TAG_COLUMNS, one_column
from postagger.corpus.formats import ReadOptions
from postagger.corpus.reading import Corpus, read_whole
from postagger.errors import PostaggerError
from postagger.sentence import filled_columns


def word_list(
    corpus: Corpus, listed: str, column: str | None, options: ReadOptions
) -> list[dict[str, Any]]:
    """`listed` is `form` or `lemma`. Each comes once with each of its tags, commonest first."""
    named, sentences = one_column(column, TAG_COLUMNS), read_whole([corpus], options)
    filled = ["form", *filled_columns(sentences)]
    if missing := [name for name in (listed, *named) if name not in filled]:
        raise PostaggerError(f"The corpus has no {missing[0]} column. It has: {', '.join(filled)}.")
    column = next(c for c in (*named, *filled, *TAG_COLUMNS) if c in TAG_COLUMNS)
    counts = Counter[tuple[str | None, str | None]]()
    for each in sentences:
        words = each.forms if listed == "form" else each.labels(listed)
        counts.update(zip(words, each.labels(column), strict=True))
    rows = [(word, tag or BLANK, count) for (word, tag), count in counts.items() if word]
    rows.sort(key=lambda row: (-row[2], *row[:2]))
    return [dict(zip((listed, column, "count"), row, strict=True)) for row in rows]
