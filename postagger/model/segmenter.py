"""A segmenter inside a model file: `segmenter.json`, and its arrays as `segmenter.*.npy`.

The structs and the members' names here are the file's own, so the segmenter's classes may change
freely. A new field needs a default that describes the models which exist. An array that a model
lacks is empty.
"""

import msgspec
import numpy as np
from msgspec import Struct, field

from postagger.model.members import Members, pack, unpack_array
from postagger.text.boundaries.edges import Closing, Opening
from postagger.text.boundaries.verdicts import Rule
from postagger.text.segmenter.classifier import Classifier
from postagger.text.segmenter.expansions import Edit, Expansion
from postagger.text.segmenter.segmenter import Segmenter
from postagger.text.segmenter.tokenizer import Tokenizer
from postagger.text.usage import Usage


class StoredClassifier(Struct, kw_only=True):
    """Its arrays are `segmenter.NAME.open_keys`, `.features` and `.weights`."""

    templates: list[str] = field(default_factory=list)
    rule_weight: int = 1


class StoredExpansion(Struct, kw_only=True):
    edits: list[tuple[int, int, str]] = field(default_factory=list)
    usual: bool = False


class StoredSegmenter(Struct, kw_only=True):
    classifiers: dict[str, StoredClassifier] = field(default_factory=dict)
    keeps_stops: bool = False
    writes_ordinals: bool = False
    joins_emoji: bool = False
    parts_years: bool = False
    drops_hyphens: bool = False
    parts_letters: bool = False
    learned_typos: bool = False
    two_sided: str = ""
    overruled: list[tuple[int, int]] = field(default_factory=list)
    # These are keyed by hashes.
    parted_words: dict[int, str] = field(default_factory=dict)
    expansions: dict[int, StoredExpansion] = field(default_factory=dict)
    exceptions: dict[int, str] = field(default_factory=dict)
    second_readings: dict[int, str] = field(default_factory=dict)


def is_segmenter_member(name: str) -> bool:
    return name.startswith("segmenter.")


def pack_segmenter(segmenter: Segmenter) -> Members:
    tokenizer, usage = segmenter.tokenizer, segmenter.tokenizer.usage
    classifiers = {
        "cutter": tokenizer.cutter,
        "grouper": tokenizer.grouper,
        "chooser": segmenter.chooser,
        "joiner": segmenter.joiner,
        "ender": segmenter.ender,
    }
    stored = StoredSegmenter(
        classifiers={
            name: StoredClassifier(templates=each.templates, rule_weight=each.rule_weight)
            for name, each in classifiers.items()
        },
        keeps_stops=usage.keeps_stops,
        writes_ordinals=usage.writes_ordinals,
        joins_emoji=usage.joins_emoji,
        parts_years=usage.parts_years,
        drops_hyphens=tokenizer.drops_hyphens,
        parts_letters=tokenizer.parts_letters,
        learned_typos=tokenizer.learned_typos,
        two_sided=tokenizer.two_sided,
        overruled=[(rule.closing, rule.opening) for rule in segmenter.overruled],
        parted_words=tokenizer.parted_words,
        expansions={
            key: StoredExpansion(
                edits=[(edit.start, edit.stop, edit.text) for edit in each.edits], usual=each.usual
            )
            for key, each in tokenizer.expansions.items()
        },
        exceptions=tokenizer.exceptions,
        second_readings=tokenizer.second_readings,
    )
    arrays = {
        "known_words": tokenizer.known_words,
        "usage.keys": usage.keys,
        "usage.traits": usage.traits,
        "joined_pairs": segmenter.joined_pairs,
        "parted_pairs": segmenter.parted_pairs,
    }
    for name, each in classifiers.items():
        arrays[f"{name}.open_keys"] = each.open_keys
        arrays[f"{name}.features"] = each.features
        arrays[f"{name}.weights"] = each.weights
    filled = {f"segmenter.{name}": array for name, array in arrays.items() if len(array)}
    return pack(segmenter=stored, **filled)


def unpack_segmenter(members: Members) -> Segmenter:
    stored = msgspec.json.decode(members["segmenter.json"], type=StoredSegmenter)

    def classifier(name: str) -> Classifier:
        return unpack_classifier(members, name, stored.classifiers.get(name, StoredClassifier()))

    usage = Usage(
        keys=stored_array(members, "usage.keys"),
        traits=stored_array(members, "usage.traits", np.uint16),
        keeps_stops=stored.keeps_stops,
        writes_ordinals=stored.writes_ordinals,
        joins_emoji=stored.joins_emoji,
        parts_years=stored.parts_years,
    )
    tokenizer = Tokenizer(
        known_words=stored_array(members, "known_words"),
        usage=usage,
        cutter=classifier("cutter"),
        grouper=classifier("grouper"),
        parts_letters=stored.parts_letters,
        learned_typos=stored.learned_typos,
        two_sided=stored.two_sided,
        drops_hyphens=stored.drops_hyphens,
        parted_words=stored.parted_words,
        expansions={
            key: Expansion(edits=list(map(Edit._make, each.edits)), usual=each.usual)
            for key, each in stored.expansions.items()
        },
        exceptions=stored.exceptions,
        second_readings=stored.second_readings,
    )
    return Segmenter(
        tokenizer=tokenizer,
        chooser=classifier("chooser"),
        joiner=classifier("joiner"),
        ender=classifier("ender"),
        joined_pairs=stored_array(members, "joined_pairs"),
        parted_pairs=stored_array(members, "parted_pairs"),
        overruled=[
            Rule(Closing(closing), Opening(opening)) for closing, opening in stored.overruled
        ],
    )


def unpack_classifier(members: Members, name: str, stored: StoredClassifier) -> Classifier:
    return Classifier(
        templates=stored.templates,
        rule_weight=stored.rule_weight,
        open_keys=stored_array(members, f"{name}.open_keys"),
        features=stored_array(members, f"{name}.features", np.int32),
        weights=stored_array(members, f"{name}.weights", np.int16),
    )


def stored_array(members: Members, name: str, dtype: type = np.uint64) -> np.ndarray:
    member = f"segmenter.{name}"
    return unpack_array(members, member) if f"{member}.npy" in members else np.zeros(0, dtype)
