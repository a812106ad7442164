"""A run's five breakdowns as plain data, which a worker sends back and a study keeps."""

from collections import Counter
from enum import IntEnum
from typing import Any

import numpy as np

from ..store.run import Run
from .groups import Breakdown, GroupTotals
from .kinds import GroupKind
from .tally import tally

MOST_MERCHANTS = 100

Record = dict[str, Any]


class Extent(IntEnum):
    """How much a record holds. Each has all that those before it have."""

    NOTHING = 0
    LARGEST_MERCHANTS = 1  # every other kind of group in full, and the other merchants as one
    EVERY_MERCHANT = 2

    @classmethod
    def needed_for(cls, by: GroupKind | None) -> "Extent":
        return cls.EVERY_MERCHANT if by is GroupKind.MERCHANT else cls.LARGEST_MERCHANTS


def record_of(run: Run, extent: Extent) -> Record:
    if extent is Extent.NOTHING:
        return {"extent": int(extent)}
    breakdowns = {each.by: each for each in tally(run)}
    if len(breakdowns[GroupKind.MERCHANT].known) <= MOST_MERCHANTS:
        extent = Extent.EVERY_MERCHANT
    if extent is Extent.LARGEST_MERCHANTS:
        breakdowns[GroupKind.MERCHANT] = _largest(run, breakdowns[GroupKind.MERCHANT])
    return {"extent": int(extent)} | {by.slug: _columns(each) for by, each in breakdowns.items()}


def read_record(record: Record, by: GroupKind) -> Breakdown:
    saved = record[by.slug]

    def totals(place: int) -> Counter[str]:
        columns = saved["totals"].items()
        return Counter({name: int(column[place]) for name, column in columns if column[place]})

    groups = [
        GroupTotals(by, name, label, totals(place), merchant_id)
        for place, (name, label, merchant_id) in enumerate(saved["groups"])
    ]
    return Breakdown(by, groups, Counter(saved["remainder"]))


def _largest(run: Run, whole: Breakdown) -> Breakdown:
    """By the trade that each was expected to have, so that both sides of a pair keep the same."""
    merchants = run.read("merchants", "monthly_volume_minor", "sampled_share")
    order = np.argsort(-merchants.monthly_volume_minor * merchants.sampled_share, kind="stable")
    ranked = [whole.known[merchant] for merchant in order.tolist()]
    others = GroupTotals.sum(whole.by, "", ranked[MOST_MERCHANTS:])
    return Breakdown(whole.by, ranked[:MOST_MERCHANTS], others.totals)


def _columns(breakdown: Breakdown) -> Record:
    groups = breakdown.known
    names = sorted({name for group in groups for name in group.totals})
    return {
        "groups": [[group.name, group.label, group.merchant_id] for group in groups],
        "totals": {name: [group.totals[name] for group in groups] for name in names},
        "remainder": dict(breakdown.remainder),
    }
