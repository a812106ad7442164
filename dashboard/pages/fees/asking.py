"""From what is typed on the Fees page to a comparison."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ....core.errors import InputError
from ....core.settings import slug
from ....core.units import parse_number
from ....fees.explorer.comparison import PlanComparison, compare_plans
from ....fees.explorer.offers import offered_plan
from ....fees.explorer.trade import Trade
from ....fees.plans import Plan
from ....fees.tariff import Tariff
from ....sim.economics.merchant_trade import merchant_trade
from ... import kit
from ...visit import Visit
from . import parcel
from .form import COUNTS, DEFAULTS, QUOTE_FIELDS, QUOTES, SHARES, TIER_FIELDS

_TRADE_LABELS = SHARES | COUNTS | {"Monthly card sales": "Card sales a month"}
_TRADE_LABELS["Months covered"] = "Months in the file"
_QUOTE_LABELS = {key: label for key, (label, _) in QUOTE_FIELDS.items()}
_QUOTE_LABELS |= {slug(key): label for key, label in _QUOTE_LABELS.items()}


class Enquiry:
    def __init__(self, values: Mapping[str, Any], sales: Any, visit: Visit) -> None:
        """`sales` is the browser's parcel of an uploaded file, if it has one."""
        typed = {name: str(value or "").strip() for name, value in values.items()}
        self.typed = DEFAULTS | {name: text for name, text in typed.items() if text}
        self.source = self.typed["source"]
        self.problems: list[str] = []  # with quotes, which leave the rest of the page standing
        self._sales, self._visit = sales, visit

    @property
    def has_sales(self) -> bool:
        return bool({"file": self._sales, "run": self.typed.get("merchant")}.get(self.source, True))

    @cached_property
    def comparison(self) -> PlanComparison:
        return self._compare(self.trade(self._changes))

    @property
    def with_usual_mix(self) -> PlanComparison | None:
        """The same comparison without the user's changes to the mix, if there are any."""
        return self._compare(self.trade({})) if self._changes else None

    def trade(self, changes: Mapping[str, str]) -> Trade:
        typed = self.typed
        if self.source == "run":
            return self._merchant[0]
        with kit.labelled(_TRADE_LABELS):
            if self.source == "file":
                takings, months, online_share = parcel.unpack(self._sales)
                months = _months(typed["months"]) if "months" in typed else months
                return Trade.assuming(takings, months, typed["business"], online_share, changes)
            figures = {name: typed.get(name) for name in ("volume", "ticket")}
            return Trade.typical(
                typed["business"], mix=changes, currency=typed["currency"], **figures
            )

    @cached_property
    def _merchant(self) -> tuple[Trade, str]:
        return merchant_trade(self._visit.run, int(self.typed["merchant"]))

    @cached_property
    def _changes(self) -> dict[str, str]:
        shares = {name: self.typed[name].rstrip("%") + "%" for name in SHARES if name in self.typed}
        counts = {name: self.typed[name] for name in COUNTS if name in self.typed}
        if self.source != "business":
            shares.pop("refunds", None)
        return {} if self.source == "run" else shares | counts

    def _compare(self, trade: Trade) -> PlanComparison:
        is_run = self.source == "run"
        tariff = Tariff(self._visit.run.scenario.fees if is_run else None)
        quotes = self._quotes(trade)
        current = self.typed.get("current") or (self._merchant[1] if is_run else None)
        known = [plan.name for plan in (*quotes, *tariff.plans)]
        return compare_plans(
            trade, quotes, current=current if current in known else None, tariff=tariff
        )

    def _quotes(self, trade: Trade) -> list[Plan]:
        plans, self.problems = [], []
        for number in QUOTES:
            keys = {key: self.typed.get(f"quote{number}.{key}") for key in ("kind", *QUOTE_FIELDS)}
            if keys["kind"] != "tiered":
                keys |= dict.fromkeys(TIER_FIELDS)
            if any(keys[key] for key in QUOTE_FIELDS if key != "name"):
                try:
                    with kit.labelled(_QUOTE_LABELS, f"Quote {number}"):
                        plans.append(
                            offered_plan(keys, number, [trade.currency], trade.sells_in_person)
                        )
                except InputError as error:
                    self.problems += error.problems
        return plans


def _months(text: str) -> float:
    try:
        return float(parse_number(text))
    except ValueError as error:
        raise InputError(f"Months in the file: {error}") from None
