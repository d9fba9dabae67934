import numpy as np
import pytest

import postagger
from postagger import PostaggerError
from postagger.model.file import open_model
from postagger.model.members import pack
from postagger.tagging.scorers.cells import Cells
from support import RELEASED


def test_a_neighbour_in_a_cell_that_does_not_exist_is_refused():
    model = open_model(RELEASED / "knn.tagger")
    model.members |= pack(**{"cells-upos": model.array("cells-upos") + 10_000})
    with pytest.raises(PostaggerError, match="damaged"):
        postagger.Tagger(model)


@pytest.mark.parametrize("count", [1, 7, 400])
def test_the_search_finds_what_measuring_every_point_of_those_cells_finds(count):
    rng = np.random.default_rng(1)
    points, queries, centres = (rng.integers(-3, 4, (rows, 5)) for rows in (300, 1100, 9))
    cell_of_point = np.sort(rng.choice([0, 1, 2, 4, 5, 6, 7], 300))  # two cells are empty
    cells, queries = Cells(centres, points, cell_of_point), queries.astype(np.float32)

    searched = cells.centres.nearest(queries, 3)
    to_centres = np.square(queries[:, None] - centres).sum(2)
    assert (searched == to_centres.argsort(kind="stable")[:, :3]).all()

    found = cells.search(queries, searched, count)
    distances = np.linalg.norm(queries[:, None] - points, axis=2)
    distances[~(cell_of_point == searched[..., None]).any(1)] = np.inf
    nearest = distances.argsort(kind="stable")[:, :count]
    expected = np.take_along_axis(distances, nearest, 1)
    assert np.allclose(found.distances[:, :300], expected)
    assert (found.points[:, :300] == nearest)[np.isfinite(expected)].all()
    assert np.isinf(found.distances[:, 300:]).all()


def test_a_word_that_nearly_always_had_one_tag_keeps_it_as_its_neighbours_change(sample):
    tagger = postagger.train(sample, kind="knn", columns=["upos"], holdout=0)
    first, second = tagger.tag_words([["the", "dog"], ["Run", ",", "the", "!"]])
    assert first.tags()[0] == second.tags()[2] == "DET"
    assert first.confidence[0] == second.confidence[2]
