"""Batches of rows, held as one NumPy array a field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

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

    def grouped(self, keys: Array) -> Iterator[tuple[int, Self]]:
        """Each distinct key with a copy of its rows, in their order."""
        order = keys.argsort(kind="stable")
        distinct, starts = np.unique(keys[order], return_index=True)
        return zip(distinct.tolist(), map(self.take, np.split(order, starts[1:])), strict=False)

    def spread(self, rows: Array, values: Array, fill: float = 0) -> Array:
        """A new column, with these values in these rows."""
        column = np.full(len(self), fill, values.dtype)
        column[rows] = values
        return column

    @classmethod
    def concat(cls, batches: Sequence[Self]) -> Self:
        columns = [vars(batch) for batch in batches]
        return cls(**{name: np.concatenate([c[name] for c in columns]) for name in columns[0]})


def usual(value: object, dtype: type | None = None) -> Any:
    """The default of a field of `Filled`: the value in every row, unless a column is given."""
    return np.array(value, dtype)[()]


@dataclass
class Filled(Columns):
    """Columns of which only the first few need be given."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.generic):
                setattr(self, name, np.full(len(self), value))


class Rows(Columns):
    """Columns that are not fixed in advance, for a record that each step adds to."""

    def __init__(self, **columns: Array) -> None:
        vars(self).update(columns)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Array: ...
        def __setattr__(self, name: str, column: Array) -> None: ...


def total_by(keys: Array, values: Array, size: int) -> Array:
    """The sum of `values` for each key below `size`. Exact, where `np.bincount` uses floats."""
    totals = np.zeros(size, np.int64)
    np.add.at(totals, keys, values.astype(np.int64, copy=False))
    return totals


def positions(names: Array, known: Sequence[str]) -> Array:
    """Where each name stands in a list, or -1."""
    places = {name: place for place, name in enumerate(known)}
    return np.array([places.get(name, -1) for name in names], np.int16)
