"""Corpus formats, as people really save them."""

import gzip
import zipfile

import pytest
from conftest import conllu, pairs
from hypothesis import given
from hypothesis import strategies as st

from postagger import PostaggerError, Sentence, UsageError, files, read_corpus
from postagger.corpus.converting import write_corpus

EXPECTED = ["The/DT café/NN closed/VBD ./.", 'Well/UH ,/, "/`` go/VB !/.']
WORDS = [[item.rsplit("/", 1) for item in sentence.split()] for sentence in EXPECTED]


def rows(pattern, between="\n", quote=False):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if quote and text in ',"' else text

    return between.join(
        "".join(
            pattern.format(s=s, n=n, w=cell(w), t=cell(t), l=w.lower()) + "\n"
            for n, (w, t) in enumerate(words, 1)
        )
        for s, words in enumerate(WORDS, 1)
    )


FORMATS = {
    "conllu": "# text = x\n" + rows("{n}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_"),
    "conllx": rows("{n}\t{w}\t_\t{t}\t{t}\t_\t0\tROOT\t_\t_"),
    "broken tree": rows("{n}\t{w}\t_\t_\t{t}\t_\t99\t?\tx:y\t_"),
    "plus": "# global.columns = ID FORM XPOS MY:NOTE\n" + rows("{n}\t{w}\t{t}\t*"),
    "conll2000": rows("{w} {t} B-NP"),
    "conll2003": "-DOCSTART- -X- -X- O\n\n" + rows("{w} {t} B-NP I-PER"),
    "tsv": rows("{w}\t{t}"),
    "tsv with lemmas": rows("{w}\t{l}\t{t}"),
    "tsv with ids": rows("{n}\t{w}\t{t}", between=""),
    "header": "word\ttag\n" + rows("{w}\t{t}"),
    "foreign header": "Wort\tWortart\n" + rows("{w}\t{t}"),
    "quoted tsv": rows("{w}\t{t}", between="\t\n", quote=True),
    "csv": rows("{w},{t}", between=",\n", quote=True),
    "semicolons": "My corpus;\n;\nTOKEN;Pos\n" + rows("{w};{t}", between=";\n", quote=True),
    "numbered": "Sentence #,Word,POS\n" + rows("Sentence: {s},{w},{t}", between="", quote=True),
    "numbered, no header": rows("{s},{w},{t}", between="", quote=True),
    "tag first": "tag\tword\n" + rows("{t}\t{w}"),
    "slash": "\n".join(EXPECTED) + "\n",
    "slash, a word a line": rows("{w}/{t}"),
    "underscore": "\n".join(EXPECTED).replace("/", "_") + "\n",
    "penn": '=====\n[ The/DT café/NN ]\n\nclosed/VBD|VBN ./.\n=====\nWell/UH ,/, "/``\ngo/VB !/.\n',
    "trees": "( (S (NP (DT The) (NN café))\n  (VP (VBD closed) (NP (-NONE- *T*))) (. .)) )\n"
    '(S (UH Well) (, ,) (`` ") (VB go) (. !))\n',
}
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


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_the_end_of_a_read_buffer_changes_nothing(size, write, monkeypatch):
    monkeypatch.setattr(files, "READ_SIZE", size)
    assert (
        pairs(read_corpus(write("c", FORMATS["tsv"].replace("\n", "\r\n").encode("utf-16"))))
        == EXPECTED
    )


def test_another_encoding_is_named_and_never_guessed(write):
    path = write("c.tsv", FORMATS["tsv"].encode("latin-1"))
    with pytest.raises(PostaggerError, match=r"c\.tsv, line 2: .*--encoding"):
        read_corpus(path)
    assert pairs(read_corpus(path, encoding="latin-1")) == EXPECTED
    with pytest.raises(UsageError, match="Unknown encoding"):
        read_corpus(path, encoding="base64")


@pytest.mark.parametrize(
    "form", ["Hà Nội", "a  b", "1\u00a0000", "a\u2028b", "a\x85b", "_", "#", "#tag"]
)
@pytest.mark.parametrize("pattern", ["1\t{}\t_\tX\t_\t_\t_\t_\t_\t_\n", "{}\tX\n"])
def test_tab_formats_split_on_tabs_alone(form, pattern, write):
    assert read_corpus(write("c", pattern.format(form)))[0].forms == [form]


def test_ranges_and_empty_nodes_are_not_words(write):
    empty = "\t_" * 8 + "\n"
    text = conllu("de/ADP le/DET").replace("1\tde", f"0.1\tx{empty}1-2\tdu{empty}1\tde")
    (sentence,) = read_corpus(write("c.conllu", text))
    assert (pairs([sentence]), sentence.lines) == (["de/ADP le/DET"], [3, 4])


def test_slash_and_tree_escapes(write):
    (sentence,) = read_corpus(
        write("s", r"3\/4/CD his/her/PRP$ //SYM -LRB-/-LRB- cut/VBN|JJ x/NN|UTR")
    )
    assert sentence.forms == ["3/4", "his/her", "/", "(", "cut", "x"]
    assert sentence.tags() == ["CD", "PRP$", "SYM", "-LRB-", "VBN", "NN|UTR"]
    assert pairs(read_corpus(write("t", r"((X (-LRB- -LRB-) (CD 1\/2)))"))) == ["(/-LRB- 1/2/CD"]


def test_a_lone_column_is_named_by_its_tags(write):
    assert list(read_corpus(write("u", "Dogs/NOUN bark/VERB"))[0].columns) == ["upos"]
    tag_map = write("map", "NNS\tNOUN\nVBP VERB\n")
    (sentence,) = read_corpus(write("b", "Dogs/nns bark/vbp"), tag_map=tag_map)
    assert sentence.columns == {"upos": ["NOUN", "VERB"]}


def test_fields_pick_unusual_columns(write):
    path = write("c", rows("x\t{t}\ty\t{w}"))
    assert pairs(read_corpus(path, fields="form=4,xpos=2")) == EXPECTED
    with pytest.raises(UsageError, match="ROLE=NUMBER"):
        read_corpus(path, fields="form=first")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FORMATS["conllu"].replace("VBD\t_\t", "VBD\t"), "line 4: expected 10 fields"),
        (FORMATS["conllu"].replace("\n\n", "\n"), "line 6: expected word ID 5"),
        (FORMATS["tsv"].replace("\tVBD", ""), "line 3: 'closed' lacks a word or a tag"),
        (FORMATS["conll2000"].replace("café", "ca fé"), "line 2: .* 4 fields"),
        (FORMATS["slash"].replace("/VB ", " "), "line 2: 'go' has no tag"),
        (FORMATS["trees"].replace("!))", "!)"), "line 3: .*never closed"),
        (FORMATS["trees"].replace("!))", "!)))"), r"line 3: '\)' is outside any tree"),
        (FORMATS["trees"].replace("(VB go)", "go"), "line 3: 'go'"),
        ("(S (NN a) " + "(X " * 100_000, "line 1: .* over 400 levels"),
        ("a\tDT\ncat\tNN\n" * 150, "line 1: over 200 words follow with no sentence break"),
        ("a\tDT\n" * 5001 + "never read", "line 1: over 5,000 words follow"),
        ("a/DT " * 5001 + "unread", "line 1: over 5,000 words follow"),
        (conllu("a/DET b/X")[:-1] * 6000, "line 3: expected word ID 3"),
        (conllu(" ".join(["a/DET"] * 10_001)) + "never read", "line 1: over 5,000 words follow"),
        ("".join(f"Word{n}\tword{n}\n\n" for n in range(50)), "wrong column"),
        ("".join(f"a\tT{n}\n\n" for n in range(10_001)), "limit is 10,000 tags"),
        ("It was late, and the shop had closed.\nWe went home.\n", "plain text"),
        ("The cat sat\nA dog ran\nWe went home\n", "plain text"),
        (rows("{t}\t{w}"), "wrong column"),
        (FORMATS["numbered"].replace("1,closed", "n/a,closed"), "line 4: .* breaks into sentence"),
        ("\n\n", "empty"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"PK\x03\x04" + b"\0" * 26 + b"[Content_Types].xml", "Word"),
        (FORMATS["tsv"].replace("é", "e").encode("utf-16-le"), "--encoding utf-16-le"),
        (gzip.compress(FORMATS["tsv"].encode())[:-9], "cut short"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_file_and_cause(content, message, write):
    with pytest.raises(PostaggerError, match=f"bad.txt.*{message}"):
        read_corpus(write("bad.txt", content))


def test_a_model_is_not_a_corpus(model_of):
    with pytest.raises(PostaggerError, match="is a postagger model"):
        read_corpus(model_of("nb"))


def test_a_thousand_rich_tags_are_fine(write):
    text = "".join(f"w{n % 3000}\tT{n % 1000}\n" + "\n" * (n % 10 == 9) for n in range(9000))
    assert len(read_corpus(write("c", text))) == 900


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


@pytest.mark.parametrize(
    ("name", "part", "counts"),
    [
        ("treebank", None, (3914, 94084)),
        ("brown", None, (57340, 1161192)),
        ("conll2000", "test", (2012, 47377)),
    ],
)
def test_public_corpora_have_their_published_counts(name, part, counts, public_data):
    sentences = read_corpus(public_data / f"nltk_data/corpora/{name}.zip", part)
    assert (len(sentences), sum(map(len, sentences))) == counts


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


def test_conllu_plus_without_the_field_to_write_is_refused(write, tmp_path):
    sentences = read_corpus(write("plus", FORMATS["plus"].replace("XPOS", "X0POS")))
    with pytest.raises(PostaggerError, match="plus has no XPOS field"):
        write_corpus(sentences, tmp_path / "out", "conllu", ["xpos"])
