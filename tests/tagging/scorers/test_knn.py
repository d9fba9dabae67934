import pytest

import postagger
from postagger import PostaggerError
from postagger.model import file as modelfile
from postagger.model.file import open_model
from support import RELEASED


def test_a_neighbour_in_a_cell_that_does_not_exist_is_refused():
    model = open_model(RELEASED / "knn.tagger")
    model.members |= modelfile.pack(**{"cells-upos": model.array("cells-upos") + 10_000})
    with pytest.raises(PostaggerError, match="damaged"):
        postagger.Tagger(model)
