"""The Tagger as NLTK's `TaggerI`, and stand-ins for `nltk.pos_tag` and `nltk.pos_tag_sents`."""

from collections.abc import Iterable, Sequence
from functools import cache

from nltk.tag.api import TaggerI

from postagger.errors import UsageError
from postagger.io.inputs import PathLike
from postagger.model.catalogue import BUNDLED, bundled_path
from postagger.tagging.tagger import Tagger, as_tagger

Tagged = list[tuple[str, str]]

# The Penn tags under each of the twelve of Petrov, Das and McDonald, as in NLTK's `en-ptb` map,
# which is a download. HYPH and NFP are punctuation that the web treebanks added later.
_PENN_UNDER = {
    "ADJ": "JJ JJR JJS",
    "ADP": "IN",
    "ADV": "RB RBR RBS WRB",
    "CONJ": "CC",
    "DET": "DT EX PDT WDT",
    "NOUN": "NN NNS NNP NNPS",
    "NUM": "CD",
    "PRON": "PRP PRP$ WP WP$",
    "PRT": "POS RP TO",
    "VERB": "MD VB VBD VBG VBN VBP VBZ",
    "X": "FW LS SYM UH ADD AFX GW",
    ".": ". , : `` '' # $ -LRB- -RRB- HYPH NFP",
}
_UNIVERSAL = {penn: tag for tag, listed in _PENN_UNDER.items() for penn in listed.split()}
# Where UD's tag is not one of the twelve.
_UNIVERSAL_FOR_UD = {
    **{"AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ", "PROPN": "NOUN"},
    **{"PART": "PRT", "PUNCT": ".", "INTJ": "X", "SYM": "X"},
}


class NltkTagger(TaggerI):  # type: ignore[misc]
    """Gives XPOS, as NLTK's own taggers do, unless the model has none or `column` names another."""

    def __init__(self, model: PathLike | Tagger = "en", column: str | None = None) -> None:
        tagger = as_tagger(model)
        usual = "xpos" if "xpos" in tagger.columns else tagger.columns[0]
        self.tagger = tagger.with_columns([column or usual])

    def tag(self, tokens: Sequence[str]) -> Tagged:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[Tagged]:
        tagged = self.tagger.tag_words(sentences)
        return [list(zip(each.forms, each.tags(), strict=True)) for each in tagged]


@cache
def _bundled(name: str, column: str) -> NltkTagger:
    return NltkTagger(bundled_path(name), column)


def pos_tag(tokens: Sequence[str], tagset: str | None = None, lang: str = "eng") -> Tagged:
    return pos_tag_sents([tokens], tagset, lang)[0]


def pos_tag_sents(
    sentences: Iterable[Sequence[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Tagged]:
    """Penn tags for English, else UD's; or NLTK's twelve for `"universal"`; UD's for `"upos"`."""
    name = next((n for n, language in BUNDLED.items() if lang in (n, language.long_code)), None)
    if name is None or tagset not in (None, "universal", "upos"):
        raise UsageError(
            f"pos_tag takes a lang from {', '.join(BUNDLED)}, and a tagset of None, 'universal' "
            "or 'upos'. For another model, use NltkTagger."
        )
    is_penn = name == "en" and tagset != "upos"
    tagged = _bundled(name, "xpos" if is_penn else "upos").tag_sents(sentences)
    if tagset != "universal":
        return tagged
    if is_penn:
        return [[(word, _universal(word, tag)) for word, tag in each] for each in tagged]
    return [[(word, _UNIVERSAL_FOR_UD.get(tag, tag)) for word, tag in each] for each in tagged]


def _universal(word: str, penn: str) -> str:
    # NLTK's tagger learned from the Wall Street Journal, where the preposition is TO as well.
    if penn == "IN" and word.lower() == "to":
        penn = "TO"
    return _UNIVERSAL.get(penn, "X")
