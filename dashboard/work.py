"""What jobs do. Each job's process imports this module, so it imports no Dash."""

from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..sim.scenario.schema import Scenario


def run_scenario(scenario: Scenario, out: Path, progress: Any) -> None:
    from ..sim.running import run  # with Numba and scikit-learn, which the server does not need

    run(scenario, out, progress=progress)


def compare_scenarios(a: Path, b: Path, **options: Any) -> None:
    from ..sim.studies import compare
    from ..sim.whatif.study import RunsFailed

    try:
        compare(a, b, **options)
    except RunsFailed as failure:
        raise InputError(*failure.problems) from None
