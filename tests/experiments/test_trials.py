import os

from postagger.experiments.trials import Trial, train_all
from postagger.kinds import KINDS
from postagger.settings import Settings
from postagger.training.job import Job


class Fatal:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_worker_that_dies_costs_only_its_own_job(sample):
    tags = {"upos": sorted({tag for each in sample for tag in each.tags()})}
    job = Job(KINDS["most-frequent"], Settings(), sample, [], tags)
    results = dict(train_all([Trial(job, Fatal()), Trial(job, {})], 1))
    assert "died" in results[0].error and results[1].model is not None
