import postagger
from postagger.settings import Settings
from postagger.training.export.transformer import export_transformer
from postagger.training.networks.transformer import TransformerNetwork
from support import TAGSETS, assert_export_matches


def test_the_exported_transformer_matches_torch_beyond_its_window(tiny_encoder, sample):
    network = TransformerNetwork(Settings(encoder=str(tiny_encoder)), TAGSETS)
    long = postagger.Sentence([form for each in sample[:30] for form in each.forms])
    assert len(list(network.pieces.windows(long.forms))) > 5
    assert_export_matches(network, export_transformer(network), [*sample[:10], long], "transformer")
