"""A look at every column of a table, to tell each one's role from its name and its values."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..columns import Array
from ..errors import InputError
from ..units import DAY
from .cells import Cells, key
from .times import read_times

SAMPLE_ROWS = 2_000
PLAUSIBLE_SECONDS = (20 * 365 * DAY, 130 * 365 * DAY)  # a date from 1990 to 2100

# The currencies that are told from other sets of three capitals, such as VAT, TOP and ALL.
CURRENCY_CODES = (
    "AED|ARS|AUD|BDT|BGN|BHD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|GHS|HKD|HUF|IDR|ILS|INR|"
    "ISK|JOD|JPY|KES|KRW|KWD|LKR|MAD|MXN|MYR|NGN|NOK|NZD|OMR|PEN|PHP|PKR|PLN|QAR|RON|RSD|RUB|SAR|"
    "SEK|SGD|THB|TRY|TWD|UAH|USD|UYU|VND|ZAR"
)
_UNIT = re.compile(rf"(?i)[(\[（].*[)\]）]|[ _](in[ _])?({CURRENCY_CODES}|cents|pence|minor|utc)$")
_BREAK = r"[\s[:punct:]]"
_STRETCH_ROWS = 50
_FEW_VALUES = 40
_COIN = 0.0151  # two roundings to the cent


def any_of(words: Iterable[str], start: str = f"(^|{_BREAK})") -> str:
    """A pattern that finds any of these patterns as whole words, in a text or in its `key`."""
    return rf"(?i){start}({_unaccented('|'.join(words))})($|{_BREAK})"


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


class Survey:
    def __init__(self, columns: Mapping[str, Cells], names: Mapping[str, Sequence[str]]) -> None:
        """`names` has, by role, patterns for a whole name in lower case with no spaces."""
        count = len(next(iter(columns.values())))
        # Stretches from all through the file, so that rows are seen beside their neighbours.
        chosen = np.arange(count) // _STRETCH_ROWS % (count // SAMPLE_ROWS + 1) == 0
        self.columns = {name: cells.take(chosen) for name, cells in columns.items()}
        self.rows = next(iter(columns.values())).rows
        self._names = names
        self._spellings = {
            name: {key(each).replace(" ", "") for each in (name, _UNIT.sub("", name))}
            for name in columns
        }

    def ranks(self, role: str) -> dict[str, int]:
        """The columns named for a role, best first, each with the position of its pattern."""
        found: dict[str, int] = {}
        for rank, pattern in enumerate(self._names[role]):
            fits = re.compile(_unaccented(pattern)).fullmatch
            for name, spellings in self._spellings.items():
                if any(map(fits, spellings)):
                    found.setdefault(name, rank)
        return found

    def named(self, *roles: str) -> list[str]:
        return [*dict.fromkeys(name for role in roles for name in self.ranks(role))]

    def share(self, name: str, pattern: str) -> float:
        """Of the cells that are filled in, the share whose `key` holds a pattern."""
        cells = self.columns[name]
        filled = ~cells.missing
        return float(cells.says(pattern)[filled].mean()) if filled.any() else 0.0

    @cached_property
    def categories(self) -> list[str]:
        """The columns of a few words that repeat. "Visa 1234" and "Visa 5678" are one."""
        return [
            name
            for name, cells in self.columns.items()
            if name not in self.figures
            and not cells.missing.all()
            and len({re.sub(r"\d+", "", t) for t in cells.codes()[1].to_pylist()}) <= _FEW_VALUES
        ]

    @cached_property
    def figures(self) -> dict[str, Array]:
        """The columns that are mostly numbers, with zero for any other cell."""
        found = {}
        for name, cells in self.columns.items():
            values = cells.numbers(".")
            filled = ~cells.missing & cells.holds(r"[\pL\pN]")
            if filled.any() and np.isfinite(values[filled]).mean() >= 0.5:
                found[name] = np.nan_to_num(values)
        return found

    def equal_to(self, values: Array, among: Iterable[str], where: Array) -> str | None:
        """The column that has these amounts, whatever their sign, on nearly all of some rows."""
        for name in among if where.any() else ():
            if (abs(abs(self.figures[name]) - abs(values))[where] < _COIN).mean() >= 0.9:
                return name
        return None

    def holds_dates(self, name: str) -> bool:
        cells = self.columns[name]
        try:
            times = read_times(cells)[~cells.missing]
        except InputError:  # they are dates, but their order is in doubt
            return bool(cells.holds(r"\d[-/.]\d+[-/.]\d").any())
        plausible = (times > PLAUSIBLE_SECONDS[0]) & (times < PLAUSIBLE_SECONDS[1])
        return plausible.sum() * 2 > len(times)

    def holds_currencies(self, name: str) -> bool:
        cells = self.columns[name]
        named = cells.holds(
            rf"(?i)^({CURRENCY_CODES}|[A-Z]{{0,2}}\p{{Sc}}|euros?|dollars?|pounds|sterling)$"
        )
        return bool(named.any() and named[~cells.missing].mean() >= 0.8)
