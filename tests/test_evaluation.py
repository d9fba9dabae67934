import json
import random

import numpy as np
import pytest
from conftest import SAMPLE, conllu, run
from udtools import udeval

import postagger
from postagger import PostaggerError, Sentence
from postagger.corpus.converting import write_corpus
from postagger.corpus.spacing import rebuild_text
from postagger.evaluation.scores import calibration
from postagger.evaluation.significance import intervals, paired_p_values


def test_scores_worked_out_by_hand(write):
    model = postagger.train(
        write("train", conllu("a/DET run/NOUN", "a/DET run/NOUN", "dogs/NOUN run/VERB")),
        kind="most-frequent",
        holdout=0,
    )
    gold = write("gold", conllu("a/DET run/NOUN", "cats/NOUN run/VERB oh/INTJ x/_"))
    scores = postagger.evaluate(gold, model).columns["upos"]
    assert (scores["accuracy"], scores["words"], scores["sentence_accuracy"]) == (3 / 5, 5, 1 / 2)
    assert (scores["unseen_accuracy"], scores["unseen_words"]) == (1 / 2, 2)
    assert (scores["ambiguous_accuracy"], scores["ambiguous_words"]) == (1 / 2, 2)
    assert scores["tags"]["NOUN"] == {"precision": 1 / 2, "recall": 1, "f1": 2 / 3, "support": 2}
    assert scores["macro_f1"] == pytest.approx((1 + 2 / 3) / 4)
    assert {"gold": "INTJ", "predicted": "NOUN", "count": 1} in scores["confusions"]


def test_scoring_a_model_on_its_training_data_is_called_out(sample, caplog):
    tagger = postagger.train(sample[:100], kind="most-frequent")
    postagger.evaluate(sample[100:], tagger)
    assert "trained on these" not in caplog.text
    postagger.evaluate(sample[:100], tagger)
    assert "seems to have been trained on these sentences" in caplog.text


def test_predictions_and_chunk_spans(write):
    gold = write("gold", "a DT B-NP\ncat NN I-NP\nsat VB B-VP\n\n")
    given = write("given", "a DT B-NP\ncat NN B-NP\nsat RB B-VP\n\n")
    columns = json.loads(run("evaluate", gold, "--predicted", given, "--json").stdout)["columns"]
    assert columns["xpos"]["accuracy"] == 2 / 3
    assert (columns["chunk"]["span_precision"], columns["chunk"]["span_recall"]) == (1 / 3, 1 / 2)
    with pytest.raises(PostaggerError, match="other, line 2: 'dog' stands where"):
        postagger.evaluate(gold, predicted=write("other", "a DT\ndog NN\nsat VB\n"))
    with pytest.raises(PostaggerError, match="2 words"):
        postagger.evaluate(gold, predicted=write("short", "a DT\ncat NN\n"))


def test_the_column_is_chosen_by_its_tags(write, en):
    assert list(postagger.evaluate(write("penn", "Dogs/NNS bark/VBP ./."), en).columns) == ["xpos"]
    with pytest.raises(PostaggerError, match=r"(?s)different tags.*subst.*NOUN"):
        postagger.evaluate(write("other", "Dogs/subst bark/fin ./interp"), en)


@pytest.mark.parametrize("treebank", ["en_ewt", "fr_sequoia", "tr_imst", "vi_vtb", None])
def test_raw_scores_equal_the_official_ones(treebank, request, sample, tmp_path):
    gold, train = sample[60:], sample[:12]
    if treebank:
        dev = postagger.read_corpus(request.getfixturevalue("public_data") / "ud" / treebank, "dev")
        gold, train = dev[:200], dev[200:300]
    tagger = postagger.train(train, kind="most-frequent")
    ours = postagger.evaluate(gold, tagger, raw=True).raw
    loaded = []
    for sentences in (gold, list(tagger.tag(rebuild_text(gold)[0]))):
        write_corpus(sentences, path := tmp_path / "out.conllu", "conllu", ["upos"])
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        for cells in (cells for cells in rows if cells[0].isdigit()):
            cells[6:9] = "0" if cells[0] == "1" else "1", "dep", "_"
        path.write_text(
            "".join("\t".join(r) + "\n" for r in rows if "." not in r[0]), encoding="utf-8"
        )
        loaded.append(udeval.load_conllu_file(str(path)))
    official = udeval.evaluate(*loaded)
    assert ours["words"]["f1"] < 1
    for key, name in {
        "tokens": "Tokens",
        "words": "Words",
        "sentences": "Sentences",
        "upos": "UPOS",
    }.items():
        assert ours[key]["f1"] == pytest.approx(official[name].f1)


def test_calibration_error_of_known_confidences():
    found = calibration(
        np.array([0.9] * 10 + [0.5] * 10), np.array([True] * 10 + [False, True] * 5)
    )
    assert found["calibration_error"] == pytest.approx(0.05)
    assert found["errors_in_least_confident_5_percent"] == 1 / 5


def test_calibration_tames_an_overconfident_kind(sample):
    def error(**options):
        tagger = postagger.train(sample[:80], kind="perceptron", **options)
        return postagger.evaluate(sample[120:], tagger).columns["upos"]["calibration_error"]

    assert error(dev=sample[80:120]) < error(holdout=0) / 2


def simulated(rng, models):
    """Equally good taggers, right 90% of the time, whose errors cluster in hard sentences."""
    words = rng.integers(3, 30, 200)
    return rng.binomial(words, rng.beta(9, 1, 200), (models, 200)).astype(float), words.astype(
        float
    )


def test_intervals_cover_the_truth_about_95_percent_of_the_time():
    rng = np.random.default_rng(0)
    bounds = np.array([intervals(*simulated(rng, 1), seed)[0] for seed in range(500)])
    assert 0.925 <= np.mean((bounds[:, 0] <= 0.9) & (bounds[:, 1] >= 0.9)) <= 0.975


@pytest.mark.parametrize("models", [2, 6])
def test_equal_taggers_are_seldom_called_different(models, monkeypatch):
    monkeypatch.setattr("postagger.evaluation.significance.PERMUTATIONS", 1000)
    rng, alarms = np.random.default_rng(1), []
    for seed in range(400):
        right, _ = simulated(rng, models)
        alarms.append(paired_p_values(right, seed)[right.sum(1).argmax()].min() < 0.05)
    assert 0.01 <= np.mean(alarms) <= 0.07


def test_a_real_difference_is_found():
    right, _ = simulated(np.random.default_rng(2), 2)
    right[1, ::2] -= 1
    assert paired_p_values(right, 0)[0, 1] < 0.01


def test_audit_finds_planted_errors_with_their_lines(write):
    lines = SAMPLE.read_text(encoding="utf-8").split("\n")
    planted = random.Random(0).sample(
        [n for n, line in enumerate(lines) if "\tthe\t_\tDET" in line], 3
    )
    for number in planted:
        lines[number] = lines[number].replace("DET", "VERB")
    path = write("c.conllu", "\n".join(lines))
    listed = run("corpus", "audit", path, "--top", 30).stdout
    assert all(f"{path}:{number + 1}: VERB" in listed for number in planted)


def test_convert_split_and_stats_keep_every_word(tmp_path, sample):
    run("corpus", "convert", SAMPLE, "-o", tmp_path / "c.tsv.gz")
    run("corpus", "split", tmp_path / "c.tsv.gz", "-o", tmp_path / "parts", "--test", 0.2)
    counts = json.loads(run("corpus", "stats", tmp_path / "parts", "--json").stdout)
    assert counts["parts"]["test"]["sentences"] == round(0.2 * len(sample))
    found = map(Sentence.bare, postagger.read_corpus(tmp_path / "parts"))
    assert sorted(map(repr, found)) == sorted(map(repr, sample))
    assert "exists" in run("corpus", "split", SAMPLE, "-o", tmp_path / "parts", status=1).stderr
