"""A scenario's main settings as controls, and the scenario that a browser's changes make."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

import dash_mantine_components as dmc

from ..core.errors import InputError
from ..core.settings import parse_toml
from ..fees.rate_files import rate_book
from ..fraud.defence_settings import Model
from ..sim.scenario import Scenario
from ..sim.scenario_files import load_scenario, override, parse_overrides, scenario_data
from . import kit

LONGEST_TEXT = 20_000
# Each key's label, and a hint at what to type.
MAIN_SETTINGS = {
    "name": ("Name", "What the run is called"),
    "duration": ("Length of the run", "Such as 30d or 6h"),
    "population.cardholders": ("Cardholders", "About 30 payments a month each"),
    "seed": ("Seed", "Same seed, same people"),
    "fraud.rate": ("Fraud rate", "Share of attempts, such as 0.3%"),
    "fraud.model": ("Fraud model", "Scores every attempt"),
    "fees.regulation": ("Fee regulation", "The law on interchange"),
    "rewards.earn_scale": ("Rewards", "100% is today's earn rates"),
    "issuer.servers": ("Servers at each issuer", "Messages handled at once"),
    "network.stand_in.enabled": ("Stand-in", "Approves for a silent issuer"),
}


def controls(scenario: Scenario) -> list[kit.Node]:
    """One for each main setting, with the id `{"setting": key}`."""
    data = scenario_data(scenario)
    laws = rate_book(scenario.fees.rates).regulations.values()
    choices = {
        "fraud.model": {model.slug: model.label for model in Model},
        "fees.regulation": {law.name: law.label for law in laws},
        "network.stand_in.enabled": {"True": "On", "False": "Off"},
    }

    def control(key: str, label: str, hint: str) -> kit.Node:
        value = _value_at(data, key)
        if key in choices:
            return kit.choice({"setting": key}, label, choices[key], str(value), hint)
        shown = f"{value:,}" if key == "population.cardholders" else str(value)
        return dmc.TextInput(id={"setting": key}, label=label, description=hint, value=shown)

    return [control(key, *words) for key, words in MAIN_SETTINGS.items()]


def settings_box(name: str, label: str, example: str) -> kit.Node:
    """For any settings, which `typed_changes` reads."""
    return dmc.Textarea(
        id=name,
        label=label,
        description="One setting a line, or tables from a scenario file",
        placeholder=example,
        autosize=True,
        minRows=2,
        spellCheck=False,
    )


def typed_changes(text: str | None) -> dict[str, Any]:
    """Lines of `key = value` as `--set` takes them, and then any tables as a file has them."""
    if len(text := text or "") > LONGEST_TEXT:
        raise InputError(f"That is over {LONGEST_TEXT:,} characters. Use a scenario file.")
    lines = [line.strip() for line in text.splitlines()]
    loose = list(takewhile(lambda line: not line.startswith("["), lines))
    tables = parse_toml("\n" * len(loose) + "\n".join(lines[len(loose) :]), None)
    pairs = parse_overrides(line for line in loose if line and not line.startswith("#"))
    return dict([*pairs, *_dotted(tables)])


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def changed(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """`scenario` with a browser's changes, none of which may name a file for the server to open."""
    for key, value in changes.items():
        fees = override({}, key, value).get("fees")
        if isinstance(fees, dict) and "files" in fees:
            raise InputError("fees.files: cannot be set here. Name rate files in a scenario file.")
    before = scenario_data(scenario)
    real = {k: v for k, v in changes.items() if str(_value_at(before, k)) != str(v)}
    return load_scenario(scenario, overrides=real)


def _value_at(data: Any, key: str) -> Any:
    for part in key.split("."):
        data = data.get(part) if isinstance(data, dict) else None
    return data
