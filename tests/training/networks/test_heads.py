import torch

from postagger.training.networks.heads import Heads

BUNDLES = ["Case=Nom|Number=Sing", "Case=Nom|Number=Plur", "Case=Acc|Number=Plur", "_"]


def test_a_bundle_learns_from_those_that_share_its_features():
    head, states = Heads(2, {"feats": BUNDLES})["feats"], torch.ones(1, 2)
    before = head(states).detach()
    optimizer = torch.optim.SGD(head.parameters(), 0.1, maximize=True)
    head(states)[0, 0].backward()
    optimizer.step()
    own, alike, unlike, blank = (head(states) - before)[0].tolist()
    assert own > alike > unlike == blank == 0


def test_a_flat_head_is_a_plain_layer_with_the_same_scores():
    heads, states = Heads(3, {"upos": ["A", "B"], "feats": BUNDLES}), torch.randn(5, 3)
    torch.nn.init.normal_(heads["feats"].features)
    expected = heads["feats"](states)
    heads.flatten()
    stored = heads.stored("h")
    plain = states @ stored["h.feats.weight"].T + stored["h.feats.bias"]
    assert torch.allclose(plain, expected, atol=1e-5) and torch.allclose(
        heads["feats"](states), plain
    )
