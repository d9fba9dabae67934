import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger import PostaggerError, Sentence, read_corpus
from postagger.corpus.converting import write_corpus
from postagger.corpus.formats import WRITERS
from support import FORMATS, PROSE, ROOT, WORDS, pairs, run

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
forms |= st.sampled_from(["<s>", "&amp;", "'=a", "-LRB-", "@a", "#tag", "007", "1e5", "TRUE", ";"])

words = st.tuples(
    forms.filter(lambda form: form.strip() and form == form.strip(" ")),
    st.sampled_from(["NOUN", "DET", "X"]),
    st.sampled_from(["NN", "DT", "''", "$", "-LRB-", ","]),
)
corpora = st.lists(st.lists(words, min_size=1, max_size=5), min_size=1, max_size=4)
# The others have no way to spell some words, and refuse those.
HOLD_ANYTHING = {"conllu", "csv", "xlsx", "jsonl", "vertical"}


@pytest.mark.parametrize("format", WRITERS)
@given(corpus=corpora, columns=st.sampled_from([["xpos"], ["upos", "xpos"]]))
def test_writing_then_reading_is_the_identity(tmp_path, format, corpus, columns):
    columns = columns[-1:] if WRITERS[format].columns == "one" else columns
    fields = [list(map(list, zip(*each, strict=True))) for each in corpus]
    sentences = [Sentence(forms, {"upos": upos, "xpos": xpos}) for forms, upos, xpos in fields]
    (path := tmp_path / f"c{WRITERS[format].suffixes[0]}").unlink(missing_ok=True)
    try:
        write_corpus(sentences, path, format, columns)
    except PostaggerError as error:
        assert format not in HOLD_ANYTHING and "would not read back" in str(error)
        assert not path.exists() and not all(w.isalpha() for s in sentences for w in s.forms)
    else:
        read, written = (
            [[s.forms, *map(s.tags, columns)] for s in x] for x in (read_corpus(path), sentences)
        )
        assert read == written


@pytest.mark.parametrize("format", WRITERS)
def test_what_tag_writes_is_a_corpus(format, en, tmp_path):
    path = tmp_path / f"out{WRITERS[format].suffixes[0]}"
    run("tag", ROOT / "data" / "sample.txt", "-f", format, "-o", path)
    assert pairs(read_corpus(path)) == pairs(en.tag(PROSE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "word\ttag\tnote\nI\tN\t\n#nlp\tX\n#\tS\n\n# a remark\nGo\t\t\n",
            ["I/N #nlp/X #/S", "Go/_"],
        ),
        ("Go\tVV\tgo\n.\tSENT\t.\n)\t)\t)\nStop\tVV\tstop\n", ["Go/VV ./SENT )/)", "Stop/VV"]),
        ("<s>\nA\tD\n<hi>\nb\tN\n</hi>\n<g/>\n&amp;\tC\n</s>\n", ["A/D b/N &/C"]),
        ("19980101-01-001-001/m  [北/ns  大/n]nt  。/w\n", ["北/ns 大/n 。/w"]),
        (
            "( (IP-MAT (CODE <P>) (NP *con*) (VBD-1 $saw) (NUM 0) (C 0) (NP *T*-2)) (ID A,1))",
            ["saw/VBD 0/NUM"],
        ),
        ("( (IP-MAT (N-N hestar-hestur) (. .-.)) (ID A,1))", ["hestar/N-N ./."]),
        (
            "<s>\nPsi\tpes\tNNMP1\nšli\tjít\tVpMP\ndomů\tdům\tDb\n</s>\n",
            ["Psi/NNMP1 šli/VpMP domů/Db"],
        ),
        ("morpheme,gloss,pos\nkucing,cat,n\nmakan,eat,v\n", ["kucing/n makan/v"]),
        ("the\tDT\n<br>\t\ntag\tNN\n", ["the/DT <br>/_ tag/NN"]),
        ('tokens,pos_tags\n"[\'Go\', \',\', ""n\'t""]",[5 7 9]\n', ["Go/5 ,/7 n't/9"]),
        ("ref,word,pos\n" + "".join(f"1.{n},w,N\n" for n in range(6)), [" ".join(["w/N"] * 6)]),
        ("( (S (NP (CD 0)) (SYM *)))", ["0/CD */SYM"]),
        ("((S (nc gatos gato) (Fp . .)))", ["gatos/nc ./Fp"]),
        ('{"tokens": ["a", "b"], "ner_tags": [0, 0], "pos_tags": [11, -100]}\n', ["a/11 b/_"]),
    ],
)
def test_only_real_words_are_read_with_clean_forms_and_tags(text, expected, write):
    assert pairs(read_corpus(write("c", text))) == expected


@pytest.mark.parametrize("lemmas", [["goat", "_"], ["goat-n", "_"]])
def test_the_third_field_of_a_vertical_file_is_the_lemma(lemmas, write):
    text = f"<s>\ngoats\tNNS\t{lemmas[0]}\n12\tCD\t@card@\n</s>\n"
    assert read_corpus(write("c", text))[0].tags("lemma") == ["goat", "_"]


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ('<s><w pos="DT">A</w> <w pos="NN">cat</w></s>\n' * 3, "is XML"),
        ('[\n {\n  "tokens": ["A", "cat"],\n  "pos_tags": ["DT", "NN"]\n }\n]\n', "is JSON"),
        ('{"text": "A cat, a_b and/or"}\n', "is JSON"),
        ("[('A', 'DT'), ('cat', 'NN')]\n" * 3, "is JSON"),
        ("A|DT cat|NN sat|VBD\nIt|PRP ran|VBD\n", "a layout that postagger does not know"),
        ("A/a/DT cats/cat/NNS sat/sit/VBD\n", "three or more parts"),
        ("sentence,tag\n1,DET\n1,NOUN\n2,VERB\n", "no field holds words"),
        ("text,label\nIt was a fine day,GOOD\nWe hated all of it,BAD\n", "a text on each row"),
        ('{"tokens": ["Ann"], "tags": ["B-PER"]}\n', "named entities"),
        ("a  0  0  [WORD]  NN  (NP*)  -\n", "withheld"),
    ],
)
def test_a_refusal_says_what_was_seen(text, seen, write):
    with pytest.raises(PostaggerError, match=seen) as refusal:
        read_corpus(write("c", text))
    assert "plain text" not in str(refusal.value)


@given(st.sampled_from(sorted(FORMATS)), st.data())
def test_a_mangled_corpus_raises_only_our_errors(tmp_path, format, data):
    text = FORMATS[format]
    for _ in range(data.draw(st.integers(1, 4))):
        at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
        text = (
            text[:at]
            + data.draw(st.text('\t\n\r ()/_#,;"-.=|019²x<>[]{', max_size=4))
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
