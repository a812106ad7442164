"""`fourparty validate`: score a run against published figures."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from .output import JsonOption, print_json, show
from .progress import progress_bar


def validate(
    run_dir: Annotated[
        Path | None, typer.Argument(help="A run folder. Left out, the baseline is run.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score a run against published figures. A miss is shown, and is no error."""
    from .. import sim
    from ..sim.report.run import validation
    from ..sim.report.run.summary import heading

    with TemporaryDirectory() as folder:
        if run_dir:
            run = sim.Run(run_dir)
        else:
            with progress_bar() as progress:
                run = sim.run("baseline", Path(folder, "run"), progress=progress)
        card = sim.validate(run)
    if as_json:
        print_json(card.as_json())
    else:
        show(heading(run), "", validation.verdict(card), *validation.tables(card, sources=False))
        show(validation.sources(card), "", validation.METHOD, validation.caveat(run))
