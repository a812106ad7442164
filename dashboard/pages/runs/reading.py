"""What came of reading a scenario's log, with the reader's advice put in the page's terms."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ....core.errors import InputError
from ....core.tables import TableFile
from ....core.tables.questions import OpenQuestionsError, Question
from ....sim.logs import TrafficLog, open_log
from ....sim.scenario.differences import Data
from ....sim.scenario.schema import Scenario
from ....sim.scenario.world import TrafficSettings
from ...uploads import no_longer_kept
from ...workspace import workspace

# By what a problem speaks of. The first that fits is given.
_ADVICE = {
    r"traffic\.day_first": "Choose the order of dates below.",
    r"traffic\.time_unit": "Give the length of a step below.",
    r"encoding|UTF-8": "Choose its encoding below.",
    r"traffic\.columns|Its columns are": "Choose the columns below.",
    r"traffic\.file=": "Upload it again to replay it as it is now.",
}
_FOR_A_COMMAND = r"(?<=[.?]) (?:Its columns are: .*|(?:(?![.?] ).)*--set .*)"


@dataclass
class Reading:
    settings: TrafficSettings
    file: Path
    log: TrafficLog | None = None
    trouble: InputError | None = None
    account: dict[str, Any] | None = None  # once the rest of the scenario is valid

    @classmethod
    def of(cls, scenario: Data) -> Self | None:
        """None unless the scenario, which need not be valid, names a log."""
        traffic = scenario.get("traffic")
        if not isinstance(traffic, dict) or not traffic.get("file"):
            return None
        settings = TrafficSettings.check(traffic)
        reading = cls(settings, Path(traffic["file"]))
        try:
            if reading.is_upload and not reading.file.is_file():
                raise InputError(no_longer_kept(reading.file))
            reading.log = open_log(settings)
        except InputError as error:
            reading.trouble = error
        return reading

    def replay(self, scenario: Scenario) -> None:
        from ....sim.world import ReplayedWorld  # slow to import, and most visits have no log

        try:
            self.account = ReplayedWorld(scenario).account
        except InputError as error:
            problems = (each.replace(f"{self.file}:", "start: the log") for each in error.problems)
            raise InputError(*problems) from None

    @property
    def is_upload(self) -> bool:
        return workspace().uploads.name_of(self.file) is not None

    @property
    def settled(self) -> list[Question]:
        if isinstance(self.trouble, OpenQuestionsError):
            return self.trouble.settled
        return self.log.questions if self.log else []

    @property
    def problems(self) -> list[str]:
        """Apart from questions, which have a form of their own."""
        is_asking = isinstance(self.trouble, OpenQuestionsError)
        problems = self.trouble.problems if self.trouble and not is_asking else []
        return [for_the_page(each.replace(str(self.file), self.file.name)) for each in problems]

    def column_names(self) -> list[str]:
        if self.log:
            return self.log.all_columns
        try:
            return TableFile(self.file, encoding=self.settings.encoding).names
        except InputError:
            return []


def for_the_page(problem: str) -> str:
    """A reader's problem ends with options of a command, where the page has controls."""
    advice = next((words for topic, words in _ADVICE.items() if re.search(topic, problem)), None)
    return f"{re.sub(_FOR_A_COMMAND, '', problem)} {advice}" if advice else problem
