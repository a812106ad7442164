"""A log's attempts as the settings of a few named merchants. Every figure is a rounded summary."""

from typing import Any

import numpy as np

from ...core.columns import Array, Rows
from ...core.money import format_money, major
from ...core.units import MONTH, WEEK, format_percent
from ...core.vocabulary import Category, Funding
from ..logs import TrafficLog
from ..scenario.differences import Data
from ..scenario.parties import NamedMerchant
from ..scenario.schema import Scenario
from .traits import channels_of, hours_of, weekdays_of

MOST_CATEGORIES = 4  # the smaller ones are one merchant together
FEWEST_SALES = 200  # for a category to stand alone
RANKS = 0, 10, 25, 50, 75, 90, 95, 99, 100
_TICKETS_MINOR = 100, 10_000_000


def describe(attempts: Rows, replay: Scenario, log: TrafficLog) -> Data:
    sales = np.bincount(attempts.category[attempts.sold], minlength=len(Category))
    largest = [each for each in (-sales).argsort()[:MOST_CATEGORIES] if sales[each] >= FEWEST_SALES]
    group = np.where(np.isin(attempts.category, largest), attempts.category, Category.OTHER)
    if len(largest) < 2 or not attempts.sold[group == Category.OTHER].any():
        group = np.where(np.isin(group, largest[1:]), group, sales.argmax())
    groups = [(Category(category), rows) for category, rows in attempts.grouped(group)]
    merchants = [_merchant(*each, replay, log, is_alone=len(groups) == 1) for each in groups]
    data: Data = {
        "description": f"Traffic fitted to a log of {len(attempts):,} attempts.",
        "population": {"merchants": 0},
    }
    if log.has_labels:
        data["fraud"] = {"rate": _share(min(attempts.is_fraud.mean(), 0.5), 5)}
    if log.refunded_share is not None:
        data["lifecycle"] = {"refunds": _share(log.refunded_share, 3), "partial_refunds": 0}
    return data | {"merchants": merchants}


def with_volume_times(factor: float, merchant: Data) -> Data:
    own = NamedMerchant.check(merchant)
    volume_minor = max(_rounded(own.monthly_volume_minor * factor), own.ticket_minor)
    return merchant | {"monthly_volume": _money(volume_minor)}


def as_text(data: Data) -> str:
    import tomlkit

    document = tomlkit.document()
    document.add(tomlkit.comment("Only rounded totals and shares of the log are in this file."))
    document.add(tomlkit.comment("For ten times the traffic, add: --set traffic.scale=10"))
    document.update(data)
    for merchant in document["merchants"]:  # pyright: ignore[reportGeneralTypeIssues]
        inline = tomlkit.inline_table()
        inline.update(merchant.pop("percentiles"))
        merchant["percentiles"] = inline
    return tomlkit.dumps(document)


def _merchant(
    category: Category, rows: Rows, replay: Scenario, log: TrafficLog, is_alone: bool
) -> Data:
    sales, duration = rows.take(rows.sold), replay.duration
    ticket_minor = int(np.clip(round(sales.amount_minor.mean()), *_TICKETS_MINOR))
    volume_minor = max(_rounded(sales.amount_minor.sum() * MONTH / duration), ticket_minor)
    channels = channels_of(sales.channel)
    apart = {key: int(channels[key] * 1_000) / 1_000 for key in ("by_phone", "subscriptions")}
    known_funding = sales.funding[sales.funding >= 0]
    own: dict[str, Any] = {
        "name": "My business" if is_alone else category.label,
        "category": category.slug,
        "monthly_volume": _money(volume_minor),
        "ticket": _money(ticket_minor),
        "percentiles": _percentiles(sales.amount_minor),
        "remote_share": _share(1 - channels["in_person"], 3),
        **{key: _share(share, 3) for key, share in apart.items() if share},
        "credit_share": len(known_funding) and _share((known_funding == Funding.CREDIT).mean(), 2),
        "hours": log.has_hours and _weights(hours_of(rows.time), 1_000),
        "weekdays": duration >= WEEK and _weights(np.array(weekdays_of(rows.time)), 700),
        "plan": log.plan,
        "fraud_pressure": log.has_labels and 1,
    }
    return {key: value for key, value in own.items() if value}


def _percentiles(sales_minor: Array) -> dict[str, str]:
    """The last is not the largest sale, but the one with which the others give the right mean."""
    body = np.percentile(sales_minor, [1, *RANKS[1:-3]])
    tail = np.percentile(sales_minor, RANKS[-3:], method="higher")  # of a short log, a few sales
    amounts = np.append(body, tail).clip(1, _TICKETS_MINOR[1])
    levels, tops = np.linspace(0, 100, 2_001), np.geomspace(amounts[-2], _TICKETS_MINOR[1], 200)
    means = [np.exp(np.interp(levels, RANKS, np.log([*amounts[:-1], top]))).mean() for top in tops]
    amounts[-1] = np.interp(sales_minor.mean(), means, tops)
    return {str(rank): _money(_rounded(each)) for rank, each in zip(RANKS, amounts, strict=True)}


def _rounded(amount_minor: float) -> int:
    return max(1, round(float(f"{amount_minor:.3g}")))


def _money(amount_minor: int) -> str:
    return format_money(major(amount_minor)).removesuffix(".00")


def _share(share: float, places: int) -> str:
    return format_percent(round(float(share), places))


def _weights(shares: Array, total: int) -> list[int]:
    return np.rint(shares * total).astype(int).tolist()
