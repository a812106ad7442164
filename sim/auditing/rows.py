"""Reading a table a piece at a time, as NumPy columns."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ...core.columns import Array
from ..store.run import Run


class AuditRows:
    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def __getitem__(self, name: str) -> Array:
        return self._table[name].to_numpy()

    def words(self, name: str) -> tuple[Array, pa.Array]:
        """Each row's position among a column's distinct texts, and those texts. Null is ""."""
        column = self._table[name].combine_chunks().dictionary_encode()
        texts = pa.concat_arrays([column.dictionary.cast(pa.string()), pa.array([""])])
        return column.indices.fill_null(len(texts) - 1).to_numpy(), texts

    def among(self, name: str, *wanted: str) -> Array:
        positions, texts = self.words(name)
        return np.array([text in wanted for text in texts.to_pylist()])[positions]


def read(run: Run, table: str, *columns: str) -> Iterator[AuditRows]:
    return map(AuditRows, run.batches(table, columns))
