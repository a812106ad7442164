"""A run's scorecard: its figures beside those published for US card payments."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ...core.settings import Settings, read_toml
from ...fees.rules import Status
from ..store.run import Run
from .measures import measure

REFERENCES = Path(__file__).with_name("references.toml")
TOLERANCE = 0.2  # either side of a single published figure


class Reference(Settings):
    topic: str
    label: str
    unit: Literal["share", "dollars", "number", "basis-points", "seconds"]
    range: tuple[float, float] | None = None
    figure: float | None = None
    source: str
    status: Status
    fitted: bool

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = (round((self.figure or 0) * (1 + side * TOLERANCE), 9) for side in (-1, 1))
        return self.range or (low, min(high, 1) if self.unit == "share" else high)


@dataclass(frozen=True)
class Score:
    measure: str
    value: float | None  # None where the run has nothing to measure
    reference: Reference

    @property
    def holds(self) -> bool | None:
        low, high = self.reference.bounds
        return None if self.value is None else low <= self.value <= high

    def as_json(self) -> dict[str, Any]:
        low, high = self.reference.bounds
        found = {"measure": self.measure, "value": self.value, "low": low, "high": high}
        told = self.reference.model_dump(mode="json", exclude={"range", "figure"})
        return found | told | {"holds": self.holds}


@dataclass(frozen=True)
class Scorecard:
    """A run's figures beside published ones, each marked as fitted or independent."""

    rows: list[Score]

    def count(self, fitted: bool) -> tuple[int, int]:
        """How many of the fitted rows, or of the independent ones, hold, and how many there are."""
        verdicts = [row.holds for row in self.rows if row.reference.fitted == fitted]
        return verdicts.count(True), len(verdicts) - verdicts.count(None)

    def as_json(self) -> dict[str, Any]:
        return {"rows": [row.as_json() for row in self.rows]}


@cache
def references() -> dict[str, Reference]:
    tables = read_toml(REFERENCES)
    return {name: Reference.check(table, f"{REFERENCES}: {name}") for name, table in tables.items()}


def validate(run: Run | str | Path) -> Scorecard:
    """Score a run, or its folder, against published figures."""
    values = measure(run if isinstance(run, Run) else Run(run))
    return Scorecard([Score(name, values[name], each) for name, each in references().items()])
