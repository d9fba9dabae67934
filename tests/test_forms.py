import unicodedata


def test_typography_changes_no_tag(en):
    plain = 'She said "the café hasn\'t closed" on May 5.'
    fancy = unicodedata.normalize("NFD", "She said “the café hasn’t closed” on May\u00a05.")
    (first,), (second,) = en.tag(plain), en.tag(fancy)
    assert first.columns == second.columns
    assert "".join(second.forms) == "".join(fancy.split())
