"""Sentences that pooling would count twice, or would carry from a test set into training."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from postagger.corpus.part_names import UNSPLIT
from postagger.corpus.sources import CorpusFile
from postagger.errors import PostaggerError
from postagger.io.notices import log
from postagger.sentence import Sentence

Contents = Mapping[CorpusFile, list[Sentence]]

# Any two texts share some sentences, such as "Thank you." These bounds are well above chance.
_FEWEST_WORDS, _FEWEST_SHARED = 3, 3
_SHARE_OF_A_SET, _SHARE_OF_THE_WHOLE = 0.25, 0.1


def is_copy(one: Sequence[Sentence], other: Sequence[Sentence]) -> bool:
    return len(one) == len(other) and all(
        left.forms == right.forms and left.columns == right.columns
        for left, right in zip(one, other, strict=True)
    )


def without_copies(contents: Contents) -> dict[CorpusFile, list[Sentence]]:
    """Of the files of one part that hold the same words and tags, only the first is kept."""
    kept, alike = {}, defaultdict[object, list[CorpusFile]](list)
    for file, sentences in contents.items():
        earlier = alike[file.part, len(sentences), *(sentences[0].forms if sentences else ())]
        if original := next((each for each in earlier if is_copy(contents[each], sentences)), None):
            log.info("Passed over %s, a copy of %s.", file.source.name, original.source.name)
        else:
            earlier.append(file)
            kept[file] = sentences
    return kept


def refuse_overlap(contents: Contents) -> None:
    """Refuse sets that hold much the same sentences, as two splits of one corpus do.

    Each sentence is credited to the first set that has it. A later set overlaps that one if they
    share a quarter of the smaller. Among files that name no part, such as a newspaper's articles,
    a few may do so by chance, so there the overlaps must also add up to a tenth of the whole.
    """
    sets: dict[str, set[int]] = defaultdict(set)
    for file, sentences in contents.items():
        long = (each.forms for each in sentences if len(each) >= _FEWEST_WORDS)
        sets[file.group].update(hash(tuple(forms)) for forms in long)
    first_set: dict[int, str] = {}
    shared = Counter(
        (first_set.setdefault(sentence, group), group) for group in sets for sentence in sets[group]
    )
    overlaps = {}
    for (one, other), count in shared.most_common():
        smaller = min(len(sets[one]), len(sets[other]))
        if one != other and count >= max(min(_FEWEST_SHARED, smaller), _SHARE_OF_A_SET * smaller):
            overlaps[one, other] = count
    named = {file.group for file in contents if file.part != UNSPLIT}
    widespread = sum(overlaps.values()) >= _SHARE_OF_THE_WHOLE * shared.total()
    for (one, other), count in overlaps.items():
        if widespread or named & {one, other}:
            raise PostaggerError(
                f"{one} and {other} have {count:,} sentences in common, so they look like two "
                "splits or versions of one corpus. Pooled, they would count sentences twice, or "
                "train on test sentences. Give the files of one of them alone."
            )
