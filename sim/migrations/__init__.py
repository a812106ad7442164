"""What earlier releases stored, brought up to the newest format in memory. No file is changed."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..results import Run
    from .columns import Added

FORMAT_VERSION = 2


def upgrade_summary(run: "Run") -> None:
    from . import fraud, money, traffic, whatif

    traffic.upgrade(run)
    money.upgrade(run)
    whatif.upgrade(run)
    fraud.upgrade(run)


def upgrade_scenario(data: dict[str, Any]) -> dict[str, Any]:
    if data.get("format_version") == 1:
        from . import scenario

        with suppress(KeyError, TypeError, ValueError):  # it is typed or damaged, and checked next
            scenario.upgrade(data)
    return data


def added_columns(version: int, table: str) -> dict[str, "Added"]:
    if version == FORMAT_VERSION:
        return {}
    from .columns import ADDED

    return ADDED.get(table, {})
