import os
import shutil

import onnx.parser
import pytest
import torch
import transformers

from postagger import PostaggerError
from postagger.settings import Settings
from postagger.training.export import trial
from support import TAGSETS

SIZES = {"vocab_size": 900, "hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
SIZES |= {"intermediate_size": 64, "max_position_embeddings": 42, "pad_token_id": 1}
FAMILIES = {
    "bert": {},
    "distilbert": {"hidden_dim": 64},
    "electra": {"embedding_size": 16},
    "deberta-v2": {"relative_attention": True, "position_buckets": 16, "pos_att_type": "p2c|c2p"},
    "mpnet": {},
    "modernbert": {"local_attention": 8},
}
# Each export takes seconds, so as a rule only the family with two types of layer goes that far.
ALL_EXPORTS = bool(os.environ.get("POSTAGGER_TEST_ALL_EXPORTS"))


@pytest.fixture
def encoder_of(tiny_encoder, tmp_path):
    """An encoder of random weights, with the tokenizer of the tiny one."""

    def encoder_of(family, **options):
        folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
        config = transformers.AutoConfig.for_model(family, **SIZES | options)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return folder

    return encoder_of


def network_of(folder, **settings):
    return trial.exportable_network(Settings(encoder=str(folder), **settings), TAGSETS)


@pytest.mark.parametrize("family", FAMILIES)
def test_common_encoders_pass_their_trial_and_keep_their_layers(family, encoder_of, monkeypatch):
    if family != "modernbert" and not ALL_EXPORTS:
        monkeypatch.setattr(trial, "_compare_export", lambda network: None)
    network = network_of(encoder_of(family, **FAMILIES[family]), encoder_layers=2)
    stacks = [each for each in network.encoder.modules() if isinstance(each, torch.nn.ModuleList)]
    assert list(map(len, stacks)) == [2] and network.encoder.config.num_hidden_layers == 2
    assert all(weight.grad is None for weight in network.parameters())
    assert network([["Dogs", "bark"]])[0]["upos"].shape == (2, 5)


@pytest.mark.parametrize("family", FAMILIES)
def test_frozen_layers_get_no_gradient_and_the_rest_do(family, encoder_of, monkeypatch):
    monkeypatch.setattr(trial, "_compare_export", lambda network: None)
    network = network_of(encoder_of(family, **FAMILIES[family]), encoder_layers=2, frozen_layers=1)
    network([["Dogs", "bark"]])[0]["upos"].sum().backward()
    (stack,) = [each for each in network.encoder.modules() if isinstance(each, torch.nn.ModuleList)]
    parts = network.encoder.embeddings, *stack
    learns = [any(weight.grad is not None for weight in part.parameters()) for part in parts]
    assert learns == [False, False, True]


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_an_encoder_decoder_is_refused_from_its_config_alone(family, tmp_path):
    transformers.AutoConfig.for_model(family).save_pretrained(tmp_path)
    with pytest.raises(PostaggerError, match=rf"is an encoder-decoder \({family}\)"):
        network_of(tmp_path)


@pytest.mark.parametrize("tokenizer", ["BertweetTokenizer", "PhobertTokenizer"])
def test_an_encoder_with_no_fast_tokenizer_is_refused(tokenizer, write, tmp_path):
    write("vocab.txt", "tea 1\n")
    write("bpe.codes", "t e 1\n")
    transformers.RobertaConfig(tokenizer_class=tokenizer).save_pretrained(tmp_path)
    with pytest.raises(PostaggerError, match="has no fast tokenizer"):
        network_of(tmp_path)


def test_an_encoder_without_its_own_tokenizer_is_refused(encoder_of, tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path / "bare")
    for folder in (tmp_path / "bare", encoder_of("bert", vocab_size=100)):
        with pytest.raises(PostaggerError, match="has no tokenizer, or another encoder's"):
            network_of(folder)


def test_weights_that_are_cut_short_are_refused(encoder_of):
    os.truncate((folder := encoder_of("bert")) / "model.safetensors", 100)
    with pytest.raises(PostaggerError, match="Cannot load the encoder"):
        network_of(folder)


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("xmod", {}, r"cannot be trained on words alone \(.*language"),
        pytest.param(
            *("longformer", {"attention_window": 8}, r"cannot be exported \(.*data-dependent"),
            marks=pytest.mark.skipif(not ALL_EXPORTS, reason="set POSTAGGER_TEST_ALL_EXPORTS=1"),
        ),
    ],
)
def test_the_trial_gives_the_cause_of_a_failure(family, options, message, encoder_of):
    with pytest.raises(PostaggerError, match=message):
        network_of(encoder_of(family, **options))


def test_a_graph_that_disagrees_with_its_encoder_is_refused(tiny_encoder, monkeypatch):
    graph = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 18]>'
        "encoder (float[B, N, 32] pieces) => (float[B, N, 32] states) { states = Neg(pieces) }"
    )
    monkeypatch.setattr(trial, "encoder_graph", lambda network: graph.SerializeToString())
    with pytest.raises(PostaggerError, match=r"cannot be exported \(.*other results"):
        network_of(tiny_encoder)
