"""The other taggers. Each function trains one if need be, and returns it loaded and ready.

A ready tagger maps lists of words to lists of UPOS tags.
"""

import json
import random
from functools import cache
from pathlib import Path

INSTALL = "pip install -r benchmarks/requirements.txt && python -m spacy download en_core_web_sm"


def rustling(train, work: Path):
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    path, tagger = work / "rustling.fb.zst", AveragedPerceptron(random_seed=1)
    if not path.exists():
        tagger.fit([each.forms for each in train], [each.tags("upos") for each in train])
        tagger.save(path)
    tagger.load(path)
    return tagger.predict


def crfsuite(train, work: Path, column: str = "upos"):
    """Features are built once for each form and kept as bytes, which is crfsuite at its fastest."""
    import pycrfsuite

    @cache
    def parts(form: str) -> list[list[bytes]]:
        word = form.lower()
        kinds = (
            "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in form
        )
        shape = "".join(dict.fromkeys(kinds))
        own = ["bias", f"w={word}", f"shape={shape}"]
        own += [f"s{n}={word[-n:]}" for n in (1, 2, 3, 4)] + [f"p{n}={word[:n]}" for n in (1, 2, 3)]
        near = [[f"{at}w={word}", f"{at}s={word[-3:]}", f"{at}shape={shape}"] for at in "-+"]
        places = [f"-2w={word}"], near[0], own, near[1], [f"+2w={word}"]
        return [[feature.encode() for feature in place] for place in places]

    def features(forms):
        p = list(map(parts, ["", "", *forms, "", ""]))
        windows = zip(p, p[1:], p[2:], p[3:], p[4:], strict=False)
        return [a[0] + b[1] + c[2] + d[3] + e[4] for a, b, c, d, e in windows]

    path = work / f"crfsuite-{column}.crf"
    if not path.exists():
        trainer = pycrfsuite.Trainer(
            params={"c1": 0.05, "c2": 0.05, "max_iterations": 80}, verbose=False
        )
        for sentence in train:
            trainer.append(features(sentence.forms), sentence.tags(column))
        trainer.train(str(path))
        parts.cache_clear()
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda sentences: [tagger.tag(features(forms)) for forms in sentences]


def nltk_perceptron(train, work: Path):
    from nltk.tag.perceptron import PerceptronTagger

    path, tagger = work / "nltk.json", PerceptronTagger(load=False)
    if not path.exists():
        random.seed(1)
        tagger.train([list(zip(each.forms, each.tags("upos"), strict=True)) for each in train])
        path.write_text(json.dumps(tagger.encode_json_obj()))
    tagger = PerceptronTagger.decode_json_obj(json.loads(path.read_text()))
    return lambda sentences: [[tag for _, tag in tagger.tag(forms)] for forms in sentences]


def nltk_tnt(train, work: Path):
    from nltk.tag.tnt import TnT

    tagger = TnT()
    tagger.train([list(zip(each.forms, each.tags("upos"), strict=True)) for each in train])
    return lambda sentences: [[tag for _, tag in tagger.tag(forms)] for forms in sentences]


def _udpipe(path: Path, train, dev, options: str, field: str):
    """A model that fills one field. `train` and `dev` were read from CoNLL-U files."""
    from ufal import udpipe as u

    def native(sentences):
        reader, read = u.InputFormat.newConlluInputFormat(), u.Sentences()
        reader.setText("".join("\n".join(each.rows.lines) + "\n\n" for each in sentences))
        while reader.nextSentence(sentence := u.Sentence()):
            read.push_back(sentence)
        return read

    if not path.exists():
        error, data = u.ProcessingError(), (native(train), native(dev))
        model = u.Trainer.train("morphodita_parsito", *data, "none", options, "none", error)
        if error.occurred():
            raise RuntimeError(error.message)
        path.write_bytes(model)
    model = u.Model.load(str(path))

    def tag(forms):
        sentence = u.Sentence()
        for form in forms:
            sentence.addWord(form)
        model.tag(sentence, u.Model.DEFAULT)
        return [getattr(word, field) for word in sentence.words][1:]

    return lambda sentences: list(map(tag, sentences))


def _without(*fields: str) -> str:
    return ";".join(f"{verb}_{field}=0" for verb in ("use", "provide") for field in fields)


def udpipe(train, work: Path):
    """UPOS alone, with no lemmas, XPOS or FEATS to slow it."""
    options = f"iterations=5;{_without('lemma', 'xpostag', 'feats')}"
    return _udpipe(work / "udpipe.model", train, [], options, "upostag")


def udpipe_lemmas(train, dev, work: Path):
    """Gives lemmas. It is set up like the lemmatising half of UDPipe's own models."""
    options = f"templates=lemmatizer;guesser_prefixes_max=4;{_without('xpostag', 'feats')}"
    return _udpipe(work / "udpipe-lemmas.model", train, dev, options, "lemma")


SPACY_LOAD = "spacy.load('en_core_web_sm', exclude=['parser', 'senter', 'ner', 'lemmatizer'])"


def spacy_small(train, work: Path):
    """Pretrained on OntoNotes, so its accuracy on EWT is out of domain."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "senter", "ner", "lemmatizer"])

    def tag(sentences):
        docs = nlp.pipe((Doc(nlp.vocab, forms) for forms in sentences), batch_size=128)
        return [[token.pos_ for token in doc] for doc in docs]

    return tag


PEERS = {
    "rustling": rustling,
    "python-crfsuite": crfsuite,
    "NLTK perceptron": nltk_perceptron,
    "UDPipe 1": udpipe,
    "spaCy en_core_web_sm": spacy_small,
}
