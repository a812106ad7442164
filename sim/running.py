"""Running a scenario from end to end."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..fraud.settings import Model
from .defence import build_detector
from .report import write_report
from .scenario.files import Overrides, load_scenario
from .scenario.schema import Scenario
from .simulation import simulate
from .store.folder import new_run_folder, replacing
from .store.run import Run
from .world import world_of

# Told what is being done, and how much of the whole run is behind it, from 0 to 1.
Progress = Callable[[str, float], None]

_TRAINED, _SIMULATED = 0.3, 0.9


def run(
    scenario: str | Path | Scenario = "baseline",
    out: str | Path | None = None,
    *,
    seed: int | None = None,
    overrides: Overrides = (),
    estimator: Any = None,
    progress: Progress = lambda doing, done: None,
) -> Run:
    """Simulate a scenario, audit it, and save it in `out` or a new folder under `runs`.

    `overrides` changes settings, as in `{"fraud.rate": "1%"}`. `estimator` is an unfitted
    scikit-learn classifier that takes the place of `fraud.model`.
    """
    scenario = load_scenario(scenario, seed, overrides)
    if isinstance(estimator, Model):
        scenario, estimator = load_scenario(scenario, None, {"fraud.model": estimator.slug}), None
    out = new_run_folder(scenario.name) if out is None else Path(out)

    def simulating(done: float) -> None:
        doing = "Simulating payments" if done < 1 else "Closing and auditing the books"
        progress(doing, _TRAINED + (_SIMULATED - _TRAINED) * done)

    with replacing(out) as folder:
        progress("Reading the log" if scenario.traffic.file else "Drawing the population", 0.0)
        world = world_of(scenario)
        progress("Training the fraud model", 0.05)
        detector = build_detector(scenario, world, estimator)
        write_report(simulate(scenario, world, detector, folder, simulating))
    progress("Done", 1.0)
    return Run(out)
