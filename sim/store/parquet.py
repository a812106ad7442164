"""Columns to Parquet, a row group at a time."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

BATCH_ROWS = 131_072
_GROUP_CELLS = 2_200_000  # a wide table gets short row groups, so that one row is quick to read


def open_file(path: Path, mode: str = "rb") -> pa.NativeFile:
    """As bytes, a path works in any locale and is never taken for a URL."""
    return pa.OSFile(os.fsencode(path), mode)


class TableWriter:
    """The first columns written give the schema, even if they have no rows."""

    def __init__(self, path: Path) -> None:
        self._sink = open_file(path, "wb")
        self._file: pq.ParquetWriter | None = None
        self._waiting: list[pa.Table] = []
        self._rows = 0

    def __enter__(self) -> "TableWriter":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        with self._sink:
            try:
                if error is None and self._waiting:
                    self._flush()
            finally:
                if self._file:
                    self._file.close()

    def write(self, columns: Mapping[str, Any]) -> None:
        self._waiting.append(pa.table(dict(columns)))
        self._rows += self._waiting[-1].num_rows
        if self._rows >= BATCH_ROWS:
            self._flush()

    def _flush(self) -> None:
        table = pa.concat_tables(self._waiting).combine_chunks()
        self._waiting, self._rows = [], 0
        self._file = self._file or _open(self._sink, table.schema)
        self._file.write_table(table, row_group_size=_GROUP_CELLS // table.num_columns)


def _open(sink: pa.NativeFile, schema: pa.Schema) -> pq.ParquetWriter:
    """Delta coding keeps whole numbers small at a fraction of the cost of a dictionary."""
    whole = [f.name for f in schema if pa.types.is_integer(f.type) or pa.types.is_timestamp(f.type)]
    return pq.ParquetWriter(
        sink,
        schema,
        use_dictionary=[f.name for f in schema if pa.types.is_dictionary(f.type)],  # pyright: ignore[reportArgumentType]
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        # Statistics let a reader skip row groups, which only columns in rough order allow.
        write_statistics=[name for name in ("payment_id", "time") if name in schema.names],  # pyright: ignore[reportArgumentType]
    )
