import postagger
from support import split


def train_on(write, sentences):
    """A model from sentences of `form` or `form=word+word` tokens; `~` marks no space after."""
    text = ""
    for sentence in sentences:
        number = 1
        for token in sentence.split():
            misc = "SpaceAfter=No" if token.endswith("~") else "_"
            form, _, words = token.rstrip("~").replace("_", " ").partition("=")
            if words:
                text += f"{number}-{number + words.count('+')}\t{form}" + "\t_" * 7 + f"\t{misc}\n"
            for word in (words or form).split("+"):
                text += f"{number}\t{word}\t_\tX" + "\t_" * 5 + f"\t{'_' if words else misc}\n"
                number += 1
        text += "\n"
    return postagger.train(write("c.conllu", text), kind="most-frequent", holdout=0)


def test_multiword_tokens_are_learned_with_their_context(write):
    nouns = ["chats", "amis", "trains", "livres", "ponts", "prix", "murs"]
    corpus = [f"Il parle des=de+les {n} du=de+le nord~ ." for n in nouns] + [
        f"Il voit des {n}~ ." for n in nouns[1:]
    ]
    tagger = train_on(write, corpus * 3)
    first, second = tagger.tag("Il voit des lacs. Du sud parle des lacs.")
    assert (" ".join(first.forms), " ".join(second.forms)) == (
        "Il voit des lacs .",
        "De le sud parle de les lacs .",
    )
    assert [word.start for word in second][:3] == [18, 18, 21]


def test_words_with_spaces_and_scripts_without_are_learned(write):
    tagger = train_on(
        write, ["Tôi là sinh_viên ở Hà_Nội~ .", "Hà_Nội có sinh_viên~ .", "Tôi ở nhà~ ."] * 10
    )
    assert next(tagger.tag("Tôi ở Hà  Nội.")).forms == ["Tôi", "ở", "Hà Nội", "."]
    tagger = train_on(
        write,
        [
            "我们~ 喜欢~ 北京~ 。",
            "他~ 在~ 北京~ 学习~ 。",
            "学生~ 喜欢~ 他~ 。",
            "我们~ 在~ 学习~ 。",
        ],
    )
    assert split(tagger, "我们在北京。他喜欢学习。") == ["我们 在 北京 。", "他 喜欢 学习 。"]
