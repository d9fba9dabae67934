import os

from postagger import compare
from postagger.experiments.trials import Trial, train_all
from postagger.io.workers import Worker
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


def test_faiss_and_torch_never_share_a_process(sample, monkeypatch):
    loaded = []

    class Watched(Worker):
        def close(self):
            probe = "{'faiss', 'torch'} & set(__import__('sys').modules)"
            loaded.append(self.submit(eval, probe).result())
            super().close()

    monkeypatch.setattr("postagger.experiments.trials.Worker", Watched)
    monkeypatch.setattr("postagger.experiments.entrants.Worker", Watched)
    compare(sample[:30], kinds="knn,mlp", threads=1, epochs=1)
    assert {"faiss"} in loaded and {"torch"} in loaded and {"faiss", "torch"} not in loaded
