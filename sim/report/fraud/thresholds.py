"""What a threshold would cost: its matrix and its money, beside the policy in force."""

from collections.abc import Mapping

from ....core import formats
from ....core.money import major
from ....core.units import format_percent
from ...fraud_review import FraudReview
from ...fraud_review.costs import CutOff
from ...store.run import Run
from .. import charts, colours, parts
from ..elements import Node, element
from ..tables import Column, Table, columns, minor_money
from .matrix import matrix


def verdict(review: FraudReview) -> str:
    own, cheapest = review.in_force, review.cheapest
    spent = f"This run's policy, {_name_of(own).lower()}, cost {_money(own.cost_minor)}."
    gap_minor = cheapest.cost_minor - own.cost_minor
    if not gap_minor:
        return f"{spent} No threshold on the slider would have cost less."
    return (
        f"{spent} The cheapest threshold in hindsight, {percent(cheapest)}, would have cost"
        f" {_money(abs(gap_minor))} {'more' if gap_minor > 0 else 'less'}."
    )


def outcome(review: FraudReview, chosen: CutOff) -> Node:
    cheapest, own = review.cheapest, review.in_force
    extra_minor = chosen.cost_minor - cheapest.cost_minor
    against = f"{_money(extra_minor)} more than at {percent(cheapest)}"
    figures = parts.headlines(
        parts.headline(
            "Decline from",
            percent(chosen),
            f"recall {formats.percent(chosen.count.sensitivity, 0)},"
            f" precision {formats.percent(chosen.count.precision, 0)}",
        ),
        parts.headline("Missed fraud", _money(chosen.missed_cost_minor)),
        parts.headline("False declines", _money(chosen.false_decline_cost_minor)),
        parts.headline(
            "Cost of decisions",
            _money(chosen.cost_minor),
            against if extra_minor else "the cheapest threshold",
            "good" if chosen.cost_minor < own.cost_minor else "",
        ),
        parts.headline("This run's own cost", _money(own.cost_minor), _name_of(own).lower()),
    )
    drawn = matrix(chosen.count, chosen.value_minor, "Declined", "Approved")
    curve = parts.plot(_cost_curve(review, chosen, cheapest), "Cost of decisions by threshold")
    is_cut = review.cut_offs[0].cost_minor > _top_minor(review, chosen)
    why = element("p.note", "Lower thresholds turn away so many that they run off the chart.")
    return [figures, parts.grid(drawn, parts.stack(curve, why if is_cut else None))]


def _top_minor(review: FraudReview, chosen: CutOff) -> float:
    shown = review.cut_offs[-1], review.in_force, chosen
    return 1.15 * max(*(each.cost_minor for each in shown), 2 * review.cheapest.cost_minor, 100)


def _cost_curve(review: FraudReview, chosen: CutOff, cheapest: CutOff) -> charts.Figure:
    def series(name: str, cut_offs: list[CutOff], colour: str) -> charts.Series:
        costs = [major(cut_off.cost_minor) for cut_off in cut_offs]
        return charts.Series(name, costs, colour, x=[cut_off.threshold for cut_off in cut_offs])

    figure = charts.lines(
        None,
        [
            series("Cost of decisions", review.cut_offs, colours.ACCENT),
            series("Cheapest", [cheapest], "var(--green)"),
        ],
        charts.MONEY("Cost of decisions", range=(0, _top_minor(review, chosen) / 100)),
        charts.PERCENT("Threshold", kind="log"),
    )
    figure["data"][1] |= {"mode": "markers", "marker": {"size": 11, "color": "var(--green)"}}
    figure["layout"]["height"] = 250
    charts.mark(figure, "This run", y=float(major(review.in_force.cost_minor)))
    figure["layout"]["shapes"][-1]["line"] |= {"color": "var(--ink)", "dash": "dash"}
    return charts.mark(figure, "Chosen", x=chosen.threshold)


def before_and_after(runs: Mapping[str, Run], policies: list[CutOff], link: formats.Format) -> Node:
    """The policy of each run, the last of which is open. `link` leads to a run by its name."""

    def figures(own: CutOff) -> tuple[object, ...]:
        costs = own.missed_cost_minor, own.false_decline_cost_minor, own.challenge_cost_minor
        return _name_of(own), own.count.tp, own.count.fp, *map(major, (*costs, own.cost_minor))

    costs = "Missed fraud", "False declines", "Challenges", "Cost of decisions"
    counts = columns(formats.count, "Frauds stopped", "Genuine turned away")
    titles = [Column("Run", link, numeric=False), Column("Policy"), *counts]
    titles += columns(formats.round_money, *costs)
    note = "The same scenario and seed under each policy, with everyone's reactions played out."
    summaries = [run.summary for run in runs.values()]
    if len({(each["fourparty_version"], each["format_version"]) for each in summaries}) > 1:
        note += " Different releases of fourparty made these runs, which can move the figures too."
    rows = [(name, *figures(policy)) for name, policy in zip(runs, policies, strict=True)]
    return Table("Before and after", titles, rows, note, highlight=len(rows) - 1)


def prices(run: Run) -> str:
    settings = run.scenario.fraud
    return (
        f"The scenario prices a missed fraud at its amount plus"
        f" {_money(settings.missed_fraud_cost_minor)}, and a false decline at"
        f" {format_percent(settings.false_decline_share)} of its amount plus"
        f" {_money(settings.false_decline_cost_minor)}. A challenge costs"
        f" {minor_money(settings.challenge_cost_minor)}; a thief who passes it counts as"
        " missed, and a customer who gives up as falsely declined. These costs judge the network's"
        " decisions, so a fraud that it missed counts even if the issuer then declined it. A"
        " comparison's total cost of fraud counts only what went through."
    )


def percent(cut_off: CutOff) -> str:
    return format_percent(cut_off.threshold or 0)


def _money(amount_minor: int) -> str:
    return formats.round_money(major(amount_minor))


def _name_of(policy: CutOff) -> str:
    if policy.threshold is None:
        return "Least expected cost"
    return f"Decline from {format_percent(policy.threshold)}"
