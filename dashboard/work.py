"""What jobs do. Each job's process imports this module, so it imports no Dash."""

from pathlib import Path
from typing import Any

from ..sim.scenario import Scenario


def run_scenario(scenario: Scenario, out: Path, progress: Any) -> None:
    from ..sim.running import run  # with Numba and scikit-learn, which the server does not need

    run(scenario, out, progress=progress)
