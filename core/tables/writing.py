"""CSV for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable, Sequence


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV that a spreadsheet opens with its accents intact, and in which no text is a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in (header, *rows))
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    if not isinstance(cell, str) or re.fullmatch(r"-\d[\d.,]*%?", cell):
        return cell
    return f"'{cell}" if re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", cell) else cell
