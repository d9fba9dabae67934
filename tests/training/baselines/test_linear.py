import numpy as np
import pytest

import postagger
from support import SAMPLE


@pytest.mark.parametrize("settings", [{"hinge": "multiclass"}, {"kernel": "quadratic"}])
def test_svm_variants_learn_other_weights(settings, model_of, sample):
    tagger = postagger.train(SAMPLE, kind="svm", **settings)
    assert postagger.evaluate(sample, tagger).columns["upos"]["accuracy"] > 0.9
    plain = postagger.load(model_of("svm"))
    assert not np.allclose(tagger.scores(sample)["upos"], plain.scores(sample)["upos"], atol=0.05)
