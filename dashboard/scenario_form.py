"""A scenario's main settings as controls, and the scenario that a browser's changes make."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import takewhile
from typing import Any

import dash_mantine_components as dmc

from ..core.errors import InputError
from ..core.settings import parse_toml, slug
from ..fees.rate_files import rate_book
from ..fraud.settings import Model
from ..sim.scenario.files import load_scenario, override, parse_overrides, scenario_data
from ..sim.scenario.schema import Scenario
from . import kit

LONGEST_TEXT = 20_000
FILE_KEYS = {
    "fees.files": "Name rate files in a scenario file.",
    "traffic.file": "Upload the log on the Runs page, or name it in a scenario file.",
}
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


def controls(scenario: Scenario, typed: Mapping[str, str]) -> list[kit.Node]:
    """One for each main setting, with the id `{"setting": key}`. `typed` overrides."""
    data = scenario_data(scenario)
    laws = rate_book(scenario.fees.rates).regulations.values()
    choices = {
        "fraud.model": {model.slug: model.label for model in Model},
        "fees.regulation": {law.name: law.label for law in laws},
        "network.stand_in.enabled": {"True": "On", "False": "Off"},
    }

    def control(key: str, label: str, hint: str) -> kit.Node:
        value = _value_at(data, key)
        shown = typed.get(key, f"{value:,}" if key == "population.cardholders" else str(value))
        if key in choices:
            chosen = shown if shown in choices[key] else str(value)
            return kit.choice({"setting": key}, label, choices[key], chosen, hint)
        return dmc.TextInput(id={"setting": key}, label=label, description=hint, value=shown)

    return [control(key, *words) for key, words in MAIN_SETTINGS.items()]


def settings_box(name: str, label: str, example: str, text: str = "") -> kit.Node:
    """For any settings, which `typed_changes` reads."""
    return dmc.Textarea(
        id=name,
        label=label,
        description="One setting a line, or tables from a scenario file",
        placeholder=example,
        value=text,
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


def changed(
    scenario: Scenario, fields: Mapping[str, Any], boxes: Mapping[str, str | None]
) -> Scenario:
    """`scenario` with the main settings in `fields`, and then each box's text, by the box's label.

    Each problem begins with the label of the field or the box that it came from.
    """
    before = scenario_data(scenario)
    changes = {k: v for k, v in fields.items() if str(_value_at(before, k)) != str(v)}
    places = {key: MAIN_SETTINGS[key][0] for key in fields}
    tables = {}
    for label, text in boxes.items():
        typed = _read_box(label, text)
        changes |= typed
        tables |= {_table_of(key): label for key in typed}
        for key in fields:
            if clash := _clash(key, fields[key], typed):
                raise InputError(
                    f"{label}: {key} is {clash} here, which differs from the field"
                    f' "{places[key]}". Remove it here, and set it there.'
                )
    try:
        return load_scenario(scenario, overrides=changes)
    except InputError as error:
        problems = [problem.partition(" changed: ")[2] or problem for problem in error.problems]
    labelled = InputError(*problems).labelled(places).problems
    raise InputError(
        *(
            f"{tables[_table_of(new)]}: {new}" if new == old and _table_of(new) in tables else new
            for old, new in zip(problems, labelled, strict=True)
        )
    )


def _read_box(label: str, text: str | None) -> dict[str, Any]:
    """No change from a browser may name a file for the server to open."""
    try:
        changes = typed_changes(text)
        tables = [override({}, key, value) for key, value in changes.items()]
        for key, instead in FILE_KEYS.items():
            if any(_value_at(table, key) is not None for table in tables):
                raise InputError(f"{key}: cannot be set here. {instead}")
    except InputError as error:
        raise error.within(label) from None
    return changes


def _clash(key: str, shown: object, typed: Mapping[str, Any]) -> str | None:
    """What `typed` gives a main setting, in any spelling of its key, if not what is `shown`."""
    nested = reduce(lambda data, change: override(data, *change), typed.items(), {})
    value = _value_at(nested, key)
    texts = [slug(each).replace(",", "") for each in (value, shown)]
    return None if value is None or texts[0] == texts[1] else f'"{value}"'


def _table_of(place: str) -> str:
    return slug(re.split(r"[.\[:]", place)[0])


def _value_at(data: Any, key: str) -> Any:
    for part in key.split("."):
        data = data.get(part) if isinstance(data, dict) else None
    return data
