"""A table in a text file, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from ..text import to_utf8
from .header import HEAD_ROWS, Grid, Sheet, check_rows, count_words, find_header

_HEAD_BYTES = 120_000
_NO_SEPARATOR = "\x1f"


def open_delimited(data: bytes, source: object, encoding: str | None) -> Sheet:
    from clevercsv import Sniffer

    data, encoding = to_utf8(data, source, encoding)
    if b"\0" in data[:16]:
        raise InputError("is not a table. Save it as CSV in UTF-8, or as Excel.", source=source)
    lines = io.StringIO(data[:_HEAD_BYTES].decode("utf-8-sig", "ignore"), newline="").readlines()
    dialect = Sniffer().sniff("".join(lines[:HEAD_ROWS]).replace("\0", ""), delimiters=",;\t|")
    separator = (dialect and dialect.delimiter) or _NO_SEPARATOR
    if data.count(b'"') % 2:
        _check_quotes(data, separator, source)
    head, ends = _split(lines, separator)
    header, start = find_header(head, source)
    if len(header) == 1:  # one name is one column, so a comma below it is part of an amount
        separator, head = _NO_SEPARATOR, []
    widths = Counter(len(row) for row in head[start:] if len(row) > 1)
    width = max(widths, key=widths.__getitem__, default=len(header))
    above = "".join(lines[: ends[start - 1]]).encode()
    body = pa.py_buffer(data)[data.index(above) + len(above) :]
    reader = _Delimited(body, separator, width, len(header), start + 1, source)
    return Sheet(header, start + 1, reader.read, encoding=encoding)


def _check_quotes(data: bytes, separator: str, source: object) -> None:
    """An open quotation mark would swallow the rows below it. One that means inches is harmless."""
    row, lines = 1, io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")
    try:
        for _ in csv.reader(lines, delimiter=separator, strict=True):
            row += 1
    except csv.Error:
        raise InputError(
            f"row {row} has a quotation mark that is not closed. Close it or remove it.",
            source=source,
        ) from None


def _split(lines: list[str], separator: str) -> tuple[Grid, list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)]
    return [row for row, _ in rows], [end for _, end in rows]


@dataclass
class _Delimited:
    """Rows of the usual width go through Arrow. The few others are put back in their places."""

    body: Any
    separator: str
    width: int
    named: int
    first_row: int
    source: object

    def read(self, positions: list[int]) -> list[Any]:
        wanted = [*positions, *range(self.named, self.width)]
        ragged: dict[int, str] = {}
        table = self._parse(wanted, ragged)
        check_rows(len(table) + len(ragged), self.source)
        if ragged:
            rows = [self._cells(place, text) for place, text in ragged.items()]
            mended = [[row[p] if p < len(row) else "" for row in rows] for p in wanted]
            is_ragged = np.zeros(len(table) + len(ragged), bool)
            is_ragged[list(ragged)] = True
            order = np.argsort(np.argsort(is_ragged, kind="stable"))
            table = pa.concat_tables([table, pa.table(mended, schema=table.schema)]).take(order)
        for unnamed in table.columns[len(positions) :]:
            if len(filled := np.flatnonzero(unnamed.fill_null("").to_numpy() != "")):
                raise self._too_long(filled[0])
        return table.columns[: len(positions)]

    def _parse(self, wanted: list[int], ragged: dict[int, str]) -> Any:
        def set_aside(row: Any) -> str:
            ragged[row.number - 1] = row.text
            return "skip"

        names = [str(position) for position in wanted]
        return pyarrow.csv.read_csv(
            pa.BufferReader(self.body if self.body.size else b"\n"),
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(self.width)],
                use_threads=False,  # or ragged rows come without their numbers
                block_size=1 << 22,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                include_columns=names,
                include_missing_columns=True,
                column_types=dict.fromkeys(names, pa.string()),
            ),
        )

    def _cells(self, place: int, text: str) -> Sequence[str]:
        row = next(iter(_split([text], self.separator)[0]), [])
        if any(cell.strip() for cell in row[self.named :]):
            raise self._too_long(place)
        return [] if len(row) == 1 and count_words(row) else row  # a footnote is no data

    def _too_long(self, place: int) -> InputError:
        return InputError(
            f"row {self.first_row + place} has more cells than there are column names. "
            f'Put quotation marks around any value that holds "{self.separator}".',
            source=self.source,
        )
