from postagger import read_corpus


def test_a_lone_column_is_named_by_its_tags(write):
    assert list(read_corpus(write("u", "Dogs/NOUN bark/VERB"))[0].columns) == ["upos"]
    tag_map = write("map", "NNS\tNOUN\nVBP VERB\n")
    (sentence,) = read_corpus(write("b", "Dogs/nns bark/vbp"), tag_map=tag_map)
    assert sentence.columns == {"upos": ["NOUN", "VERB"]}
