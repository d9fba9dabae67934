"""The bundled models' recipes keep up with the settings."""

import pytest

from postagger.kinds import KINDS
from postagger.settings import Circumstances, Request
from support import ROOT


@pytest.mark.parametrize(
    ("kind", "flags", "run"),
    [
        ("transformer", {}, Circumstances(has_dev_set=True)),
        ("biscan", {"embeddings": "v.bin"}, Circumstances(has_teacher=True, has_dev_set=True)),
    ],
)
@pytest.mark.parametrize("config", ["en.toml", "languages/settings.toml"])
def test_every_setting_of_a_recipe_takes_effect(config, kind, flags, run):
    request = Request(ROOT / "models" / config, flags)
    assert request.check_effect({kind: [request.resolve(KINDS[kind], {})]}, run) == []
