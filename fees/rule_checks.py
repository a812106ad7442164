"""What can be wrong with a set of rules: two that claim one payment, or a payment with none."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.money import format_money, major
from ..core.units import moment_at
from .matching import TERMS, Dimension, Entry, axes_of, by_fee
from .rules import Box, Event

_MOST_REPORTED = 20
_MOST_CASES = 200_000


def overlaps(entries: Sequence[Entry]) -> list[str]:
    """Pairs of rules that can match one payment, with nothing to say which wins."""
    groups = (group for event in Event for group in by_fee(entries, event).values())
    return list(dict.fromkeys(problem for group in groups for problem in _overlaps(group)))


def _overlaps(entries: list[Entry]) -> Iterator[str]:
    axes = axes_of([entry.box for entry in entries])
    rank = np.array([entry.rule.rank for entry in entries])
    meet, inside = (rank[:, None] == rank).all(axis=2), np.ones((len(entries),) * 2, bool)
    for axis in axes:
        accepts = axis.accepts.astype(np.float32)
        shared = accepts.T @ accepts
        meet &= shared > 0
        inside &= shared == accepts.sum(axis=0)[:, None]
    for a, b in np.argwhere(np.triu(meet & (inside == inside.T), 1))[:_MOST_REPORTED]:
        asked = [axis for axis in axes if not axis.accepts[:, [a, b]].all()]
        cells = [int(np.argmax(axis.accepts[:, a] & axis.accepts[:, b])) for axis in asked]
        payment = _describe(asked, cells, entries[a].currency)
        yield (
            f'"{entries[a].rule.name}" and "{entries[b].rule.name}" overlap: both match '
            f"{payment}. Narrow one, or give one a higher priority."
        )


def gap(entries: Sequence[Entry], excused: Sequence[Box] = (), currency: str = "USD") -> str | None:
    """A sale that no rule prices and that is not excused, in words."""
    boxes = [*excused, *(entry.box for entry in by_fee(entries, Event.SALE).get(None, []))]
    # Rules with no ranges are quick to check, and usually cover everything by themselves.
    plain = [box for box in boxes if not any(isinstance(limit, tuple) for limit in box.values())]
    return _gap(plain, currency) and _gap(boxes, currency)


def _gap(boxes: list[Box], currency: str) -> str | None:
    axes = sorted(axes_of(boxes), key=lambda axis: axis.edges is not None)
    # Each set of rules still in play, as bits, with one payment that leads to it.
    cases: dict[int, list[int]] = {2 ** len(boxes) - 1: []}
    for done, axis in enumerate(axes):
        if 0 in cases:
            break
        # A rule that accepts all of what is left to ask settles its case.
        settles = _bits(np.all([later.accepts.all(axis=0) for later in axes[done:]], axis=0))
        cells = [_bits(row) for row in axis.accepts]
        open_cases = {rules: path for rules, path in cases.items() if not rules & settles}
        if len(open_cases) * len(cells) > _MOST_CASES:
            raise ValueError(
                "has too many ranges to check for gaps. Add a rule with no conditions."
            )
        cases = {}
        for rules, path in open_cases.items():
            for cell, accepted in enumerate(cells):
                cases.setdefault(rules & accepted, [*path, cell])
    return _describe(axes[: len(cases[0])], cases[0], currency) if 0 in cases else None


def _bits(accepts: np.ndarray) -> int:
    return int.from_bytes(np.packbits(accepts, bitorder="little").tobytes(), "little")


def _describe(axes: list[Dimension], cells: list[int], currency: str) -> str:
    facts = [_describe_cell(axis, cell, currency) for axis, cell in zip(axes, cells, strict=True)]
    return f"a payment with {', '.join(facts)}" if facts else "every payment"


def _describe_cell(axis: Dimension, cell: int, currency: str) -> str:
    name = axis.column.removesuffix("_minor").replace("_", " ")
    if axis.column in TERMS:
        return f"{name} {TERMS[axis.column](cell).slug}"
    if axis.edges is None:
        return f"{name} {'true' if cell else 'false'}"
    side, edge = ("up to", axis.edges[cell]) if cell < len(axis.edges) else ("over", axis.edges[-1])
    if axis.column == "time":
        return f"a date {'before' if side == 'up to' else 'from'} {moment_at(edge + 1):%Y-%m-%d}"
    if axis.column == "days_to_clear":
        return f"{name} {side} {int(edge)}"
    return f"{name} {side} {format_money(major(edge, currency), currency)}"
