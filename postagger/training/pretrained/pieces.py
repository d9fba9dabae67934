"""From an encoder's input table to the few pieces, with short vectors, that one language needs."""

from collections import Counter
from typing import Any

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.pieces import LONGEST_PIECE, OPENING, STEP, PieceTable, piece_hashes
from postagger.training.pretrained.loading import load_encoder

_SIZE, _MOST_PIECES = 96, 20_000
_LENGTH = 4  # of a vector, as for those from a file
_ROWS_FOR_COVARIANCE = 20_000
# Tokenizers list their pieces from the commonest on, so by Zipf's law a rank tells a probability.
_LEAST_RANK, _COST_OF_A_PIECE = 100, 2.5


def piece_table(encoder_name: str, counts: Counter[str]) -> tuple[PieceTable, float]:
    """For a language that has these words, and the share of them for which it has any piece."""
    tokenizer, encoder = load_encoder(encoder_name, "--embeddings", layers=1)
    spelled = _spellings(tokenizer.backend_tokenizer)
    keys, firsts = np.unique(piece_hashes(list(spelled.values())), return_index=True)
    numbers = np.fromiter(spelled, np.intp)[firsts]
    costs = (np.log(numbers + _LEAST_RANK) + _COST_OF_A_PIECE).astype(np.float16)
    rows = encoder.get_input_embeddings().weight.detach().numpy()[numbers]
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-9)[:, None]
    cased = tokenizer.tokenize("A") != tokenizer.tokenize("a")

    uses, is_covered = np.zeros(len(keys), int), np.zeros(len(counts), bool)
    for owners, found in PieceTable(keys, costs, rows, cased).cut(list(counts)):
        uses += np.bincount(found, minlength=len(keys))
        is_covered[owners] = True
    if not uses.any():
        raise PostaggerError(f"{encoder_name} has a piece for no word of the corpus.")
    kept = np.sort(np.lexsort((-_likeness(rows, uses > 0), -uses))[:_MOST_PIECES])
    table = PieceTable(keys[kept], costs[kept], _shortened(rows[kept]), cased)
    return table, float(np.average(is_covered, weights=list(counts.values())))


def _spellings(tokenizer: Any) -> dict[int, str]:
    """Each piece's text by its number. Whatever marks the start of a word becomes OPENING."""
    before = tokenizer.encode("a", add_special_tokens=False).ids
    numbers = range(tokenizer.get_vocab_size(with_added_tokens=False))
    skipped = len(tokenizer.decode(before))
    decoded = tokenizer.decode_batch([[*before, number] for number in numbers])
    pieces = (text[skipped:].replace(" ", OPENING) for text in decoded)
    # A piece that is part of a character decodes to U+FFFD.
    return {
        number: piece
        for number, piece in enumerate(pieces)
        if 0 < len(piece) <= LONGEST_PIECE and "\ufffd" not in piece
    }


def _likeness(rows: np.ndarray, is_used: np.ndarray) -> np.ndarray:
    """How much each piece is like the used ones, by a linear discriminant.

    A language's pieces lie together in the table, so this finds those that its other words need.
    """
    covariance = np.cov(rows[:: len(rows) // _ROWS_FOR_COVARIANCE + 1], rowvar=False)
    direction = np.linalg.lstsq(covariance, rows[is_used].mean(0) - rows.mean(0), rcond=1e-6)[0]
    return rows @ direction.astype(np.float32)


def _shortened(rows: np.ndarray) -> np.ndarray:
    """Their principal components, in bytes."""
    rows = rows - rows.mean(0)
    vectors = rows @ np.linalg.eigh(rows.T @ rows).eigenvectors[:, -_SIZE:]
    vectors *= _LENGTH / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return np.rint(vectors / STEP).clip(-127, 127).astype(np.int8)
