"""Format 1's scenarios, as fourparty wrote them out in full, made to say what was really run.

It accepted some settings and then ignored or trimmed them, and its world lacked some things.
"""

from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from ...actors.back_office.settings import LARGEST_TIP
from ...core.units import (
    When,
    format_duration,
    format_percent,
    parse_date,
    parse_duration,
    parse_percent,
    resolve,
    seconds_at,
)
from ...fraud.attacks.attack import LATEST_REPORT


def upgrade_scenario(data: dict[str, Any]) -> dict[str, Any]:
    if data.get("format_version") == 1:
        with suppress(KeyError, TypeError, ValueError):  # it is typed or damaged, and checked next
            _from_format_1(data)
    return data


def _from_format_1(data: dict[str, Any]) -> None:
    start = seconds_at(parse_date(data["start"]))
    end = start + parse_duration(data["duration"])

    def took_place(event: dict[str, Any]) -> bool:
        begins = resolve(TypeAdapter(When).validate_python(event["start"]), start)
        lasts = parse_duration(event["duration"]) if "duration" in event else end
        return begins < end and begins + lasts > start

    traffic, fraud, lifecycle = data["traffic"], data["fraud"], data["lifecycle"]
    for table, keys in [(traffic, ("surges", "group_deals")), (fraud, ("waves", "changes"))]:
        table |= {key: list(filter(took_place, table[key])) for key in keys}
    for name, shift in list(data["fees"]["shifts"].items()):
        if "starts" in shift and not took_place({"start": shift["starts"]}):
            del data["fees"]["shifts"][name]
    for key, most in [("tip", LARGEST_TIP), ("tip_spread", LARGEST_TIP / 2)]:
        if parse_percent(lifecycle[key]) > most:
            lifecycle[key] = format_percent(most)
    for attack in fraud.values():
        if isinstance(attack, dict) and parse_duration(attack["noticed_after"]) > LATEST_REPORT:
            attack["noticed_after"] = format_duration(LATEST_REPORT)
    fraud["stolen_details"] |= {"by_phone": 0, "subscriptions": 0}
    fraud["false_reports"] = data["population"]["foreign_cards"] = 0
    data["gateway"]["stalls"] = data["issuer"]["stalls"] = 0
    data["issuer"]["risk"] = {"enabled": False}
    if not parse_percent(traffic["expired_card"]):  # then the one cause of an expired card
        data["population"]["card_turnover"] = 0
