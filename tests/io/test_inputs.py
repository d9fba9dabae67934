import pytest

from postagger import PostaggerError, UsageError, read_corpus
from postagger.io import inputs as files
from support import EXPECTED, FORMATS, pairs


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_the_end_of_a_read_buffer_changes_nothing(size, write, monkeypatch):
    monkeypatch.setattr(files, "READ_SIZE", size)
    assert (
        pairs(read_corpus(write("c", FORMATS["tsv"].replace("\n", "\r\n").encode("utf-16"))))
        == EXPECTED
    )


def test_another_encoding_is_named_and_never_guessed(write):
    path = write("c.tsv", FORMATS["tsv"].encode("latin-1"))
    with pytest.raises(PostaggerError, match=r"c\.tsv, line 2: .*--encoding"):
        read_corpus(path)
    assert pairs(read_corpus(path, encoding="latin-1")) == EXPECTED
    with pytest.raises(UsageError, match="Unknown encoding"):
        read_corpus(path, encoding="base64")
