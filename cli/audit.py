"""`fourparty audit`: check a saved run's books."""

from pathlib import Path
from typing import Annotated

import typer

from .output import JsonOption, console, print_json


def audit(
    run_dir: Annotated[Path, typer.Argument(help="A run folder.")], as_json: JsonOption = False
) -> None:
    """Check that a saved run's books balance and agree with its payments."""
    from ..sim import auditing

    result = auditing.audit(run_dir)
    if as_json:
        print_json(result.as_json())
    else:
        for name, title in auditing.CHECKS.items():
            problem = result.problems.get(name)
            console.print(
                "FAILED" if problem else "passed", style="red" if problem else "green", end="  "
            )
            console.print(f"{title}: {problem}." if problem else title, soft_wrap=True)
    if not result.passed:
        raise typer.Exit(1)
