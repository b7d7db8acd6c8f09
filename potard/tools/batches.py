"""Rows of tokens, as an encoder takes them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_BATCH_TOKENS = 1024
_PADDING_SHARE = 0.15


def pad(rows: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of tokens as one array, and its mask."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    tokens = np.zeros(mask.shape, np.int64)
    tokens[mask] = np.concatenate(rows)
    return tokens, mask.astype(np.int64)


def batches(lengths: list[int]) -> Iterator[list[int]]:
    """Rows of like length, since padding costs as much as text."""
    batch: list[int] = []
    tokens = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[row]
        tokens += lengths[row]
        if batch and (padded > _BATCH_TOKENS or padded - tokens > _PADDING_SHARE * padded):
            yield batch
            batch, tokens = [], lengths[row]
        batch.append(row)
    if batch:
        yield batch
