import json
import os
import sys
import tempfile
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def cluster():
    """Ray on loopback alone. It asks cloud metadata addresses where it runs, even with usage
    statistics off, unless it finds a cluster config in the home folder."""
    # The folder's name is short, as socket paths must be.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", folder)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves them
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        assert "ray" not in sys.modules  # it reads these settings on import
        import ray

        ray.init(
            "local",
            num_cpus=3,
            include_dashboard=False,
            object_store_memory=200_000_000,
            _node_ip_address="127.0.0.1",
            _temp_dir=folder,
        )
        yield ray
        ray.shutdown()


@pytest.mark.parametrize("format", ["txt", "jsonl", "parquet"])
def test_ray_tags_files_to_parquet(format, cluster, en, tmp_path):
    import pyarrow.parquet as parquet
    from pyarrow import Table

    from postagger.integrations.ray import tag_files

    rows = [{"id": n, "text": f"We saw {n} birds. They don't sing."} for n in range(50)]
    source = tmp_path / f"in.{format}"
    if format == "parquet":
        parquet.write_table(Table.from_pylist(rows), source)
    else:
        source.write_text(
            "\n".join(row["text"] if format == "txt" else json.dumps(row) for row in rows)
        )
    tag_files(source, tmp_path / "out", columns=["upos"], workers=1)
    found = parquet.read_table(tmp_path / "out").to_pylist()
    assert len(found) == 50 and ("id" in found[0]) == (format != "txt")
    for row in found:
        words = [
            (w.form, w.upos, w.start, n) for n, each in enumerate(en.tag(row["text"])) for w in each
        ]
        assert (
            list(zip(row["form"], row["upos"], row["start"], row["sentence"], strict=True)) == words
        )


@pytest.mark.parametrize("sent", [False, True], ids=["opened by the worker", "sent to it"])
def test_ray_survives_a_worker_that_dies(sent, cluster, tmp_path, monkeypatch):
    from postagger.integrations.ray import TagBatch, tag_dataset

    marker = str(tmp_path / "died")

    class DiesOnce(TagBatch):
        def __call__(self, batch):
            if not os.path.exists(marker):
                Path(marker).touch()
                os._exit(1)
            return super().__call__(batch)

    dataset = cluster.data.from_items(
        [{"id": n, "text": "Dogs bark."} for n in range(40)], override_num_blocks=4
    )
    pool = cluster.data.ActorPoolStrategy(size=1)
    if sent:
        monkeypatch.setattr("postagger.integrations.ray.TagBatch", DiesOnce)
        rows = tag_dataset(dataset, workers=1).take_all()
    else:
        rows = dataset.map_batches(DiesOnce, batch_format="pyarrow", compute=pool).take_all()
    assert os.path.exists(marker) and sorted(row["id"] for row in rows) == list(range(40))
    assert all(list(row["upos"]) == ["NOUN", "VERB", "PUNCT"] for row in rows)
