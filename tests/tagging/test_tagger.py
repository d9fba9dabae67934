import gc
from concurrent.futures import ThreadPoolExecutor

import postagger
from support import PROSE


def test_threads_share_a_tagger(en):
    shared, paragraphs = postagger.load(), PROSE.split("\n\n")
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: list(shared.tag(text)), paragraphs))
    assert found == [list(en.tag(text)) for text in paragraphs]


def test_a_column_is_the_same_whatever_others_are_loaded(en):
    together = list(en.tag(PROSE))
    for column in en.columns:
        alone = postagger.load(columns=[column]).tag(PROSE)
        assert [each.tags() for each in alone] == [each.tags(column) for each in together]


def test_tagging_leaves_nothing_for_the_cycle_collector(en):
    """The command collects seldom, so a cycle among arrays would make memory grow."""
    list(en.tag("Warm up."))
    gc.collect()
    gc.disable()
    try:
        list(en.tag("Zorblax isn't flimming, www.example.com says."))
        assert gc.collect() == 0
    finally:
        gc.enable()
