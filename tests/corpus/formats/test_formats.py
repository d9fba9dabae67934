import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger import PostaggerError, Sentence, read_corpus
from postagger.corpus.converting import write_corpus
from support import FORMATS, WORDS

SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_however_it_is_saved(format, saved, write):
    sentences = read_corpus(write("корпус 1.TXT", SAVED[saved](FORMATS[format])))
    assert [s.tags("xpos") for s in sentences] == [[tag for _, tag in words] for words in WORDS]
    assert [s.forms for s in sentences] == [[form for form, _ in words] for words in WORDS]


@pytest.mark.parametrize("format", ["conllu", "header", "slash", "trees"])
def test_files_joined_by_cat(format, write):
    assert len(read_corpus(write("both", (FORMATS[format] + "\n").encode("utf-8-sig") * 2))) == 4


@pytest.mark.parametrize(
    "form", ["Hà Nội", "a  b", "1\u00a0000", "a\u2028b", "a\x85b", "_", "#", "#tag"]
)
@pytest.mark.parametrize("pattern", ["1\t{}\t_\tX\t_\t_\t_\t_\t_\t_\n", "{}\tX\n"])
def test_tab_formats_split_on_tabs_alone(form, pattern, write):
    assert read_corpus(write("c", pattern.format(form)))[0].forms == [form]


forms = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff"),
    min_size=1,
    max_size=5,
)

forms |= st.sampled_from(['"', '""', '"a"', "#", "_", "=1+1", "1", "a b", "word", "(", "a/b", ","])

words = st.tuples(
    forms.filter(lambda form: form == form.strip(" ")), st.sampled_from(["NN", "DT", "''", "$"])
)


@given(
    st.lists(st.lists(words, min_size=1, max_size=5), min_size=1, max_size=4),
    st.sampled_from(["conllu", "tsv"]),
)
def test_writing_then_reading_is_the_identity(tmp_path, corpus, format):
    sentences = [Sentence([w for w, _ in each], {"xpos": [t for _, t in each]}) for each in corpus]
    write_corpus(sentences, path := tmp_path / f"c.{format}", format, ["xpos"])
    assert [list(zip(s.forms, s.tags("xpos"), strict=True)) for s in read_corpus(path)] == corpus


@given(st.sampled_from(sorted(FORMATS)), st.data())
def test_a_mangled_corpus_raises_only_our_errors(tmp_path, format, data):
    text = FORMATS[format]
    for _ in range(data.draw(st.integers(1, 4))):
        at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
        text = (
            text[:at]
            + data.draw(st.text('\t\n\r ()/_#,;"-.=|019²x', max_size=4))
            + text[at + length :]
        )
    (path := tmp_path / "mangled").write_bytes(text.encode())
    try:
        sentences = read_corpus(path)
        write_corpus(sentences, tmp_path / "out", "conllu", ["xpos"])
    except PostaggerError as error:
        assert "mangled" in str(error)
    else:
        assert all(len(tags) == len(s) > 0 for s in sentences for tags in s.columns.values())
