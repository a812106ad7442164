"""The Compare page: two scenarios or runs, and whether their differences are more than noise."""

from functools import partial
from pathlib import Path
from typing import Any

import dash_mantine_components as dmc
from dash import Input, Output, State, callback, dcc, no_update, set_props

from ...core import formats
from ...core.errors import InputError
from ...sim.breakdowns.groups import GroupTotals
from ...sim.breakdowns.kinds import GroupKind
from ...sim.report.breakdown.changes import change_parts
from ...sim.report.tables import Column, Table
from ...sim.report.whatif import findings
from ...sim.report.whatif.comparison import comparison_parts
from ...sim.scenario.files import load_scenario
from ...sim.store.reader import REPORT
from ...sim.studies import COMPARISONS
from ...sim.whatif.comparisons import NO_BREAKDOWN, Comparison
from ...sim.whatif.group_changes import BreakdownChange
from ...sim.whatif.study import COMPARISON
from .. import kit, progress, scenario_form
from ..group_picker import GroupPicker
from ..jobs import Job
from ..news import PULSE
from ..uploads import no_longer_kept
from ..visit import QUERY, Visit, address, fills
from ..work import compare_scenarios
from ..workspace import workspace

RUNS = {"1": "1 (cannot tell noise)", "3": "3", "5": "5", "10": "10", "20": "20"}
MOST_LISTED = 30
ONLY_B, BOTH = "Change in B only", "Change in both"


def layout(visit: Visit) -> kit.Node:
    if name := visit.query.get("result"):
        return _result(name, visit)
    place = workspace()
    choices = place.scenario_choices()
    first = f"run:{visit.run_name}" if visit.run_name in place.runs() else "built-in:baseline"
    form = kit.card(
        "New comparison",
        kit.fields(
            kit.choice("compare-a", "A", choices, first, "What to start from"),
            kit.choice("compare-b", "B", choices, first, "What to set against it"),
            kit.choice(
                "compare-runs", "Pairs of runs", RUNS, "5", "More pairs, narrower intervals"
            ),
        ),
        kit.grid(
            scenario_form.settings_box("compare-changes", ONLY_B, "fees.regulation = eu-caps"),
            scenario_form.settings_box("compare-both", BOTH, "duration = 7d"),
        ),
        kit.row(dmc.Button("Compare", id="compare-start")),
        kit.slot("compare-problems"),
        note="Each pair plays the same people and purchases through A and through B."
        " With one pair, earlier runs are compared as they are.",
    )
    lead = "Set one scenario or run against another, and see which differences are more than noise."
    return [
        kit.header("Compare", lead),
        form,
        kit.slot("compare-jobs", _under_way()),
        kit.slot("compare-earlier", _earlier(visit)),
    ]


@fills(
    "compare-problems",
    Input("compare-start", "n_clicks"),
    *(State(f"compare-{key}", "value") for key in ("a", "b", "runs", "changes", "both")),
)
def start(visit: Visit, _: int, a: str, b: str, runs: str, only_b: str, both: str) -> kit.Node:
    sources = _source(a, {BOTH: both}), _source(b, {BOTH: both, ONLY_B: only_b})
    changes, overrides = scenario_form.typed_changes(only_b), scenario_form.typed_changes(both)
    if changes or overrides or runs != "1":  # else saved runs are compared as they are
        _check_logs(a, b)
    if runs not in RUNS:
        raise InputError("Choose the number of pairs from the list.")
    if a == b and not changes:
        raise InputError("A and B are the same. Choose another B, or type a change for B only.")
    work = partial(
        compare_scenarios, *sources, changes=changes, overrides=overrides, runs=int(runs)
    )
    names = [key.partition(":")[2] for key in (a, b)]
    name = f"{names[0]} vs {next(iter(changes)) if a == b else names[1]}"
    run = visit.query.get("run")
    job = workspace().jobs.start(
        f"Comparison of {name}",
        work,
        COMPARISONS.absolute(),
        name,
        lambda saved: address("/compare", run=run, result=saved),
    )
    set_props("compare-jobs", {"children": _under_way(job)})
    return None


kit.reveal("compare-problems", "compare-jobs")


def _under_way(started: Job | None = None) -> kit.Node:
    jobs = [job for job in workspace().jobs.running() if job.folder == COMPARISONS.absolute()]
    return progress.watch_all(jobs, started)


@fills("compare-earlier", PULSE)
def list_again(visit: Visit, _: object) -> kit.Node:
    return _earlier(visit)


@callback(
    Output("compare-download", "data"),
    Input("compare-report", "n_clicks"),
    QUERY,
    prevent_initial_call=True,
)
def download_report(clicks: int | None, search: str) -> Any:
    folder = _folder(Visit(search).query.get("result", ""))
    return dcc.send_file(folder / REPORT, f"{folder.name}.html") if clicks else no_update


def _source(key: str, boxes: dict[str, str | None]) -> Path:
    """The file or run folder that `key` names, once the changes to it have been checked."""
    file = workspace().scenario_file(key)
    scenario_form.changed(load_scenario(file), boxes)
    return file.parent if key.startswith("run:") else file


def _check_logs(*keys: str) -> None:
    place = workspace()
    for key in keys:
        log = load_scenario(place.scenario_file(key)).traffic.file
        if log and place.uploads.name_of(log) and not log.is_file():
            raise InputError(no_longer_kept(log))


def _saved() -> dict[str, Path]:
    """Each comparison's folder by its name, the newest first."""
    files = sorted(COMPARISONS.glob(f"[!.]*/{COMPARISON}"), key=lambda file: -file.stat().st_mtime)
    return {file.parent.name: file.parent for file in files}


def _folder(name: str) -> Path:
    if not (folder := _saved().get(name)):
        raise InputError(f'There is no comparison called "{name}". Make one on the Compare page.')
    return folder


def _result(name: str, visit: Visit) -> kit.Node:
    comparison = Comparison.open(_folder(name))
    actions = [
        kit.element(".as-left", kit.link_button("New comparison", visit.address("/compare"))),
        dmc.Button("Download report", id="compare-report", variant="default"),
    ]
    return [
        kit.header("Compare", findings.sides(comparison), *actions),
        comparison_parts(
            comparison,
            _groups.layout(visit) if comparison.has_breakdowns else kit.empty(NO_BREAKDOWN),
        ),
        dcc.Download(id="compare-download"),
    ]


def _breakdown(visit: Visit, by: GroupKind) -> BreakdownChange:
    return Comparison.open(_folder(visit.query.get("result", ""))).breakdown(by)


def _listed(visit: Visit, by: GroupKind) -> list[GroupTotals]:
    return [change.group for change in _breakdown(visit, by).groups]


def _changes(visit: Visit, by: GroupKind, only: str | None) -> kit.Node:
    return change_parts(_breakdown(visit, by), only, _groups.button)


_groups = GroupPicker("compare", _listed, _changes)


def _earlier(visit: Visit) -> kit.Node:
    def link(name: str) -> kit.Node:
        return kit.link(name, visit.address("/compare", result=name))

    def describe(folder: Path) -> list[object]:
        try:
            comparison = Comparison.open(folder)
        except InputError:
            return ["Damaged", None, None]
        return [comparison.a.name, comparison.b.name, comparison.runs]

    columns = [
        Column("Comparison", link, numeric=False),
        Column("A"),
        Column("B"),
        Column("Pairs", formats.count),
    ]
    rows = [(name, *describe(folder)) for name, folder in list(_saved().items())[:MOST_LISTED]]
    note = f"Saved in {COMPARISONS.absolute()}"
    return Table("Earlier comparisons", columns, rows, note, nothing="There are none yet")
