"""How a model splits raw text: its scores, its cuts between letters, its breaks and its speed."""

import argparse
import sys
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import work

import postagger
from postagger import Sentence, Tagger
from postagger.corpus.spacing import rebuild_text
from postagger.sentence import count_words

sys.path.append(str(work.ROOT / "models"))
import segment_en  # the recipe knows which lines it kept out of training

PARTS = ("scores", "cuts", "breaks", "speed")
_SENTENCES_IN_PARAGRAPH, _ROUNDS, _CONTEXT = 5, 10, 30


def kept_out(data: Path, genre: str) -> str:
    return "\n".join(segment_en.paragraphs(data, genre, kept_out=True))


def brown(data: Path) -> list[Sentence]:
    return [Sentence(each.forms) for each in postagger.read_corpus(data / work.BROWN)]


def as_typed(sentences: list[Sentence]) -> list[str]:
    """Paragraphs of these sentences, with the usual spacing around punctuation."""
    starts = range(0, len(sentences), _SENTENCES_IN_PARAGRAPH)
    return [rebuild_text(sentences[at : at + _SENTENCES_IN_PARAGRAPH])[0] for at in starts]


def scores(tagger: Tagger, options: argparse.Namespace) -> None:
    work.table("Treebank", "Part", "Words", "Sentences", "UPOS")
    for part in ("dev", "test"):
        for name in segment_en.SCORED:
            if gold := segment_en.treebanks(options.data, (name,), part):
                raw = postagger.evaluate(gold, tagger, raw=True).raw
                found = (f"{100 * raw[key]['f1']:.2f}" for key in ("words", "sentences", "upos"))
                work.row(name, part, *found)


def letter_cuts(sentence: Sentence) -> Iterator[str]:
    """Each pair of words that touch between two letters, but for those such as `do|n't`."""
    for word, following in pairwise(sentence):
        between_letters = word.form[-1].isalpha() and following.form[0].isalpha()
        if (
            between_letters
            and following.start <= word.end
            and following.form[1:2] not in ("'", "’")
        ):
            yield f"{word.form}/{following.form}".lower()


def cuts(tagger: Tagger, options: argparse.Namespace) -> None:
    texts = {"Brown": "\n".join(as_typed(brown(options.data)))}
    texts |= {genre: kept_out(options.data, genre) for genre in segment_en.GENRES}
    work.table("Text", "Words", "Every cut between two letters")
    for name, text in texts.items():
        sentences = list(tagger.tag(text, layout="paragraphs"))
        found = Counter(cut for sentence in sentences for cut in letter_cuts(sentence))
        listed = ", ".join(f"{cut} {times}" for cut, times in found.most_common())
        work.row(name, f"{count_words(sentences):,}", listed)


def breaks(tagger: Tagger, options: argparse.Namespace) -> None:
    """A sample of the breaks inside paragraphs. It goes by hash, so models can be compared."""
    for genre in segment_en.GENRES:
        pairs = pairwise(tagger.tag(kept_out(options.data, genre), layout="paragraphs"))
        inner = [(one.text, other.text) for one, other in pairs if not other.new_paragraph]
        print(f"\n{genre}: {options.breaks} of {len(inner):,} breaks\n")
        inner.sort(key=lambda pair: zlib.crc32(pair[1].encode()))
        for before, after in inner[: options.breaks]:
            print(f"{before[-_CONTEXT:]:>{_CONTEXT}} ‖ {after[:_CONTEXT]}")


def speed(tagger: Tagger, options: argparse.Namespace) -> None:
    """Whole processes on a million words. The layouts take turns, and the best time counts."""
    work.pin_to_one_core()
    sentences = work.first_words(brown(options.data), 1_000_000)
    paragraphs = as_typed(sentences)
    texts = {
        "tokens": "\n".join(" ".join(each.forms) for each in sentences),
        "paragraphs": "\n".join(paragraphs),
        "text": "\n\n".join(textwrap.fill(each, break_on_hyphens=False) for each in paragraphs),
    }
    (folder := options.work / "splitting").mkdir(parents=True, exist_ok=True)
    for layout, text in texts.items():
        (folder / layout).write_text(text, encoding="utf-8")
    command = [*work.COMMAND, "tag", "-m", options.model, "-f", "slash", "--threads", "1"]
    rounds = [
        [work.run([*command, "-i", layout, folder / layout]) for layout in texts]
        for _ in range(_ROUNDS)
    ]
    best = dict(zip(texts, map(min, *rounds, strict=True), strict=True))
    work.table("Layout", "Words/s", "Against `tokens`", "Peak MB")
    for layout, (seconds, peak) in best.items():
        rate, share = count_words(sentences) / seconds, best["tokens"][0] / seconds
        work.row(f"`{layout}`", f"{rate:,.0f}", f"{share:.0%}", f"{peak:.0f}")


def main() -> None:
    parser = work.arguments(__doc__)
    parser.add_argument("--model", default="en")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=("scores", "cuts", "speed"))
    parser.add_argument("--breaks", type=int, default=300, help="how many to print for a genre")
    options = parser.parse_args()
    work.begin()
    tagger = postagger.load(options.model, ["upos"])
    for part, show in zip(PARTS, (scores, cuts, breaks, speed), strict=True):
        if part in options.only:
            show(tagger, options)


if __name__ == "__main__":
    main()
