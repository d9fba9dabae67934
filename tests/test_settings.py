import pytest

from postagger import PostaggerError
from postagger.kinds import KINDS
from postagger.settings import Request


def test_flags_beat_a_kinds_table_which_beats_the_top_of_the_config(write):
    config = write("c.toml", "\ufeffepochs = 3\nlayers = 2\nhidden-size = 9\n[gru]\nlayers = 4\n")
    chosen = Request(config, {"epochs": 5}).resolve(KINDS["gru"])
    assert (chosen.epochs, chosen.layers, chosen.hidden_size) == (5, 4, 9)
    assert Request(config).resolve(KINDS["lstm"]).layers == 2
    with pytest.raises(PostaggerError, match=r"bad\.toml: .*epochs"):
        Request(write("bad.toml", "[svm]\nepochs = 'many'"))
