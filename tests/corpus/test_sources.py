import zipfile

import pytest

from postagger import PostaggerError, read_corpus
from support import EXPECTED, FORMATS, conllu, pairs


@pytest.mark.parametrize("zipped", [False, True])
def test_folders_and_zips_pass_over_paperwork(zipped, write, tmp_path, caplog):
    contents = {
        "README": "a\tb\n",
        "x-train.conllu": conllu("a/DET"),
        "x-test.conllu": conllu("b/X"),
    }
    contents |= {"x-train.txt": "Just some text here.", "LICENSE.txt": "Use it."}
    source = tmp_path / ("c.zip" if zipped else "c")
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name, text in contents.items():
            archive.write(write(f"c/{name}", text), f"c/{name}")
    with caplog.at_level("INFO"):
        assert pairs(read_corpus(source, "test")) == ["b/X"]
    assert "passed over LICENSE.txt, README, x-train.txt" in caplog.text
    assert pairs(read_corpus(source)) == ["a/DET", "b/X"]


def test_a_damaged_file_in_a_folder_is_not_passed_over(write):
    write("c/one.txt", FORMATS["tsv"])
    with pytest.raises(PostaggerError, match=r"two\.txt, line 2"):
        read_corpus(write("c/two.txt", FORMATS["tsv"].encode("latin-1")).parent)


def test_the_treebank_is_read_once(write, tmp_path, monkeypatch):
    import nltk.data

    for part, format in (("combined", "trees"), ("tagged", "penn"), ("parsed", "trees")):
        write(f"corpora/treebank/{part}/wsj_0001", FORMATS[format])
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    assert pairs(read_corpus("nltk:treebank")) == EXPECTED
    with pytest.raises(PostaggerError, match="NLTK_DATA"):
        read_corpus("nltk:nothing")
