"""Sweeps: one scenario over a grid of settings, with every point on the same seeds."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.settings import slug
from ..breakdowns.kinds import GroupKind
from ..breakdowns.records import read_record
from ..scenario.differences import Data, differences, flatten
from ..scenario.files import Overrides, load_scenario, parse_overrides, scenario_data
from ..scenario.schema import Scenario
from .estimates import estimate_change, estimate_level
from .intervals import Estimate
from .measures import MEASURES, Measure, Row, find_measures
from .study import BY_GROUP, Study, check_seed, check_size, fingerprint, replicate
from .values import Variations, parse_variations

MOST_PROBLEMS = 10
# What a sweep leads with when no measure is asked for: the first few of these that it moves.
_TELLING = (
    "approval_rate failure_rate latency_p99_ms lost_sales fraud_cost merchant_fees issuer_profit"
)


@dataclass(frozen=True)
class Point:
    settings: dict[str, str]
    scenarios: list[Scenario]  # one a seed

    @property
    def label(self) -> str:
        return ", ".join(f"{key} = {value}" for key, value in self.settings.items())

    @cached_property
    def data(self) -> Data:
        return scenario_data(self.scenarios[0])

    @cached_property
    def keys(self) -> list[str]:
        return [fingerprint(scenario) for scenario in self.scenarios]


@dataclass(frozen=True)
class Sweep:
    """A grid of settings, and the runs at each of its points."""

    points: list[Point]
    study: Study
    asked_for: list[Measure]
    by: GroupKind | None = None

    @property
    def folder(self) -> Path:
        return self.study.folder

    @property
    def varied(self) -> list[str]:
        return list(self.points[0].settings)

    @property
    def runs(self) -> int:
        """At each point."""
        return len(self.points[0].scenarios)

    @cached_property
    def rows(self) -> list[Row]:
        """A row a finished run, in the grid's order whatever order they finished in."""
        rows = self.study.rows
        return [
            {"run": key, **point.settings, **rows[key]}
            for point in self.points
            for key in point.keys
            if key in rows
        ]

    @property
    def group_file(self) -> Path | None:
        return None if self.by is None else self.folder / BY_GROUP.format(self.by.slug)

    @cached_property
    def group_rows(self) -> list[Row]:
        """A row for each group of each finished run, if the sweep was given `by`."""
        if self.by is None:
            return []
        return [
            # A varied key may be "name", so the group's own goes under its kind.
            {key: run[key] for key in ("run", *self.varied, "seed")}
            | {self.by.slug if key == "name" else key: value for key, value in group.items()}
            for run in self.rows
            for group in read_record(self.study.breakdowns[run["run"]], self.by).rows
        ]

    @cached_property
    def problems(self) -> list[str]:
        """Runs that failed, or that failed their audit."""
        unsound = [key for key, row in self.study.rows.items() if not row["audit_passed"]]
        problems = self.study.problems | dict.fromkeys(unsound, "Its audit failed.")
        return [
            f"{point.label}, seed {scenario.seed}: {problems[key]}"
            for point in self.points
            for key, scenario in zip(point.keys, point.scenarios, strict=True)
            if key in problems
        ]

    @cached_property
    def whole_points(self) -> list[Point]:
        """Those whose runs all finished. The others have no mean."""
        return [point for point in self.points if set(point.keys) <= self.study.rows.keys()]

    @cached_property
    def moved(self) -> list[Measure]:
        """The measures that are not the same at every point."""
        done = self.whole_points
        return [m for m in MEASURES.values() if len({self.values(p, m) for p in done}) > 1]

    @cached_property
    def idle(self) -> list[str]:
        """The varied keys that made no difference to any measure, whatever the others were."""

        def is_idle(key: str) -> bool:
            results = {
                (
                    tuple(value for other, value in point.settings.items() if other != key),
                    tuple(self.values(point, measure) for measure in self.moved),
                )
                for point in self.whole_points
            }
            return len(dict(results)) == len(results) < len(self.whole_points)

        return list(filter(is_idle, self.varied))

    @cached_property
    def leading(self) -> list[Measure]:
        """The measures that were asked for, or else the few that moved most."""
        telling = find_measures(_TELLING.split())
        moved = sorted((m for m in telling if m in self.moved), key=self._swing, reverse=True)
        return self.asked_for or moved[:3] or self.moved[:3] or telling[:3]

    def values(self, point: Point, measure: Measure) -> tuple[Any, ...]:
        """Seed by seed, with None for a run that failed."""
        return tuple(row.get(measure.key) for row in self.rows_at(point))

    def estimate(self, point: Point, measure: Measure) -> Estimate:
        return estimate_level(measure, self.rows_at(point))

    def change(self, a: Point, b: Point, measure: Measure) -> Estimate:
        """From one point to another, paired seed by seed as in a comparison."""
        rows = self.rows_at(a), self.rows_at(b)
        return estimate_change(measure, *rows, differences(a.data, b.data))

    def as_json(self) -> dict[str, Any]:
        def ends(point: Point, measure: Measure) -> dict[str, Any]:
            estimate = vars(self.estimate(point, measure))
            return {end: measure.unit.plain(estimate[end]) for end in ("mean", "low", "high")}

        def figures(point: Point) -> dict[str, Any]:
            return {key: ends(point, measure) for key, measure in MEASURES.items()}

        return {
            "folder": self.folder,
            "runs": self.runs,
            "finished": len(self.rows),
            "reused": self.study.reused,
            "problems": self.problems,
            "points": [{"settings": p.settings, "measures": figures(p)} for p in self.points],
            **({"breakdown_file": self.group_file} if self.group_file else {}),
        }

    def rows_at(self, point: Point) -> list[Row]:
        return [self.study.rows.get(key, {}) for key in point.keys]

    def _swing(self, measure: Measure) -> float:
        means = [self.estimate(point, measure).mean for point in self.points]
        known = [mean for mean in means if mean is not None]
        return (max(known) - min(known)) / max(map(abs, known)) if any(known) else 0


def plan_points(
    source: str | Path | Scenario,
    vary: Variations,
    runs: int,
    seed: int | None = None,
    overrides: Overrides = (),
) -> list[Point]:
    """Every point of the grid, checked, with the last key changing fastest."""
    grid, fixed = parse_variations(vary), dict(parse_overrides(overrides))
    check_size(math.prod(map(len, grid.values())), runs)
    if "seed" in map(slug, grid) and (runs > 1 or seed is not None):
        raise InputError("--vary seed: cannot go with --runs or --seed, which choose the seeds.")
    check_seed(seed, fixed)
    points: dict[str, Point] = {}
    problems: dict[str, None] = {}
    for values in product(*grid.values()):
        changes = dict(zip(grid, values, strict=True))
        try:
            others = {key: value for key, value in fixed.items() if key not in changes}
            scenario = load_scenario(source, seed, others | changes)
            point = Point(_spell(changes, scenario), replicate(scenario, scenario.seed, runs))
            if points.setdefault(point.keys[0], point) is not point:
                raise InputError(f"--vary: {point.label} comes up twice. Remove the repeat.")
        except InputError as error:
            problems |= dict.fromkeys(error.problems)
        if len(problems) >= MOST_PROBLEMS:
            break
    if problems:
        raise InputError(*problems)
    return list(points.values())


def _spell(changes: dict[str, Any], scenario: Scenario) -> dict[str, str]:
    """Keys and values as the scenario spells them, so that "10k" is 10000 in the table."""
    spelled = flatten(scenario_data(scenario))
    settings = {_loosely(key): (key, text) for key, text in spelled.items()}
    return dict(settings.get(_loosely(key), (key, str(value))) for key, value in changes.items())


def _loosely(key: str) -> tuple[str, ...]:
    return tuple(map(slug, re.findall(r"[^.\[\]]+", key)))
