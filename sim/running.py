"""Running a scenario from end to end."""

import gc
import json
from collections.abc import Callable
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
    summary = _record(System(scenario, cast, detector), folder, progress)
    gc.collect()  # the actors refer to each other, so run after run they would pile up
    (folder / SCENARIO).write_text(scenario_text(scenario), encoding="utf-8")
    _write_json(folder / MODELS, detector.describe())
    _write_json(folder / SUMMARY, summary)

    progress("Auditing", _SIMULATED)
    _write_json(folder / SUMMARY, summary | {"audit": audit(Run(folder)).as_json()})
    return Run(folder)


def _record(system: System, folder: Path, progress: Progress) -> dict[str, Any]:
    def report_progress() -> None:
        done = min((system.env.now - system.scenario.start_time) / system.scenario.duration, 1)
        doing = "Simulating payments" if done < 1 else "Closing the books"
        progress(doing, _TRAINED + (_SIMULATED - _TRAINED) * done)

    with Recorder(system, folder) as recorder:
        system.run(recorder.add, report_progress)
        return recorder.finish()


def _write_json(path: Path, document: object) -> None:
    path.write_text(json.dumps(document, indent=1, default=str, allow_nan=False), encoding="utf-8")
