"""One contract for every kind of model, and each fast path against its plain reference."""

import pickle
from collections import Counter

import numpy as np
import pytest
import torch
from conftest import SAMPLE, TINY

import postagger
from postagger.settings import KINDS, resolve_settings
from postagger.tagging.modelfile import Manifest, ModelFile
from postagger.training.embedder import ACTIVATIONS, WordTable
from postagger.training.export import export_network
from postagger.training.tagger_network import TaggerNetwork
from postagger.training.transformer import TransformerNetwork
from postagger.training.transformer_export import export_transformer

TAGSETS = {"upos": list("ABCDE"), "xpos": list("abc")}
NETWORKS = ("mlp", "cnn", "rnn", "birnn", "lstm", "bilstm", "gru", "bigru")


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_learns_and_does_not_depend_on_its_batch(kind, model_of, sample):
    tagger = postagger.load(model_of(kind))
    assert (tagger.kind, tagger.columns) == (kind, ["upos", "xpos"])
    assert postagger.evaluate(sample, tagger).columns["upos"]["accuracy"] > 0.75

    words = [each.forms for each in sample] + [[], ["<pad>", "<s>", "", "é" * 500]]
    together = [list(each) for each in tagger.tag_words(words, top_k=2)]
    fresh = pickle.loads(pickle.dumps(tagger))
    for index in range(len(words) - 1, 0, -6):
        assert list(next(fresh.tag_words([words[index]], top_k=2))) == together[index]
    assert [s.forms for s in tagger.tag("It rains. We stay.")] == [
        ["It", "rains", "."],
        ["We", "stay", "."],
    ]


def assert_export_matches(network, parts, sentences):
    manifest = Manifest(kind="", scorer=parts.scorer, tags=TAGSETS, structure=parts.structure)
    exported = postagger.Tagger(ModelFile(manifest, parts.members)).scores(sentences)
    with torch.no_grad():
        expected = network([each.forms for each in sentences])[-1]
    for column, scores in expected.items():
        spread = scores.std(0).mean().item()
        # Rounding to bytes costs up to a twentieth of the spread, and a miswired graph all of it.
        assert np.abs(exported[column] - scores.numpy()).mean() < 0.08 * spread


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(kind, {"layers": layers}) for kind in NETWORKS for layers in (1, 2)]
    + [("mlp", {"activation": name, "form_layers": 2}) for name in ACTIVATIONS]
    + [("bilstm", {"review_size": 16, "review_below": 0.999, "char_filters": 0})],
)
def test_exported_scores_match_the_torch_network(kind, settings, sample):
    torch.manual_seed(0)
    chosen = resolve_settings(kind, None, TINY | settings)
    counts = Counter(form for each in sample[:20] for form in each.forms)
    vectors = np.random.default_rng(0).normal(size=(len(counts), 10)).astype(np.float32)
    network = TaggerNetwork(kind, chosen, TAGSETS, WordTable(list(counts), counts, vectors))
    for name, weights in network.named_parameters():
        # Larger recurrent weights make a random network chaotic, which magnifies any rounding.
        torch.nn.init.normal_(weights, std=0.15 if "weight_hh" in name else 0.3)
    torch.nn.init.zeros_(network.embedder.affixes.weight[-1])  # the unknown affix is never trained
    assert_export_matches(network, export_network(network, chosen), sample[:40])


def test_the_exported_transformer_matches_torch_beyond_its_window(tiny_encoder, sample):
    network = TransformerNetwork(
        resolve_settings("transformer", None, {"encoder": tiny_encoder}), TAGSETS
    )
    long = postagger.Sentence([form for each in sample[:30] for form in each.forms])
    assert len(list(network.pieces.windows(long.forms))) > 5
    assert_export_matches(network, export_transformer(network), [*sample[:10], long])


@pytest.mark.parametrize("kind", ["rnn", "lstm", "gru"])
def test_only_a_bidirectional_kind_sees_to_its_right(kind, model_of):
    sentences = [
        postagger.Sentence(f"We watch {end}".split()) for end in ("the birds", "is broken now")
    ]
    for name, ignores in ((kind, True), (f"bi{kind}", False)):
        first, second = (postagger.load(model_of(name)).scores([s])["upos"][:2] for s in sentences)
        assert np.array_equal(first, second) == ignores


def test_integer_weights_cannot_saturate_sixteen_bits(en, model_of):
    import onnx

    largest = [
        np.abs(onnx.numpy_helper.to_array(tensor).astype(int)).max()
        for model in (en.model, postagger.load(model_of("transformer")).model)
        for name, data in model.members.items()
        if name.endswith(".onnx")
        for tensor in onnx.load_model_from_string(data).graph.initializer
        if tensor.data_type == onnx.TensorProto.INT8
    ]
    assert len(largest) > 10
    assert 2 * 255 * max(largest) < 2**15


@pytest.mark.parametrize("settings", [{"hinge": "multiclass"}, {"kernel": "quadratic"}])
def test_svm_variants_learn_other_weights(settings, model_of, sample):
    tagger = postagger.train(SAMPLE, kind="svm", **settings)
    assert postagger.evaluate(sample, tagger).columns["upos"]["accuracy"] > 0.9
    plain = postagger.load(model_of("svm"))
    assert not np.allclose(tagger.scores(sample)["upos"], plain.scores(sample)["upos"], atol=0.05)


@pytest.mark.parametrize(
    "kind", ["most-frequent", "nb", "logreg", "svm", "knn", "perceptron", "bilstm"]
)
@pytest.mark.parametrize("tags", [["NOUN", "VERB"], ["X", "X"]])
def test_one_or_two_tags_are_enough(kind, tags):
    corpus = [
        postagger.Sentence([a, b], {"upos": tags}) for a in ("dogs", "cats") for b in ("run", "eat")
    ]
    tagger = postagger.train(corpus * 5, kind=kind, holdout=0, threads=1, **TINY | {"epochs": 30})
    assert next(tagger.tag_words([["cats", "run"]])).tags() == tags


def test_unseen_words_are_tagged_from_their_spelling():
    stems = [a + b + c for a in "bdfgk" for b in "aiou" for c in "lmnpr"]
    endings = {"ed": "VERB", "ly": "ADV", "ness": "NOUN"}
    corpus = [
        postagger.Sentence([stem + ending], {"upos": [tag]})
        for stem in stems
        for ending, tag in endings.items()
    ]
    tagger = postagger.train(corpus, threads=1, **TINY)
    tagged = tagger.tag_words([f"wug{ending}"] for ending in endings)
    assert [each.tags()[0] for each in tagged] == list(endings.values())
