"""Settings that change on a date."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from pydantic import field_validator

from ...core.errors import InputError
from ...core.settings import Settings, slug
from ...core.units import When
from ...fraud.attacks.settings import Tactics, TacticsChange
from .merging import key_parts, with_key

_TACTICS = "|".join(map(slug, Tactics.keys_by_name()))
_CAN_CHANGE = re.compile(
    r"(pos|gateway|processor|network|issuer|(processors|issuers)\.[^.]+)"
    r"\.(?!(stalls|duplicates|name|share|size)$).+"
    rf"|fraud\.(threshold|.*-cost|false-decline-share|({_TACTICS})(\..+)?)"
    r"|fees\.(regulation|plan|shifts\..+)|merchants\.[^.]+\.plan"
)


class DatedChange(Settings):
    start: When
    """When it takes effect: a date, or a time after the start."""
    set: dict[str, Any]
    """The new settings, as in { issuer.servers = 128, fraud.threshold = "20%" }."""

    @field_validator("set")
    @classmethod
    def _can_all_change(cls, table: dict[str, Any]) -> dict[str, Any]:
        if not (keys := dict(_dotted(table))):
            raise ValueError("is empty. Give a key and its new value.")
        for key in keys:
            if not _CAN_CHANGE.fullmatch(_plain(key)):
                raise ValueError(
                    f"{key} cannot change on a date. Those that can are the actors' capacities,"
                    " timers, stand-in, risk and routing; fraud's threshold, costs and tactics;"
                    " fees.regulation and fees.shifts; and plans."
                )
        return keys

    @property
    def label(self) -> str:
        return ", ".join(f"{key} = {_spelled(value)}" for key, value in self.set.items())

    @property
    def tactics(self) -> TacticsChange | None:
        """Its part that fraudsters follow, which is drawn with the world."""
        own: dict[str, Any] = {}
        for key, value in self.set.items():
            if re.match(rf"fraud\.({_TACTICS})(\.|$)", _plain(key)):
                own = with_key(own, ".".join(key_parts(key)[1:]), value, Tactics)
        return TacticsChange.model_construct(start=self.start, tactics=own) if own else None

    def applied_to(self, data: dict[str, Any], model: type[Settings]) -> dict[str, Any]:
        for key, value in self.set.items():
            data = with_key(data, key, value, model)
        return data


def _plain(key: str) -> str:
    try:
        return ".".join(map(slug, key_parts(key)))
    except InputError as error:
        raise ValueError(" ".join(error.problems)) from None


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", str(value) if isinstance(value, date) else value
