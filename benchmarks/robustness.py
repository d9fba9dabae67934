"""Recased text, planted errors for `corpus audit`, and fine-tuning on a new domain."""

import random

import work

import postagger


def score(sentences, model, column):
    return f"{100 * postagger.evaluate(sentences, model).columns[column]['accuracy']:.2f}"


def recased(data, model):
    test, tagger = postagger.read_corpus(data / "ud/en_ewt", "test"), postagger.load(model)
    work.table("EWT test", "UPOS", "XPOS")
    for name, change in {
        "as it is": str,
        "lower case": str.lower,
        "capitals": str.upper,
        "Title Case": str.capitalize,
    }.items():
        changed = [postagger.Sentence(list(map(change, each.forms)), each.columns) for each in test]
        work.row(name, score(changed, tagger, "upos"), score(changed, tagger, "xpos"))


def audit(data, model):
    train, dev = (postagger.read_corpus(data / "ud/en_ewt", part) for part in ("train", "dev"))
    rng, tags = random.Random(1), sorted({tag for each in dev for tag in each.tags()})
    words = [(each, at) for each in dev for at in range(len(each))]
    planted = set()
    for sentence, at in rng.sample(words, len(words) // 100):
        sentence.tags()[at] = rng.choice([tag for tag in tags if tag != sentence.tags()[at]])
        planted.add((sentence.path, sentence.lines[at]))
    suspects = [each for each in postagger.audit(train + dev) if each.file == dev[0].path]
    found = sum((each.file, each.line) in planted for each in suspects[: len(words) // 50])
    print(f"\nThe top 2% of dev words hold {found / len(planted):.1%} of the planted errors.")


def fine_tuning(data, model):
    penn = postagger.read_corpus(data / "nltk_data/corpora/treebank.zip")
    train, test = penn[:200], penn[-1000:]
    ewt = postagger.read_corpus(data / "ud/en_ewt", "test")
    work.table("Model", "Penn XPOS", "EWT XPOS", "EWT UPOS")
    for name, tagger in {
        "as it is": postagger.load(model),
        "200 Penn sentences alone": postagger.train(train, threads=1),
        "fine-tuned on them": postagger.train(train, from_model=model, threads=1),
    }.items():
        upos = score(ewt, tagger, "upos") if "upos" in tagger.columns else "–"
        work.row(name, score(test, tagger, "xpos"), score(ewt, tagger, "xpos"), upos)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (recased, audit, fine_tuning)}
    parser = work.arguments(__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--model", default="en")
    options = parser.parse_args()
    work.begin()
    for part in options.parts:
        parts[part](options.data, options.model)
