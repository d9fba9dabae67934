import gzip

import pytest

from support import run


def test_many_files_into_a_folder(write, tmp_path):
    write("in/a.txt", "Dogs bark.")
    write("in/sub/b.txt.gz", gzip.compress(b"Cats sleep."))
    write("in/empty.txt", "")
    run("tag", tmp_path / "in", "-f", "tsv", "-o", f"{tmp_path}/out/")
    firsts = [
        (tmp_path / "out" / name).read_text()[:9] for name in ("a.tsv", "sub/b.tsv", "empty.tsv")
    ]
    assert firsts == ["Dogs\tNOUN", "Cats\tNOUN", ""]
    assert "an input too" in run("tag", tmp_path / "in", "-o", tmp_path / "in", status=1).stderr
    clash = write("in/a.md", "More.")
    assert "output for" in run("tag", clash.parent, "-o", tmp_path / "out", status=1).stderr


@pytest.mark.parametrize(
    "options", [["-f", "xml"], ["-o", "out.csv"], ["-i", "pdf"], ["-c", "chunk"], ["--nope"]]
)
def test_bad_usage_exits_with_2(options):
    run("tag", "--text", "Hi", *options, status=2)
