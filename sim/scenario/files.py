"""Finding, reading, changing and writing scenario files."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ... import scenarios
from ...core.errors import InputError, suggest
from ...core.settings import Settings, read_toml, slug, tidy
from ..migrations.scenarios import upgrade_scenario
from .differences import Data, differences
from .merging import anchor_files, merge, with_key
from .replay import with_log
from .schema import Scenario

BUILT_IN = Path(scenarios.__file__).parent
SCENARIO = "scenario.toml"  # in a run folder
EXTENDS_LIMIT = 20
_TABLES = ".csv", ".tsv", ".xlsx", ".parquet"
_NAMED_CHANGES = 5

# "key=value" as on the command line, or a mapping of dotted keys.
Overrides = Iterable[str] | Mapping[str, Any]


@cache
def built_in_scenarios() -> dict[str, str]:
    """The name of each, with the question that it answers."""
    paths = sorted(BUILT_IN.glob("*.toml"), key=lambda path: (path.stem != "baseline", path.stem))
    return {path.stem: " ".join(read_toml(path)["description"].split()) for path in paths}


def load_scenario(
    source: str | Path | Scenario = "baseline", seed: int | None = None, overrides: Overrides = ()
) -> Scenario:
    """The scenario in a file, a run folder or a built-in name, with some settings changed.

    A description is of the settings that it was written for, so a change of them drops it.
    """
    if isinstance(source, Scenario):
        data, place = scenario_data(source), source.name
    else:
        data, place = read_layers(find_scenario(source)), source
    changes = parse_overrides(overrides) + ([] if seed is None else [("seed", seed)])
    if not changes:
        return Scenario.check(with_log(data), place)
    if isinstance(source, Scenario) and not source.traffic.file:
        data = _without_defaults(data, changes)
    changed = data | {"description": ""}
    for key, value in changes:
        changed = override(changed, key, value)
    keys = ", ".join(dict.fromkeys(key for key, _ in changes))
    place = f"{place} with {keys} changed"
    scenario = Scenario.check(with_log(changed), place)
    if not any(slug(key) == "description" for key, _ in changes):
        with suppress(InputError):  # the changes may be what makes it valid
            if not _changed_keys(written := Scenario.check(with_log(data)), scenario):
                return scenario.model_copy(update={"description": written.description})
    return scenario


def describe(scenario: Scenario) -> str:
    """Its own description, or else where it differs from the baseline.

    An edited copy of a built-in scenario may still carry the original's, which is not its own.
    """
    own = " ".join(scenario.description.split())
    originals = (name for name, question in built_in_scenarios().items() if question == own)
    if own and not any(_changed_keys(_built_in(name), scenario) for name in originals):
        return own
    if scenario.traffic.file:
        return f"A replay of {scenario.traffic.file.name}."
    if not (keys := _changed_keys(Scenario(), scenario)):
        return "The baseline."
    if (hidden := len(keys) - _NAMED_CHANGES) > 1:
        keys[_NAMED_CHANGES:] = [f"{hidden} more settings"]
    listed = " and ".join(filter(None, [", ".join(keys[:-1]), keys[-1]]))
    return f"Differs from the baseline in {listed}."


def find_scenario(name: str | Path, folder: Path = Path(), shelf: Path = BUILT_IN) -> Path:
    if (path := folder / Path(name).expanduser()).suffix.lower() in _TABLES and path.is_file():
        fix = f"To replay it as a log, leave it out here and add: --set traffic.file={name}"
        raise InputError(f"is a table, not a scenario. {fix}", source=name)
    built_in = {file.stem: file for file in shelf.glob("*.toml")}
    for file in (path, built_in.get(slug(name)), Path(f"{path}.toml"), path / SCENARIO):
        if file and file.is_file():
            return file
    if (path / "payments.parquet").is_file():
        return path / SCENARIO  # which is missing, as reading it will say
    known = [*sorted(built_in), *sorted(file.name for file in folder.glob("*.toml"))]
    kind = shelf.name.removesuffix("s")
    raise InputError(f'"{name}" is no file and no built-in {kind}. {suggest(str(name), known)}')


def read_layers(path: Path, model: type[Settings] = Scenario, shelf: Path = BUILT_IN) -> Data:
    """A file's settings, laid over those of each file that it extends."""
    chain: list[Path] = []
    data: Data = {}
    while True:
        chain.append(path.resolve())
        try:
            layer = anchor_files(tidy(model, upgrade_scenario(read_toml(path))), path.parent)
        except InputError as error:
            raise error.within(path) from None
        parent = next((layer.pop(key) for key in list(layer) if slug(key) == "extends"), None)
        if len(chain) == 1:  # a scenario takes its parent's settings, but not its identity
            layer = {
                "name": os.fsencode(path.stem).decode(errors="replace")[:100],
                "description": "",
                **layer,
            }
        data = merge(layer, data)
        if parent is None:
            return data
        path = _find_parent(str(parent), path, chain, shelf)


def override(data: Data, key: str, value: Any, model: type[Settings] = Scenario) -> Data:
    """`data` with one dotted key changed. Lists count from 1, as in `incidents[1].duration`."""
    return with_key(data, key, value, model)


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML where it is a list, a table or quoted, else text."""
    text = re.sub("^“(.*)”$", r'"\1"', text.strip())
    if not text.startswith(("[", "{", '"', "'")):
        return text
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        if words := re.fullmatch(r"\[([a-z][\w\s,-]*)]", text, re.IGNORECASE):
            return [word.strip() for word in words[1].split(",")]  # a shell takes quotes away
        raise InputError(
            f"cannot read {text[:100]}. Close each bracket, and put words in double quotes."
        ) from None


def scenario_data(scenario: Scenario) -> Data:
    return scenario.model_dump(mode="json", exclude_none=True)


def scenario_text(scenario: Scenario) -> str:
    """Every setting, so that the text runs to the same result whatever the defaults become."""
    import tomlkit

    return tomlkit.dumps(scenario_data(scenario))


def write_starter(path: Path) -> None:
    text = (BUILT_IN / "templates" / "starter.toml").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError("already exists. Choose another name.", source=path) from None


def parse_overrides(overrides: Overrides) -> list[tuple[str, Any]]:
    if isinstance(overrides, Mapping):
        return [(str(key), value) for key, value in overrides.items()]
    texts = [overrides] if isinstance(overrides, str) else overrides
    pairs = [text.partition("=") for text in texts]
    if bare := [key for key, equals, _ in pairs if not equals]:
        raise InputError(*(f'"{key}" has no value. Write it as {key}=VALUE.' for key in bare))
    return [(key.strip(), parse_value(value)) for key, _, value in pairs]


def _without_defaults(data: Data, changes: list[tuple[str, Any]]) -> Data:
    """A log that is added brings defaults of its own, which the usual ones must not hide."""
    if not any(slug(key) in ("traffic.file", "traffic") for key, _ in changes):
        return data
    return Scenario.check(data).model_dump(mode="json", exclude_defaults=True, exclude_none=True)


@cache
def _built_in(name: str) -> Scenario:
    return load_scenario(BUILT_IN / f"{name}.toml")


def _changed_keys(before: Scenario, after: Scenario) -> list[str]:
    """A list, such as `incidents`, counts as one setting."""
    changed = differences(scenario_data(before), scenario_data(after))
    return list(dict.fromkeys(difference.key.partition("[")[0] for difference in changed))


def _find_parent(name: str, child: Path, chain: list[Path], shelf: Path) -> Path:
    try:
        parent = find_scenario(name, child.parent, shelf)
    except InputError as error:
        raise error.within(f"{child}: extends") from None
    if parent.resolve() == child.resolve() and (shelf / f"{slug(name)}.toml").is_file():
        parent = shelf / f"{slug(name)}.toml"
    if parent.resolve() in chain:
        loop = " -> ".join(path.name for path in [*chain, parent])
        raise InputError(f"extends: goes round in a loop ({loop}). Remove one link.", source=child)
    if len(chain) > EXTENDS_LIMIT:
        raise InputError(f"extends: is over the limit of {EXTENDS_LIMIT} files.", source=child)
    return parent
