"""Comparisons: two scenarios or saved runs, paired seed by seed."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ..differences import Difference, differences
from ..folder import new_run_folder
from ..report import formats
from ..results import REPORT, SUMMARY, Run, is_run
from ..scenario import FORMAT_VERSION, Scenario
from ..scenario_files import (
    Data,
    Overrides,
    find_scenario,
    load_scenario,
    parse_overrides,
    scenario_data,
)
from .intervals import Estimate, Verdict
from .measures import MEASURES, Measure, Row, read_row
from .study import Progress, RunsFailed, Study, check_size, fingerprint, open_study, replicate
from .workers import Workers

COMPARISONS = Path("comparisons")
COMPARISON = "comparison.json"
LONGEST_NAME = 50

Source = str | Path | Scenario | Run


@dataclass(frozen=True)
class Side:
    name: str
    scenario: Data
    fourparty_version: str
    rate_dates: dict[str, str]
    runs: list[Row]

    @property
    def seeds(self) -> list[int]:
        return [row["seed"] for row in self.runs]

    def values(self, measure: Measure) -> list[Any]:
        return [measure.unit.plain(row.get(measure.key)) for row in self.runs]


@dataclass(frozen=True)
class Change:
    """One measure: its mean on each side, and B less A."""

    measure: Measure
    a: float | None
    b: float | None
    estimate: Estimate

    @property
    def verdict(self) -> Verdict:
        same = self.a is None and self.b is None
        return Verdict.UNCHANGED if same else self.estimate.verdict

    def as_json(self) -> dict[str, Any]:
        measure, estimate = self.measure, self.estimate
        ends = {"change": estimate.mean, "low": estimate.low, "high": estimate.high}
        figures = {k: measure.unit.plain(v) for k, v in {"a": self.a, "b": self.b, **ends}.items()}
        return {
            "label": measure.label,
            "unit": measure.unit.name,
            **figures,
            "verdict": self.verdict,
        }


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    folder: Path

    @classmethod
    def open(cls, folder: str | Path) -> "Comparison":
        path = Path(folder, COMPARISON)
        try:
            saved = json.loads(path.read_bytes())
            comparison = cls(Side(**saved["a"]), Side(**saved["b"]), Path(folder))
            comparison.as_json()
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
        def change(measure: Measure) -> Change:
            a, b = self.a.values(measure), self.b.values(measure)
            means = Estimate.of(a).mean, Estimate.of(b).mean
            return Change(measure, *means, Estimate.of_change(a, b))

        return {key: change(measure) for key, measure in MEASURES.items()}

    def as_json(self) -> dict[str, Any]:
        from .findings import cautions, comparison_findings, conclusion

        return {
            "format_version": FORMAT_VERSION,
            "runs": self.runs,
            "audit_passed": self.audit_passed,
            "findings": [conclusion(self), *comparison_findings(self)],
            "cautions": cautions(self),
            "settings": [difference._asdict() for difference in self.differences],
            "measures": {key: change.as_json() for key, change in self.changes.items()},
            "a": asdict(self.a),
            "b": asdict(self.b),
        }


@dataclass(frozen=True)
class _Entrant:
    """One side before it is run, and the saved run that it came from, if any."""

    name: str
    scenario: Scenario
    saved: Run | None

    def answers(self, scenarios: list[Scenario]) -> bool:
        """True if the saved run is all that is asked for."""
        if self.saved is None:
            return False
        if scenarios == [self.saved.scenario]:
            return True
        if self.saved.summary["fraud"]["model"] == "own":
            raise InputError(
                "was scored by a model of your own, which a run does not keep, so it cannot be"
                " run again. Compare it as it is, without --runs, --seed, --set or --change.",
                source=self.saved.folder,
            )
        return False


def compare(
    a: Source,
    b: Source | None = None,
    *,
    changes: Overrides = (),
    runs: int = 1,
    seed: int | None = None,
    overrides: Overrides = (),
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda doing, done: None,
) -> Comparison:
    """How `b` differs from `a` over `runs` seeds, saved in `out` or under `comparisons`.

    `overrides` change both sides, and `changes` only `b`, which is `a` again if left out.
    """
    from .comparison_report import comparison_page

    pool = Workers(workers, scheduler)
    check_size(2, runs)
    entrants = _enter(a, b, dict(parse_overrides(overrides)), dict(parse_overrides(changes)))
    plans = [replicate(e.scenario, s, runs) for e, s in _seed(entrants, runs, seed)]
    pairs = list(zip(entrants, plans, strict=True))
    needed = [scenario for entrant, plan in pairs if not entrant.answers(plan) for scenario in plan]
    name = entrants[1].name if b is None else " vs ".join(entrant.name for entrant in entrants)
    folder = new_run_folder(name, COMPARISONS) if out is None else Path(out).expanduser()
    with open_study(folder, "comparison") as study:
        study.complete(sorted(needed, key=lambda scenario: scenario.seed), pool, progress)
        first, second = (_side(entrant, plan, study) for entrant, plan in pairs)
        comparison = Comparison(first, second, folder)
        rows = [
            {"side": letter, "name": side.name, **row}
            for letter, side in (("A", first), ("B", second))
            for row in side.runs
        ]
        study.save_results(list(rows[0]), rows)
        study.save(REPORT, comparison_page(comparison))
        study.save(COMPARISON, json.dumps(comparison.as_json(), indent=1, default=str))
    return comparison


def _enter(a: Source, b: Source | None, both: Data, only_b: Data) -> list[_Entrant]:
    if b is None and not only_b:
        raise InputError(
            "There is nothing to compare with. Give a second scenario or run,"
            " or a change to try, as in --change fees.regulation=eu-caps."
        )
    if "seed" in map(str.lower, only_b):
        raise InputError("seed: both sides share their seeds. Add pairs of runs to see the noise.")
    first = _load(a, both)
    second = _load(a if b is None else b, {k: both[k] for k in both if k not in only_b} | only_b)
    if second.name == first.name and only_b:
        change = ", ".join(f"{key} = {value}" for key, value in only_b.items())
        if len(change) > LONGEST_NAME:
            change = formats.counted(len(only_b), "change")
        second = replace(second, name=f"{first.name} with {change}")
    if second.name == first.name and first.saved and second.saved:  # old/baseline, new/baseline
        first = replace(first, name=str(first.saved.folder))
        second = replace(second, name=str(second.saved.folder))
    return [first, second]


def _load(source: Source, overrides: Data) -> _Entrant:
    if isinstance(source, str | Path):
        folder = Path(source).expanduser()
        if is_run(folder) and find_scenario(source).parent == folder:
            source = Run(folder)
    if not isinstance(source, Run):
        scenario = load_scenario(source, None, overrides)
        return _Entrant(scenario.name, scenario, None)
    scenario = load_scenario(source.scenario, None, overrides)
    with source.reading(SUMMARY):
        read_row(source.summary, scenario)  # damage shows now, before anything is run
    return _Entrant(source.folder.resolve().name, scenario, source)


def _seed(entrants: list[_Entrant], runs: int, seed: int | None) -> list[tuple[_Entrant, int]]:
    """Both sides start from a saved run's seed, or else from A's. Two saved runs keep their own."""
    as_saved = [e for e in entrants if e.saved and e.saved.scenario == e.scenario]
    if len(as_saved) == 2 and runs == 1 and seed is None:
        return [(entrant, entrant.scenario.seed) for entrant in entrants]
    shared = (as_saved or entrants)[0].scenario.seed if seed is None else seed
    return [(entrant, shared) for entrant in entrants]


def _side(entrant: _Entrant, plan: list[Scenario], study: Study) -> Side:
    data = scenario_data(plan[0])
    if entrant.saved and entrant.answers(plan):
        summary = entrant.saved.summary
        data["fraud"]["model"] = summary["fraud"]["model"]
        dates, rows = summary["fees"]["rate_dates"], [read_row(summary, plan[0])]
        return Side(entrant.name, data, summary["fourparty_version"], dates, rows)
    keys = {fingerprint(scenario): scenario.seed for scenario in plan}
    if failed := [key for key in keys if key in study.problems]:
        raise RunsFailed(*(f"{entrant.name}, seed {keys[k]}: {study.problems[k]}" for k in failed))
    dates, rows = study.rate_dates[next(iter(keys))], [study.rows[key] for key in keys]
    return Side(entrant.name, data, version("fourparty"), dates, rows)
