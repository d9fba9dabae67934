import os
import subprocess

import pytest

import postagger
from support import COMMAND, PROSE, run


def test_a_closed_pipe_is_quiet(write):
    command = [*COMMAND, "tag", write("big.txt", PROSE * 100)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"The/DET")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "banned"),
    [
        (
            ["tag", "--text", "Hi."],
            {"torch", "sklearn", "gensim", "nltk", "scipy", "onnx", "pydantic", "rich"},
        ),
        (["--help"], {"numpy", "onnxruntime"}),
    ],
)
def test_nothing_heavy_is_imported(arguments, banned):
    log = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported and not imported & banned


def test_tagging_leaves_no_telemetry_in_the_home_folder(tmp_path):
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT", "XDG"))
    }
    run("tag", "--text", "Hi.", env=kept | {"HOME": str(tmp_path)})
    assert list(tmp_path.iterdir()) == []


def test_version_and_completion():
    assert run("--version").stdout == f"postagger {postagger.__version__}\n"
    asked = {
        "_POSTAGGER_COMPLETE": "complete_bash",
        "COMP_WORDS": "postagger ev",
        "COMP_CWORD": "1",
    }
    assert run(env=os.environ | asked).stdout.split() == ["evaluate"]
    assert "_POSTAGGER_COMPLETE" in run("--show-completion", "zsh").stdout
