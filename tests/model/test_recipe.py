"""The bundled model's recipe keeps up with the settings."""

import pytest

from postagger.kinds import KINDS
from postagger.settings import Circumstances, Request
from support import ROOT


@pytest.mark.parametrize(
    ("config", "kind", "flags", "inherited", "run"),
    [
        ("en", "transformer", {}, {}, Circumstances(has_dev_set=True)),
        ("en", "bilstm", {"embeddings": "v.bin"}, {}, Circumstances(True, True)),
        ("en-final", "bilstm", {}, {"review_size": 256}, Circumstances(False, True, True)),
    ],
)
def test_every_setting_of_the_recipe_takes_effect(config, kind, flags, inherited, run):
    request = Request(ROOT / "models" / f"{config}.toml", flags)
    assert request.check_effect({kind: request.resolve(KINDS[kind], inherited)}, run) == []
