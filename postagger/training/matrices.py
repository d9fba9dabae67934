"""Sparse matrices of features, for every linear model that training fits."""

import numpy as np
from scipy import sparse


def one_hot(numbers: np.ndarray, width: int) -> sparse.csr_matrix:
    """[rows, features] of feature numbers to a sparse matrix of ones."""
    pointers = np.arange(len(numbers) + 1, dtype=np.int32) * numbers.shape[1]
    data = np.ones(numbers.size), numbers.ravel().astype(np.int32, copy=False), pointers
    return sparse.csr_matrix(data, shape=(len(numbers), width))
