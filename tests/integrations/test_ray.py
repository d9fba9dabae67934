import bz2
import gzip
import json
import lzma
import os
import sys
import tempfile
from pathlib import Path

import pytest

from postagger import PostaggerError, UsageError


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


@pytest.fixture
def ours(cluster):
    """The module, which may be imported only once Ray is set up."""
    from postagger.integrations import ray

    return ray


def rows_in(folder):
    import pyarrow.parquet as parquet

    return parquet.read_table(folder).to_pylist()


def assert_tagged_as_by_the_tagger(rows, tagger, field="text"):
    for row in rows:
        sentences = enumerate(tagger.tag(row[field] or ""))
        words = [(w.form, w.upos, w.start, n) for n, each in sentences for w in each]
        found = zip(row["form"], row["upos"], row["start"], row["sentence"], strict=True)
        assert list(found) == words


PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def test_text_gives_a_row_for_each_line_of_each_file(ours, en, write, tmp_path):
    lines = ["We saw birds. They don't sing.", "", "One\fpage\u2028on.", " ", "Café\x85time"]
    content = ("\ufeff" + "\r\n".join(lines)).encode()
    files = [write(f"in/a.txt{suffix}", pack(content)) for suffix, pack in PACKERS.items()]
    write("in/empty.txt", "")
    options = {"format": "text", "text_field": "body", "columns": ["upos"], "workers": 1}
    ours.tag_files(tmp_path / "in", tmp_path / "out", **options)
    rows = rows_in(tmp_path / "out")
    assert sorted((Path(row["source_file"]), row["source_line"], row["body"]) for row in rows) == [
        (file, number, line) for file in sorted(files) for number, line in enumerate(lines, 1)
    ]
    assert "xpos" not in rows[0]
    assert_tagged_as_by_the_tagger(rows, en, "body")


def test_json_lines_keep_their_fields_and_their_line(ours, en, write, tmp_path):
    documents = [{"text": "Café \ud83d time."}, {"text": None, "id": 7}, {"text": float("nan")}]
    content = "\n\n".join(map(json.dumps, documents)).encode("utf-16")
    for suffix, pack in PACKERS.items():
        write(f"in/a.jsonl{suffix}", pack(content))
    ours.tag_files(tmp_path / "in", tmp_path / "out", format="jsonl", workers=1)
    rows = rows_in(tmp_path / "out")
    expected = [(1, "Café \ufffd time.", None), (3, None, 7), (5, None, None)]
    found = sorted((row["source_line"], row["text"], row["id"]) for row in rows)
    assert found == sorted(expected * len(PACKERS))
    assert_tagged_as_by_the_tagger(rows, en)


def test_parquet_keeps_its_columns_and_paths_may_be_relative(ours, en, tmp_path, monkeypatch):
    import pyarrow.parquet as parquet
    from pyarrow import Table

    rows = [{"id": n, "text": f"We saw {n} birds. They don't sing."} for n in range(50)]
    parquet.write_table(Table.from_pylist(rows), tmp_path / "in.parquet")
    monkeypatch.chdir(tmp_path)
    ours.tag_files("in.parquet", "out", columns=["upos"], workers=1)
    found = rows_in(tmp_path / "out")
    assert sorted(row["id"] for row in found) == list(range(50))
    assert_tagged_as_by_the_tagger(found, en)


def read_here(name, content, encoding=None):
    """The tables that a worker would make of a file."""
    from pyarrow import BufferReader

    from postagger.integrations.ray_lines import JsonLines, TextLines

    reader = (TextLines if name.endswith("txt") else JsonLines)(__file__, "text", encoding)
    return reader._read_stream(BufferReader(content), name)


def test_a_file_is_read_a_block_at_a_time_in_its_encoding(ours, monkeypatch):
    monkeypatch.setattr("postagger.integrations.ray_lines._BLOCK_CHARACTERS", 1)
    tables = read_here("a.txt", b"caf\xe9\n" * 100_000 + b"\x81", "cp1252")
    for number in (1, 2):
        row = {"text": "café", "source_file": "a.txt", "source_line": number}
        assert next(tables).to_pylist() == [row]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('["Hi"]', "line 2: expected a JSON object"),
        ('{"body": "Hi"}', "line 2: this document has no 'text' field"),
        ('{"text": 5}', "line 2: 'text' is not text"),
        ('{"text": "", "source_line": 1}', "line 2: this document has a 'source_line' field"),
        ('{"text": "", "id": "b"}', "lines 1 to 2: the field 'id'"),
        ('{"text": "", "meta": {}}', "lines 1 to 2: the field 'meta'"),
    ],
)
def test_a_bad_document_is_refused_with_its_line(content, message, ours):
    with pytest.raises(PostaggerError, match=f"a.jsonl, {message}"):
        list(read_here("a.jsonl", b'{"text": "Hi", "id": 1}\n' + content.encode()))


def test_bad_bytes_fail_the_job_and_leave_no_output(ours, write, tmp_path):
    with pytest.raises(PostaggerError, match=r"^\S*a.txt, line 2: this is not utf-8 text"):
        ours.tag_files(write("a.txt", b"tea\ncaf\xe9 au lait\n"), tmp_path / "out", workers=1)
    assert not (tmp_path / "out").exists()


def test_missing_texts_give_no_words_and_other_values_an_error(ours, en):
    import numpy as np
    import pyarrow

    tag = ours.TagBatch(en)
    texts = np.array(["Hi", None, float("nan")], object)
    assert tag({"text": texts})["form"].to_pylist() == [["Hi"], [], []]
    assert tag(pyarrow.table({"text": [float("nan")]}))["form"].to_pylist() == [[]]
    for values in ([0], [1.5], [b"Hi"], [["Hi"]]):
        with pytest.raises(PostaggerError, match=r"The column 'text' holds .*, not text"):
            tag(pyarrow.table({"text": values}))


@pytest.mark.parametrize(
    "options",
    [
        {"workers": 0},
        {"columns": []},
        {"columns": "upos"},
        {"format": "csv"},
        {"encoding": "klingon"},
        {"encoding": "cp1252", "format": "parquet"},
        {"text_field": "source_line"},
        {"top_k": 2},
    ],
    ids=str,
)
def test_an_option_that_cannot_take_effect_is_refused(options, ours, en, write, tmp_path):
    with pytest.raises(UsageError, match=next(iter(options))):
        ours.tag_files(write("a.txt", "Hi"), tmp_path / "out", en, **options)


def test_an_output_is_never_replaced_nor_put_among_the_inputs(ours, en, write, tmp_path):
    source, kept = write("in/a.txt", "Hi"), write("out/kept", "mine")
    for output in (kept, kept.parent, kept.parent.as_uri()):
        with pytest.raises(PostaggerError, match="exists"):
            ours.tag_files(source, output, en)
    with pytest.raises(UsageError, match="part of the input"):
        ours.tag_files(source.parent, source.parent / "tagged", en, format="text")
    assert kept.read_text() == "mine" and list(kept.parent.iterdir()) == [kept]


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


def test_rows_get_lemmas(lemma_model):
    from postagger.integrations.ray import TagBatch

    tagged = TagBatch(lemma_model)({"text": ["The mice went."]})
    assert tagged["lemma"].to_pylist() == [["the", "mouse", "go", "."]]
