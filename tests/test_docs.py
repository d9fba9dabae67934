"""The manual's examples run, and its tables keep up with the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from postagger.kinds import KINDS
from postagger.settings import Settings
from support import ROOT


@pytest.mark.parametrize(
    "page", ["README.md", "docs/tutorial.md", "docs/python.md", "docs/integrations.md"]
)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    assert blocks
    for language, code in blocks:
        # Installing is CI's part. What follows it on the line is run here.
        code = re.sub(r"(?m)^python3 -m venv.*\.venv/bin/(pytest|(?=postagger))", "", code)
        command = [sys.executable, "-c", code] if language == "python" else ["bash", "-ec", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()


def test_every_kind_and_setting_is_documented():
    manual = (ROOT / "docs/models.md").read_text("utf-8")
    assert [
        name for name in (*KINDS, *Settings.__struct_fields__) if f"`{name}`" not in manual
    ] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
