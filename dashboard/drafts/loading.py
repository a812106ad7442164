"""From a browser's text to a scenario. A file that the text names is looked up, never opened."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...core.errors import InputError, suggest
from ...core.settings import read_toml, slug, tidy
from ...sim.migrations.scenarios import upgrade_scenario
from ...sim.scenario.differences import Data, differences
from ...sim.scenario.files import BUILT_IN, find_scenario, load_scenario, read_layers, scenario_data
from ...sim.scenario.merging import anchor_files, merge
from ...sim.scenario.replay import with_log
from ...sim.scenario.schema import Scenario
from ..workspace import Workspace
from .editing import parsed, value_at

# Every setting that holds a path, and what to do in place of typing one.
FILE_KEYS = {
    "fees.files": "Name rate files in a scenario file.",
    "traffic.file": "Upload the log on the Runs page, or name it in a scenario file.",
}


def settings_of(text: str, source: Path, place: Workspace) -> Data:
    """Unchecked, and laid over any that it extends. `source` is the file that it began as."""
    own = tidy(Scenario, upgrade_scenario(parsed(text)))
    parent = next((own.pop(key) for key in list(own) if slug(key) == "extends"), None)
    upload = place.uploads.find(value_at(own, "traffic.file"))
    if upload:
        own["traffic"]["file"] = str(upload)
    if refused := [
        f"{key}: cannot be set here. {instead}"
        for key, instead in FILE_KEYS.items()
        if value_at(own, key) not in (None, [])
        and not (upload and key == "traffic.file")
        and value_at(own, key) != _written_in(source, key)
    ]:
        raise InputError(*refused)
    below = {} if parent is None else read_layers(_parent(parent, source, place))
    identity = {"name": _written_in(source, "name") or source.stem[:100], "description": ""}
    return merge(below, identity | anchor_files(own, source.parent))


def scenario_of(settings: Data, source: Path) -> Scenario:
    """A description is of the settings that it was written for, so a change of them drops it."""
    scenario = Scenario.check(with_log(settings))
    if scenario.description and scenario.description == _written_in(source, "description"):
        with suppress(InputError):
            if not differences(scenario_data(load_scenario(source)), scenario_data(scenario)):
                return scenario
        return scenario.model_copy(update={"description": ""})
    return scenario


def parents(place: Workspace) -> dict[str, Path]:
    """The listed scenarios, by the name that `extends` gives each."""
    listed = {key: file for files in place.scenarios().values() for key, file in files.items()}
    return {
        f"{'runs/' * key.startswith('run:')}{key.partition(':')[2]}": file
        for key, file in listed.items()
    }


def _parent(name: object, source: Path, place: Workspace) -> Path:
    if name == _written_in(source, "extends"):
        parent = find_scenario(str(name), source.parent)
        return BUILT_IN / f"{slug(name)}.toml" if parent.samefile(source) else parent
    listed = parents(place)
    for spelling in (str(name), slug(name), f"{name}.toml"):
        if spelling in listed:
            return listed[spelling]
    raise InputError(
        f'extends: "{name}" is not in the list of scenarios. {suggest(str(name), listed)}'
    )


def _written_in(source: Path, key: str) -> Any:
    try:
        return value_at(read_toml(source), key)
    except InputError:  # it is being mended in the editor
        return None
