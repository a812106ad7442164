"""The kinds of column that a run's tables have, and how each is written and read back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...core.columns import Array, Rows
from ...core.vocabulary import Term

# One of the simulation's columns, or a function of its rows and the run's lookups.
Source = str | Callable[[Any, Any], Any]


class ColumnType:
    def __call__(self, meaning: str, source: Source | None = None) -> "Stored":
        """A column of this type. With no source, it is the simulation's of the same name."""
        return Stored(self, meaning, source)

    def write(self, values: Any) -> pa.Array:
        raise NotImplementedError

    def read(self, stored: Any) -> Array:
        return stored.to_numpy(zero_copy_only=False)


@dataclass
class Numbers(ColumnType):
    """NaN is stored as null."""

    dtype: type

    def write(self, values: Array) -> pa.Array:
        values = values.astype(self.dtype, copy=False)
        return as_arrow(values, np.isnan(values) if values.dtype.kind == "f" else None)


class Positions(ColumnType):
    """Whole numbers from 0. Null is -1."""

    def write(self, values: Array) -> pa.Array:
        return as_arrow(values.astype(np.int64), values < 0)

    def read(self, stored: Any) -> Array:
        return super().read(stored.fill_null(-1))


class Times(ColumnType):
    """Seconds since 1970. A time that never comes is stored as null, and read as NaN."""

    def write(self, values: Array) -> pa.Array:
        never = ~np.isfinite(values)
        micros = np.rint(np.where(never, 0, values) * 1e6).astype(np.int64)
        return as_arrow(micros.view("datetime64[us]"), never)

    def read(self, stored: Any) -> Array:
        return super().read(stored.cast(pa.timestamp("us")).cast(pa.int64())) / 1e6


class Words(ColumnType):
    """Positions in a closed list, stored as its words. Null is -1."""

    def __init__(self, choices: type[Term] | list[str]) -> None:
        self.choices = choices if isinstance(choices, list) else choices.slugs()

    def write(self, values: Array) -> pa.Array:
        return NAME.write((values, self.choices))

    def read(self, stored: Any) -> Array:
        positions, texts = _coded(stored)
        return np.array([*map(self.choices.index, texts), -1], np.int8)[positions]


class Names(ColumnType):
    """Written from positions and the list that they are in. Read as text, or None for null."""

    def write(self, values: tuple[Array, Sequence[str]]) -> pa.Array:
        positions, names = values
        coded = as_arrow(positions.astype(np.int32), positions < 0)
        return pa.DictionaryArray.from_arrays(coded, TEXT.write(names), safe=False)

    def read(self, stored: Any) -> Array:
        positions, texts = _coded(stored)
        return np.array([*texts, None], object)[positions]


class Texts(ColumnType):
    def write(self, values: Sequence[str]) -> pa.Array:
        texts = [text.encode() for text in values]
        ends = np.cumsum([0, *map(len, texts)], dtype=np.int32)
        return pa.StringArray.from_buffers(
            len(texts), pa.py_buffer(ends), pa.py_buffer(b"".join(texts))
        )


INT, BOOL, FLOAT = Numbers(np.int64), Numbers(np.bool_), Numbers(np.float64)
INT8, INT16, INT32, FLOAT32 = map(Numbers, (np.int8, np.int16, np.int32, np.float32))
TIME, NAME, TEXT, POSITION = Times(), Names(), Texts(), Positions()


class Stored(NamedTuple):
    type: ColumnType
    meaning: str
    source: Source | None


class Schema:
    def __init__(self, row: str, /, **columns: Stored) -> None:
        """`row` says what one row is."""
        self.row, self.columns = row, columns

    def write(self, rows: Any, lookups: Any) -> dict[str, pa.Array]:
        def values(source: Source) -> Any:
            return getattr(rows, source) if isinstance(source, str) else source(rows, lookups)

        return {name: c.type.write(values(c.source or name)) for name, c in self.columns.items()}

    def read(self, stored: pa.Table) -> Rows:
        """A column that is not declared, such as a challenger's scores, is read as it is."""
        types = {name: column.type for name, column in self.columns.items()}
        columns = zip(stored.column_names, stored.columns, strict=True)
        return Rows(**{name: types.get(name, FLOAT).read(column) for name, column in columns})


def as_arrow(values: Array, missing: Array | None = None) -> pa.Array:
    """Shares the memory of `values`. `pa.array` would first import pandas, which is slow."""

    def buffer(data: Array) -> pa.Buffer:
        packed = np.packbits(data, bitorder="little") if data.dtype == bool else data
        return pa.py_buffer(np.ascontiguousarray(packed).view(np.uint8))

    buffers = [None if missing is None else buffer(~missing), buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _coded(stored: Any) -> tuple[Array, list[str]]:
    words = stored.combine_chunks().dictionary_encode()
    return words.indices.fill_null(-1).to_numpy(), words.dictionary.to_pylist()
