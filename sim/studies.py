"""Comparisons and sweeps from end to end: their runs, their tables and their report."""

import json
from collections.abc import Iterable
from pathlib import Path

from .breakdowns.kinds import GroupKind
from .breakdowns.records import Extent
from .report.whatif.comparison import comparison_json, comparison_page
from .report.whatif.sweep import sweep_page
from .scenario.files import Overrides, parse_overrides
from .scenario.schema import Scenario
from .store.folder import new_run_folder
from .store.reader import REPORT
from .whatif.arms import Source, load_arms, plan_runs
from .whatif.comparisons import Comparison, breakdowns_of, side_of
from .whatif.measures import COLUMNS, find_measures
from .whatif.study import BREAKDOWNS, COMPARISON, Progress, check_seed, check_size, open_study
from .whatif.sweeps import Sweep, plan_points
from .whatif.values import Variations
from .whatif.workers import Workers

COMPARISONS = Path("comparisons")


def compare(
    a: Source,
    b: Source | None = None,
    *,
    changes: Overrides = (),
    runs: int = 1,
    seed: int | None = None,
    overrides: Overrides = (),
    out: str | Path | None = None,
    by: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda doing, done: None,
) -> Comparison:
    """How `b` differs from `a` over `runs` seeds, saved in `out` or under `comparisons`.

    `overrides` change both sides, and `changes` only `b`, which is `a` again if left out.
    The result has every `breakdown`, but of merchants only the largest unless `by` is "merchant".
    """
    extent = Extent.needed_for(None if by is None else GroupKind.chosen(by))
    pool = Workers(workers, scheduler, extent)
    check_size(2, runs)
    both = dict(parse_overrides(overrides))
    check_seed(seed, both)
    arms = load_arms(a, b, both, dict(parse_overrides(changes)))
    plans = plan_runs(arms, runs, seed)
    needed = [scenario for plan in plans if not plan.is_saved for scenario in plan.scenarios]
    name = arms[1].name if b is None else " vs ".join(arm.name for arm in arms)
    folder = new_run_folder(name, COMPARISONS) if out is None else Path(out).expanduser()
    with open_study(folder, "comparison") as study:
        study.complete(sorted(needed, key=lambda scenario: scenario.seed), pool, progress)
        first, second = (side_of(plan, study) for plan in plans)
        comparison = Comparison(first, second, folder)
        rows = [
            {"side": letter, "name": side.name, **row}
            for letter, side in (("A", first), ("B", second))
            for row in side.runs
        ]
        a_groups, b_groups = (breakdowns_of(plan, study, extent) for plan in plans)
        study.save_results(list(rows[0]), rows)
        study.save(BREAKDOWNS, json.dumps({"a": a_groups, "b": b_groups}, separators=(",", ":")))
        study.save(REPORT, comparison_page(comparison))
        study.save(COMPARISON, json.dumps(comparison_json(comparison), indent=1, default=str))
    return comparison


def sweep(
    scenario: str | Path | Scenario,
    vary: Variations,
    out: str | Path,
    *,
    runs: int = 1,
    seed: int | None = None,
    overrides: Overrides = (),
    measures: Iterable[str] = (),
    by: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda doing, done: None,
) -> Sweep:
    """Run every combination of `vary`, as in `{"issuer.servers": [8, 16]}`, under `runs` seeds.

    Runs that `out` already holds are not made again. One that fails is named in the result's
    `problems` and stops no other. `measures` are those that the findings lead with. With `by`,
    a second table has a row for each merchant, category, plan, issuer or channel of each run.
    """
    kind = None if by is None else GroupKind.chosen(by)
    extent = Extent.NOTHING if kind is None else Extent.needed_for(kind)
    pool, asked_for = Workers(workers, scheduler, extent), find_measures(measures)
    points = plan_points(scenario, vary, runs, seed, overrides)
    with open_study(Path(out).expanduser(), "sweep") as study:
        result = Sweep(points, study, asked_for, kind)
        try:
            study.complete([each for point in points for each in point.scenarios], pool, progress)
        finally:
            if study.rows:  # until then, an earlier sweep's table and report are worth more
                columns = ["run", *result.varied, *COLUMNS]
                study.save_results(list(dict.fromkeys(columns)), result.rows)
                if result.group_file:
                    rows = result.group_rows
                    study.save_results(list(rows[0] if rows else ()), rows, result.group_file.name)
                study.save(REPORT, sweep_page(result))
    return result
