"""The cells of a labelled file, read as what their column's role needs."""

import re

import numpy as np
import pyarrow as pa

from ...core.columns import Array
from ...core.settings import slug
from ...core.tables.cells import Cells, compute, key
from ...core.vocabulary import Category, Channel

_FRAUD = "1|true|t|yes|y|fraud|fraudulent|chargeback|sim|si|oui|ja"
_GENUINE = "0|false|f|no|n|genuine|legit(imate)?|normal|valid|no[nt]? ?fraud(ulent)?|nao|non|nein"
# The first channel with one of its words in a cell is that cell's.
_CHANNELS = {
    Channel.CONTACTLESS: {"contactless", "tap", "nfc"},
    Channel.RECURRING: {"recurring", "subscription", "contauth"},
    Channel.CHIP: {"chip", "emv", "pin"},
    Channel.SWIPE: {"swipe", "swiped", "magstripe", "stripe", "magnetic"},
    Channel.KEYED: {"keyed", "manual", "moto"},
    Channel.ONLINE: {"online", "ecommerce", "commerce", "ecom", "web", "internet"},
}


def numbers(cells: Cells) -> Array:
    """NaN for a blank."""
    is_boolean = pa.types.is_boolean(cells.values.type)
    values = cells.says("true").astype(float) if is_boolean else cells.numbers()
    if (unread := ~(abs(values) < 1e15)).any():
        odd = cells.take(unread)
        odd.refuse(~(odd.missing | odd.says("^$")), "is not a number. Correct it.")
    return values


def amounts(cells: Cells) -> Array:
    """Sizes in major units. Some files write spending as negative."""
    sizes = abs(numbers(cells))
    cells.refuse(np.isnan(sizes), "is not an amount. Fill it in, or remove the row.")
    return sizes / 100 if key(cells.name).endswith(("minor", "cents")) else sizes


def label(text: str) -> int:
    """1 for fraud, 0 for genuine, and -1 for anything else."""
    word = "" if text.startswith("-") else key(text).removesuffix(" 0").removesuffix(" 00")
    return 1 if re.fullmatch(_FRAUD, word) else 0 if re.fullmatch(_GENUINE, word) else -1


def labels(cells: Cells) -> Array:
    meanings = cells.map(label, np.int8)
    cells.refuse(meanings < 0, "is not a label. Write 1 for fraud and 0 for genuine.")
    return meanings == 1


def channel(text: str) -> int:
    words = set(key(text).split())
    return next((channel for channel, ours in _CHANNELS.items() if words & ours), -1)


def is_nobody(cells: Cells) -> Array:
    """Blank, or what is written in place of an id."""
    codes, texts = cells.codes()
    is_word = compute.match_substring_regex(texts, r"(?i)^(unknown|missing|undefined|-+|\?|-1)$")
    return cells.missing | np.asarray(is_word)[codes]


def identities(cells: Cells) -> Array:
    """Spacing does not count, though case does, as in tokens. A blank is a stranger each time."""
    codes, texts = cells.codes()
    spaced = compute.replace_substring_regex(
        compute.utf8_normalize(texts, "NFKC"), r"[\s\p{Z}]+", " "
    )
    codes = spaced.dictionary_encode().indices.to_numpy()[codes]
    return np.where(is_nobody(cells), len(texts) + np.arange(len(codes)), codes)


def pairs(first: Array, second: Array) -> Array:
    """A code for each distinct pair of codes."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def in_order_met(codes: Array) -> Array:
    """Codes renumbered by first appearance, so that no later row can change an earlier one's."""
    first = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first.argsort().argsort()[codes]


def devices(cells: Cells, rows: Array) -> Array:
    return np.where(is_nobody(cells)[rows], -1, in_order_met(cells.codes()[0][rows]))


def categories(cells: Cells, rows: Array) -> Array:
    """Our own kinds keep their features. Others take the spare ones as met, then share one."""
    known = {name: position for position, name in enumerate(Category.slugs())}
    ours = cells.map(lambda text: known.get(slug(text), -1), np.int8)[rows]
    # The rules know electronics by name, so no other kind may stand in its place.
    spare = np.setdiff1d(np.arange(Category.OTHER), np.append(ours, Category.ELECTRONICS))
    if (is_foreign := ours < 0).any():
        met = in_order_met(cells.codes()[0][rows][is_foreign])
        ours[is_foreign] = np.append(spare, Category.OTHER).take(met, mode="clip")
    return ours
