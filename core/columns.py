"""Batches of rows, held as one NumPy array a field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Columns:
    """Subclass this as a dataclass whose fields are arrays of one length."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def take(self, rows: Array | slice) -> Self:
        """The rows that a mask, a slice or an array of positions picks."""
        if not isinstance(rows, slice) and rows.dtype == bool:
            rows = np.flatnonzero(rows)  # scans the mask once, not once a column
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})

    @classmethod
    def concat(cls, batches: Sequence[Self]) -> Self:
        columns = [vars(batch) for batch in batches]
        return cls(**{name: np.concatenate([c[name] for c in columns]) for name in columns[0]})


def total_by(keys: Array, values: Array, size: int) -> Array:
    """The sum of `values` for each key below `size`. Exact, where `np.bincount` uses floats."""
    totals = np.zeros(size, np.int64)
    np.add.at(totals, keys, values.astype(np.int64, copy=False))
    return totals
