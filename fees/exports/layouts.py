"""How providers lay out their exports. A layout is data: columns by role, and rules for rows."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from ...core.settings import Settings, read_toml
from ...core.tables import TableFile
from ...core.tables.survey import any_of
from ...core.units import Share

Sign = Literal["positive", "negative", "zero"]


class RowRule(Settings):
    """A rule fits a row when all its conditions hold."""

    then: str = ""
    """What the row is: a sale, a refund, or a fee on the sales."""
    skip: str = ""
    """Or why it is left out."""
    when: dict[str, str] = Field(default_factory=dict)
    """By role, a pattern that the cell must match."""
    unless: dict[str, str] = Field(default_factory=dict)
    """By role, a pattern that the cell, which must not be blank, must not match."""
    amount: Sign | None = None
    """The sign of the amount."""
    fee: Sign | None = None
    """The sign of the fee."""


class Layout(Settings):
    name: str
    """What the user is told that the file is."""
    like: str | None = None
    """Another layout, whose rules and columns this one starts from."""
    marks: list[str] = Field(default_factory=list)
    """Column names that give the layout away. A bar separates spellings of one mark."""
    marks_needed: int = 3
    """How many of the marks a file must have."""
    refusal: str | None = None
    """Why such a file cannot be priced, and what to export instead."""
    note: str | None = None
    """What the user should know about how such a file is read."""
    columns: dict[str, list[str]] = Field(default_factory=dict)
    """By role, the names that its column goes by, best first."""
    required: list[str] = Field(default_factory=list)
    """The roles, besides the amount, without which rows cannot be told apart."""
    plus: dict[str, list[str]] = Field(default_factory=dict)
    """By role, further columns that are added to it."""
    minus: dict[str, list[str]] = Field(default_factory=dict)
    """By role, further columns that are taken from it."""
    rows: list[RowRule] = Field(default_factory=list)
    """The first rule that fits makes a row a sale or a refund, or skips it. A layout with no
    rules is read by evidence: its other columns are recognised, and its rows sorted by words."""
    plan: str | None = None
    """The plan that its provider usually sells."""
    online_share: Share | None = None
    """The share of sales taken to be online where rows do not say (assumed)."""

    @property
    def by_evidence(self) -> bool:
        return not self.rows

    def marks_in(self, table: TableFile) -> int:
        return sum(table.find(*mark.split("|")) is not None for mark in self.marks)


class Layouts(Settings):
    words: dict[str, str]
    """Patterns that several rules use."""
    traits: dict[str, list[RowRule]]
    """Rules that tell a sale's brand, funding, channel and origin."""
    layouts: list[Layout]
    """In order of preference. The last takes any file."""

    def recognise(self, table: TableFile) -> Layout:
        fitting = (each for each in self.layouts if each.marks_in(table) >= each.marks_needed)
        layout = next(fitting, self.layouts[-1])
        base = next((each for each in self.layouts if each.name == layout.like), layout)
        own = {name: getattr(layout, name) for name in layout.model_fields_set}
        return base.model_copy(update={**own, "columns": base.columns | layout.columns})

    def pattern(self, text: str) -> str:
        if not text.startswith("@"):
            return text
        return self.words.get(text[1:]) or vocabulary().pattern(text[1:])


class Vocabulary(Settings):
    names: dict[str, list[str]]
    """By role, patterns for the name of its column, best first."""
    words: dict[str, list[str]]
    """By meaning, patterns for the words in a cell."""

    def pattern(self, *meanings: str) -> str:
        return any_of(word for meaning in meanings for word in self.words[meaning])

    def opening(self, *meanings: str) -> str:
        """At the start: "Cash" and "Paid by card", but not "Johnny Cash" or "Birthday card"."""
        words = (word for meaning in meanings for word in self.words[meaning])
        return any_of(words, start=f"^(({'|'.join(self.words['filler'])}) )*")

    def one_of_several(self, meaning: str) -> str:
        """In a list: "Cash + card" and "Card/cash", but not "Gift card/cash"."""
        word, join = f"(credit |debit )?({'|'.join(self.words[meaning])})", r"\s*([+&/,;]| and )\s*"
        return f"(?i)^{word}{join}|{join}{word}"


@cache
def vocabulary() -> Vocabulary:
    path = Path(__file__).with_name("vocabulary.toml")
    return Vocabulary.check(read_toml(path), path)


@cache
def known_layouts() -> Layouts:
    path = Path(__file__).with_name("layouts.toml")
    return Layouts.check(read_toml(path), path)
