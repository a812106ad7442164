"""Running a scenario from end to end."""

import gc
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..fraud.defence_settings import Model
from ..fraud.detector import Detector
from .auditing import audit
from .defence import build_detector
from .folder import new_run_folder, replacing
from .recorder import Recorder
from .report import write_report
from .results import MODELS, SCENARIO, SUMMARY, Run
from .scenario import Scenario
from .scenario_files import Overrides, load_scenario, scenario_text
from .system import Cast, System
from .world import World

# Told what is being done, and how much of the whole run is behind it, from 0 to 1.
Progress = Callable[[str, float], None]

_TRAINED, _SIMULATED = 0.3, 0.95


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
    with replacing(out) as folder:
        progress("Drawing the population", 0.0)
        world = World(scenario)
        progress("Training the fraud model", 0.05)
        detector = build_detector(scenario, world, estimator)
        write_report(simulate(scenario, world, detector, folder, progress))
    progress("Done", 1.0)
    return Run(out)


def simulate(
    scenario: Scenario,
    cast: Cast,
    detector: Detector,
    folder: Path,
    progress: Progress = lambda doing, done: None,
) -> Run:
    """Play any cast's purchases through the actors, into an empty folder, and audit the result."""
    system = System(scenario, cast, detector)

    def report_progress() -> None:
        done = min((system.env.now - scenario.start_time) / scenario.duration, 1)
        doing = "Simulating payments" if done < 1 else "Closing the books"
        progress(doing, _TRAINED + (_SIMULATED - _TRAINED) * done)

    with Recorder(system, folder) as recorder, _long_lived_objects_frozen():
        system.run(recorder.add, report_progress)
        summary = recorder.finish()
    (folder / SCENARIO).write_text(scenario_text(scenario), encoding="utf-8")
    _write_json(folder / MODELS, detector.describe())
    _write_json(folder / SUMMARY, summary)

    progress("Auditing", _SIMULATED)
    _write_json(folder / SUMMARY, summary | {"audit": audit(Run(folder)).as_json()})
    return Run(folder)


@contextmanager
def _long_lived_objects_frozen() -> Iterator[None]:
    """Spares the garbage collector from walking every card again and again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _write_json(path: Path, document: object) -> None:
    path.write_text(json.dumps(document, indent=1, default=str, allow_nan=False), encoding="utf-8")
