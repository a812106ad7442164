"""Anyone's labelled transactions, read into attempts by the roles that their columns play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from ...core.columns import Array
from ...core.errors import InputError
from ...core.tables import TableFile
from ...core.tables.cells import Cells
from ..features.catalogue import ATTEMPT
from . import moments, values
from .columns import find_columns


@dataclass
class Labelled:
    attempts: Array  # in time order, with the label as `is_reported`
    rows: Array  # each attempt's position in the file, from 0
    extras: Array  # a column for each further feature
    columns: dict[str, str]  # the file's name for each role that it fills
    features: list[str]  # the file's names for the extras
    notes: list[str]  # what was passed over, and how the file was read
    source: object


def read_labelled(
    file: Path,
    columns: Mapping[str, str],
    features: Sequence[str] = (),
    day_first: bool | None = None,
    time_unit: float | None = None,
    encoding: str | None = None,
) -> Labelled:
    """`columns` names a role's column where the file does not show it; "" leaves a role out."""
    table = TableFile(file, encoding=encoding)
    found = find_columns(table, columns, _matching(features, table.names))
    notes = [*table.notes, *found.notes]
    time, cells = moments.read_moments(found.roles, day_first, time_unit, notes)
    cells |= card_columns(found.roles)
    others = "merchant", "amount", "label", "channel", "category", "device", "distance"
    cells |= {role: found.roles[role] for role in others if role in found.roles}
    names = {role: column.name for role, column in cells.items()}
    for name in filter(None, map(str.strip, columns.values())):
        if table.find(name) not in names.values():
            used = ", ".join(f"{role}={name}" for role, name in names.items())
            raise InputError(f'"{name}" adds nothing to {used}. Leave it out.', source="--column")
    features = _matching(features, [name for name in table.names if name not in names.values()])
    extras = [found.cells.get(name) or table.read([name])[name] for name in features]
    if [*names.values(), *(column.name for column in extras)].count(names["label"]) > 1:
        raise InputError("The label cannot be an input too. Check --column and --feature.")
    for role in "card", "merchant":
        if role in cells and (blanks := values.is_nobody(cells[role]).sum()):
            notes.append(f"The {role} is blank in {blanks:,} of the rows, so each has a new one.")

    amount = values.amounts(cells["amount"]) if "amount" in cells else np.zeros(len(time))
    # Ties go by amount, since the order of a file's rows may follow its labels.
    rows = np.lexsort((amount, time))
    attempts = _attempts(cells, rows)
    attempts["time"], attempts["amount"] = time[rows], amount[rows]
    matrix = np.array([values.numbers(column)[rows] for column in extras], np.float32)
    matrix = np.nan_to_num(matrix.reshape(-1, len(rows)).T)
    return Labelled(attempts, rows, matrix, names, features, notes, file)


def _matching(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """`V*` is every name that begins so."""
    return [
        name
        for pattern in patterns
        for name in [n for n in names if fnmatchcase(n.lower(), pattern.lower())] or [pattern]
    ]


def card_columns(roles: dict[str, Cells]) -> dict[str, Cells]:
    """A cardholder stands in for a missing card, and completes an index or last four digits."""
    card, holder = roles.get("card"), roles.get("cardholder")
    if card is None or holder is None:
        return {"card": either} if (either := card or holder) else {}
    # A full number under two names is one card, and perhaps a stolen one.
    if not (card.holds(r"^\W*\d{0,4}(\.0)?$") | card.missing).all():
        return {"card": card}
    cards = values.identities(card)
    is_shared = values.pairs(values.identities(holder), cards).max() >= 1.2 * len(np.unique(cards))
    return {"card": card, "cardholder": holder} if is_shared else {"card": card}


def numbered(cells: dict[str, Cells], role: str, rows: Array) -> Array:
    """The card or the merchant of some rows, counted from 0 as they are met."""
    codes = values.identities(cells[role])
    if role == "card" and "cardholder" in cells:
        codes = values.pairs(values.identities(cells["cardholder"]), codes)
    return values.in_order_met(codes[rows])


def _attempts(cells: dict[str, Cells], rows: Array) -> Array:
    attempts = np.zeros(len(rows), ATTEMPT)
    attempts["is_reported"] = values.labels(cells["label"])[rows]
    for role in "card", "merchant":
        if role in cells:
            attempts[role] = numbered(cells, role, rows)
    for name in "device", "category", "channel":
        attempts[name] = -1
    attempts["distance_km"] = np.nan
    if "device" in cells:
        attempts["device"] = values.devices(cells["device"], rows)
    if "category" in cells:
        attempts["category"] = values.categories(cells["category"], rows)
    if "channel" in cells:
        attempts["channel"] = cells["channel"].map(values.channel)[rows]
    if "distance" in cells:
        attempts["distance_km"] = abs(values.numbers(cells["distance"]))[rows]
    return attempts
