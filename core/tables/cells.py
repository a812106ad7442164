"""One column of a user's table, read as words or numbers as people really spell them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute

from ..columns import Array
from ..errors import InputError

compute: Any = pyarrow.compute  # its functions are made at import, where no type checker sees them

_UNIT = r"(?:[A-Z]{3}|[A-Z]{0,2}\p{Sc}|(?i:usd|eur|gbp|kr\.?|zł|kč|ft|lei|r[psm]?\.?|円|元|fr\.))?"
_NUMBER = rf"^\(?[-+]?{_UNIT}[-+(]?[\d.,]*\d[.,]?(?:[eE][-+]?\d\d?)?\)?{_UNIT}[-)]?$"
# Digits that can only be read with this decimal mark, and digits that either mark could explain.
_DECIMAL = {
    ".": r"^(\d*\.\d*(e[-+]?\d+)?|[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?)$",
    ",": r"^(\d*,\d*(e[-+]?\d+)?|[1-9]\d{0,2}(\.\d{3})+(,\d*)?)$",
}
_PLACEHOLDER = r"(?i)^(null|nan?|nat|#?n/a|none|<na>|\\N|)$"
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"


def key(text: str) -> str:
    """The one spelling in which names and words are compared: "Gebühr (EUR)" is "gebuhr eur"."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


@dataclass(frozen=True)
class Cells:
    """A column's values, with what it takes to name a bad one."""

    values: Any  # an Arrow array: text, unless the file has types of its own
    rows: Array  # as a spreadsheet numbers them
    name: str
    source: object
    usual_mark: str | None = None  # the decimal mark to assume where no cell shows it

    def __len__(self) -> int:
        return len(self.values)

    def take(self, mask: Array) -> Self:
        return replace(self, values=self.values.filter(mask), rows=self.rows[mask])

    @cached_property
    def text(self) -> Any:
        """Every cell as trimmed text. A blank is the empty string."""
        return compute.utf8_trim_whitespace(self.values.cast(pa.string()).fill_null(""))

    @property
    def blank(self) -> Array:
        return as_array(compute.equal(self.text, ""))

    @property
    def missing(self) -> Array:
        """Blank, or what a program writes for nothing. Not for countries: NA is Namibia."""
        return matches(self.codes()[1], _PLACEHOLDER)[self.codes()[0]]

    def codes(self) -> tuple[Array, Any]:
        """A number from 0 for each distinct text, and those texts as an Arrow array."""
        return as_array(self._encoded.indices), self._encoded.dictionary

    def holds(self, pattern: str) -> Array:
        """Whether a regular expression is found in each cell's text."""
        return matches(self.text, pattern)

    def says(self, pattern: str) -> Array:
        """Whether a regular expression is found in each cell's `key`."""
        return matches(self._keys, pattern)[self.codes()[0]]

    def found(self, pattern: str) -> Self:
        """The column with only what a regular expression finds in each cell's text."""
        codes, texts = self.codes()
        parts = compute.replace_substring_regex(texts, rf"(?s)^.*?({pattern}).*$", r"\1")
        parts = compute.if_else(matches(texts, pattern), compute.utf8_trim(parts, " .,:;!-"), "")
        return replace(self, values=parts.take(codes))

    def map(self, meaning: Callable[[str], Any], dtype: Any = None) -> Array:
        """What each cell means, asking once for each distinct text."""
        codes, texts = self.codes()
        return np.array([meaning(text) for text in texts.to_pylist()], dtype)[codes]

    def refuse(self, bad: Array, problem: str, error: type[InputError] = InputError) -> None:
        """Raise for the first cell that the mask marks, if there is one."""
        if bad.any():
            first = int(bad.argmax())
            others = f" (and {bad.sum() - 1:,} more)" if bad.sum() > 1 else ""
            place = f'row {self.rows[first]}{others}, column "{self.name}"'
            raise error(f'{place}: "{self.text[first].as_py()[:40]}" {problem}', source=self.source)

    def numbers(self, decimal_mark: str | None = None) -> Array:
        """Floats from "1,234.50", "1.234,50 €", "($3.45)" and the like. NaN for anything else.

        `decimal_mark` settles "1.234" where the column's other cells do not.
        """
        if pa.types.is_integer(self.values.type) or pa.types.is_floating(self.values.type):
            values = as_array(self.values).astype(float)
            return np.where(np.isfinite(values), values, np.nan)
        codes, digits, negative = self._digits
        mark = self.decimal_mark() or decimal_mark or self.usual_mark
        either = matches(digits, _EITHER)
        if mark is None:  # "1,200" is twelve hundred wherever amounts have two decimals
            self.refuse(
                (either & matches(digits, r"\."))[codes],
                "could be thousands or a fraction. Write amounts with two decimals, as in 1200.00.",
            )
        point, comma = (matches(digits, _DECIMAL[m]) for m in ".,")
        comma &= ~either | (mark == ",")
        plain = compute.if_else(
            comma,
            compute.replace_substring(compute.replace_substring(digits, ".", ""), ",", "."),
            compute.replace_substring(digits, ",", ""),
        )
        readable = point | comma | matches(digits, r"^\d+(e[-+]?\d+)?$")
        values = as_array(compute.if_else(readable, plain, "nan").cast(pa.float64()))
        return np.where(negative, -values, values)[codes]

    def decimal_mark(self) -> str | None:
        """The decimal mark, if the cells show one and only one."""
        digits = self._digits[1]
        telling = ~matches(digits, _EITHER)
        marks = [m for m, form in _DECIMAL.items() if (matches(digits, form) & telling).any()]
        return marks[0] if len(marks) == 1 else None

    @cached_property
    def _encoded(self) -> Any:
        return self.text.dictionary_encode()

    @cached_property
    def _keys(self) -> Any:
        return pa.array(map(key, self.codes()[1].to_pylist()), pa.string())

    @cached_property
    def _digits(self) -> tuple[Array, Any, Array]:
        """For each distinct text: its digits and marks alone, and whether it is negative."""
        codes, texts = self.codes()
        if not compute.all(compute.string_is_ascii(texts)).as_py():
            texts = compute.utf8_normalize(texts, "NFKC")
            texts = compute.replace_substring_regex(texts, "[−–—]", "-")
        texts = compute.replace_substring_regex(texts, r"[\s'’\x22]", "")
        digits = compute.replace_substring_regex(
            texts, r"^(?i:\W?([kf]r|r[ps])\.)?[^\d.,]*|\D+$", ""
        )
        digits = compute.if_else(matches(texts, _NUMBER), compute.ascii_lower(digits), "")
        return codes, digits, matches(texts, r"^\D*[-(]|-$")


def as_array(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


def matches(texts: Any, pattern: str) -> Array:
    return as_array(compute.match_substring_regex(texts, pattern))
