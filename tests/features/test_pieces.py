import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger.features.pieces import OPENING, STEP, PieceTable, piece_hashes


def table_of(costs, cased=True):
    """With `_` for the start of a word. Returns the pieces too, in the table's order."""
    keys = piece_hashes([piece.replace("_", OPENING) for piece in costs])
    order = keys.argsort()
    vectors = np.random.default_rng(0).integers(-99, 99, (len(keys), 4), dtype=np.int8)
    table = PieceTable(keys[order], np.array(list(costs.values()))[order], vectors, cased)
    return table, np.array(list(costs))[order].tolist()


def cuts(costs, forms, **options):
    (table, names), found = table_of(costs, **options), [[] for _ in forms]
    for owners, rows in table.cut(forms):
        for owner, row in zip(owners, rows, strict=True):
            found[owner].insert(0, names[row])
    return found


def all_cuts(text, pieces):
    if not text:
        yield []
    for piece in filter(text.startswith, pieces):
        yield from ([piece, *rest] for rest in all_cuts(text[len(piece) :], pieces))


@given(
    st.dictionaries(st.from_regex(r"_?[ab]{1,4}", fullmatch=True), st.integers(1, 12)),
    st.lists(st.text("ab", min_size=1, max_size=8), max_size=6),
)
def test_no_cut_is_cheaper(drawn, forms):
    costs = dict.fromkeys(["a", "b", "_a", "_b"], 9) | drawn
    for form, pieces in zip(forms, cuts(costs, forms), strict=True):
        assert "".join(pieces) == f"_{form}"
        least = min(sum(map(costs.get, each)) for each in all_cuts(f"_{form}", costs))
        assert sum(map(costs.get, pieces)) == least


def test_a_character_that_is_no_piece_is_left_out():
    assert cuts({"_": 1, "_ház": 5, "ban": 5}, ["ház☃ban", "☃", "ban"]) == [
        ["_ház", "ban"],
        [],
        ["ban"],
    ]


def test_capitals():
    costs = {"_Haus": 5, "_haus": 5, "es": 5, "_US": 5}
    assert cuts(costs, ["Haus", "HAUSES", "US"]) == [["_Haus"], ["_Haus", "es"], ["_US"]]
    assert cuts(costs, ["Haus"], cased=False) == [["_haus"]]


def test_a_vector_has_the_first_piece_the_mean_and_the_last():
    table, names = table_of({"_un": 5, "do": 5, "ing": 5})
    un, do, ing = (table.vectors[names.index(each)] * STEP for each in ("_un", "do", "ing"))
    undoing, alone, unknown = table.embed(["undoing", "un", "?"])
    assert undoing == pytest.approx(np.concatenate([un, (un + do + ing) / 3, ing]), abs=1e-6)
    assert alone == pytest.approx(np.tile(un, 3))
    assert not unknown.any()
