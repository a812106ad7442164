"""Which column plays each role. A name proposes a column, and its values decide."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...core.errors import InputError, suggest
from ...core.settings import slug
from ...core.tables import TableFile
from ...core.tables.cells import Cells, key
from ...core.tables.survey import Survey
from ...core.tables.times import read_clock
from . import values
from .roles import CLOCK, NOT_THE_PAYMENT, ROLES, ColumnRole

Roles = Mapping[str, ColumnRole]

_TIMES = "time", "date", "year", "step"  # any of these can say when
# The roles that matter, each with any that can take its place.
_NEEDED = _TIMES, ("label",), ("card", "cardholder"), ("merchant",), ("amount",)
_IDS = "card", "cardholder", "merchant", "device"


@dataclass
class FoundColumns:
    cells: dict[str, Cells]  # of every column that was read, by name
    roles: dict[str, Cells] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # of columns that were passed over

    @cached_property
    def survey(self) -> Survey:
        return Survey({cells.name: cells for cells in self.cells.values()}, names={})

    def sample(self, cells: Cells) -> Cells:
        """Some of a column's cells: those that are filled in, if any are."""
        sample = self.survey.columns[cells.name]
        return sample if sample.missing.all() else sample.take(~sample.missing)


def find_columns(
    table: TableFile,
    given: Mapping[str, str],
    also: Iterable[str] = (),
    roles: Roles = ROLES,
    required: tuple[str, ...] = ("time", "label"),
) -> FoundColumns:
    """`given` names a role's column, or with "" leaves the role out. `also` are read too."""
    given = {slug(role): name.strip() for role, name in given.items()}
    for role in given.keys() - roles.keys():
        raise InputError(f'"{role}" is not a role. {suggest(role, roles)}', source="--column")
    if "card" in given:
        given.setdefault("cardholder", "")
    taken = {table.find(name) for name in given.values()}
    free = [name for name in table.names if name not in taken]
    proposed = {role: proposed_columns(table, role, roles[role], free) for role in roles}
    proposed |= {role: [name] if name else [] for role, name in given.items()}
    # With no name to go by, every column must be looked at.
    is_lost = not any(proposed[role] for role in _TIMES)
    is_lost |= "label" in required and not proposed["label"]
    names = [name for names in proposed.values() for name in names]
    found = FoundColumns(table.read([*names, *also, *(free if is_lost else [])]))
    if not len(next(iter(found.cells.values()))):
        raise InputError("has no rows below its header.", source=table.source)
    misfits = {}
    for role, names in proposed.items():
        if misfit := _choose(found, table, role, roles[role], names, role in given):
            misfits[role] = misfit
    time, date = found.roles.get("time"), found.roles.get("date")
    if time and date and "time" not in given and read_clock(found.sample(time)) is None:
        # Two columns each tell a whole time. The one that is more surely the payment's is kept.
        is_surer = date.name in _usual(table, roles["date"]) and time.name not in _usual(
            table, roles["time"]
        )
        del found.roles["time" if is_surer or "date" in given else "date"]
    if not (found.roles.keys() & _TIMES or "time" in given):
        _find_times_by_value(found)
    _check_complete(found, table, misfits, required)
    return found


def _words(name: str) -> str:
    """A name's words, whether it joins them with spaces, underscores or capitals."""
    return key(re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name))


def _usual(table: TableFile, about: ColumnRole) -> list[str]:
    return list(filter(None, map(table.find, about.names.split(", "))))


def proposed_columns(table: TableFile, role: str, about: ColumnRole, free: list[str]) -> list[str]:
    # A column such as "chargeback amount" is known only afterwards, and would give the label away.
    barred = NOT_THE_PAYMENT + ("" if role == "label" else f"|{ROLES['label'].words}")
    others = [
        name
        for name in free
        if re.search(about.words, _words(name)) and not re.search(barred, _words(name))
    ]
    return [name for name in dict.fromkeys(_usual(table, about) + others) if name in free]


def _choose(
    found: FoundColumns,
    table: TableFile,
    role: str,
    about: ColumnRole,
    names: list[str],
    is_given: bool,
) -> str | None:
    """Gives the role to the first column that fits. Returns why a likely one did not."""
    usual, misfits, fitting = _usual(table, about), [], []
    for name in names:
        cells = found.cells[name]
        if not is_given and any(cells is other for other in found.roles.values()):
            continue
        holds = about.misfit(sample := found.sample(cells))
        if role == "label" and not (is_given or name in usual) and not _marks_a_few(sample):
            continue  # such as "chargeback amount" or "fraud check passed"
        if not holds or (is_given and role not in _IDS):  # a bad cell is then named as it is read
            fitting.append(name)
        elif is_given:
            raise InputError(_cannot_be(role, cells, holds), source=table.source)
        elif name in usual:
            misfits.append(_cannot_be(role, cells, holds))
            found.notes.append(f'"{name}" was not used as the {role}: it holds {holds}.')
    if role == "label" and fitting[1:] and fitting[0] not in usual:
        options = " or ".join(_option(role, name) for name in fitting)
        raise InputError(f"has several columns like a label. Add {options}.", source=table.source)
    if fitting:
        found.roles[role] = found.cells[fitting[0]]
    return next(iter(misfits), None)


def _marks_a_few(sample: Cells) -> bool:
    labels = sample.map(values.label)
    return bool((labels >= 0).all() and (labels == 1).mean() < 0.6)


def _cannot_be(role: str, cells: Cells, holds: str) -> str:
    or_none = f", or go without with --column {role}=" if role in _IDS else "."
    return (
        f'cannot have the column "{cells.name}" as its {role}: it holds {holds}. Name another with'
        f" --column {role}=NAME{or_none}"
    )


def _option(role: str, name: str) -> str:
    return f"--column {role}={name}" if name.isidentifier() else f'--column "{role}={name}"'


def _dates(found: FoundColumns) -> list[Cells]:
    """Any number could pass for a date, so only those that are spelled as dates count."""
    survey = found.survey
    names = (name for name in survey.columns if name not in survey.figures)
    return [found.cells[name] for name in names if survey.holds_dates(name)]


def _find_times_by_value(found: FoundColumns) -> None:
    """The only column of dates, and the only one of times of day, whatever they are called."""
    dates = _dates(found)
    clocks = [cells for cells in found.cells.values() if found.sample(cells).holds(CLOCK).all()]
    if len(dates) == 1 and not re.search(r"birth|dob|exp|open|sign", _words(dates[0].name)):
        found.roles["date"] = dates[0]
        if len(clocks) == 1:
            found.roles["time"] = clocks[0]


def _check_complete(
    found: FoundColumns, table: TableFile, misfits: dict[str, str], required: tuple[str, ...]
) -> None:
    """Stops where a role that matters has no column."""
    lacking = {role for roles in _NEEDED if not found.roles.keys() & roles for role in roles}
    for role, misfit in misfits.items():
        if role in lacking and role != "year":  # which could not have given a time by itself
            raise InputError(misfit, source=table.source)
    if missing := [role for role in required if role in lacking]:
        options = " ".join(f"--column {role}=NAME" for role in missing)
        hints = "".join(_hint(found, role) for role in missing)
        raise InputError(
            f"has no column that looks like the {' or the '.join(missing)}.{hints} Name it with"
            f" {options}. Its columns are: {', '.join(table.names)}.",
            source=table.source,
        )


def _hint(found: FoundColumns, role: str) -> str:
    """Values alone cannot tell a label from any other yes or no, so they only suggest it."""
    if role == "time":
        likely = _dates(found)
    elif role != "label":
        likely = []
    else:
        binary = (cells for cells in found.cells.values() if len(cells.codes()[1]) == 2)
        likely = [cells for cells in binary if (cells.map(values.label) >= 0).all()]
        likely.sort(key=lambda cells: values.labels(cells).mean())  # fraud is rare
    options = " or ".join(_option(role, cells.name) for cells in likely[:4])
    return f" By its values it could be {options}." if likely else ""
