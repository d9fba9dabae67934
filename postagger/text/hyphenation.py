"""Words that a line's end has broken: `informa-` and `tion`."""

import re

import numpy as np

from postagger.text.characters import UNSPACED_LETTERS, Chunks, Seam, merge_chunks
from postagger.text.usage import Trait, Usage

_HYPHENS, _SOFT_HYPHEN = "-‐¬", "\u00ad"
_LETTERS = rf"[^\W\d_{UNSPACED_LETTERS}]{{1,40}}"  # slow to compile, so only on first use


def join_broken_words(chunks: Chunks, text: str, usage: Usage) -> Chunks:
    """Make one chunk of each broken word. `text` is as written, with its soft hyphens."""
    broken: dict[int, tuple[str, str]] = {}
    seams: dict[int, Seam] = {}
    line_ends = np.flatnonzero(np.diff(chunks.lines) == 1)
    for number, end in zip(line_ends.tolist(), chunks.ends[line_ends].tolist(), strict=True):
        if text[end] == _SOFT_HYPHEN:
            seams[number] = Seam()
        elif text[end - 1] in _HYPHENS:
            backwards = re.match(_LETTERS, chunks.texts[number][-2::-1])
            if backwards and (rest := re.match(_LETTERS, chunks.texts[number + 1])):
                broken[number] = backwards[0][::-1], rest[0]

    spellings = [word for head, tail in broken.values() for word in (head, tail, head + tail)]
    traits = iter(usage.of_words(spellings))
    for number, (head, tail) in broken.items():
        head_traits, tail_traits, whole_traits = next(traits), next(traits), next(traits)
        goes_on = chunks.texts[number + 1][len(tail) :].startswith("-")
        if tail[0].isupper() and not head.isupper():
            seams[number] = Seam()  # `anti-` and `American`
        elif whole_traits & Trait.WORD:
            seams[number] = Seam(dropped=1)
        elif tail_traits & Trait.LINKING and not goes_on and "-" not in chunks.texts[number][:-1]:
            continue  # `pre-` and `and post-war` stay apart
        else:  # the hyphen of `well-` and `known` belongs to the word
            seams[number] = Seam(dropped=0 if head_traits & tail_traits & Trait.WORD else 1)
    return merge_chunks(chunks, dict(sorted(seams.items())))
