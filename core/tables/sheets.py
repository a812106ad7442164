"""The kinds of file that hold a table, each reduced to a header and columns read on demand."""

import gzip
import io
import re
import zipfile
import zlib
from typing import Any

import pyarrow as pa

from ..errors import InputError
from .delimited import open_delimited
from .header import HEAD_ROWS, Sheet, check_rows, find_header

WORKBOOK_CELL_LIMIT = 60_000_000
UNPACKED_TIMES_LIMIT = 4  # an archive may unpack to this many times the limit on a file


def open_sheets(
    data: bytes, source: object, limit_bytes: int, encoding: str | None = None
) -> list[Sheet]:
    """The file's table, in parts if it is a ZIP of several. The content tells the kind."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit_bytes + 1)
            _check_unpacked(len(data), limit_bytes, source)
        if data.startswith(b"PK\x03\x04"):
            return _archive(data, source, limit_bytes, encoding)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise InputError("is damaged or has a password. Save it again.", source=source) from None
    if data.startswith(b"PAR1"):
        return [_parquet(data, source)]
    if data.startswith(b"%PDF"):
        raise InputError("is a PDF. Download the report as CSV or Excel instead.", source=source)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return [_workbook(data, source)]
    return [open_delimited(data, source, encoding)]


def _archive(data: bytes, source: object, limit_bytes: int, encoding: str | None) -> list[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    names = archive.namelist()
    is_workbook = "[Content_Types].xml" in names or "content.xml" in names
    limit_bytes *= UNPACKED_TIMES_LIMIT if is_workbook else 1
    _check_unpacked(sum(member.file_size for member in archive.infolist()), limit_bytes, source)
    if is_workbook:
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, names):
            _check_extent(archive.open(name).read(4096), source)
        return [_workbook(data, source)]
    parts = sorted(filter(re.compile(r"(?i)(?!__MACOSX).*\.(csv|tsv|tab|txt)").fullmatch, names))
    if not parts:
        raise InputError("is a ZIP file with no CSV file in it.", source=source)
    return [open_delimited(archive.read(name), f"{source}: {name}", encoding) for name in parts]


def _check_unpacked(size_bytes: int, limit_bytes: int, source: object) -> None:
    if size_bytes > limit_bytes:
        raise InputError(f"unpacks to over the limit of {limit_bytes / 1e6:g} MB.", source=source)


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
        return [*map(_plain, file.read([header[position] for position in positions]).columns)]

    return Sheet(header, 1, read, ".")


def _plain(column: Any) -> Any:
    """Numbers, times and truth values stay as they are. All else becomes text."""
    if pa.types.is_primitive(column.type):
        return column
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # a UUID, raw bytes, a list
        texts = [None if value is None else str(value) for value in column.to_pylist()]
        return pa.chunked_array([texts], pa.string())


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
    columns = [[cell or "" for cell in column[:HEAD_ROWS].to_pylist()] for column in cells]
    head = list(zip(*columns, strict=True))
    header, start = find_header(head, source)
    several = sum(sheet.height > 0 for sheet in sheets) > 1
    note = f'Only the longest sheet, "{sheet.name}", was read.' if several else None
    return Sheet(header, start + 1, lambda at: [cells[p][start:] for p in at], ".", note)
