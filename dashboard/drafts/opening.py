"""The text that a listed scenario opens as: its author's, or what sets a run apart."""

from contextlib import suppress
from pathlib import Path

import tomlkit

from ...core.errors import InputError
from ...core.settings import FILE_LIMIT_BYTES
from ...core.text import decode, read_bytes
from ...sim.scenario.differences import Data
from ...sim.scenario.files import load_scenario, scenario_data
from ...sim.scenario.replay import with_log
from ...sim.scenario.schema import Scenario
from ..workspace import Workspace
from .editing import LONGEST_TEXT, edited, plain
from .loading import parents, scenario_of, settings_of

# The keys of [traffic] that say how to read one log, and so mean nothing for another.
READING_KEYS = ("columns", "answers", "day_first", "time_unit", "encoding")


def opening_text(key: str, place: Workspace) -> str:
    file = place.scenario_file(key)
    if key.startswith("run:"):
        text = _short_form(file, place)
    else:
        text = plain(decode(read_bytes(file, FILE_LIMIT_BYTES), file))
    if text is not None and len(text) <= LONGEST_TEXT:
        return text
    name = next(name for name, listed in parents(place).items() if listed == file)
    return edited("", {"extends": name})


def _short_form(file: Path, place: Workspace) -> str | None:
    """A run's file holds every setting. None if the unusual ones alone do not give the same run."""
    scenario = load_scenario(file)
    whole = scenario_data(scenario)
    brief = scenario.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    log = {k: v for k, v in brief.get("traffic", {}).items() if k in ("file", *READING_KEYS)}
    with suppress(InputError):
        usual = scenario_data(Scenario.check(with_log({"traffic": log})))
        own = _unusual(whole, usual, brief)
        if scenario.traffic.file:
            log["file"] = place.uploads.name_of(scenario.traffic.file) or log["file"]
            own["traffic"] = log | own.get("traffic", {})
        text = tomlkit.dumps({"name": scenario.name} | own)
        if scenario_of(settings_of(text, file, place), file) == scenario:
            return text
    return None


def _unusual(whole: Data, usual: Data, brief: Data) -> Data:
    """`brief` has the items of lists, such as merchants, without their own defaults."""
    own: Data = {}
    for key, value in whole.items():
        if value == usual.get(key):
            continue
        if isinstance(value, dict) and isinstance(usual.get(key), dict):
            own[key] = _unusual(value, usual[key], brief.get(key, {}))
        else:
            own[key] = brief.get(key, value)
    return own
