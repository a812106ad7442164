"""Doubts about a user's table, put as questions that the command, the page and Python all ask."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from ..columns import Array
from ..errors import InputError, suggest
from .cells import key

EXAMPLE_ROWS = 5


@dataclass(frozen=True)
class Place:
    """Some rows of a file."""

    count: int
    rows: list[int]  # the first few, as a spreadsheet numbers them

    @classmethod
    def of(cls, numbers: Array) -> Self:
        return cls(len(numbers), numbers[:EXAMPLE_ROWS].tolist())

    def __str__(self) -> str:
        rows = ", ".join(map(str, self.rows))
        others = self.count - len(self.rows)
        return f"row{'s' * (self.count > 1)} {rows}" + f" and {others:,} more" * (others > 0)


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    choices: dict[str, str]  # each answer, and what it means
    likely: str | None
    place: Place  # the rows that the answer affects
    doubtful: bool = True  # if not, the likely answer stands unless another is given
    typed: str | None = None  # what may be typed in place of a choice, such as "AMOUNT"
    flag: str = "--answer"
    answer: str | None = None  # as given

    def option(self, answer: str) -> str:
        """What to add to the command for this answer."""
        text = answer if self.flag == f"--{self.key}" else f"{self.key}={answer}"
        if re.fullmatch(r"[\w=:.,-]+", text):
            return f"{self.flag} {text}"
        # Double quotes are the only ones that every shell knows.
        return f"{self.flag} " + (
            shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
        )

    def __str__(self) -> str:
        typed = {self.typed: "Your figure"} if self.typed else {}
        choices = sorted((typed | self.choices).items(), key=lambda pair: pair[0] != self.likely)
        lines = [
            f"  {meaning}{' (likely)' * (answer == self.likely)}: add {self.option(answer)}"
            for answer, meaning in choices
        ]
        return "\n".join([f"{self.text} ({self.place})", *lines])


class OpenQuestionsError(InputError):
    """The file can be read once `questions` have their answers."""

    def __init__(self, questions: list[Question], settled: list[Question], source: object) -> None:
        super().__init__(*map(str, questions), source=source)
        self.questions, self.settled = questions, settled


class UnaskedError(InputError):
    """Answers were given, under `keys`, to questions that the file does not raise."""

    def __init__(self, keys: list[str], asked: list[str], source: object) -> None:
        fix = suggest(keys[0], asked) if asked else "Leave the answer out."
        super().__init__(f'raises no question "{keys[0]}". {fix}', source=source)
        self.keys = keys


@dataclass
class Interview:
    """Reading goes on with each likely answer, so that all the questions come at once."""

    answers: Mapping[str, str]  # by a question's key
    source: object
    asked: list[Question] = field(default_factory=list)

    def ask(self, question: Question) -> str | None:
        given = (str(v) for k, v in self.answers.items() if _same(k, question.key))
        if (answer := next(given, None)) is not None:
            choice = next((each for each in question.choices if _same(each, answer)), None)
            if not (choice or question.typed):
                problem = f'"{answer}" is no answer to "{question.key}".'
                raise InputError(f"{problem} Choose from: {', '.join(question.choices)}.")
            answer = choice or answer
        self.asked.append(replace(question, answer=answer))
        return question.likely if answer is None else answer

    def open_questions(self) -> OpenQuestionsError | None:
        waiting = [each for each in self.asked if each.doubtful and each.answer is None]
        settled = [each for each in self.asked if each not in waiting]
        return OpenQuestionsError(waiting, settled, self.source) if waiting else None

    def close(self) -> list[Question]:
        """Every question that came up, if none is open and no answer is left over."""
        if error := self.open_questions():
            raise error
        asked = [question.key for question in self.asked]
        if spare := [k for k in self.answers if not any(_same(k, other) for other in asked)]:
            raise UnaskedError(spare, asked, self.source)
        return self.asked


def _same(one: str, other: str) -> bool:
    return key(one) == key(other)
