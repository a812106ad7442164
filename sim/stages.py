"""A run is a line of stages: world, defence, authorization, books, report.

Each is handed only the settings that it names, so its result can depend on nothing else but the
stages before it.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from ..core.settings import Settings
from ..fraud.attacks.settings import Tactics
from ..fraud.settings import DefenceSettings
from .scenario.schema import Scenario

Table = TypeVar("Table", bound=Settings)


class Stage(NamedTuple):
    name: str
    reads: tuple[str, ...]  # keys, and whole tables

    def settings(self, scenario: Scenario) -> Scenario:
        """The scenario with every other setting at its default."""
        return _only(scenario, self.reads)

    def eras(self, scenario: Scenario) -> list[tuple[float, Scenario]]:
        """The same from the start, and from each dated change on."""
        return [(since, self.settings(era)) for since, era in scenario.eras()]


def _keys(table: str, model: type[Settings]) -> list[str]:
    return [f"{table}.{key}" for key in model.keys_by_name()]


_CLOCK = ("seed", "start", "duration")

# Plans and programmes are chosen here, since merchants and cards keep them.
WORLD = Stage(
    "world",
    (
        *(*_CLOCK, "population", "traffic", "fees.rates", "fees.plan"),
        *(*_keys("fraud", Tactics), "fraud.waves", "fraud.changes", "fraud.false_reports"),
        *("merchants", "issuers", "changes"),
    ),
)
# It draws the world's earlier traffic for itself.
DEFENCE = Stage(
    "defence",
    (
        *(*WORLD.reads, *_keys("fraud", DefenceSettings)),
        *("customers.abandon_challenge", "customers.thief_passes_challenge"),
    ),
)
# Clearing is part of it, since what clears changes the funds that later payments find.
AUTHORIZATION = Stage(
    "authorization",
    (
        *(*_CLOCK, "customers", "fraud.lower_to", "fraud.give_up", "incidents", "background"),
        *("pos", "gateway", "processor", "network", "issuer", "processors", "issuers"),
        *("lifecycle", "disputes", "settlement.cutoff"),
    ),
)
BOOKS = Stage(
    "books", (*_CLOCK, "fees", "rewards", "issuing", "settlement", "merchants", "processors")
)
REPORT = Stage("report", tuple(Scenario.keys_by_name()))  # it lists every assumption

STAGES = (WORLD, DEFENCE, AUTHORIZATION, BOOKS, REPORT)


def _only(settings: Table, keys: Iterable[str]) -> Table:
    model, kept = type(settings), dict[str, Any]()
    paths = [key.partition(".") for key in keys]
    for name, field in model.model_fields.items():
        inner = [rest for head, _, rest in paths if head == field.alias]
        if inner:
            value = getattr(settings, name)
            kept[name] = _only(value, inner) if all(inner) else value
    return model.model_construct(**kept)
