"""The table of earlier runs."""

from datetime import datetime
from pathlib import Path

from ....core import formats
from ....core.errors import InputError
from ....core.units import seconds_at
from ....sim.report.run.findings import verdict
from ....sim.report.tables import Column, Table
from ....sim.store.reader import SUMMARY
from ....sim.store.run import Run
from ... import kit
from ...visit import Visit, address
from ...workspace import workspace


def earlier_runs(visit: Visit) -> kit.Node:
    runs = workspace().runs()
    columns = [
        Column("Run", lambda name: kit.link(name, address("/", run=name)), numeric=False),
        Column("Made"),
        Column("Attempts", formats.count),
        Column("Approved", formats.percent),
        Column("Merchant fees", formats.round_money),
        Column("Fraud losses", formats.round_money),
        Column("Audit", verdict),
    ]
    return Table(
        "Earlier runs",
        columns,
        [(name, *_figures(folder)) for name, folder in runs.items()],
        f"Saved in {workspace().runs_folder}",
        nothing="There is no finished run yet",
        highlight=list(runs).index(visit.run_name) if visit.run_name in runs else None,
    )


def _figures(folder: Path) -> list[object]:
    try:
        run = Run(folder)
        with run.reading(SUMMARY):
            made = datetime.fromtimestamp((folder / SUMMARY).stat().st_mtime)
            return [
                formats.moment(seconds_at(made)),
                run.summary["payments"],
                run.summary["approval_rate"],
                run.summary["fees"]["merchant_fees"],
                run.summary["fraud"]["losses"]["total"],
                "Passed" if run.summary["audit"]["passed"] else "Failed",
            ]
    except InputError:
        return [*[None] * 5, "Damaged"]
