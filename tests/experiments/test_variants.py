import json
import re

import pytest

import postagger
from postagger.errors import UsageError
from postagger.experiments.variants import list_variants
from postagger.report import tables
from postagger.settings import Request
from support import SAMPLE, run


def names(kinds, *vary):
    return [each.name for each in list_variants(kinds, Request(), vary)]


def test_a_setting_gives_rows_only_where_it_takes_effect():
    assert names("hmm,svm,rnn", "embeddings=,data/v.vec", "tune-embeddings=false,true") == [
        "hmm",
        "svm embeddings=none",
        "svm embeddings=v.vec",
        "rnn embeddings=none",
        "rnn embeddings=v.vec tune_embeddings=false",
        "rnn embeddings=v.vec tune_embeddings=true",
    ]


def test_paths_that_end_alike_keep_distinct_names_and_files():
    first, second = list_variants("nb", Request(), {"embeddings": ["a/v.vec", "../b/v.vec"]})
    assert (first.name, first.settings.embeddings) == ("nb embeddings=a/v.vec", "a/v.vec")
    assert "/" not in second.file_name and second.file_name != first.file_name


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": "cost"}, "SETTING=a,b"),
        ({"vary": "cots=1,2"}, "Did you mean cost"),
        ({"vary": "cost=1,high"}, "Bad setting"),
        ({"vary": "cost=1,1.0"}, "two or more"),
        ({"vary": {"cost": "1,2"}}, "a list of values"),
        ({"vary": "optimizer=sgd,adam"}, "it is for mlp"),
        ({"vary": "seed=1,2"}, "--seeds"),
        ({"vary": "cost=1,2", "cost": 3}, "not both"),
        ({"vary": "cost=1,2", "holdout": 0}, "dev set"),
        ({"vary": {"cost": range(1, 200)}}, "more than 100 rows"),
        ({"sizes": "10,50,100"}, "up to 1"),
        ({"sizes": "half,1"}, "up to 1"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(options, message, sample):
    with pytest.raises(UsageError, match=message):
        postagger.compare(sample, kinds="svm", **options)


def test_the_dev_set_picks_the_setting_whatever_the_test_set_says():
    def corpus(rare):
        """Little smoothing trusts the one `run` that is a NOUN, and much smoothing does not."""
        return [[("run", rare)], *[[(f"w{n}", "VERB")] for n in range(9)]]

    result = postagger.compare(
        corpus("NOUN"),
        dev=corpus("VERB"),
        test=corpus("NOUN") * 20,
        kinds="nb",
        vary={"smoothing": [0.001, 1000]},
        augment=0,
    )
    picked, other = result.models
    assert (picked["varied"], picked["picked"]) == ({"smoothing": 1000}, True)
    assert other["accuracy"] > picked["accuracy"] and not other["worse_than_best"]
    assert other["p_value_against_pick"] < 0.05
    assert "picked on the dev set: smoothing=1000.0 for nb" in result.verdict
    assert "another setting is significantly better for nb" in result.verdict
    assert r"\*100.00" in tables.markdown(result)


def test_the_dev_set_that_picks_lies_outside_every_fold(sample):
    data = postagger.compare(sample, kinds="nb", vary="smoothing=1,2", folds=2, threads=1).data
    assert data["dev"]["sentences"] + data["test"]["sentences"] == len(sample)


def test_sizes_give_curves_on_nested_shares_and_plots_are_saved(tmp_path):
    options = ["--kinds=hmm,nb", "--vary=smoothing=0.1,1", "--sizes=1,0.1,0.5", "--threads=1"]
    outputs = ["--plots", tmp_path / "plots", "--report", tmp_path / "r.html", "--keep", tmp_path]
    result = json.loads(run("compare", SAMPLE, *options, *outputs, "--json").stdout)
    for model in result["models"]:
        small, half, whole = model["curve"]
        assert small["words"] < half["words"] < whole["words"] == result["data"]["train"]["words"]
        assert small["accuracy"] < whole["accuracy"] == model["accuracy"]
        assert small["interval"][0] < small["accuracy"] < small["interval"][1]
    assert postagger.load(tmp_path / "nb,smoothing=1.0.tagger").kind == "nb"

    page = (tmp_path / "r.html").read_text("utf-8")
    assert "How much data" in page and "picked on the dev set" in page
    for suffix, opening in ("pdf", b"%PDF"), ("png", b"\x89PNG"):
        files = list((tmp_path / "plots").glob(f"*.{suffix}"))
        assert len(files) == len(re.findall("<img", page))
        assert all(each.read_bytes().startswith(opening) for each in files)
    again = run("compare", SAMPLE, "--kinds=nb", "--plots", tmp_path / "plots", status=1)
    assert "--overwrite" in again.stderr and "trained" not in again.stderr
