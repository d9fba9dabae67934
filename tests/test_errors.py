import sys

import pytest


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
