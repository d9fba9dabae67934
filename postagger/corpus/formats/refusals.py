"""Saying what a file holds, when it is no corpus that we can read."""

import re
from collections.abc import Sequence

from postagger.corpus.formats.base import Sample
from postagger.errors import PostaggerError, quoted

# These would otherwise pass for word/TAG or a table, by their slashes, underscores or commas.
_XML = re.compile(r'<[\w:-]+[^<>]*>[^<>]+</|<\w[^<>]*="')
_JSON = re.compile(r"""[\s\[({]*[\[{][\s(]*("[^"]*"|'[^']*')\s*[:,]""")
_TAG_LIKE = re.compile(r"\w[/_|\\^#=<\[{(:]\w|^[A-Z$]{2,}$")


def foreign_layout(sample: Sample) -> str | None:
    rows = [row[:1000] for row in sample.rows[:50]]
    if _JSON.match(" ".join(rows)):
        return "JSON that has no list of words and list of tags on each line"
    in_elements = sum("\t" not in row.strip() and bool(_XML.search(row)) for row in rows)
    return "XML or HTML with its words inside elements" if 2 * in_elements > len(rows) else None


def refusal(name: str, sample: Sample, formats: Sequence[str]) -> PostaggerError:
    rows = sample.rows or [line for line in sample.lines if line.strip()] or [""]
    items = [item for row in rows for item in row[:1000].split()]
    tag_like = sum(bool(_TAG_LIKE.search(item)) for item in items)
    tabbed = sum("\t" in row.strip() for row in rows)
    if layout := foreign_layout(sample):
        seen = f"is {layout}"
    elif sample.rows and 5 * tag_like < len(items) and 5 * tabbed < len(rows):
        seen = "looks like plain text"
    else:
        seen = "has a layout that postagger does not know"
    return PostaggerError(
        f"{name} {seen}: it begins {quoted(rows[0].strip())}. A corpus needs a tag for each word. "
        f"If it has them, name its format with --corpus-format ({', '.join(formats)}), or a "
        "table's fields with --fields."
    )
