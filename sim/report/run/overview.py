"""A run at a glance: headline figures, traffic, declines, fees and the fraud check."""

from decimal import Decimal
from typing import Any

from ....actors.messages.responses import GOOD, SYSTEM_FAILURES, Response
from ....core.formats import DASH, count, counted, milliseconds, percent, round_money
from ....fraud.metrics import Confusion
from ....fraud.settings import Model
from ...store.activity import cards_used, merchants_that_sold
from ...store.run import Run
from ...store.totals.load import slowest_by_hop
from .. import charts, colours, parts
from ..charts import COUNT, MILLISECONDS, MONEY, NUMBER, PERCENT, Series
from ..elements import Node, element
from ..fraud.matrix import matrix
from ..parts import headline
from ..tables import rate
from .timeline import Timeline, rate_unit, ratio

NO_PAYMENTS = "No payment was attempted"
_FEE_SHARES = {
    "interchange": ("Issuers (interchange)", "issuer"),
    "direct_fees": ("Issuers (Amex's own fees)", "issuer"),
    "providers": ("Providers' margin", "acquirer"),
    "network_fees": ("Card networks", "network"),
    "processing": ("Processing", "processor"),
}


def headlines(run: Run) -> Node:
    summary = run.summary
    fees, losses, latency = summary["fees"], summary["fraud"]["losses"], summary["latency"]
    payments, background = summary["payments"], summary["throughput"]["background"]
    others = f"and {count(background)} as load" if background else None
    approved = counted(summary["approved"], "attempt")
    wait = "Median wait" if summary["failures"]["timeouts"] else "Median answer"
    tail = latency["p99_ms"] and f"99% within about {milliseconds(latency['p99_ms'])}"
    merchants = f"at {counted(merchants_that_sold(run), 'merchant')}"
    fee_rate, loss_rate = _of_sales(fees["effective_rate"]), _of_sales(losses["share_of_sales"])
    if summary["log"] and summary["log"]["labelled"] is None and not losses["total"]:
        loss_rate = "the log has no fraud labels"
    return parts.headlines(
        headline("Attempts", count(payments), others or f"on {counted(cards_used(run), 'card')}"),
        headline("Approved", percent(summary["approval_rate"]), approved),
        headline(wait, milliseconds(latency["p50_ms"]), tail),
        headline("Sales", round_money(summary["money"]["cleared"]), merchants),
        headline("Merchant fees", round_money(fees["merchant_fees"]), fee_rate),
        headline("Fraud losses", round_money(losses["total"]), loss_rate),
    )


def figures(run: Run, timeline: Timeline) -> list[Node]:
    return [
        parts.grid(throughput(run, timeline), fee_split(run), shape="wide-left"),
        parts.grid(approvals(timeline), confusion(run), shape="wide-left"),
        parts.grid(decline_reasons(run), latency_by_hop(run)),
    ]


def throughput(run: Run, timeline: Timeline) -> Node:
    span, per = rate_unit(run.summary["throughput"]["peak_per_second"])
    background = timeline["background"] - timeline["background_failed"]
    kinds = {
        ("Approved", colours.APPROVED): timeline["approved"],
        ("Declined", colours.DECLINED): timeline["declined"],
        ("Background", colours.MUTED): background,
        ("System failure", colours.FAILED): timeline["failed"] + timeline["background_failed"],
    }
    width, (time, seconds, *counts) = timeline.pooled(
        timeline["seconds"], *kinds.values(), enough=200
    )
    series = [
        Series(label, (attempts / seconds * span).round(2), colour, x=time)
        for (label, colour), attempts in zip(kinds, counts, strict=True)
        if attempts.any()
    ]
    figure = timeline.lines(series, NUMBER(f"Attempts {per}"), filled=True) if series else None
    aside = " Background load fills the queues but moves no money." * bool(background.any())
    note = f"By answer, in steps of {width}.{aside}"
    return parts.chart("Throughput over time", figure, note, nothing=NO_PAYMENTS)


def approvals(timeline: Timeline) -> Node:
    width, (time, approved, attempts) = timeline.pooled(timeline["approved"], timeline["attempts"])
    series = Series("Approved", ratio(approved, attempts), colours.APPROVED, x=time)
    figure = timeline.lines([series], PERCENT("Share of attempts"))
    figure["layout"]["yaxis"]["rangemode"] = "normal"
    note = f"In steps of {width}, fraud and retries included."
    note += " Background load is left out." * bool(timeline["background"].any())
    shown = figure if attempts.any() else None
    nothing = "No cardholder attempted a payment"
    return parts.chart("Approval rate over time", shown, note, nothing=nothing)


def fee_split(run: Run) -> Node:
    fees, title = run.summary["fees"], "Where merchants' fees went"
    if not (total := Decimal(fees["merchant_fees"])):
        return parts.chart(title, None, nothing="No fee was charged")
    labels, parties = zip(*_FEE_SHARES.values(), strict=True)
    hues = [colours.party(party) for party in parties]
    figure = charts.bars(labels, [fees[key] for key in _FEE_SHARES], MONEY, hues)
    figure["layout"]["height"] = 220
    explanation = (
        "Providers are acquirers and facilitators such as Square. Processing is what they pay the"
        " processor and the gateway. A merchant who deals with Amex itself pays it the whole fee."
    )
    return parts.card(
        title,
        parts.plot(figure, title),
        element("p.note", explanation),
        note=f"{round_money(total)} in all.",
    )


def confusion(run: Run) -> Node:
    fraud, title = run.summary["fraud"], "Confusion matrix of the fraud check"
    cells, rates = fraud["confusion"], fraud["rates"]
    if never_decided(fraud):
        return parts.card(title, parts.empty("The model was not trained", fraud["untrained"]))
    if not any(cells.values()):
        return parts.card(title, parts.empty("No attempt was scored for fraud"))

    value = {cell: int(Decimal(sum_) * 100) for cell, sum_ in fraud["confusion_amount"].items()}
    drawn = matrix(Confusion(**cells), Confusion(**value), "Flagged", "Let through")
    measures = [
        ("Sensitivity", f"{percent(rates['sensitivity'])} of fraud flagged"),
        ("Precision", f"{percent(rates['precision'])} of flags were fraud"),
        ("Specificity", f"{percent(rates['specificity'])} of genuine let through"),
    ]
    known = [pair for pair in measures if not pair[1].startswith(DASH)]
    note = f"{model_label(fraud['model'])}. Flagged means challenged or declined."
    caution = fraud["untrained"] and parts.notice(fraud["untrained"], tone="warning")
    return parts.card(title, caution, drawn, parts.facts(known), note=note)


def decline_reasons(run: Run) -> Node:
    rows = [row for row in run.summary["responses"] if Response.from_code(row["code"]) not in GOOD]
    rows.sort(key=lambda row: -row["count"])
    labels = [f"{row['name']} ({row['code']})" for row in rows]
    hues = [_decline_colour(Response.from_code(row["code"])) for row in rows]
    figure = charts.bars(labels, [row["count"] for row in rows], COUNT, hues) if rows else None
    note = "Attempts that were not approved, by reason and response code."
    return parts.chart("Why attempts were declined", figure, note, nothing="Nothing was declined")


def latency_by_hop(run: Run) -> Node:
    actors = slowest_by_hop(run.summary["actors"]).values()
    names, medians, tails = ([row[key] for row in actors] for key in ("actor", "p50_ms", "p99_ms"))
    hues = [colours.party(row["role"]) for row in actors]
    figure = charts.bars_with_tails(names, medians, tails, MILLISECONDS, hues) if actors else None
    note = (
        "Median and 99th percentile of waiting plus service, for every message served. Of several"
        " networks or issuers, the slowest."
    )
    return parts.chart("Latency by hop", figure, note, nothing="No actor served a message")


def never_decided(fraud: dict[str, Any]) -> bool:
    """It learned nothing and flagged nothing, so its figures would pass for a poor model's."""
    return bool(fraud["untrained"]) and not fraud["confusion"]["tp"] + fraud["confusion"]["fp"]


def model_label(name: str) -> str:
    return Model.parse(name).label if name in Model.slugs() else "Your own model"


def _of_sales(share: float | None) -> str | None:
    return None if share is None else f"{rate(share)} of sales"


def _decline_colour(response: Response) -> str:
    by_fraud_check = {
        Response.SUSPECTED_FRAUD: colours.FRAUD,
        Response.AUTHENTICATION_NEEDED: colours.CHALLENGED,
        Response.NOT_AUTHENTICATED: colours.CHALLENGED,
    }
    usual = colours.FAILED if response in SYSTEM_FAILURES else colours.DECLINED
    return by_fraud_check.get(response, usual)
