"""Reading `--vary KEY=V1,V2,...`, where a comma may also group thousands or be a decimal point."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from ...core.errors import InputError
from ...core.settings import slug
from ..scenario.files import parse_value

# "key=a,b,c" as on the command line, or a mapping of dotted keys to lists.
Variations = Iterable[str] | Mapping[str, Any]

LONGEST_TEXT = 100_000

# From the surest to the least sure. The first kind that a list contains is its separator.
_SEPARATORS = (
    r";",
    r",\s+|(?<!\d),|,(?!\d)",  # any comma but one between digits, if one has a space or $ after it
    r"(?<!\d),|,(?!0\d\d(?!\d))",  # any comma but the one in 5,000
)


def parse_variations(vary: Variations) -> dict[str, list[Any]]:
    if isinstance(vary, Mapping):
        pairs = [(str(key), values) for key, values in vary.items()]
    else:
        pairs = [text.partition("=")[::2] for text in ([vary] if isinstance(vary, str) else vary)]
    found: dict[str, list[Any]] = {}
    for typed, values in pairs:
        key = typed.strip()
        if slug(key) in map(slug, found):
            raise InputError(f"--vary {key}: is given twice. List all its values in one.")
        try:
            listed = isinstance(values, Iterable) and not isinstance(values, str)
            found[key] = list(values) if listed else [*map(parse_value, split_values(str(values)))]
        except InputError as error:
            raise error.within(f"--vary {key}") from None
        if not found[key]:
            raise InputError(f'--vary {key}: has no values. Write it like "fraud.rate=0.1%,1%".')
    if not found:
        raise InputError('Give a setting to vary, as in --vary "fraud.rate=0.1%,1%".')
    return found


def split_values(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"is over the limit of {LONGEST_TEXT:,} characters.")
    outer = _outside_brackets(text := text.strip(" ,;"))
    sure = 0 if ";" in outer else 1 if re.search(r",[\s$]", outer) else 2
    cuts = [-1, *(match.start() for match in re.finditer(_SEPARATORS[sure], outer)), len(text)]
    values = [value for a, b in pairwise(cuts) if (value := text[a + 1 : b].strip())]
    if sure == 2 and outer == text and _may_be_cut_numbers(values):
        raise InputError(
            f'"{text[:100]}" could be read in two ways, as a comma can be part of a number.'
            ' Put a semicolon between the values, in quotes, as in "KEY=1,500;2,500".'
        )
    return values


def _outside_brackets(text: str) -> str:
    """`text` with whatever is quoted or bracketed blanked out."""
    text = re.sub(r"\"[^\"]*\"|(?<!\w)'[^']*'", lambda quoted: "_" * len(quoted[0]), text)
    depth, letters = 0, []
    for letter in text:
        depth += letter in "[{"
        letters.append("_" if depth > 0 else letter)
        depth -= letter in "]}"
    return "".join(letters)


def _may_be_cut_numbers(values: list[str]) -> bool:
    """The list looks wrong as it was cut, and more even with some neighbours joined again.

    So 100,200,300 and 64,128,32 are three values each, but 1,500,2,500 is in doubt.
    """
    text = "|".join(values).replace(",", "")
    joined = re.sub(r"(?<![\d.])([1-9]\d?)\|(\d{3})(?!\d)", r"\1\2", text)  # 1|500
    joined = re.sub(r"(?<![\d.])(\d+)\|(\d+\s*[^\d\s.|])", r"\1.\2", joined)  # 0|5%
    apart, together = _sizes(text), _sizes(joined)
    in_order = apart in (sorted(set(apart)), sorted(set(apart), reverse=True))
    looks_right = in_order and not any("," in value for value in values)
    return not looks_right and len(together) > 1 and _spread(together) < _spread(apart)


def _sizes(text: str) -> list[float]:
    return [float(size[0]) for part in text.split("|") if (size := re.search(r"\d*\.?\d+", part))]


def _spread(sizes: list[float]) -> float:
    return max(sizes) / min(sizes) if min(sizes) else math.inf
