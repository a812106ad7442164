"""The two controls that choose a kind of group and narrow it to one, and the place they fill."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import dash_mantine_components as dmc
from dash import Input, Output, callback

from ..core.errors import InputError
from ..sim.breakdowns.groups import GroupTotals, find_group
from ..sim.breakdowns.kinds import GroupKind
from . import kit
from .visit import QUERY, Visit, fills

FIRST = GroupKind.CATEGORY
MOST_OFFERED = 100  # at once; typing finds the others


class GroupPicker:
    """Make one on import. Its page lists "by" and "only" among its choices."""

    def __init__(
        self,
        page: str,
        listed: Callable[[Visit, GroupKind], Sequence[GroupTotals]],
        body: Callable[[Visit, GroupKind, str | None], kit.Node],
    ) -> None:
        self._by, self._only, self._slot = (f"{page}-{key}" for key in ("by", "only", "groups"))
        self._listed, self._body = listed, body

        @callback(
            Output(self._only, "data"),
            Output(self._only, "value"),
            Input(self._by, "value"),
            QUERY,
            prevent_initial_call=True,
        )
        def offer(by: str, search: str) -> tuple[object, None]:
            return _options(listed(Visit(search), GroupKind.parse(by))), None

        @fills(self._slot, self._by, self._only)
        def show(visit: Visit, by: str, only: str | None) -> kit.Node:
            return body(visit, GroupKind.parse(by), only or None)

    @kit.shows_errors
    def layout(self, visit: Visit) -> kit.Node:
        by, only = FIRST, visit.query.get("only")
        with suppress(InputError):  # an address can hold anything
            by = GroupKind.parse(visit.query.get("by"))
        groups, chosen = self._listed(visit, by), None
        with suppress(InputError):  # the body says what is wrong
            chosen = only and find_group(by, groups, only).name
        kinds = {each.slug: each.label for each in GroupKind}
        narrow = dmc.Select(
            id=self._only,
            label="Narrow to",
            placeholder="All",
            data=_options(groups),
            value=chosen,
            searchable=True,
            clearable=True,
            clearButtonProps={"aria-label": "Show all"},  # pyright: ignore[reportArgumentType]
            limit=MOST_OFFERED,
            nothingFoundMessage="None has that name",
        )
        controls = kit.fields(kit.choice(self._by, "Break down by", kinds, by.slug), narrow)
        body = kit.shows_errors(self._body)(visit, by, only)
        return [kit.card(None, controls), kit.slot(self._slot, body)]

    def button(self, group: GroupTotals) -> kit.Node:
        """A group's name, which narrows the page to it."""
        action = {"data_action": "choose", "data_control": self._only, "data_value": group.name}
        return kit.element("button.link-button", group.label, type="button", **action)


def _options(groups: Sequence[GroupTotals]) -> list[dict[str, str]]:
    return kit.options({group.name: group.label for group in groups})
