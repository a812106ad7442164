"""A user's table, with its header found and its columns read on demand."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..columns import Array
from ..errors import InputError
from ..text import read_bytes
from .cells import Cells, as_array, compute, key
from .header import Sheet, check_rows
from .sheets import open_sheets
from .totals import find_totals

FILE_LIMIT_BYTES = 1_000_000_000


class TableFile:
    """A table whose header has been found. Only the columns that are asked for are ever parsed."""

    def __init__(
        self,
        file: Path | bytes,
        source: object = None,
        limit_bytes: int = FILE_LIMIT_BYTES,
        encoding: str | None = None,
    ) -> None:
        """`source` names the file in messages, where it comes as bytes.

        `encoding` is needed only for text that is not in UTF-8, UTF-16 or cp1252.
        """
        self.source = source or (file if isinstance(file, Path) else "The file")
        size = len(file) if isinstance(file, bytes) else file.is_file() and file.stat().st_size
        if size > limit_bytes:
            raise InputError(f"is over the limit of {limit_bytes / 1e6:g} MB.", source=self.source)
        data = file if isinstance(file, bytes) else read_bytes(file, limit_bytes)
        with self._readable():
            self._sheets = open_sheets(data, self.source, limit_bytes, encoding)
        self.encoding = self._sheets[0].encoding
        self._header = self._sheets[0].header
        if any(sheet.header != self._header for sheet in self._sheets):
            raise InputError(
                "holds files with different columns. Unpack it and choose one.", source=self.source
            )
        self.names = [name for name in self._header if name]
        self.first_row = self._sheets[0].first_row  # the number of the one below the header
        self.notes = [sheet.note for sheet in self._sheets if sheet.note]
        self._by_key = {key(name).replace(" ", ""): name for name in reversed(self.names)}

    def find(self, *names: str) -> str | None:
        """The file's spelling of the first of these columns that it has, in any case or spacing."""
        found = (n if n in self.names else self._by_key.get(key(n).replace(" ", "")) for n in names)
        return next(filter(None, found), None)

    def read(self, names: Iterable[str], keep_totals: bool = False) -> dict[str, Cells]:
        """These columns by the names given, without blank rows, totals and repeated headers.

        A caller that knows the amounts finds more totals: it keeps them for `find_totals`.
        """
        positions = {name: self._position(name) for name in names}
        wanted = sorted({0, *positions.values()})  # a total's label stands in the first column
        with self._readable():
            parts = [self._read_sheet(sheet, wanted, keep_totals) for sheet in self._sheets]
        rows = np.concatenate([part[0].rows for part in parts])
        check_rows(len(rows), self.source)
        return {
            name: parts[0][position]
            if len(parts) == 1
            else Cells(
                pa.concat_arrays([part[position].values for part in parts]),
                rows,
                self._header[position],
                self.source,
            )
            for name, position in positions.items()
        }

    def _position(self, name: str) -> int:
        if found := self.find(name):
            return self._header.index(found)
        listed = ", ".join(self.names)
        raise InputError(f'has no column "{name}". Its columns are: {listed}.', source=self.source)

    def _read_sheet(self, sheet: Sheet, wanted: list[int], keep_totals: bool) -> dict[int, Cells]:
        columns = [column.combine_chunks() for column in sheet.read(wanted)]
        rows = np.arange(len(columns[0])) + sheet.first_row
        cells = {
            position: Cells(column, rows, sheet.header[position], self.source, sheet.usual_mark)
            for position, column in zip(wanted, columns, strict=True)
        }
        if not all(pa.types.is_string(column.type) for column in columns):
            return cells  # a file with types of its own was not laid out for the eye
        cells = _kept(cells, _is_data([*cells.values()]))
        return cells if keep_totals else _kept(cells, ~find_totals([*cells.values()]))

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, csv.Error, OSError):
            raise InputError(
                "cannot be read as a table. Look for an unclosed quotation mark, or export it "
                "again as CSV.",
                source=self.source,
            ) from None


def _is_data(columns: list[Cells]) -> Array:
    """Neither blank nor the header again. Each column is looked at only for the rows in doubt."""
    blank, repeated = np.ones((2, len(columns[0])), bool)
    for column in columns:
        if (doubted := blank | repeated).any():
            text = (column if doubted.all() else column.take(doubted)).text
            blank[doubted] &= as_array(compute.equal(text, ""))
            repeated[doubted] &= as_array(compute.equal(text, column.name))
    return ~(blank | repeated)


def _kept(cells: dict[int, Cells], mask: Array) -> dict[int, Cells]:
    return cells if mask.all() else {at: column.take(mask) for at, column in cells.items()}
