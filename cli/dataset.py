"""`fourparty fraud dataset`: write labelled payment attempts."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..core import formats
from .output import JsonOption, SeedOption, SetOption, console, print_json
from .progress import progress_bar


def dataset(
    out: Annotated[Path, typer.Option(help="The file to write: NAME.csv or NAME.parquet.")],
    scenario: Annotated[
        str, typer.Argument(help="A scenario file, a built-in name or the folder of a run.")
    ] = "baseline",
    features: Annotated[
        bool, typer.Option("--features", help="Add the features that the fraud model sees.")
    ] = False,
    seed: SeedOption = None,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write labelled payment attempts, to train or test a fraud model of your own."""
    from ..sim.dataset.attempts import write_dataset

    with progress_bar() as progress:
        written = write_dataset(
            scenario,
            out,
            features=features,
            seed=seed,
            overrides=overrides or (),
            progress=progress,
        )
    if as_json:
        print_json(asdict(written))
        return
    share = (
        f" ({formats.percent(written.frauds / written.attempts, 2)})" if written.attempts else ""
    )
    size = f"{written.attempts:,} attempts in {len(written.columns)} columns"
    console.print(f"Wrote {size} to {written.path}.", soft_wrap=True)
    console.print(f"Fraud: {written.frauds:,}{share}. Ever reported: {written.reported:,}.")
