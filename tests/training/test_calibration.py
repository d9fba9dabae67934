import postagger


def test_calibration_tames_an_overconfident_kind(sample):
    def error(**options):
        tagger = postagger.train(sample[:80], kind="perceptron", **options)
        return postagger.evaluate(sample[120:], tagger).columns["upos"]["calibration_error"]

    assert error(dev=sample[80:120]) < error(holdout=0) / 2
