import postagger
from support import TINY


def test_unseen_words_are_tagged_from_their_spelling():
    stems = [a + b + c for a in "bdfgk" for b in "aiou" for c in "lmnpr"]
    endings = {"ed": "VERB", "ly": "ADV", "ness": "NOUN"}
    corpus = [
        postagger.Sentence([stem + ending], {"upos": [tag]})
        for stem in stems
        for ending, tag in endings.items()
    ]
    tagger = postagger.train(corpus, threads=1, **TINY)
    tagged = tagger.tag_words([f"wug{ending}"] for ending in endings)
    assert [each.tags()[0] for each in tagged] == list(endings.values())
