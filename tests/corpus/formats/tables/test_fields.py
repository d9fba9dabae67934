import pytest

from postagger import UsageError, read_corpus
from support import EXPECTED, pairs, rows


def test_fields_pick_unusual_columns(write):
    path = write("c", rows("x\t{t}\ty\t{w}"))
    assert pairs(read_corpus(path, fields="form=4,xpos=2")) == EXPECTED
    with pytest.raises(UsageError, match="ROLE=NUMBER"):
        read_corpus(path, fields="form=first")
