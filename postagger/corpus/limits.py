"""The largest corpus input that is read. Each limit is well above what real corpora hold."""

from postagger.errors import PostaggerError, error_at

MOST_TAGS = 10_000
DEEPEST_TREE = 400
LONGEST_SENTENCE = 5_000


def unbroken_sentence(name: str, line: int, words: int = LONGEST_SENTENCE) -> PostaggerError:
    return error_at(
        name,
        line,
        f"over {words:,} words follow with no sentence break. "
        "Put a blank line after each sentence, or add a column of sentence numbers.",
    )
