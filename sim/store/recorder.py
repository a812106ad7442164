"""Writing a run's tables as its nights go by, and its summary at the end."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ...actors.back_office.accounts import Accounts
from ...actors.back_office.card_file import CardFile
from ...actors.customers.victims import Victims
from ...actors.engine.meter import Intervals
from ...actors.messages.card_numbers import mask
from ...core.columns import Array, Columns, Rows
from ...core.units import moment_at, resolve
from ...fraud.detector import Detector
from ..scenario.files import SCENARIO, describe, scenario_text
from ..scenario.schema import FORMAT_VERSION, Scenario
from . import versions
from .lookups import Lookups
from .parquet import BATCH_ROWS, TableWriter
from .reader import MODELS, SUMMARY
from .run import Run
from .tables import TABLES
from .totals.load import load_summary, load_table
from .totals.money import MoneyTally
from .totals.traffic import TrafficTally


class Recorder(ExitStack):
    def __init__(
        self,
        scenario: Scenario,
        lookups: Lookups,
        intervals: Intervals,
        folder: Path,
        log: dict[str, Any] | None,
    ) -> None:
        super().__init__()
        self.scenario, self.lookups, self.folder = scenario, lookups, folder
        self._log, self._modelled = log, 0
        self.traffic = TrafficTally(intervals)
        self.money = MoneyTally(scenario, lookups.population, lookups.pricing.chart)
        self._tallies: dict[str, list[Callable[[Any], None]]] = {
            "payments": [self.traffic.add, self.money.add_payments, self._count_modelled],
            "movements": [self.money.add_movements],
            "ledger": [self.money.add_lines],
            "events": [self.traffic.add_events],
        }
        self._waiting: dict[str, list[Any]] = {name: [] for name in TABLES}
        self._writers = {
            name: self.enter_context(TableWriter(folder / f"{name}.parquet")) for name in TABLES
        }
        self._scored = False

    def add(self, **batches: Sequence[Columns]) -> None:
        """Rows by table. Small batches are gathered, being much dearer to tally and write."""
        for name, more in batches.items():
            self._waiting[name] += more
            if sum(map(len, self._waiting[name])) >= BATCH_ROWS:
                self._flush(name)

    def add_scores(self, scores: dict[str, Array]) -> None:
        if scores:
            self._writers["scores"].write(scores)
            self._scored = True

    def finish(
        self, cards: CardFile, accounts: Accounts, victims: Victims, detector: Detector
    ) -> Run:
        """Write what is left. The run is then whole, but for its audit."""
        for name in self._tallies:
            self._flush(name)
        population, actors = self.lookups.population, self.lookups.actors[::-1]
        for actor in actors:
            actor.station.meter.update()
        holders = population.cardholders.take(population.cards.cardholder)
        reports = victims.report_times
        card_rows = Rows(
            **vars(population.cards),
            **vars(holders),
            card_id=np.arange(len(holders)),
            number=np.array([mask(details.number) for details in cards.details]),
            changes=cards.changes_until(self.scenario.end_time),
            closing_minor=accounts.available_minor,
        )
        ids, totals = np.arange(len(population.merchants)), self.money.merchant_columns()
        self.add(
            cards=[card_rows],
            merchants=[Rows(**vars(population.merchants), **totals, merchant_id=ids)],
            episodes=[Rows(episode=np.array([*reports]), reported=np.array([*reports.values()]))],
            timeline=[self.traffic.timeline()],
            load=[load_table(actors)],
            money=[self.money.money_table()],
            scores=[] if self._scored else [Rows(payment_id=np.empty(0))],
        )
        for name in TABLES:
            self._flush(name)
        self.close()
        (self.folder / SCENARIO).write_text(scenario_text(self.scenario), encoding="utf-8")
        _write_json(self.folder / MODELS, detector.describe())
        _write_json(self.folder / SUMMARY, self._summary(detector))
        return Run(self.folder)

    def sign(self, run: Run, audit: dict[str, Any]) -> Run:
        _write_json(self.folder / SUMMARY, run.summary | {"audit": audit})
        return Run(self.folder)

    def _count_modelled(self, attempts: Rows) -> None:
        """The answers for an issuer that a log could not give."""
        is_added = self.lookups.source_row(attempts.purchase_id) < 0
        self._modelled += int((attempts.stand_in | is_added & ~np.isnan(attempts.at_issuer)).sum())

    def _flush(self, name: str) -> None:
        if batches := self._waiting[name]:
            rows, self._waiting[name] = type(batches[0]).concat(batches), []
            for tally in self._tallies.get(name, ()):
                tally(rows)
            self._writers[name].write(TABLES[name].write(rows, self.lookups))

    def _summary(self, detector: Detector) -> dict[str, Any]:
        scenario, population, money = self.scenario, self.lookups.population, self.money.summary()
        dates = self.lookups.pricing.tariff.rate_dates
        money["fees"] |= {"regulation": scenario.fees.regulation, "rate_dates": dates}
        fraud = {**detector.summary(), **self.traffic.fraud_summary()}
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
            "changes": [
                {"label": each.label, "start": moment_at(resolve(each.start, scenario.start_time))}
                for each in scenario.changes
            ],
            "log": self._log and self._log | {"modelled_answers": self._modelled},
            **self.traffic.summary(),
            **load_summary(self.lookups.actors[::-1]),
            **money,
            "fraud": fraud | {"losses": self.money.fraud_losses()},
        }


def _write_json(path: Path, document: object) -> None:
    path.write_text(json.dumps(document, indent=1, default=str, allow_nan=False), encoding="utf-8")
