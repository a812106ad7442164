"""What is in the editor and its fields at one moment, and what is wrong with it."""

from collections.abc import Mapping
from contextlib import suppress

from ....core.errors import InputError
from ....sim.scenario.differences import Data
from ....sim.scenario.schema import Scenario
from ...drafts.editing import edited, parsed, plain
from ...drafts.loading import scenario_of, settings_of
from ...workspace import workspace
from . import fields
from .reading import Reading


class Draft:
    """The text alone says what is run. A field that was changed is first written into it."""

    def __init__(
        self, key: str, text: str, typed: Mapping[str, str], agreed: Mapping[str, str]
    ) -> None:
        """`agreed` is what the fields held when they last matched the text."""
        self.text = plain(text)
        self.written: Data | None = None
        self.reading: Reading | None = None
        self.scenario: Scenario | None = None
        self.problems: list[str] = []
        self._typed = {name: typed[name] or "" for name in fields.MAIN_SETTINGS if name in typed}
        self._changed = {name for name, value in self._typed.items() if value != agreed.get(name)}
        self._agreed = agreed
        try:
            self._load(key)
        except InputError as error:
            self.problems = error.problems

    def fields(self) -> dict[str, fields.Properties]:
        return fields.properties(self.written, self.scenario, self._typed, self._changed)

    def agreed(self) -> dict[str, object]:
        """A change that could not be written into a broken text waits until that is mended."""
        values = {name: own["value"] for name, own in self.fields().items()}
        waiting = self._changed if self.written is None else ()
        return {"text": self.text, "fields": values | {k: self._agreed.get(k) for k in waiting}}

    def _load(self, key: str) -> None:
        place = workspace()
        changes = {k: fields.as_written(k, v) for k, v in self._typed.items() if k in self._changed}
        self.text = edited(self.text, changes)
        self.written = parsed(self.text)
        source = place.scenario_file(key)
        settings = settings_of(self.text, source, place)
        with suppress(InputError):  # the scenario's own check lists these with all the others
            self.reading = Reading.of(settings)
        if self.reading and self.reading.trouble:
            raise InputError("traffic.file: cannot be replayed yet. See what is said of it above.")
        scenario = scenario_of(settings, source)
        if self.reading:
            self.reading.replay(scenario)
        self.scenario = scenario
