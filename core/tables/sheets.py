"""The kinds of file that hold a table, each reduced to a header and columns read on demand."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from ..text import decode

ROW_LIMIT = 20_000_000
COLUMN_LIMIT = 2_000
WORKBOOK_CELL_LIMIT = 60_000_000
UNPACKED_TIMES_LIMIT = 4  # an archive may unpack to this many times the limit on a file

_HEAD_ROWS = 60
_HEAD_BYTES = 120_000
_NO_SEPARATOR = "\x1f"
_FIGURE = re.compile(r"\W*([A-Z]{3})?\W*\d[\d\W]*([A-Z]{1,3}[\d\W]*)?")

Grid = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    first_row: int  # of the data, counted from 1
    read: Callable[[list[int]], list[Any]]  # the columns at these positions, as chunked arrays
    usual_mark: str | None = None
    note: str | None = None


def open_sheets(data: bytes, source: object, limit_bytes: int) -> list[Sheet]:
    """The file's table, in parts if it is a ZIP of several. The content tells the kind."""
    if data.startswith(b"PAR1"):
        return [_parquet(data, source)]
    if data.startswith(b"%PDF"):
        raise InputError("is a PDF. Download the report as CSV or Excel instead.", source=source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return [_workbook(data, source)]
    if not data.startswith(b"PK\x03\x04"):
        return [_delimited(data, source)]
    try:
        return _archive(data, source, limit_bytes)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError("is damaged or has a password. Save it again.", source=source) from None


def _archive(data: bytes, source: object, limit_bytes: int) -> list[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    is_workbook = "[Content_Types].xml" in names or "content.xml" in names
    limit_bytes *= UNPACKED_TIMES_LIMIT if is_workbook else 1
    if sum(member.file_size for member in archive.infolist()) > limit_bytes:
        raise InputError(f"unpacks to over the limit of {limit_bytes / 1e6:g} MB.", source=source)
    if is_workbook:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, names):
            _check_extent(archive.open(name).read(4096), source)
        return [_workbook(data, source)]
    parts = sorted(filter(re.compile(r"(?i)(?!__MACOSX).*\.(csv|tsv|tab|txt)").fullmatch, names))
    if not parts:
        raise InputError("is a ZIP file with no CSV file in it.", source=source)
    return [_delimited(archive.read(name), f"{source}: {name}") for name in parts]


def _check_extent(sheet_start: bytes, source: object) -> None:
    """One stray cell far from the rest makes a small file into billions of cells."""
    if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', sheet_start):
        width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
        if width * int(corner[2]) > WORKBOOK_CELL_LIMIT:
            raise InputError(
                f"reaches cell {corner[1].decode()}{corner[2].decode()}, over the limit of "
                f"{WORKBOOK_CELL_LIMIT:,} cells. Save the table as CSV.",
                source=source,
            )


def _parquet(data: bytes, source: object) -> Sheet:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    check_rows(file.metadata.num_rows, source)
    header = file.schema_arrow.names

    def read(positions: list[int]) -> list[Any]:
        columns = file.read([header[position] for position in positions]).columns
        return [c if pa.types.is_primitive(c.type) else c.cast(pa.string()) for c in columns]

    return Sheet(header, 1, read, ".")


def _workbook(data: bytes, source: object) -> Sheet:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        sheet = max(sheets, key=lambda sheet: (sheet.visible == "visible", sheet.height))
        cells = pa.table(sheet.to_arrow()).columns
    except (fastexcel.FastExcelError, ValueError):
        raise InputError("cannot be opened as a workbook. Save it as CSV.", source=source) from None
    columns = [[cell or "" for cell in column[:_HEAD_ROWS].to_pylist()] for column in cells]
    head = list(zip(*columns, strict=True))
    header, start = _find_header(head, source)
    several = sum(sheet.height > 0 for sheet in sheets) > 1
    note = f'Only the longest sheet, "{sheet.name}", was read.' if several else None
    return Sheet(header, start + 1, lambda at: [cells[p][start:] for p in at], ".", note)


def _delimited(data: bytes, source: object) -> Sheet:
    if not _is_utf8(data):
        data = decode(data, source).encode()
    if b"\0" in data[:16]:
        raise InputError("is not a table. Save it as CSV in UTF-8, or as Excel.", source=source)
    lines = io.StringIO(data[:_HEAD_BYTES].decode("utf-8-sig", "ignore"), newline="").readlines()
    separator = max(",;\t|" + _NO_SEPARATOR, key=lambda mark: _fit(_split(lines, mark)[0], mark))
    if data.count(b'"') % 2:
        _check_quotes(data, separator, source)
    head, ends = _split(lines, separator)
    header, start = _find_header(head, source)
    widths = Counter(len(row) for row in head[start:] if len(row) > 1)
    width = max(widths, key=widths.__getitem__, default=len(header))
    above = "".join(lines[: ends[start - 1]]).encode()
    body = pa.py_buffer(data)[data.index(above) + len(above) :]
    reader = _Delimited(body, separator, width, len(header), start + 1, source)
    return Sheet(header, start + 1, reader.read)


def _is_utf8(data: bytes) -> bool:
    """Checked in place: decoding a large file would copy it three times for nothing."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    try:
        text = pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(data)])
        text.validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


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
    rows = [(row, reader.line_num) for row in islice(reader, _HEAD_ROWS)]
    return [row for row, _ in rows], [end for _, end in rows]


def _fit(head: Grid, separator: str) -> tuple[float, int]:
    """How well a separator explains the first rows: the rows it splits, then the names it finds."""
    if not head or separator == _NO_SEPARATOR:
        return 0.25, 1
    top = _header_position(head)
    rows = [row for row in head[top:] if any(row)]
    if len(head[top]) < 2 or not rows:
        return 0, 0
    return round(sum(len(row) > 1 for row in rows) / len(rows) * 2) / 2, _words(head[top])


def _words(row: Sequence[str]) -> int:
    return len({cell for cell in row if cell.strip() and not _FIGURE.fullmatch(cell[:80])})


def _has_digit(row: Sequence[str]) -> bool:
    return any(map(str.isdigit, "".join(row)))


def _header_position(head: Grid) -> int:
    """Titles have fewer words than the header, and so have data rows, which hold figures."""

    def likeness(position: int) -> tuple[int, bool]:
        row, below = head[position], head[position + 1 : position + 2]
        figures = sum(bool(_FIGURE.fullmatch(cell[:80])) for cell in row)
        return _words(row) * 2 - (figures > 0), any(map(_has_digit, below))

    return max(range(len(head)), key=likeness)


def _find_header(head: Grid, source: object) -> tuple[list[str], int]:
    """The column names, and the position of the first row of data."""
    if not any(cell.strip() for row in head for cell in row):
        raise InputError("is empty. Export it again.", source=source)
    top = _header_position(head)
    header = [" ".join(cell.split()) for cell in head[top]]
    if len(header) > COLUMN_LIMIT:
        raise InputError(f"is over the limit of {COLUMN_LIMIT:,} columns.", source=source)
    if not _words(header) or any(re.fullmatch(r"\W*\d+[-/.,]\d[\d\W]*", name) for name in header):
        raise InputError("has no row of column names. Add one above the data.", source=source)
    below = [_has_digit(row) for row in head[top + 1 : top + 3]]
    return header, top + (2 if below == [False, True] else 1)  # past a row of units


def check_rows(count: int, source: object) -> None:
    if count > ROW_LIMIT:
        raise InputError(f"is over the limit of {ROW_LIMIT:,} rows.", source=source)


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
        return [] if len(row) == 1 and _words(row) else row  # a footnote is no data

    def _too_long(self, place: int) -> InputError:
        return InputError(
            f"row {self.first_row + place} has more cells than there are column names. "
            f'Put quotation marks around any value that holds "{self.separator}".',
            source=self.source,
        )
