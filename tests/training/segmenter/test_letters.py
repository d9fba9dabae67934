from support import split

RULE = ["We cannot=can+not go~ .", "It's=It+'s late and we do go~ ."] * 6


def test_a_cut_for_a_typo_teaches_nothing(train_on):
    typos = ["I think its=it+s late~ .", "We sat in~ the sun~ .", "The cats=cat+s bowl~ ."]
    tagger = train_on(
        [*RULE, *["The cat's=cat+'s in the sun~ ."] * 40, *typos * 2, "On its way~ ."]
    )
    text = "its wits within cats cannot Cannot"
    assert split(tagger, text, layout="lines") == ["its wits within cats can not Can not"]


def test_a_language_that_parts_many_words_parts_new_ones_but_no_known_word(train_on):
    verbs = ["hacer", "comer", "poner", "tener", "saber", "beber", "meter", "leer", "coger", "ver"]
    corpus = [f"Quiero {verb}lo={verb}+lo hoy~ ." for verb in verbs]
    tagger = train_on([*corpus, "Quiero vender el suelo~ .", "Es un merlo~ ."] * 3)
    assert split(tagger, "venderlo suelo merlo", layout="lines") == ["vender lo suelo merlo"]


def test_a_known_word_is_cut_after_a_stem_that_never_stands_alone(train_on):
    stems = ["alzar", "lavar", "fermar", "chiamar", "trovar", "portar", "girar", "calmar"]
    corpus = [f"Vuole {stem}si={stem}+si oggi~ ." for stem in stems]
    text = "Deve presentarsi oggi. I corsi sono sparsi.\n\n" * 5
    tagger = train_on([*corpus, "Vuole dei corsi~ ."] * 3, text)
    assert split(tagger, "presentarsi corsi sparsi") == ["presentar si corsi sparsi"]
