import postagger
from postagger.model.segmenter import is_segmenter_member
from support import split, train


def test_multiword_tokens_are_learned_with_their_context(train_on):
    nouns = ["chats", "amis", "trains", "livres", "ponts", "prix", "murs"]
    corpus = [f"Il parle des=de+les {n} du=de+le nord~ ." for n in nouns] + [
        f"Il voit des {n}~ ." for n in nouns[1:]
    ]
    tagger = train_on(corpus * 3)
    first, second = tagger.tag("Il voit des lacs. Du sud parle des lacs.")
    assert (" ".join(first.forms), " ".join(second.forms)) == (
        "Il voit des lacs .",
        "De le sud parle de les lacs .",
    )
    assert [word.start for word in second][:3] == [18, 18, 21]


def test_words_with_spaces_and_scripts_without_are_learned(train_on):
    tagger = train_on(
        ["Tôi là sinh_viên ở Hà_Nội~ .", "Hà_Nội có sinh_viên~ .", "Tôi ở nhà~ ."] * 10
    )
    assert next(tagger.tag("Tôi ở Hà  Nội.")).forms == ["Tôi", "ở", "Hà Nội", "."]
    tagger = train_on(
        [
            "我们~ 喜欢~ 北京~ 。",
            "他~ 在~ 北京~ 学习~ 。",
            "学生~ 喜欢~ 他~ 。",
            "我们~ 在~ 学习~ 。",
        ],
    )
    assert split(tagger, "我们在北京。他喜欢学习。") == ["我们 在 北京 。", "他 喜欢 学习 。"]


def segmenter_of(tagger):
    return {n: data for n, data in tagger.model.members.items() if is_segmenter_member(n)}


def test_a_segmenter_is_the_same_whatever_the_identifiers_were(train_on):
    def trained(number, mail, key):
        private = [f"Pay {number}~ .", f"Write to {mail}~ , please~ .", f"Use (~ {key}~ ) now~ ."]
        text = f"Ask {mail} about it. The account is {number}.\n\n" * 5
        return segmenter_of(train_on([*private, "We ring 555_019_2834~ ."] * 6, text))

    one = trained("4417-1234-5678", "ann.lee@mail.org", "a1b2c3d4e5f6g7")
    assert one == trained("9021-7755-3108", "bob.fox@post.org", "z9y8x7w6v5u4t3")


def test_a_segmenter_spells_out_no_rare_string(train_on):
    rare = [
        "We met Quillon's=Quillon+'s aunt~ .",
        "It is Vex~ /~ Marrow~ ,~ Ltd. again~ .",
        "Il va zaubergine=à+zaubergine vite~ .",
        "Il va kwix=chez+Kwixotte vite~ .",
        "Tôi ở Zanthe_Orlo~ .",
    ]
    tagger = train_on([*rare, *["We went home~ ."] * 9], "They saw Prof. Yarrowby there.")
    stored = b"".join(segmenter_of(tagger).values()).lower()
    names = [b"quillon", b"marrow", b"aubergine", b"otte", b"zanthe", b"yarrowby"]
    assert [name for name in names if name in stored] == []
    assert split(tagger, "Il va zaubergine vite.") == ["Il va à zaubergine vite ."]


TITLED = "".join(
    f"They spoke to Insp. {name} about it. The night was long.\n\nWe know {name} well.\n\n"
    for name in ["Moss", "Reed", "Vale", "Hart", "Lowe", "Finch", "Marsh", "Stone"] * 2
)


def test_unlabelled_text_teaches_any_kind_its_abbreviations(sample, write):
    text, asked = write("text.txt", TITLED), "We met Insp. Vale there."
    assert len(split(train(sample, kind="nb"), asked)) == 2
    (sentence,) = train(sample, kind="nb", unlabelled=text).tag(asked)
    assert sentence.text == asked


def test_fine_tuning_keeps_the_segmenter_and_adds_what_text_teaches(sample, model_of, write):
    base, quick = postagger.load(model_of("mlp")), {"kind": "mlp", "epochs": 1}
    assert segmenter_of(train(sample[:9], from_model=base, **quick)) == segmenter_of(base)
    taught = train(sample[:9], from_model=base, unlabelled=write("text.txt", TITLED), **quick)
    before, after = segmenter_of(base), segmenter_of(taught)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"segmenter.usage.keys.npy", "segmenter.usage.traits.npy"}
    assert set(base.model.array("segmenter.usage.keys")) < set(
        taught.model.array("segmenter.usage.keys")
    )
    assert len(split(taught, "We met Insp. Vale there.")) == 1


def test_the_words_of_vectors_stand_in_for_text(sample, write):
    vectors = write("vectors.txt", "the 1 0\nInsp. 0 1\nnight 1 1\n")
    tagger = train(sample, kind="mlp", epochs=1, embeddings=vectors)
    assert len(split(tagger, "We met Insp. Vale there.")) == 1
