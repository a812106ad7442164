"""The confusion matrix, by count and by value."""

from ....core import formats
from ....core.money import major
from ....fraud.metrics import Confusion
from ..elements import Node, element

_CELLS = {
    "tp": ("right", "True positives"),
    "fn": ("wrong", "False negatives"),
    "fp": ("wrong", "False positives"),
    "tn": ("right", "True negatives"),
}


def matrix(count: Confusion, value_minor: Confusion, positive: str, negative: str) -> Node:
    """`positive` and `negative` name the two decisions."""

    def cell(name: str) -> Node:
        verdict, label = _CELLS[name]
        return element(
            f"td.{verdict}",
            element("p.note", label),
            element("p.count", formats.count(getattr(count, name))),
            element("p.note", formats.round_money(major(getattr(value_minor, name)))),
            data_cell=name,
        )

    def line(truth: str, *names: str) -> Node:
        return element("tr", element("th", truth, scope="row"), map(cell, names))

    headings = [element("th", decision, scope="col") for decision in (positive, negative)]
    return element(
        "table.matrix",
        element("thead", element("tr", element("td"), headings)),
        element("tbody", line("Fraud", "tp", "fn"), line("Genuine", "fp", "tn")),
    )
