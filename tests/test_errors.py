import re
import sys
import tomllib

import pytest

from postagger.errors import FULL_INSTALL_ONLY
from support import ROOT


@pytest.mark.parametrize(
    ("library", "extra"), [("spacy", "spacy"), ("ray", "ray"), ("transformers", "transformer")]
)
def test_a_missing_extra_gives_its_install_command(library, extra, sample, monkeypatch):
    import postagger

    for name in [library, *(name for name in sys.modules if name.startswith(f"{library}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"postagger.integrations.{library}", raising=False)
    with pytest.raises(postagger.PostaggerError, match=rf'pip install "\.\[{extra}\]"'):
        if extra == "transformer":
            postagger.train(sample, kind="transformer")
        __import__(f"postagger.integrations.{library}")


def test_the_light_install_is_the_full_one_less_the_packages_that_get_advice():
    full = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    light = re.findall("(?m)^[^#].*", (ROOT / "requirements-tag.txt").read_text())
    heavy = set(FULL_INSTALL_ONLY.values()) - {"gensim"}  # which has a script of its own
    assert light == [line for line in full if re.match(r"[\w-]+", line)[0] not in heavy]
    assert len(light) + len(heavy) == len(full)
