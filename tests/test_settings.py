import pytest

import postagger
from postagger import PostaggerError, UsageError
from postagger.kinds import KINDS
from postagger.settings import Request, Settings
from support import TINY


def test_flags_beat_a_kinds_table_which_beats_the_top_of_the_config(write):
    config = write("c.toml", "\ufeffepochs = 3\nlayers = 2\nhidden-size = 9\n[gru]\nlayers = 4\n")
    chosen = Request(config, {"epochs": 5}).resolve(KINDS["gru"])
    assert (chosen.epochs, chosen.layers, chosen.hidden_size) == (5, 4, 9)
    assert Request(config).resolve(KINDS["lstm"]).layers == 2
    with pytest.raises(PostaggerError, match=r"bad\.toml: .*epochs"):
        Request(write("bad.toml", "[svm]\nepochs = 'many'"))


# Not the defaults. Any setting that is not here gets 2, or for a share 0.4.
VALUES = {
    "licence": "CC0",
    "embeddings": "word2vec",
    "tune_embeddings": True,
    "activation": "relu",
    "encoder": "other",
    "optimizer": "sgd",
    "decay": "cosine",
    "hinge": "multiclass",
    "kernel": "quadratic",
    "window": 3,
    "layers": 3,
    "epochs": 3,
    "batch_size": 30,
    "patience": 1,
    "clip": 0.01,
}


def other_value(name):
    return VALUES.get(
        name, 2 if "int" in str(Settings.__annotations__[name]).split(",")[0] else 0.4
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_setting_that_a_kind_lacks_is_refused(kind, sample):
    for name in sorted(set(Settings.__struct_fields__) - set(KINDS[kind].settings)):
        with pytest.raises(UsageError, match=f"--{name.replace('_', '-')} does not apply"):
            postagger.train(sample[:5], kind=kind, **{name: other_value(name)})


@pytest.mark.parametrize(
    "kind", ["nb", "logreg", "svm", "knn", "perceptron", "hmm", "crf", "cnn", "bigru"]
)
def test_a_setting_that_a_kind_has_changes_the_model_or_is_refused(kind, sample):
    small = TINY | {"epochs": 2} if KINDS[kind].encoder else {}

    def fitted(**changed):
        model = postagger.train(sample[:15], kind=kind, threads=1, **small | changed).model
        return model.members, model.manifest.structure, model.manifest.licence

    usual, ignored = fitted(), []
    # Two epochs are too few for patience to run out.
    for name in sorted(set(KINDS[kind].settings) - {"patience"}):
        try:
            ignored += [name] * (fitted(**{name: other_value(name)}) == usual)
        except UsageError as error:
            assert "does not apply" in str(error)
    assert ignored == []


def test_a_config_file_may_serve_kinds_that_use_only_part_of_it(write, sample, caplog):
    with caplog.at_level("INFO"):
        postagger.train(sample, kind="nb", config=write("c.toml", "hidden_size = 9"))
    assert "hidden_size setting is not used by nb" in caplog.text
    with pytest.raises(PostaggerError, match="hidden_size"):
        postagger.train(sample, kind="nb", config=write("c.toml", "[nb]\nhidden_size = 9"))
