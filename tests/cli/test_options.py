"""Over every command and every option: it changes the result, or it is refused."""

import json
import shutil
from contextlib import chdir, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer import BadParameter
from typer.main import get_command

from postagger import PostaggerError
from postagger.cli.main import app
from postagger.io.workers import Worker
from support import GLOVE, SAMPLE

# A call for each sort of input that a command takes.
CALLS = [
    "tag a.txt",
    "tag --text Café's",
    "tag a.conllu",
    "tag a.jsonl",
    "tag a.tsv -i tsv",
    "evaluate a.conllu",
    "evaluate a.conllu --predicted a.conllu",
    "train a.conllu --kind nb",
    "compare a.conllu --kinds= -m en --json",
    "info",
    "models",
    "corpus stats a.conllu",
    "corpus stats a.conllu --words",
    "corpus convert a.conllu",
    "corpus convert a.tsv -f slash",
    "corpus split a.conllu -o parts",
    "corpus audit a.conllu --kind nb --folds 2",
    "embed train b.txt -o new.vec --size 4 --min-count 1",
    "embed neighbors a.vec king",
    "embed analogy a.vec king man woman",
    "embed plot a.vec --method pca -o words.png",
]
# A value that is not the default, by the option's flag or else by its metavar.
VALUES = {
    "--text": "Hello",
    "--model": "other.tagger",
    "--from": "other.tagger",
    "--teacher": "other.tagger",
    "--input-format": "tokens",
    "--corpus-format": "slash",
    "--format": "tsv",
    "--column": "xpos",
    "--columns": "xpos",
    "--output": "out",
    "--lexicon": "lexicon.txt",
    "--text-field": "title",
    "--encoding": "ascii",
    "--fields": "form=2,xpos=5",
    "--tag-map": "tags.map",
    "--config": "settings.toml",
    "--predicted": "b.conllu",
    "--unlabelled": "b.txt",
    "--embeddings": "a.vec",
    "--errors": "errors.csv",
    "--report": "report.html",
    "--kinds": "most-frequent",
    "--kind": "most-frequent",
    "--method": "fasttext",
    "--device": "meta",
    "--activation": "relu",
    "--optimizer": "sgd",
    "--decay": "cosine",
    "--hinge": "multiclass",
    "--kernel": "quadratic",
    "--count": "1",
    "--vary": "smoothing=1,2",
    "--sizes": "0.5,1",
    "CORPUS": "b.conllu",
    "FOLDER": "kept",
    "TEXT": "other",
    "N": "3",
    "X": "0.3",
}
# One changes only how long the work takes, and the other only what happens if an output exists.
UNSEEN = {"--threads", "--overwrite"}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, model_of):
    folder, blocks = tmp_path_factory.mktemp("inputs"), SAMPLE.read_text("utf-8").split("\n\n")
    texts = {
        "a.txt": "The café doesn't run fast.",
        "b.txt": "The café doesn't run fast, and we don't. " * 300 + "Rare.",
        "a.conllu": "\n\n".join(blocks[:40]).replace("the", "thé") + "\n",
        "b.conllu": "\n\n".join(blocks[40:60]) + "\n",
        "a.jsonl": json.dumps({"text": "Café runs.", "title": "Go"}, ensure_ascii=False),
        "a.tsv": "Café\tNOUN\tNN\nrun\tVERB\tVB\n\nGo\tVERB\tVB\n",
        "a.vec": GLOVE,
        "lexicon.txt": "café X\nthé X\n",
        "tags.map": "NOUN X\nVERB X\n",
        "settings.toml": "seed = 7\nsmoothing = 30",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    shutil.copy(model_of("most-frequent"), folder / "other.tagger")
    return folder


@pytest.fixture(scope="module", autouse=True)
def one_worker(inputs):
    """A worker takes seconds to start, so one serves all the calls."""
    with chdir(inputs), closing(Worker()) as worker, pytest.MonkeyPatch.context() as patch:
        shared = SimpleNamespace(submit=worker.submit, close=lambda: None)
        for module in ("trials", "entrants"):
            patch.setattr(f"postagger.experiments.{module}.Worker", lambda: shared)
        yield


def options_of(words):
    command = get_command(app)
    for word in words:
        if hasattr(command, "commands"):
            command = command.get_command(None, word)
    return [each for each in command.params if each.opts[0].startswith("--")]


def without_timings(text):
    return [line for line in text.splitlines() if "per_second" not in line]


@pytest.mark.parametrize("call", CALLS)
def test_no_option_is_ignored(call, inputs, tmp_path, monkeypatch, capfd):
    def outcome(words):
        monkeypatch.chdir(shutil.copytree(inputs, tmp_path / str(len(list(tmp_path.iterdir())))))
        try:
            get_command(app).main(words, standalone_mode=False)
        except PostaggerError, BadParameter:
            return "refused"
        finally:
            printed = without_timings(capfd.readouterr().out)
        return printed, {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    words, ignored = call.split(), []
    usual = outcome(words)
    assert usual != "refused" and outcome(words) == usual
    for option in options_of(words):
        flag = option.opts[0]
        if flag not in UNSEEN and not (option.is_flag and flag in words):
            value = [] if option.is_flag else [VALUES.get(flag) or VALUES[option.metavar]]
            if outcome([*words, flag, *value]) == usual:
                ignored.append(flag)
    assert ignored == []


def test_every_command_is_among_the_calls():
    root = get_command(app)
    for name in root.list_commands(None):
        for inner in getattr(root.get_command(None, name), "commands", [""]):
            assert any(f"{call} ".startswith(f"{name} {inner}") for call in CALLS)
