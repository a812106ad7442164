"""A fitted scenario beside its log, in words and a table."""

from collections.abc import Iterator

from ...core import formats
from ..fitting import TOLERANCES, ScenarioFit
from .run import log
from .tables import Column, Table, as_is, minor_money

_MONEY = {
    "monthly_volume": "Sales in 30 days",
    "median_sale": "Median sale",
    "mean_sale": "Mean sale",
    "large_sale": "90th percentile of sales",
}
_DAY_PARTS = {"0:00 to 6:00": 0, "6:00 to 12:00": 6, "12:00 to 18:00": 12, "18:00 to 24:00": 18}
_WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
FEWEST_SALES = 100


def sentences(fit: ScenarioFit) -> list[str]:
    return log.sentences(fit.account)


def beside(fit: ScenarioFit) -> Table:
    rows = []
    for key, label in _MONEY.items():
        theirs, ours = getattr(fit.log, key), getattr(fit.simulation, key)
        rows.append((label, minor_money(theirs), minor_money(ours), f"{ours / theirs - 1:+z.1%}"))
    for label, theirs, ours in _shares(fit):
        gap = (
            formats.DASH if theirs is None or ours is None else f"{100 * (ours - theirs):+z.1f} pts"
        )
        rows.append((label, formats.percent(theirs), formats.percent(ours), gap))
    titles = [
        Column("Figure"),
        *(Column(name, as_is) for name in ("Log", "Simulation", "Difference")),
    ]
    note = (
        "A dash is what the log does not show. The simulation is of 30 days, with no fraud model."
    )
    return Table("The log beside the simulation", titles, rows, note)


def verdict(fit: ScenarioFit) -> str:
    off = (f"{_MONEY[key].lower()} by over {TOLERANCES[key]:.0%}" for key in fit.misses)
    said = f"The fit misses {' and '.join(off)}."
    if not fit.misses:
        said = "Volume is within 5% of the log's, and the three sizes of sale within 10%."
    few = fit.account["replayed"] < FEWEST_SALES
    return said + " So short a log is a rough guide to a month." * few


def _shares(fit: ScenarioFit) -> Iterator[tuple[str, float | None, float | None]]:
    theirs, ours = fit.log, fit.simulation
    for label, hour in _DAY_PARTS.items():
        yield label, _part(theirs.hours, hour, 6), _part(ours.hours, hour, 6)
    for day, label in enumerate(_WEEKDAYS):
        yield label, _part(theirs.weekdays, day, 1), _part(ours.weekdays, day, 1)
    for key, share in theirs.channels.items():
        if share or ours.channels[key]:
            yield f"Sales: {formats.words(key).lower()}", share, ours.channels[key]
    yield "Approved", theirs.approved, ours.approved
    yield "Fraud", theirs.fraud, ours.fraud


def _part(shares: list[float] | None, first: int, count: int) -> float | None:
    return sum(shares[first : first + count]) if shares else None
