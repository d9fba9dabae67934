from concurrent.futures import ThreadPoolExecutor

import faiss
import pytest

import postagger
from postagger import PostaggerError
from postagger.model.file import open_model
from postagger.model.members import pack
from support import RELEASED


def test_a_neighbour_in_a_cell_that_does_not_exist_is_refused():
    model = open_model(RELEASED / "knn.tagger")
    model.members |= pack(**{"cells-upos": model.array("cells-upos") + 10_000})
    with pytest.raises(PostaggerError, match="damaged"):
        postagger.Tagger(model)


def in_a_thread_that_gives_faiss_three(work):
    """What `work` leaves the count at."""

    def run():
        faiss.omp_set_num_threads(3)
        work()
        return faiss.omp_get_max_threads()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def test_training_and_loading_leave_the_threads_of_faiss_as_they_were(sample):
    def train_and_load():
        postagger.train(sample[:20], kind="knn", columns=["upos"], threads=1)
        postagger.load(RELEASED / "knn.tagger")

    assert in_a_thread_that_gives_faiss_three(train_and_load) == 3


def test_tagging_searches_on_one_thread_whichever_thread_calls(monkeypatch):
    tagger = postagger.load(RELEASED / "knn.tagger")
    search, counts = faiss.IndexIVFFlat.search, set()

    def watched(*arguments):
        counts.add(faiss.omp_get_max_threads())
        return search(*arguments)

    monkeypatch.setattr(faiss.IndexIVFFlat, "search", watched)
    assert in_a_thread_that_gives_faiss_three(lambda: list(tagger.tag_words([["Dogs"]]))) == 3
    assert counts == {1}
