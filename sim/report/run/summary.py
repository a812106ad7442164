"""A run's summary, on one screen."""

from collections.abc import Iterator
from itertools import chain

from ....core import formats
from ....core.formats import count, counted, milliseconds, percent, round_money
from ...store.run import Run
from ..tables import Table, rate
from .assumptions import regulation_label, scope
from .overview import model_label, never_decided
from .reliability import Summary, changes, had_trouble, worst_incident
from .timeline import peak_rate, seconds_of

Lines = Iterator[tuple[str, str]]


def heading(run: Run) -> str:
    return f"{run.summary['name']}: {scope(run).replace(' ·', ',')}"


def summary_table(run: Run) -> Table:
    summary = run.summary
    sections = _traffic(summary), _trouble(run), _money(summary), _rates(run), _fraud(summary)
    return Table.of_text(["", ""], [*chain(*sections, _audit(summary))])


def _traffic(summary: Summary) -> Lines:
    attempts, genuine = counted(summary["payments"], "attempt"), summary["genuine_approval"]
    if summary["payments"]:
        yield "Payments", f"{attempts}, {percent(summary['approval_rate'])} approved"
    else:
        yield "Payments", "no cardholder attempted one"
    if rates := _shares(genuine, "{share} {label}", card_present="in person", remote="remote"):
        yield "", f"genuine ones: {rates}"
    if not summary["actors"]:
        return
    median, tail = (milliseconds(summary["latency"][rank]) for rank in ("p50_ms", "p99_ms"))
    of_all = ", of all load" if summary["throughput"]["background"] else ""
    yield "Latency", f"median {median}, 99th percentile {tail}{of_all}"
    load = f"peak {' '.join(peak_rate(summary['throughput']))}"
    if summary["bottleneck"]:
        load += f"; the bottleneck is {summary['bottleneck']}"
    yield "Load", load if had_trouble(summary) else f"{load}; no bottleneck"


def _trouble(run: Run) -> Lines:
    summary = run.summary
    failures, lost, on_file = summary["failures"], summary["lost_sales"], summary["card_on_file"]
    if incident := worst_incident(run):
        yield "Incident", incident.removesuffix(".")
    if had_trouble(summary) and summary["actors"]:
        of = "all load" if summary["throughput"]["background"] else "attempts"
        saved = f"; stand-in approved {round_money(failures['stand_in_amount'])}"
        saved *= bool(failures["stand_ins"])
        yield "Failures", f"{percent(failures['rate'])} of {of}{saved}"
    for number, change in enumerate(changes(run)):
        yield "Changes" * (number == 0), change.removesuffix(".")
    yield "Lost sales", _amounts(lost, amount="in all", to_failures_amount="to system failures")
    if charges := on_file["later_charges"]:
        failed = count(on_file["later_charges_failed"])
        yield "Card on file", f"{failed} of {counted(charges, 'later charge')} failed"


def _money(summary: Summary) -> Lines:
    money, fees = summary["money"], summary["fees"]
    yield "Sales", _amounts(money, cleared="cleared", refunded="refunded", paid_out="paid out")
    yield "Merchant fees", round_money(fees["merchant_fees"]) + _of_sales(fees["effective_rate"])
    yield "", _amounts(fees, interchange="interchange", direct_fees="paid to Amex itself")
    yield "", _amounts(fees, network_fees="network fees", processing="processing")
    yield "", _amounts(fees, providers="providers' margin")
    yield "Rewards", round_money(fees["rewards"])


def _rates(run: Run) -> Lines:
    dated = formats.date(seconds_of(run.summary["fees"]["rate_dates"]["interchange"]))
    yield "Rates", f"{regulation_label(run)}, interchange as of {dated}"


def _fraud(summary: Summary) -> Lines:
    fraud = summary["fraud"]
    cells, losses, model = fraud["confusion"], fraud["losses"], model_label(fraud["model"])
    lost = f"{round_money(losses['total'])} lost{_of_sales(losses['share_of_sales'])}"
    yield "Fraud", f"{counted(fraud['attempts'], 'attempt')}; {lost}"
    if fraud["untrained"]:
        yield "Untrained", fraud["untrained"]
    if any(cells.values()) and not never_decided(fraud):
        rates = _shares(
            fraud["rates"], "{label} {share}", sensitivity="sensitivity", precision="precision"
        )
        yield "Model", f"{model}: {rates or 'no fraud to score'}"
        unscored = fraud["attempts"] - cells["tp"] - cells["fn"]
        rest = f", {count(unscored)} not scored" if unscored else ""
        yield "", f"fraud: {count(cells['tp'])} flagged, {count(cells['fn'])} missed{rest}"
        yield "", f"genuine: {count(cells['fp'])} flagged, {count(cells['tn'])} let through"


def _audit(summary: Summary) -> Lines:
    checks = summary["audit"]["checks"]
    problems = "; ".join(check["problem"] for check in checks if not check["passed"])
    yield "Audit", f"FAILED: {problems}" if problems else f"all {len(checks)} checks passed"


def _of_sales(share: float | None) -> str:
    return "" if share is None else f", or {rate(share)} of sales"


def _shares(figures: Summary, layout: str, **labels: str) -> str:
    """Leaves out a share of nothing."""
    known = {label: figures[key] for key, label in labels.items() if figures[key] is not None}
    return ", ".join(layout.format(label=label, share=percent(s)) for label, s in known.items())


def _amounts(figures: Summary, **labels: str) -> str:
    return ", ".join(f"{round_money(figures[key])} {label}" for key, label in labels.items())
