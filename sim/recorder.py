"""Writing a run's tables as its nights go by, and its summary at the end."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from ..actors.back_office import Night
from ..core.columns import Columns
from ..core.units import moment_at, resolve
from . import run_tables, versions
from .load import load_summary, load_table
from .migrations import FORMAT_VERSION
from .money_tally import MoneyTally
from .parquet import BATCH_ROWS, TableWriter, write_table
from .run_tables import Table
from .scenario_files import describe
from .system import System
from .traffic_tally import TrafficTally

Rows = TypeVar("Rows", bound=Columns)


class Spool(Generic[Rows]):
    """Gathers small batches into large ones, which are much cheaper to tally and write."""

    def __init__(self, take: Callable[[Rows], None]) -> None:
        self._take, self._batches, self._rows = take, list[Rows](), 0

    def add(self, batches: list[Rows]) -> None:
        self._batches += batches
        self._rows += sum(map(len, batches))
        if self._rows >= BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        if batches := self._batches:
            self._batches, self._rows = [], 0
            self._take(type(batches[0]).concat(batches))


class Recorder(ExitStack):
    def __init__(self, system: System, folder: Path) -> None:
        super().__init__()
        self.system, self.folder = system, folder
        self.traffic, self.money = TrafficTally(system.stage.intervals), MoneyTally(system)
        traffic, money, chart = self.traffic, self.money, system.pricing.chart
        self._spools = [
            self._spool(
                "payments",
                lambda rows: run_tables.payments(rows, system),
                traffic.add,
                money.add_payments,
            ),
            self._spool(
                "movements", lambda rows: run_tables.movements(rows, system), money.add_movements
            ),
            self._spool("holds", run_tables.holds),
            self._spool("ledger", lambda rows: run_tables.ledger(rows, chart), money.add_lines),
            self._spool("events", lambda rows: run_tables.events(rows, system), traffic.add_events),
        ]
        self._scores = self.enter_context(TableWriter(folder / "scores.parquet"))
        self._scored = False

    def add(self, night: Night) -> None:
        system = self.system
        events = system.stage.events.drain()
        batches = night.payments, night.movements, night.holds, night.lines, [events]
        for spool, rows in zip(self._spools, batches, strict=True):
            spool.add(rows)
        if system.pos.journal.background.buffer:
            self.traffic.add_background(system.pos.journal.background.drain())
        if night.payments and (scores := system.detector.close_day(system.env.now)):
            self._scores.write(scores)
            self._scored = True

    def finish(self) -> dict[str, Any]:
        """Write what is left, and return the summary."""
        system, actors = self.system, self.system.stage.actors[::-1]
        for spool in self._spools:
            spool.flush()
        if not self._scored:
            self._scores.write({"payment_id": np.empty(0, np.int64)})
        for actor in actors:
            actor.station.meter.update()
        for name, columns in {
            "cards": run_tables.cards(system),
            "merchants": run_tables.merchants(system) | self.money.merchant_columns(),
            "episodes": run_tables.episodes(system),
            "timeline": self.traffic.timeline(),
            "load": load_table(actors),
            "money": self.money.money_table(),
        }.items():
            write_table(self.folder / f"{name}.parquet", columns)

        money, scenario = self.money.summary(), system.scenario
        dates = system.pricing.tariff.rate_dates
        money["fees"] |= {"regulation": scenario.fees.regulation, "rate_dates": dates}
        fraud = {**system.detector.summary(), **self.traffic.fraud_summary()}
        return {
            **self._identity(),
            **self.traffic.summary(),
            **load_summary(actors),
            **money,
            "fraud": fraud | {"losses": self.money.fraud_losses()},
        }

    def _spool(
        self, name: str, columns: Callable[[Any], Table], *tallies: Callable[[Any], None]
    ) -> Spool[Any]:
        writer = self.enter_context(TableWriter(self.folder / f"{name}.parquet"))

        def take(rows: Columns) -> None:
            for tally in tallies:
                tally(rows)
            writer.write(columns(rows))

        return Spool(take)

    def _identity(self) -> dict[str, Any]:
        scenario, population = self.system.scenario, self.system.population
        starts = [resolve(incident.start, scenario.start_time) for incident in scenario.incidents]
        return {
            "format_version": FORMAT_VERSION,
            **versions.installed(),
            "name": scenario.name,
            "description": describe(scenario),
            "seed": scenario.seed,
            "start": scenario.start,
            "end": moment_at(scenario.end_time),
            "currency": "USD",
            "cardholders": len(population.cardholders),
            "cards": len(population.cards),
            "merchants": len(population.merchants),
            "incidents": [
                {"label": each.label, "start": moment_at(at), "end": moment_at(at + each.duration)}
                for each, at in zip(scenario.incidents, starts, strict=True)
            ],
        }
