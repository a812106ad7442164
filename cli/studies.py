"""What `compare` and `sweep` share: their options, and how they end when runs do not."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from .output import complain, messages
from .progress import progress_bar

INTERRUPTED = 130
MOST_PROBLEMS = 10
ADD_RUNS = "Add --runs 5 for intervals."

RunsOption = Annotated[
    int, typer.Option(help="Repeat under this many seeds, to tell an effect from noise.")
]
WorkersOption = Annotated[
    int | None, typer.Option(help="Runs to do at once.", show_default="one a core")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]


@contextmanager
def supervised() -> Iterator[Callable[[str, float], None]]:
    """Shows progress, and words a Ctrl-C or a failed run."""
    from ..sim.whatif.study import Interrupted, RunsFailed

    logging.getLogger("distributed.client").disabled = True  # we word a lost scheduler ourselves
    try:
        with progress_bar() as progress:
            yield progress
    except Interrupted as stop:
        messages.print(str(stop), soft_wrap=True)
        raise typer.Exit(INTERRUPTED) from None
    except RunsFailed as failure:
        fail_on(failure.problems)


def fail_on(problems: list[str]) -> None:
    complain(*problems[:MOST_PROBLEMS])
    if len(problems) > MOST_PROBLEMS:
        messages.print(f"{len(problems) - MOST_PROBLEMS:,} more runs failed.")
    if problems:
        raise typer.Exit(1)
