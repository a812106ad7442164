"""Comparisons: two scenarios or saved runs, paired seed by seed."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ..breakdowns.kinds import GroupKind
from ..breakdowns.records import Extent, Record, record_of
from ..migrations.studies import upgrade_comparison
from ..scenario.differences import Data, Difference, differences
from ..scenario.files import scenario_data
from ..scenario.schema import FORMAT_VERSION
from ..store.versions import installed, made_with
from .arms import ArmRuns
from .estimates import estimate_change, values_of
from .group_changes import BreakdownChange
from .intervals import Estimate, Verdict
from .measures import MEASURES, Measure, Row, read_row
from .study import BREAKDOWNS, COMPARISON, RunsFailed, Study, fingerprint

NO_BREAKDOWN = "This comparison was saved without a breakdown. Compare again to get one."


@dataclass(frozen=True)
class Side:
    name: str
    scenario: Data
    fourparty_version: str
    rate_dates: dict[str, str]
    runs: list[Row]
    library_versions: dict[str, str] = field(default_factory=dict)
    remade_from: str | None = None  # the other versions of a saved run that was made again
    coarse: list[str] = field(default_factory=list)  # measures kept too roughly for an interval

    @property
    def seeds(self) -> list[int]:
        return [row["seed"] for row in self.runs]

    @property
    def made_with(self) -> str:
        return made_with(vars(self))

    def values(self, measure: Measure) -> list[Any]:
        return values_of(measure, self.runs)


@dataclass(frozen=True)
class Change:
    """One measure: its mean on each side, and B less A."""

    measure: Measure
    a: float | None
    b: float | None
    estimate: Estimate

    @property
    def verdict(self) -> Verdict:
        return self.estimate.verdict

    def as_json(self) -> dict[str, Any]:
        measure, estimate = self.measure, self.estimate
        ends = {"change": estimate.mean, "low": estimate.low, "high": estimate.high}
        figures = {k: measure.unit.plain(v) for k, v in {"a": self.a, "b": self.b, **ends}.items()}
        about = {"label": measure.label, "unit": measure.unit.name}
        return about | figures | {"verdict": self.verdict}


@dataclass(frozen=True)
class Comparison:
    """Two sides, and how B differs from A."""

    a: Side
    b: Side
    folder: Path

    @classmethod
    def open(cls, folder: str | Path) -> "Comparison":
        path = Path(folder, COMPARISON).expanduser()
        try:
            saved = json.loads(path.read_bytes())
            if saved["format_version"] > FORMAT_VERSION:
                raise InputError("was written by a newer fourparty. Upgrade it.", source=path)
            upgrade_comparison(saved)
            comparison = cls(Side(**saved["a"]), Side(**saved["b"]), path.parent)
            comparison.as_json()
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            raise InputError("is missing or damaged. Compare again.", source=path) from None
        return comparison

    @property
    def title(self) -> str:
        return f"{self.b.name} against {self.a.name}"

    @property
    def runs(self) -> int:
        """On each side."""
        return len(self.a.runs)

    @property
    def audit_passed(self) -> bool:
        return all(row["audit_passed"] for row in self.a.runs + self.b.runs)

    @cached_property
    def differences(self) -> list[Difference]:
        return differences(self.a.scenario, self.b.scenario)

    @cached_property
    def changes(self) -> dict[str, Change]:
        """By measure: its mean on each side, the change with its interval, and a verdict."""

        def change(measure: Measure) -> Change:
            a, b = self.a.values(measure), self.b.values(measure)
            estimate = estimate_change(measure, self.a.runs, self.b.runs, self.differences)
            if measure.key in self.a.coarse + self.b.coarse:
                estimate = replace(estimate, low=None, high=None)
            return Change(measure, Estimate.of(a).mean, Estimate.of(b).mean, estimate)

        return {key: change(measure) for key, measure in MEASURES.items()}

    @property
    def has_breakdowns(self) -> bool:
        return (self.folder / BREAKDOWNS).exists()

    def breakdown(self, by: str | GroupKind) -> BreakdownChange:
        """A, B and the change for each merchant, category, plan, issuer or channel."""
        kind, path = GroupKind.chosen(by), self.folder / BREAKDOWNS
        if not self.has_breakdowns:
            raise InputError(NO_BREAKDOWN)
        try:
            return BreakdownChange(kind, **json.loads(path.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError("is damaged. Compare again.", source=path) from None

    def as_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "runs": self.runs,
            "audit_passed": self.audit_passed,
            "settings": [difference._asdict() for difference in self.differences],
            "measures": {key: change.as_json() for key, change in self.changes.items()},
            "a": asdict(self.a),
            "b": asdict(self.b),
        }


def breakdowns_of(plan: ArmRuns, study: Study, extent: Extent) -> list[Record]:
    """A record for each of a side's runs."""
    if plan.arm.saved and plan.is_saved:
        return [record_of(plan.arm.saved, extent)]
    return [study.breakdowns[fingerprint(scenario)] for scenario in plan.scenarios]


def side_of(plan: ArmRuns, study: Study) -> Side:
    name, saved, scenarios = plan.arm.name, plan.arm.saved, plan.scenarios
    data = scenario_data(scenarios[0])
    if saved and plan.is_saved:
        summary = saved.summary
        data["fraud"]["model"] = summary["fraud"]["model"]
        versions = {key: summary[key] for key in installed()}
        rows = [read_row(summary, scenarios[0])]
        return Side(name, data, rate_dates=summary["fees"]["rate_dates"], runs=rows, **versions)
    keys = {fingerprint(scenario): scenario.seed for scenario in scenarios}
    if failed := [key for key in keys if key in study.problems]:
        raise RunsFailed(*(f"{name}, seed {keys[k]}: {study.problems[k]}" for k in failed))
    dates, rows = study.rate_dates[next(iter(keys))], [study.rows[key] for key in keys]
    side = Side(name, data, rate_dates=dates, runs=rows, **installed())
    if saved and made_with(saved.summary) != side.made_with:
        return replace(side, remade_from=made_with(saved.summary))
    return side
