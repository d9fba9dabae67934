import msgspec

from postagger.model.segmenter import is_segmenter_member, pack_segmenter, unpack_segmenter
from postagger.text.layouts import Block, split_block


def test_a_segmenter_comes_back_as_it_was_packed(en):
    members = {name: data for name, data in en.model.members.items() if is_segmenter_member(name)}
    repacked = pack_segmenter(unpack_segmenter(members))
    # Fields that are newer than the model come back with their defaults.
    before, after = (msgspec.json.decode(m.pop("segmenter.json")) for m in (members, repacked))
    assert repacked == members and {name: after[name] for name in before} == before


def test_fields_and_arrays_that_a_model_lacks_or_that_are_newer_do_no_harm():
    segmenter = unpack_segmenter({"segmenter.json": msgspec.json.encode({"newer": [1]})})
    sentences = split_block(Block("It works. Good!", 0, "text"), lambda: segmenter, True)
    assert [each.forms for each in sentences] == [["It", "works", "."], ["Good", "!"]]
