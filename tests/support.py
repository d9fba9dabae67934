"""What tests in several files share."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import strategies as st

import postagger
from postagger.kinds import KINDS
from postagger.model.file import ModelFile
from postagger.model.schema import Manifest
from postagger.model.training_words import TrainingWords

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "data" / "sample.conllu"
PUBLIC_DATA = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "postagger"]
# Small enough to train in a second, and large enough to learn the sample.
TINY = {"hidden_size": 32, "form_size": 32, "word_size": 16, "affix_size": 8, "char_filters": 8}
TINY |= {"epochs": 15, "learning_rate": 0.02, "dropout": 0.1}


def run(*arguments, stdin=b"", status=0, **options):
    """Run the real command. It must exit with `status`, and never with a traceback."""
    given = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=given, capture_output=True, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def pairs(sentences):
    return [" ".join(map("/".join, zip(s.forms, s.tags(), strict=True))) for s in sentences]


def conllu(*sentences):
    """CoNLL-U from sentences such as `Dogs/NOUN bark/VERB`."""
    blocks = []
    for sentence in sentences:
        words = enumerate((item.rpartition("/") for item in sentence.split(" ")), 1)
        blocks.append(
            "".join(f"{n}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (w, _, tag) in words)
        )
    return "\n".join(blocks) + "\n"


TAGSETS = {"upos": list("ABCDE"), "xpos": list("abc")}


def assert_export_matches(network, parts, sentences, scorer):
    import torch

    structure = msgspec.to_builtins(parts.structure)
    manifest = Manifest(kind="", scorer=scorer, tags=TAGSETS, structure=structure)
    members = parts.members | TrainingWords.of({}, dict.fromkeys(TAGSETS, ())).pack()
    exported = postagger.Tagger(ModelFile(manifest, members)).scores(sentences)
    with torch.no_grad():
        expected = network([each.forms for each in sentences])[-1]
    for column, scores in expected.items():
        spread = scores.std(0).mean().item()
        # Rounding to bytes costs up to a twentieth of the spread, and a miswired graph all of it.
        assert np.abs(exported[column] - scores.numpy()).mean() < 0.08 * spread


RELEASED = ROOT / "tests" / "model" / "format-1"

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
    "document and sentence": rows("farm\t{s}\t{w}\t{t}", between=""),
    "document alone": rows("farm\t{w}\t{t}"),
    "vertical": '<text id="a">\n<s>\n' + rows("{w}\t{t}\t{l}", "</s>\n<s>\n") + "</s>\n</text>\n",
    "other elements": "<phrase n=1>\n" + rows("{w}\t{t}", "</phrase>\n<phrase n=2>\n"),
    "ontonotes": "#begin document (a)\n" + rows("nw/a  0  {n}  {w}  {t}  (NP*)  -  -  *"),
    "negra": "#BOS 1\n" + rows("{w}\t\t{t}\t--\tNK\t500", "#EOS 1\n#BOS 2\n") + "#EOS 2\n",
    "token lists": "".join(
        json.dumps({"tokens": [w for w, _ in each], "pos_tags": [t for _, t in each]}) + "\n"
        for each in WORDS
    ),
    "a sentence a row": "".join(
        "\t".join(map(" ".join, zip(*each, strict=True))) + "\n" for each in WORDS
    ),
    "slash in elements": "".join(f"<s id=1>\n{each}\n</s>\n" for each in EXPECTED),
    "slash": "\n".join(EXPECTED) + "\n",
    "slash, a word a line": rows("{w}/{t}"),
    "underscore": "\n".join(EXPECTED).replace("/", "_") + "\n",
    "penn": '=====\n[ The/DT café/NN ]\n\nclosed/VBD|VBN ./.\n=====\nWell/UH ,/, "/``\ngo/VB !/.\n',
    "trees": "( (S (NP (DT The) (NN café))\n  (VP (VBD closed) (NP (-NONE- *T*))) (. .)) )\n"
    '(S (UH Well) (, ,) (`` ") (VB go) (. !))\n',
}

PROSE = (ROOT / "data" / "sample.txt").read_text(encoding="utf-8")

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal or signals")

fragments = st.sampled_from(
    [
        *(
            " ",
            " ",
            "\n",
            "\n\n",
            "\r\n",
            "\t",
            ". ",
            "don't",
            "The",
            "U.S.",
            "a@b.co",
            "www.x.org/",
        ),
        *("“", "’s", "-", "3.5%", "\u00ad", "\u200b", "\u200d", "\ufeff", "\u0301", "\x00", "\x85"),
        *("👩‍👩‍👧", "🇵🇹", "İ", "中文。", "gonna", "its"),
    ]
)

texts = st.lists(fragments | st.text(max_size=4), max_size=25).map("".join)


def split(tagger, text, **options):
    return [" ".join(sentence.forms) for sentence in tagger.tag(text, **options)]


def assert_sentences(tagger, marked, between=" "):
    """The text, with `between` for each `|`, is split at those places and no others."""
    assert "|".join(each.text for each in tagger.tag(marked.replace("|", between))) == marked


def spaced_corpus(*sentences):
    """CoNLL-U from sentences of `form` or `form=word+word` tokens.

    A `~` after a token means that no space follows, `_` is a space, and `==` is an equals sign.
    """
    text = ""
    for sentence in sentences:
        number = 1
        for token in sentence.split():
            misc = "SpaceAfter=No" if token.endswith("~") else "_"
            form, *words = re.split("(?<!=)=(?!=)", token.rstrip("~").replace("_", " "))
            form, words = form.replace("==", "="), words[0].split("+") if words else []
            if words:
                text += f"{number}-{number + len(words) - 1}\t{form}" + "\t_" * 7 + f"\t{misc}\n"
            for word in words or [form]:
                text += f"{number}\t{word}\t_\tX" + "\t_" * 5 + f"\t{'_' if words else misc}\n"
                number += 1
        text += "\n"
    return text


def tiny(kind="bilstm"):
    """Those of the tiny settings that a network of this kind has. A baseline is small already."""
    return TINY if kind in KINDS and KINDS[kind].encoder else {}


def train(corpus=SAMPLE, output=None, **options):
    settings = tiny(options.get("kind", "bilstm"))
    return postagger.train(corpus, output, threads=1, **settings | options)


def accuracy(sentences, tagger, column="upos"):
    return postagger.evaluate(sentences, tagger).columns[column]["accuracy"]


TABLE = {
    "king": [1, 1, 0],
    "man": [1, 0, 0],
    "woman": [0, 0, 1],
    "queen": [0, 1, 1],
    "été": [1, -2, 0.5],
}

GLOVE = "".join(f"{word} {' '.join(f'{x:.2f}' for x in row)}\n" for word, row in TABLE.items())


def rich_conllu(*sentences):
    """CoNLL-U from sentences such as `Dogs/NOUN/NNS/dog bark/VERB/VBP/bark`."""
    blocks = []
    for sentence in sentences:
        words = enumerate((item.rsplit("/", 3) for item in sentence.split(" ")), 1)
        blocks.append(
            "".join(
                f"{n}\t{w}\t{lemma}\t{u}\t{x}\t_\t_\t_\t_\t_\n" for n, (w, u, x, lemma) in words
            )
        )
    return "\n".join(blocks) + "\n"


_STEMS = [a + b + c for a in ("b", "d", "fl", "gr", "m", "sn") for b in "aiou" for c in "kpm"]
LEMMATISED = rich_conllu(
    *(f"The/DET/DT/the {stem}s/NOUN/NNS/{stem} fall/VERB/VBP/fall ./PUNCT/./." for stem in _STEMS),
    *(f"Ann/PROPN/NNP/Ann {stem}ed/VERB/VBD/{stem} ./PUNCT/./." for stem in _STEMS),
    *["The/DET/DT/the leaves/NOUN/NNS/leaf fall/VERB/VBP/fall ./PUNCT/./."] * 6,
    *["Ann/PROPN/NNP/Ann leaves/VERB/VBZ/leave ./PUNCT/./."] * 6,
    "The/DET/DT/the mice/NOUN/NNS/mouse went/VERB/VBD/go ./PUNCT/./.",
)
