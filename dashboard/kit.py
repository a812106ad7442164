"""Everything that a page is built from: the report's parts, and those that need a live page."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from dash import dcc

from ..core.errors import InputError
from ..sim.report.elements import Node, element
from ..sim.report.parts import (
    Column,
    answer,
    badge,
    bare_table,
    card,
    chart,
    csv_button,
    download,
    empty,
    error,
    facts,
    folded,
    grid,
    header,
    headline,
    headlines,
    notice,
    plot,
    row,
    section,
    sentences,
    stack,
    table,
)

__all__ = [
    "Column", "Node", "answer", "badge", "bare_table", "card", "chart", "csv_button", "download",
    "element", "empty", "error", "facts", "fields", "folded", "grid", "header", "headline",
    "headlines", "link", "link_button", "notice", "plot", "row", "section", "sentences",
    "shows_errors", "slot", "stack", "table",
]  # fmt: skip

Arguments = ParamSpec("Arguments")


def slot(name: str, *children: Node) -> Node:
    """A place that a callback fills, through `Output(name, "children")`."""
    return element(".stack", children, id=name)


def fields(*controls: Node) -> Node:
    """Mantine inputs, in as many columns as fit."""
    return element(".fields", controls)


def link(text: Node, address: str) -> Node:
    """To another page, without loading the dashboard again."""
    return dcc.Link(text, href=address)


def link_button(text: str, address: str, primary: bool = False) -> Node:
    return dcc.Link(text, href=address, className="button primary" if primary else "button")


def shows_errors(build: Callable[Arguments, Node]) -> Callable[Arguments, Node]:
    """For a callback that fills one slot: bad input puts its message there."""

    @wraps(build)
    def guarded(*args: Arguments.args, **options: Arguments.kwargs) -> Node:
        try:
            return build(*args, **options)
        except InputError as trouble:
            return error(trouble.problems)

    return guarded
