"""Reading the segmenter of a format 1 model, with the fixes that need no retraining.

That format lists chunks in clear, knows nothing of how words are written, and learned its
corpus's typos as if they were the language's rule.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import msgspec

from postagger.forms import fold_case
from postagger.model.members import Members
from postagger.model.segmenter import StoredClassifier, stored_array, unpack_classifier
from postagger.text.boundaries.edges import Closing, Opening
from postagger.text.boundaries.verdicts import Rule
from postagger.text.row import Row, hashed
from postagger.text.segmenter.expansions import Expansion
from postagger.text.segmenter.segmenter import Segmenter
from postagger.text.segmenter.tokenizer import Tokenizer, marks_in_row, mended_typos
from postagger.text.usage import Trait, Usage

# After a chunk, this marks the entry of its second reading.
_SECOND = "\0"
_OFTEN = 5
# A shorter string in a list of words is as likely a fragment or an abbreviation.
_SHORTEST_LISTED = 4


class _Splitter(msgspec.Struct):
    cutter: StoredClassifier
    grouper: StoredClassifier
    readings: dict[str, str]
    expansions: dict[str, list[str]]
    usually_expanded: set[str]


class _Segmenter(msgspec.Struct):
    splitter: _Splitter
    chooser: StoredClassifier
    joiner: StoredClassifier
    ender: StoredClassifier


def read_segmenter(members: Members, counts: Mapping[str, int]) -> Segmenter:
    """`counts` are those of the training corpus's words."""
    stored = msgspec.json.decode(members["segmenter.json"], type=_Segmenter)
    splitter = stored.splitter
    # A corpus with no multiword tokens gives no means to tell its rule from its typos.
    learned_typos = bool(splitter.grouper.templates)
    readings = _without_typos(splitter.readings) if learned_typos else splitter.readings
    tokenizer = Tokenizer(
        known_words=stored_array(members, "splitter.known_words"),
        usage=_usage(counts, members.get("words.txt", b"").decode().split("\n")),
        cutter=unpack_classifier(members, "splitter.cutter", splitter.cutter),
        grouper=unpack_classifier(members, "splitter.grouper", splitter.grouper),
        parts_letters=True,
        learned_typos=learned_typos,
        expansions=hashed(
            {
                token: Expansion.of(token, words, token in splitter.usually_expanded)
                for token, words in splitter.expansions.items()
            }
        ),
        exceptions=hashed({c: each for c, each in readings.items() if c[-1] != _SECOND}),
        second_readings=hashed({c[:-1]: each for c, each in readings.items() if c[-1] == _SECOND}),
    )
    return Segmenter(
        tokenizer=tokenizer,
        chooser=unpack_classifier(members, "chooser", stored.chooser),
        joiner=unpack_classifier(members, "joiner", stored.joiner),
        ender=unpack_classifier(members, "ender", stored.ender),
        joined_pairs=stored_array(members, "joined_pairs"),
        parted_pairs=stored_array(members, "parted_pairs"),
        # Too few words are known to take a short one that is not for an abbreviation.
        overruled=[Rule(Closing.SHORT, Opening.NAME)],
    )


def _usage(counts: Mapping[str, int], vocabulary: Iterable[str]) -> Usage:
    """As much of how words are written as their counts can tell."""
    traits = {word: Trait.WORD for word in vocabulary if len(word) >= _SHORTEST_LISTED}
    for word, count in counts.items():
        if word.endswith("."):
            if word[:-1].isalpha() and len(word) > 2:
                is_also_word = counts.get(fold_case(word[:-1]), 0) > 10 * count
                traits[word] = Trait.NUMBERING if is_also_word else Trait.ABBREVIATION
            continue
        small, own = fold_case(word), Trait.WHOLE * (count > 1 or word.isalpha())
        if count >= _OFTEN and (word == small or len(word) >= _SHORTEST_LISTED):
            own |= Trait.WORD | Trait.COMMON
        elif len(word) >= _SHORTEST_LISTED:
            own |= Trait.WORD
        if word.istitle() and counts.get(small, 0) <= count:
            own |= Trait.NAME
        elif word.istitle():
            own |= Trait.SMALL | Trait.OPENER * (count >= _OFTEN)
        traits[small] = traits.get(small, 0) | own
    return replace(Usage.of(traits), keeps_stops=Trait.ABBREVIATION in traits.values())


def _without_typos(readings: Mapping[str, str]) -> dict[str, str]:
    row = Row([chunk.removesuffix(_SECOND) for chunk in readings])
    typos = mended_typos(row, marks_in_row(readings.values()))
    mistyped = set(row.owners(typos).tolist())
    return dict(item for number, item in enumerate(readings.items()) if number not in mistyped)
