"""Fitting a scenario to a log: a few named merchants whose traffic is like it, and no more."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import log as ln
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.errors import InputError
from ...core.files import write_whole
from ...core.settings import slug
from ...fraud.detector import Detector
from ..logs import open_log
from ..scenario.differences import Data
from ..scenario.files import Overrides, load_scenario, parse_overrides
from ..scenario.schema import Scenario
from ..simulation import simulate
from ..world import ReplayedWorld, World
from .describing import as_text, describe, with_volume_times
from .traits import Traits

TOLERANCES = {"monthly_volume": 0.05, "median_sale": 0.1, "mean_sale": 0.1, "large_sale": 0.1}
_NEAR_ENOUGH = 0.02
_TRIAL_PURCHASES = 20_000, 100_000  # a trial run is scaled to lie between these
_READING_KEYS = (
    "columns",
    "answers",
    "day-first",
    "time-unit",
    "encoding",
    "category",
    "remote-share",
)


@dataclass(frozen=True)
class ScenarioFit:
    """A scenario that was fitted to a log, with the traits of each."""

    file: Path
    account: dict[str, Any]  # of the log
    log: Traits
    simulation: Traits

    @property
    def misses(self) -> list[str]:
        """The figures that are further from the log's than their tolerance."""
        ours, theirs = vars(self.simulation), vars(self.log)
        return [k for k, most in TOLERANCES.items() if abs(ours[k] - theirs[k]) > most * theirs[k]]

    def as_json(self) -> dict[str, Any]:
        sides = {"log": self.log.as_json(), "simulation": self.simulation.as_json()}
        return {"file": self.file, "read": self.account, **sides, "misses": self.misses}


def fit_scenario(
    log: str | Path,
    out: str | Path,
    *,
    columns: Mapping[str, str] | None = None,
    overrides: Overrides = (),
    progress: Callable[[str, float], None] = lambda doing, done: None,
) -> ScenarioFit:
    """Write a short scenario whose traffic is like a log's, and try it.

    `overrides` are the keys of `[traffic]` that say how to read the log.
    """
    out, reading = Path(out).expanduser(), dict(parse_overrides(overrides))
    if out.exists():
        raise InputError("already exists. Choose another name, or remove it.", source=out)
    for key in reading:
        if slug(key).split(".")[:2] not in (["traffic", each] for each in _READING_KEYS):
            raise InputError(f"{key}: does not say how to read a log. Set it in {out} afterwards.")
    progress("Reading the log", 0.0)
    named = {f"traffic.columns.{role}": name for role, name in (columns or {}).items()}
    replay = load_scenario("baseline", None, {"traffic.file": str(log), **named, **reading})
    world, read = ReplayedWorld(replay), open_log(replay.traffic)
    attempts = world.attempts()
    if not attempts.sold.any():
        raise InputError("has no approved sale to fit a scenario to.", source=log)
    theirs = Traits.of(attempts, replay.duration, read.has_hours, read.has_answers, read.has_labels)
    data = describe(attempts, replay, read)

    progress("Trying the scenario", 0.3)
    ours, suspected = _trial(data)
    if theirs.approved is not None and ours.approved is not None and suspected:
        # Issuers are made warier, or less so, until they decline about as much as in the log.
        wanted = max(suspected + ours.approved - theirs.approved, suspected / 20)
        for merchant in data["merchants"]:
            merchant["risk_points"] = min(
                round(10 * ln(wanted / suspected) / (1 - wanted) ** 0.5), 100
            )
        progress("Trying the scenario", 0.55)
        ours, _ = _trial(data)
    if abs((excess := ours.monthly_volume / theirs.monthly_volume) - 1) > _NEAR_ENOUGH:
        # Fraud that clears comes on top of a merchant's volume, and the log's was within it.
        data["merchants"] = [with_volume_times(1 / excess, each) for each in data["merchants"]]
        progress("Trying the scenario", 0.8)
        ours, _ = _trial(data)
    write_whole(out, as_text(data).encode())
    return ScenarioFit(out, world.account, theirs, ours)


def _trial(data: Data) -> tuple[Traits, float]:
    """A month's traits, and the share of its attempts that met code 05."""
    monthly = 30 * Scenario.check(data).purchases_a_day
    scale = min(max(monthly, _TRIAL_PURCHASES[0]), _TRIAL_PURCHASES[1]) / monthly
    scenario = load_scenario(Scenario.check(data), None, {"traffic.scale": scale})
    with TemporaryDirectory() as folder:
        run = simulate(scenario, World(scenario), Detector(), Path(folder))
        codes = {row["code"]: row["count"] for row in run.summary["responses"]}
        return Traits.of_run(run, scale), codes.get("05", 0) / run.summary["payments"]
