import gzip
import re

import pytest

from support import posix, run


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
    "options", [["-f", "xml"], ["-o", "out.pdf"], ["-i", "pdf"], ["-c", "chunk"], ["--nope"]]
)
def test_bad_usage_exits_with_2(options):
    run("tag", "--text", "Hi", *options, status=2)


def test_a_packed_input_does_not_replace_its_plain_twin(write):
    plain = write("g/book.txt", "mine")
    packed = write("g/book.txt.gz", gzip.compress(b"Cats sleep."))
    assert "exists" in run("tag", packed, "-o", plain.parent, status=1).stderr
    assert plain.read_text() == "mine"


def test_a_folder_run_goes_on_where_it_stopped(write, tmp_path):
    write("in/a.txt", "Dogs bark.")
    write("in/b.txt", "Cats sleep.")
    done = write("out/a.txt", "earlier")
    run("tag", tmp_path / "in", "-o", done.parent, "--skip-existing")
    assert done.read_text() == "earlier"
    assert (done.parent / "b.txt").read_text().startswith("Cats/NOUN")


@posix
def test_a_linked_folder_is_read_once(write, tmp_path):
    write("in/own/a.txt", "Dogs")
    write("elsewhere/b.txt", "Cats")
    for name, target in (("linked", "elsewhere"), ("again", "elsewhere"), ("loop", "in")):
        (tmp_path / "in" / name).symlink_to(tmp_path / target)
    assert sorted(run("tag", tmp_path / "in").stdout.split()) == ["Cats/NOUN", "Dogs/NOUN"]


def test_sentence_ids_differ_across_all_the_files_of_a_run(write, tmp_path):
    for name in ("a.txt", "my b.txt", "sub/a.txt"):
        write(f"in/{name}", "Dogs bark. Cats sleep.")
    run("tag", tmp_path / "in", "-f", "conllu", "-o", f"{tmp_path}/out/")
    apart = "".join(path.read_text() for path in tmp_path.glob("out/**/*.conllu"))
    for text in (apart, run("tag", tmp_path / "in", "-f", "conllu").stdout):
        assert len(set(re.findall(r"(?m)^# sent_id = ([^\s/]+)$", text))) == 6
