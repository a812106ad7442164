"""The step that asks about a file's doubts, with each likely answer already chosen."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Input, State

from ..core.tables.questions import Question
from . import kit


class QuestionForm:
    """Each page has its own, so that a click reaches only that page's callback."""

    def __init__(self, page: str) -> None:
        self._question, self._confirm = f"{page}-question", f"{page}-confirm"
        self.confirm = Input({self._confirm: ALL}, "n_clicks")
        self.replies = State({self._question: ALL, "standing": ALL}, "value")

    def step(self, waiting: Sequence[Question], settled: Sequence[Question]) -> kit.Node:
        title = "One question" if len(waiting) == 1 else f"{len(waiting)} questions"
        return kit.element(
            ".stack.questions",
            kit.element("strong", f"{title} about this file"),
            [self._control(question) for question in waiting],
            kit.folded("What is already settled", self._fields(settled)) if settled else None,
            self._button("Continue"),
            role="group",
            aria_label="Questions about the file",
        )

    def second_thoughts(self, settled: Sequence[Question]) -> kit.Node:
        if not settled:
            return None
        controls = kit.element(
            ".stack.questions", self._fields(settled), self._button("Count again")
        )
        return kit.folded("Change what is counted", controls)

    def answers_in(self, replies: Sequence[Mapping[str, Any]]) -> dict[str, str]:
        """From Dash's list of the controls' states. An answer that stands anyway is left out."""
        given = [(reply["id"], str(reply.get("value") or "").strip()) for reply in replies]
        return {
            name[self._question]: text for name, text in given if text not in ("", name["standing"])
        }

    def _fields(self, questions: Sequence[Question]) -> kit.Node:
        return kit.stack(*map(self._control, questions))

    def _control(self, question: Question) -> kit.Node:
        standing = "" if question.doubtful else question.likely
        about: dict[str, Any] = {
            "id": {self._question: question.key, "standing": standing},
            "label": question.text,
            "description": str(question.place).capitalize(),
            "value": question.answer or question.likely or "",
        }
        if question.typed:
            others = " ".join(
                f'Type "{k}" if {words.lower()}.' for k, words in question.choices.items()
            )
            about["description"] += f". {others}"
            return dmc.TextInput(placeholder="Such as 12.50", **about)
        choices = [
            dmc.Radio(label=words, value=answer) for answer, words in question.choices.items()
        ]
        return dmc.RadioGroup(dmc.Group(choices, mt=6), **about)

    def _button(self, text: str) -> kit.Node:
        return kit.element("button.button.primary", text, id={self._confirm: text}, type="button")
