"""`fourparty fraud dataset`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .output import JsonOption, SeedOption, SetOption, console, print_json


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
    from ..sim.dataset import write_dataset

    written = write_dataset(scenario, out, features=features, seed=seed, overrides=overrides or ())
    if as_json:
        print_json(asdict(written))
        return
    share = f" ({written.frauds / written.attempts:.2%})" if written.attempts else ""
    console.print(
        f"Wrote {written.attempts:,} attempts in {len(written.columns)} columns to {written.path}.\n"
        f"{written.frauds:,} are fraud{share}, and {written.reported:,} of those are ever reported.",
        soft_wrap=True,
    )
