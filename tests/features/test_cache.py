import postagger
from support import PROSE


def test_a_full_cache_changes_nothing(en, monkeypatch):
    monkeypatch.setattr("postagger.features.cache._MOST_STRINGS", 40)
    small, paragraphs = postagger.load(), PROSE.split("\n\n")
    assert [list(small.tag(each)) for each in paragraphs] == [
        list(en.tag(each)) for each in paragraphs
    ]
    assert small._predictor._scorer._cache._tables.size < 80
