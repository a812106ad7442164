"""Anyone's labelled transactions, read into attempts by the roles that their columns play."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..core.columns import Array
from ..core.errors import InputError, suggest
from ..core.settings import slug
from ..core.tables import Table
from ..core.tables.cells import Cells, compute, key
from ..core.tables.times import AmbiguousDatesError, read_times
from ..core.vocabulary import Category, Channel
from .features import ATTEMPT

# The names that each role usually goes by, the likeliest first.
ROLES = {
    "time": "timestamp, datetime, tx datetime, transaction time, transaction datetime, "
    "trans date trans time, transaction dt, time, transaction date, date, created at, created, "
    "step",
    "card": "card id, card number, cc num, pan, customer id, cardholder id, payer id, account id, "
    "user id, customer, cardholder, payer, card, account, user, name orig, card 1",
    "merchant": "merchant id, terminal id, payee id, store id, merchant, merchant name, terminal, "
    "payee, store, name dest",
    "amount": "amount, amount minor, amount cents, tx amount, transaction amount, transaction amt, "
    "amt",
    "label": "is fraud, fraud, tx fraud, label, fraudulent, fraud flag, class, target",
    "channel": "channel, entry mode",
    "category": "category, merchant category, mcc, product cd",
    "device": "device, device id",
    "distance": "distance km, distance, dist 1",
}
REQUIRED = "time", "label"

_FRAUD = {"1", "true", "t", "yes", "y", "fraud", "fraudulent"}
_GENUINE = {"0", "false", "f", "no", "n", "genuine", "legit", "legitimate", "normal", "not fraud"}


@dataclass
class Labelled:
    attempts: Array  # in time order, with the label as `is_reported`
    rows: Array  # each attempt's position in the file, from 0
    extras: Array  # a column for each further feature
    columns: dict[str, str]  # the file's name for each role that it fills
    features: list[str]  # the file's names for the extras
    source: object


def read_labelled(
    file: Path,
    columns: Mapping[str, str],
    features: Sequence[str] = (),
    day_first: bool | None = None,
    time_unit: float | None = None,
) -> Labelled:
    """`columns` names a role's column where the usual names would not; "" leaves a role out."""
    table = Table(file)
    names = _find_roles(table, columns)
    features = _find_features(table, features, names.values())
    day = table.find("date", "transaction date", "tx date")
    read = table.read([*names.values(), *features, *([day] if day else [])])
    cells = {role: read[name] for role, name in names.items()}
    if not len(cells["time"]):
        raise InputError("has no rows below its header.", source=file)
    used = [read[name].name for name in (*names.values(), *features)]
    if used.count(cells["label"].name) > 1:
        raise InputError("The label cannot be an input too. Check --column and --feature.")

    clock = _with_day(cells["time"], read[day]) if day else cells["time"]
    time = _times(clock, day_first, time_unit)
    amount = _amounts(cells["amount"]) if "amount" in cells else np.zeros(len(time))
    # Ties go by amount, since the order of a file's rows may follow its labels.
    rows = np.lexsort((amount, time))
    attempts = np.zeros(len(rows), ATTEMPT)
    attempts["time"], attempts["amount"] = time[rows], amount[rows]
    attempts["is_reported"] = _labels(cells["label"])[rows]
    for role in "card", "merchant":
        if role in cells:
            attempts[role] = _identities(cells[role], rows)
    attempts["device"] = _devices(cells["device"], rows) if "device" in cells else -1
    attempts["category"] = _categories(cells["category"], rows) if "category" in cells else -1
    attempts["channel"] = cells["channel"].map(_channel)[rows] if "channel" in cells else -1
    attempts["distance_km"] = (
        abs(_numbers(cells["distance"]))[rows] if "distance" in cells else np.nan
    )
    extras = np.array([_numbers(read[name])[rows] for name in features], np.float32)
    found = {role: column.name for role, column in cells.items()}
    extras = np.nan_to_num(extras.reshape(-1, len(rows)).T)
    return Labelled(attempts, rows, extras, found, features, file)


def _find_roles(table: Table, given: Mapping[str, str]) -> dict[str, str]:
    given = {slug(role): name.strip() for role, name in given.items()}
    for role in given.keys() - ROLES.keys():
        raise InputError(f'"{role}" is not a role. {suggest(role, ROLES)}', source="--column")
    taken = {table.find(name) for name in given.values()}
    names = {}
    for role, usual in ROLES.items():
        free = (name for name in map(table.find, usual.split(", ")) if name and name not in taken)
        if name := given.get(role, next(free, None)):
            names[role] = name
    if missing := [role for role in REQUIRED if role not in names]:
        options = " ".join(f"--column {role}=NAME" for role in missing)
        raise InputError(
            f"has no column that looks like the {' or the '.join(missing)}. Name it with {options}."
            f" Its columns are: {', '.join(table.names)}.",
            source=table.source,
        )
    return names


def _find_features(table: Table, patterns: Sequence[str], taken: Collection[str]) -> list[str]:
    """`V*` is every column that begins so and plays no role."""
    free = [name for name in table.names if name not in map(table.find, taken)]
    return [
        name
        for pattern in patterns
        for name in [n for n in free if fnmatchcase(n.lower(), pattern.lower())] or [pattern]
    ]


def _with_day(time: Cells, day: Cells) -> Cells:
    """The time, joined to the date column if it is a time of day alone."""
    if not re.match(r"\d\d?:\d\d", time.text[0].as_py()):
        return time
    days = compute.replace_substring_regex(day.text, r"[ T]00:00:00(\.0*)?$", "")
    return replace(time, values=compute.binary_join_element_wise(days, time.text, " "))


def _times(cells: Cells, day_first: bool | None, unit: float | None) -> Array:
    if unit is None and key(cells.name) == "step":
        raise InputError(
            f'counts time in steps, in the column "{cells.name}". Say how long one is, as in'
            " --time-unit 1h.",
            source=cells.source,
        )
    try:
        times = read_times(cells, day_first) if unit is None else _numbers(cells) * unit
    except AmbiguousDatesError as error:
        raise InputError(f"{error} Or say which with --day-first or --month-first.") from None
    cells.refuse(~(abs(times) < 1e11), "is not a time. Write it like 2026-11-27 14:30:00.")
    return times


def _numbers(cells: Cells) -> Array:
    """NaN for a blank."""
    is_boolean = pa.types.is_boolean(cells.values.type)
    numbers = cells.says("true").astype(float) if is_boolean else cells.numbers()
    if (unread := ~(abs(numbers) < 1e15)).any():
        odd = cells.take(unread)
        odd.refuse(~odd.says("^(|na|n a|nan|null)$"), "is not a number. Correct it.")
    return numbers


def _amounts(cells: Cells) -> Array:
    """Sizes in major units. Some files write spending as negative."""
    amounts = abs(_numbers(cells))
    cells.refuse(np.isnan(amounts), "is not an amount. Fill it in, or remove the row.")
    return amounts / 100 if key(cells.name).endswith(("minor", "cents")) else amounts


def _labels(cells: Cells) -> Array:
    def meaning(text: str) -> int:
        word = "" if text.startswith("-") else key(text).removesuffix(" 0").removesuffix(" 00")
        return 1 if word in _FRAUD else 0 if word in _GENUINE else -1

    labels = cells.map(meaning, np.int8)
    cells.refuse(labels < 0, "is not a label. Write 1 for fraud and 0 for genuine.")
    return labels == 1


def _in_order_met(codes: Array) -> Array:
    """Codes renumbered by first appearance, so that no later row can change an earlier one's."""
    first = np.full(codes.max() + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first.argsort().argsort()[codes]


def _identities(cells: Cells, rows: Array) -> Array:
    """Spacing does not count, though case does, as in tokens. A blank is a stranger each time."""
    codes, texts = cells.codes()
    spaced = compute.replace_substring_regex(texts, r"[\s\p{Z}]+", " ")
    codes = spaced.dictionary_encode().indices.to_numpy()[codes]
    return _in_order_met(np.where(cells.blank, len(texts) + np.arange(len(codes)), codes)[rows])


def _devices(cells: Cells, rows: Array) -> Array:
    is_none = cells.map(lambda text: text in ("", "-1"), bool)[rows]
    return np.where(is_none, -1, _in_order_met(cells.codes()[0][rows]))


def _categories(cells: Cells, rows: Array) -> Array:
    """Our own kinds keep their features. Others take the spare ones as met, then share one."""
    known = {name: position for position, name in enumerate(Category.slugs())}
    ours = cells.map(lambda text: known.get(slug(text), -1), np.int8)[rows]
    # The rules know electronics by name, so no other kind may stand in its place.
    spare = np.setdiff1d(np.arange(Category.OTHER), np.append(ours, Category.ELECTRONICS))
    if (is_foreign := ours < 0).any():
        met = _in_order_met(cells.codes()[0][rows][is_foreign])
        ours[is_foreign] = np.append(spare, Category.OTHER).take(met, mode="clip")
    return ours


def _channel(text: str) -> int:
    words = key(text).split()
    return next((channel for channel in Channel if channel.slug in words), -1)
