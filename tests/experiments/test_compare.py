import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import postagger
from postagger.report import tables
from support import SAMPLE, TINY, conllu, flags, run

HOSTILE = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    text = SAMPLE.read_text(encoding="utf-8")
    awkward = conllu(
        f"{HOSTILE}/<b> closes/VERB slowly/ADV glorping/VERB wugs/NOUN [bold]/X =1+1/X"
    )
    (test := folder / "test.conllu").write_text(
        text[: text.index("\n\n", 9000) + 2] + awkward, "utf-8"
    )
    options = [
        "--kinds=most-frequent,svm,bilstm,transformer",
        f"--encoder={folder}",
        "-m",
        "en",
        "--json",
    ]
    outputs = ["--keep", folder / "kept", "--report", folder / "compare.html"]
    done = run("compare", SAMPLE, "--test", test, *options, *outputs, *flags(TINY), status=1)
    run("evaluate", test, "--report", folder / "evaluate.html")
    return folder, done, json.loads(done.stdout)


def test_one_failure_costs_no_other_result(compared):
    folder, done, result = compared
    assert [each["kind"] for each in result["failures"]] == ["transformer"]
    assert "transformer failed: Cannot load the encoder" in done.stderr
    assert {each["name"] for each in result["models"]} == {"most-frequent", "svm", "bilstm", "en"}
    assert result["verdict"].startswith(result["models"][0]["name"])
    assert (
        result["data"]["test_sentences_in_training"] > 5 and "also occur in training" in done.stderr
    )
    for model in (each for each in result["models"] if each["name"] != "en"):
        path = folder / "kept" / f"{model['kind']}.tagger"
        scores = postagger.evaluate(folder / "test.conllu", path).columns["upos"]
        assert model["interval"][0] < model["accuracy"] == scores["accuracy"] < model["interval"][1]
        assert model["size_bytes"] == path.stat().st_size


@pytest.mark.parametrize("name", ["compare", "evaluate"])
def test_the_report_works_offline_on_a_laptop_and_a_phone(name, compared):
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if chromium is None:
        assert not os.environ.get("CI")
        pytest.skip("no Chromium on PATH, and CHROMIUM is not set")
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=chromium).new_page(), []
        for event in ("request", "dialog", "console", "pageerror"):
            page.on(event, lambda happened: events.append(getattr(happened, "url", happened)))
        page.goto(address := (compared[0] / f"{name}.html").as_uri())
        assert events == [address]
        assert HOSTILE in page.inner_text("main") and page.locator("script, b").count() == 0
        assert (
            "SHA-256" in page.inner_text("dl") and page.locator("table.matrix").first.is_visible()
        )
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) >= 7 and all(widths)
        for width in (1366, 375):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_folds_and_seeds_score_every_word_once(sample):
    result = postagger.compare(SAMPLE, kinds=["most-frequent", "svm"], folds=3, seeds=2, threads=1)
    best, worst = result.models
    assert result.data["test"]["words"] == sum(map(len, sample))
    assert (best["kind"], worst["worse_than_best"]) == ("svm", True)
    assert "significantly better" in result.verdict and best["accuracy"] < 0.95
    assert len(set(best["seed_accuracies"])) == 2

    best["name"] = "my_model|50%"
    assert r"| my\_model\|50% |" in tables.markdown(result)
    assert r"my\_model\textbar{}50\% &" in tables.latex(result)


def test_a_model_is_not_different_from_its_copy(model_of, tmp_path):
    copy = shutil.copy(model_of("nb"), tmp_path / "[bold].tagger")
    printed = run("compare", SAMPLE, "--kinds=", "-m", model_of("nb"), "-m", copy).stdout
    assert f"cannot tell it apart from {copy}" in printed and printed.count("[bold].tagger") == 2


def test_the_verdict_names_a_saved_model_that_saw_the_test_set(model_of, sample):
    result = postagger.compare(
        sample[:100], test=sample[100:], kinds=[], models=str(model_of("nb"))
    )
    assert "nb.tagger seems to have been trained on these sentences" in result.verdict
