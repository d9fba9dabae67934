import gzip

import pytest

from postagger import PostaggerError, UsageError, read_corpus
from postagger.corpus.reading import as_corpora
from support import FORMATS, conllu, pairs, rows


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
        (gzip.compress(FORMATS["tsv"].encode(), mtime=0)[:-9], "cut short"),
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


def test_lists_of_pairs_are_a_corpus_as_nltk_gives_them():
    tagged = [[("-LRB-", "-LRB-"), ("*T*-1", "-NONE-"), ("Go", "VB")], [("on", None), ("up", "RP")]]
    assert pairs(read_corpus(tagged)) == ["(/-LRB- Go/VB", "on/_ up/RP"]
    assert list(read_corpus([[("Go", "VERB")]])[0].columns) == ["upos"]
    assert len(as_corpora(tagged)) == 1 and len(as_corpora([tagged, tagged])) == 2
    with pytest.raises(UsageError, match="Expected a sentence"):
        read_corpus(tagged[0])
