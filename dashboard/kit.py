"""Everything that a page is built from: the report's parts, and those that need a live page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import dash_mantine_components as dmc
from dash import Input, clientside_callback, dcc

from ..core.errors import InputError
from ..sim.report.elements import Node, element
from ..sim.report.parts import (  # noqa: F401 (pages take these from here)
    answer,
    badge,
    card,
    chart,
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
)

Arguments = ParamSpec("Arguments")


def slot(name: str, *children: Node) -> Node:
    """A place that a callback fills, through `Output(name, "children")`."""
    return element(".stack", children, id=name)


def fields(*controls: Node) -> Node:
    """Mantine inputs, in as many columns as fit."""
    return element(".fields", controls)


def field_group(name: str, *children: Node) -> Node:
    """For fields whose labels recur, as in each quote. Errors say "Quote 2, Monthly fee: ..."."""
    return element(".stack", children, role="group", aria_label=name)


def options(labels: Mapping[str, str]) -> Any:
    """Mantine's `data`, from the label of each value."""
    return [{"value": value, "label": label} for value, label in labels.items()]


def choice(name: Any, label: str, data: Any, value: str, hint: str | None = None) -> Node:
    """A list to pick one from. `data` is as Mantine takes it, or maps each value to its label."""
    return dmc.Select(
        id=name,
        label=label,
        description=hint,
        data=options(data) if isinstance(data, Mapping) else data,
        value=value,
        allowDeselect=False,
        maxDropdownHeight=360,
    )


def keep_in_address(control: Any, key: str) -> None:
    """Call once, on import. A change to the control's value is written in the address."""
    script = f"(value) => fourparty.keep({key!r}, value)"
    clientside_callback(script, Input(control, "value"), prevent_initial_call=True)


def reveal(*slots: str) -> None:
    """Call once, on import. What a click puts in one of these slots is scrolled into view."""
    for name in slots:
        script = f"() => fourparty.reveal({name!r})"
        clientside_callback(script, Input(name, "children"), prevent_initial_call=True)


def copy_link() -> Node:
    return element("button.quiet-button", "Copy link", type="button", data_action="copy")


def link(text: Node, address: str) -> Node:
    """To another page, without loading the dashboard again."""
    return dcc.Link(text, href=address)


def link_button(text: str, address: str, primary: bool = False) -> Node:
    return dcc.Link(text, href=address, className="button primary" if primary else "button")


def shows_errors(build: Callable[Arguments, Node]) -> Callable[Arguments, Node]:
    """For one part of a page: bad input puts its message there, and the rest still stands."""

    @wraps(build)
    def guarded(*args: Arguments.args, **named: Arguments.kwargs) -> Node:
        try:
            return build(*args, **named)
        except InputError as trouble:
            return error(trouble.problems)

    return guarded


@contextmanager
def labelled(labels: Mapping[str, str], group: str | None = None) -> Iterator[None]:
    """Bad input in this block is worded by its field's label, and not by its setting's key.

        with kit.labelled({"purchase.amount": "Amount"}):
            lesson = load_lesson(path, changes)

    turns "purchase with ... changed: purchase.amount: is ..." into "Amount: is ...". While a
    problem that begins with a field's label and a colon is on the page, assets/fields.js marks
    that field, so `InputError("Amount: ...")` does so too.
    `group` is the name of the fields' `field_group`.
    """
    try:
        yield
    except InputError as trouble:
        prefix = f"{group}, " if group else ""
        raise trouble.labelled({key: prefix + label for key, label in labels.items()}) from None
