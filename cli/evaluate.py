"""`fourparty fraud evaluate`: judge models on a labelled file."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from .output import DayFirstOption, JsonOption, option, print_json, show


def evaluate(
    file: Annotated[Path, typer.Argument(help="Labelled transactions, as CSV or Parquet.")],
    train_start: Annotated[
        str | None,
        option(
            "The day or time at which training starts. Left out, the test ends the file.", "DATE"
        ),
    ] = None,
    train_days: Annotated[str, option("Days to train on, or a time such as 12h.", "DAYS")] = "7",
    delay_days: Annotated[str, option("How long a label takes to arrive.", "DAYS")] = "7",
    test_days: Annotated[str, option("How long to test, after the delay.", "DAYS")] = "7",
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=NAME",
            help="The column for a role such as time, date, card, merchant, amount or label, where"
            " the file does not show it. An empty NAME leaves the role out.",
        ),
    ] = None,
    feature: Annotated[
        list[str] | None, option("Use this numeric column too, or all that match 'V*'.", "NAME")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model's name, all, or your own as file.py:name. Repeat it to compare models.",
            show_default="gradient-boosting",
        ),
    ] = None,
    scores: Annotated[
        Path | None, typer.Option(help="Write the first model's test scores, as CSV or Parquet.")
    ] = None,
    day_first: DayFirstOption = None,
    time_unit: Annotated[str | None, option("What 1 is, where the time is a count.", "1h")] = None,
    encoding: Annotated[
        str | None, option("Of text that is not UTF-8, UTF-16 or cp1252.", "NAME")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of sampling and training.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Train a model on a labelled file and judge it on later days."""
    from ..fraud import evaluation
    from ..fraud.models.own_model import load_model
    from ..fraud.settings import Model
    from ..sim.dataset.files import writing
    from ..sim.report.fraud.evaluation import evaluation_lines
    from ..sim.store.schema import as_arrow

    models = []
    for name in model or [Model.GRADIENT_BOOSTING.slug]:
        if name.strip().lower() == "all":
            models += sorted(list(Model)[1:], key=lambda each: each is not Model.GRADIENT_BOOSTING)
        else:
            models.append(load_model(name))
    file, scores = file.expanduser(), scores and scores.expanduser()
    if scores and scores.exists() and file.exists() and scores.samefile(file):
        raise InputError("is the file being read. Give --scores another name.", source=scores)
    with writing(scores) if scores else nullcontext() as write:
        done = evaluation.evaluate(
            file,
            train_start,
            train_days=train_days,
            delay_days=delay_days,
            test_days=test_days,
            models=models,
            columns=dict(map(_role_and_name, column or [])),
            features=feature or [],
            day_first=day_first,
            time_unit=time_unit,
            encoding=encoding,
            seed=seed,
        )
        if write:
            write({"row": as_arrow(done.rows), "score": as_arrow(done.scores[0])})
    if as_json:
        results = [asdict(result) for result in done.results]
        periods = {"train": asdict(done.train), "test": asdict(done.test)}
        used = {"columns": done.columns, "features": done.features, "notes": done.notes}
        periods["left_out"] = asdict(done.left_out)
        print_json({**results[0], **periods, **used, "models": results})
    else:
        show(*evaluation_lines(done))


def _role_and_name(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise InputError(f'"{text}" is not ROLE=NAME. Write it like card=USER.', source="--column")
    return role, name
