"""What a browser is looking at. All of it is in the address, so browsers share nothing."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

from dash import Input, Output, State, callback

from ..core.settings import slug
from ..sim.report.run.assumptions import scope
from ..sim.report.run.findings import audit_warning
from ..sim.store.run import Run
from . import kit
from .workspace import workspace

# Add this to a callback's arguments, and pass its value to `Visit`.
QUERY = State("address", "search")

Build = Callable[..., kit.Node]


def address(path: str, **query: object) -> str:
    given = {key: value for key, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


class Visit:
    def __init__(self, search: str | None) -> None:
        self.query = dict(parse_qsl((search or "").removeprefix("?")))

    @cached_property
    def run_name(self) -> str | None:
        """The run in the address, or else the one at hand, if there is any."""
        return self.query.get("run") or next(iter(workspace().runs()), None)

    @cached_property
    def run(self) -> Run:
        return workspace().run(self.run_name or "")

    def address(self, path: str, **query: object) -> str:
        """Of another page, with the same run open."""
        return address(path, **{"run": self.run_name, **query})

    def header(self, title: str, lead: kit.Node = None, *actions: kit.Node) -> kit.Node:
        """A page header that also says which run is open, and warns if it failed its audit."""
        name, folder = self.run.summary["name"], self.run.folder.name
        is_its_own = slug(name) == slug(folder)  # runs may share a name
        label = name if is_its_own else f"{name} ({folder})"
        context = [kit.link(label, self.address("/runs")), f" · {scope(self.run)}"]
        header = kit.header(title, lead, *actions, context=context)
        warning = audit_warning(self.run)
        return kit.stack(header, warning) if warning else header


def fills(slot: str, *controls: str | Input | State) -> Callable[[Build], Build]:
    """Makes a callback that fills `slot`, given the `Visit` and then each control's value.

    A control's bare id is an input of its `value`. The shell puts bad input's message in the slot.
    """
    watched = [Input(each, "value") if isinstance(each, str) else each for each in controls]

    def register(build: Build) -> Build:
        @callback(Output(slot, "children"), *watched, QUERY, prevent_initial_call=True)
        def fill(*values: Any) -> kit.Node:
            return build(Visit(values[-1]), *values[:-1])

        return build

    return register
