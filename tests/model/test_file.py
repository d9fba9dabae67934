import json
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import postagger
from postagger import PostaggerError
from postagger.model import file as modelfile
from postagger.model.file import open_model
from support import RELEASED


def rezipped(source, target, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return target


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("manifest.json", lambda data: data.replace(b'"format": 1', b'"format": 99'), "newer"),
        ("manifest.json", lambda data: data.replace(b"NOUN", b"NAME"), "altered"),
        ("manifest.json", lambda data: b"[" * 100_000, "altered"),
        ("manifest.json", lambda data: data + b" " * (65 << 20), "unpacks to more"),
        ("word_vectors.npy", lambda data: data[:-1] + b"?", "altered"),
    ],
)
def test_a_changed_model_is_refused(member, change, message, tmp_path):
    with pytest.raises(PostaggerError, match=message):
        postagger.load(rezipped(RELEASED / "neural.tagger", tmp_path / "m", member, change))


def test_other_bad_files_say_what_they_are(write, monkeypatch):
    whole = (RELEASED / "neural.tagger").read_bytes()
    with pytest.raises(PostaggerError, match="cut short"):
        postagger.load(write("half", whole[: len(whole) // 2]))
    with pytest.raises(PostaggerError, match="not a postagger model"):
        postagger.load(write("text", "hello"))
    with pytest.raises(PostaggerError, match="no model file"):
        postagger.load("fr")
    monkeypatch.setattr(modelfile, "LARGEST_MODEL", 1000)
    with pytest.raises(PostaggerError, match="unpacks to more"):
        postagger.load(write("whole", whole))


@given(st.data())
def test_a_mangled_model_is_refused_or_unharmed(tmp_path, data):
    content = bytearray((RELEASED / "linear.tagger").read_bytes())
    at = data.draw(st.integers(0, 200) | st.integers(len(content) - 2500, len(content) - 1))
    content[at : at + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    (path := tmp_path / "mangled").write_bytes(content)
    try:
        opened = open_model(path)
    except PostaggerError as error:
        assert "mangled" in str(error)
    else:
        assert opened.members == open_model(RELEASED / "linear.tagger").members


@given(st.sampled_from(["neural", "window", "linear", "knn", "transformer"]), st.data())
def test_members_mangled_under_good_checksums_raise_only_our_errors(tmp_path, scorer, data):
    with zipfile.ZipFile(RELEASED / f"{scorer}.tagger") as archive:
        members = {name: archive.read(name) for name in archive.namelist()[:-1]}
    name = data.draw(st.just("manifest.json") | st.sampled_from(sorted(members)))
    content = bytearray(members[name])
    at = data.draw(st.integers(0, min(len(content), 1500)))
    content[at : at + data.draw(st.integers(0, 3))] = data.draw(
        st.binary(max_size=3) | st.text('019-"[]{}', max_size=3).map(str.encode)
    )
    members[name] = bytes(content)
    with zipfile.ZipFile(path := tmp_path / "mangled", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
        archive.writestr(
            "checksums.json", json.dumps({e.filename: e.CRC for e in archive.filelist})
        )
    try:
        tagger = postagger.load(path)
    except PostaggerError as error:
        assert "mangled" in str(error)
    else:
        migrated = ("manifest.", "training_words.", "segmenter.")
        assert tagger.model.members.keys() >= {n for n in members if not n.startswith(migrated)}


def test_loading_reads_no_other_file_and_no_pickle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = open_model(RELEASED / "neural.tagger")
    graph = onnx.load_model_from_string(model.members["form.onnx"])
    onnx.save(graph, "outside.onnx", save_as_external_data=True, location="outside.bin")
    np.save("objects.npy", np.array([print], object))
    for member, path in (("form.onnx", "outside.onnx"), ("word_scales.npy", "objects.npy")):
        members = model.members | {member: Path(path).read_bytes()}
        modelfile.ModelFile(model.manifest, members).save("m.tagger")
        with pytest.raises(PostaggerError, match="damaged"):
            postagger.load("m.tagger")


def test_a_model_holds_no_path_of_its_maker(model_of, tiny_encoder):
    model = open_model(model_of("transformer"))
    assert model.manifest.settings["encoder"] == tiny_encoder.name
    assert not any(b"site-packages" in data for data in model.members.values())
