"""`fourparty breakdown`: a run's results for each group of one kind, or for one group."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .output import ByOption, JsonOption, OnlyOption, print_json, show

if TYPE_CHECKING:
    from ..sim.store.run import Run

MOST_GROUPS, MOST_DAYS = 20, 25


def breakdown(
    run_dir: Annotated[Path, typer.Argument(help="A run folder.")],
    by: ByOption = "merchant",
    only: OnlyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a run by merchant, category, plan, issuer or channel, or narrow it to one."""
    from .. import sim
    from ..sim.report.run.summary import heading

    run = sim.Run(run_dir)
    if as_json:
        print_json(breakdown_json(run, str(by), only))
    else:
        show_breakdown(run, str(by), only, heading(run))


def breakdown_json(run: "Run", by: str, only: str | None) -> dict[str, Any]:
    from .. import sim

    return (sim.breakdown(run, by) if only is None else sim.group_detail(run, by, only)).as_json()


def show_breakdown(run: "Run", by: str, only: str | None, heading: str | None = None) -> None:
    from .. import sim
    from ..sim.report.breakdown import groups, one_group

    if only is None:
        show(heading, groups.groups_table(sim.breakdown(run, by), MOST_GROUPS))
    else:
        show(heading, "", *one_group.blocks(run, sim.group_detail(run, by, only), MOST_DAYS))
