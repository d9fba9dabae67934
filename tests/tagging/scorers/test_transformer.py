import os

from support import run


def test_a_transformer_tags_without_torch(model_of):
    timed = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run(
        "tag", "-m", model_of("transformer"), "-i", "tokens", stdin="the ferry " * 200, env=timed
    )
    assert done.stdout.count("/") == 400 and "torch" not in done.stderr
