"""Starting from a saved model, for `--from`: its words and its weights."""

from collections import Counter

import numpy as np
import torch

from postagger.errors import PostaggerError
from postagger.features.spelling import Spelling
from postagger.features.words import Vocabulary, word_hashes
from postagger.identifiers import looks_like_identifier
from postagger.model.file import ModelFile
from postagger.model.vectors import piece_vectors, vocabulary_of, word_embeddings
from postagger.training.export.builder import read_weights
from postagger.training.networks.tagger import TaggerNetwork
from postagger.training.pretrained.word_table import WordTable, words_to_learn
from postagger.training.privacy import RARE_BELOW


def inherited_words(base: ModelFile, counts: Counter[str]) -> WordTable:
    """The model's words with their embeddings, then the corpus's new ones."""
    words, vectors = word_embeddings(base)
    with base.reading():
        known = vocabulary_of(base)
        hashes = known.hashes(len(words))
    # A word that the model spells out and its corpus lacks came with public vectors.
    named = list(filter(None, words))
    times_seen = base.training_words().times_seen
    readable = {word for word, seen in zip(named, times_seen(named), strict=True) if not seen}

    for row, word in enumerate(words):
        if looks_like_identifier(word):  # format 1 kept them
            words[row], hashes[row], vectors[row] = "", 0, 0
    row_of = {key: row for row, key in enumerate(hashes[:, 0].tolist())}
    learned, new = words_to_learn(counts), []
    for word, key in zip(learned, word_hashes(learned)[:, 0].tolist(), strict=True):
        if key in row_of:
            words[row_of[key]] = word
        else:
            new.append(word)

    # A new word starts where the model had it: at its twin in another case, or at zero.
    twins = known.rows(Spelling(new))[:, 0]
    vectors = np.concatenate([vectors, vectors[twins - 1] * (twins > 0)[:, None]])
    vocabulary = Vocabulary.of_hashes(np.concatenate([hashes, word_hashes(new)]))
    named = list(filter(None, words := words + new))
    totals = zip(named, times_seen(named).tolist(), strict=True)
    readable.update(word for word, seen in totals if seen + counts[word] >= RARE_BELOW)
    table = WordTable(words, vocabulary, counts, readable, vectors)
    table.inherited_affixes, table.pieces = base.array("affixes"), piece_vectors(base)
    return table


@torch.no_grad()
def inherit_weights(network: TaggerNetwork, base: ModelFile) -> None:
    """Copy every weight. New tags come last in a head, and keep their fresh rows."""
    parameters = network.stored()
    saved: dict[str, np.ndarray] = {}
    with base.reading():
        for member, data in base.members.items():
            if member.endswith(".onnx"):
                saved |= read_weights(data)
    # Only the heads of a column that one of the two lacks have no twin.
    changed = tuple(f"heads.{c}" for c in network.tagsets.keys() ^ base.manifest.tags.keys())
    for name in sorted(parameters.keys() ^ saved.keys()):
        if not name.rpartition(".")[0].endswith(changed):
            owner = "file" if name in saved else "network"
            raise PostaggerError(
                f"{base.name} cannot be fine-tuned: only the {owner} has the weight {name!r}."
            )
    with base.reading():
        for name in parameters.keys() & saved.keys():
            parameters[name][: len(saved[name])] = torch.from_numpy(saved[name])
