"""A run's summary, on one screen."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from rich.table import Table

from ..sim.report import formats
from ..sim.report.assumptions import regulation_label, scope
from ..sim.report.formats import count, counted, milliseconds, percent, round_money
from ..sim.report.overview import model_label
from ..sim.report.timeline import rate_unit, seconds_of
from ..sim.results import Run
from .output import console

Summary = dict[str, Any]
Rows = Iterator[tuple[str, str]]


def print_summary(run: Run) -> None:
    summary = run.summary
    console.print(summary["name"], style="bold", end=": ")
    console.print(scope(run).replace(" ·", ","), end="\n\n")
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    sections = _traffic(summary), _trouble(summary), _money(summary), _rates(run), _fraud(summary)
    for row in chain(*sections, _audit(summary)):
        table.add_row(*row)
    console.print(table)
    console.print(
        f"\nSaved in {run.folder}. Next: fourparty dashboard {run.folder}", soft_wrap=True
    )


def _traffic(summary: Summary) -> Rows:
    attempts, genuine = counted(summary["payments"], "attempt"), summary["genuine_approval"]
    if summary["payments"]:
        yield "Payments", f"{attempts}, {percent(summary['approval_rate'])} approved"
        present, remote = percent(genuine["card_present"]), percent(genuine["remote"])
        yield "", f"genuine ones: {present} in person, {remote} remote"
    else:
        yield "Payments", "none was attempted"
    median, tail = (milliseconds(summary["latency"][rank]) for rank in ("p50_ms", "p99_ms"))
    yield "Latency", f"median {median}, 99th percentile {tail}"
    peak, busiest = summary["throughput"]["peak_per_second"], summary["bottleneck"]
    span, per = rate_unit(peak)
    bottleneck = f"the bottleneck is {busiest}" if busiest else "no bottleneck"
    yield "Load", f"peak {count(peak * span)} attempts {per}; {bottleneck}"


def _trouble(summary: Summary) -> Rows:
    failures, lost, on_file = summary["failures"], summary["lost_sales"], summary["card_on_file"]
    if failures["rate"] or failures["stand_ins"]:
        saved = round_money(failures["stand_in_amount"])
        of = "all load" if summary["throughput"]["background"] else "attempts"
        yield "Failures", f"{percent(failures['rate'])} of {of}; stand-in approved {saved}"
    yield "Lost sales", _amounts(lost, amount="in all", to_failures_amount="to system failures")
    if charges := on_file["later_charges"]:
        failed = count(on_file["later_charges_failed"])
        yield "Card on file", f"{failed} of {counted(charges, 'later charge')} failed"


def _money(summary: Summary) -> Rows:
    money, fees = summary["money"], summary["fees"]
    yield "Sales", _amounts(money, cleared="cleared", refunded="refunded", paid_out="paid out")
    rate = percent(fees["effective_rate"], 2)
    yield "Merchant fees", f"{round_money(fees['merchant_fees'])}, or {rate} of sales"
    yield "", _amounts(fees, interchange="interchange", direct_fees="paid to Amex itself")
    yield "", _amounts(fees, network_fees="network fees", processing="processing")
    yield "", _amounts(fees, providers="providers' margin")
    yield "Rewards", round_money(fees["rewards"])


def _rates(run: Run) -> Rows:
    dated = formats.date(seconds_of(run.summary["fees"]["rate_dates"]["interchange"]))
    yield "Rates", f"{regulation_label(run)}, interchange as of {dated}"


def _fraud(summary: Summary) -> Rows:
    fraud = summary["fraud"]
    cells, rates, losses = fraud["confusion"], fraud["rates"], fraud["losses"]
    lost = f"{round_money(losses['total'])} lost, or {percent(losses['share_of_sales'], 2)}"
    yield "Fraud", f"{counted(fraud['attempts'], 'attempt')}; {lost} of sales"
    if any(cells.values()):
        sensitivity, precision = percent(rates["sensitivity"]), percent(rates["precision"])
        model = model_label(fraud["model"])
        yield "Model", f"{model}: sensitivity {sensitivity}, precision {precision}"
        yield "", f"fraud: {count(cells['tp'])} flagged, {count(cells['fn'])} missed"
        yield "", f"genuine: {count(cells['fp'])} flagged, {count(cells['tn'])} let through"


def _audit(summary: Summary) -> Rows:
    checks = summary["audit"]["checks"]
    problems = "; ".join(check["problem"] for check in checks if not check["passed"])
    yield "Audit", f"FAILED: {problems}" if problems else f"all {len(checks)} checks passed"


def _amounts(figures: Summary, **labels: str) -> str:
    return ", ".join(f"{round_money(figures[key])} {label}" for key, label in labels.items())
