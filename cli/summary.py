"""A run's summary, on one screen."""

from collections.abc import Iterator
from typing import Any

from rich.table import Table

from ..sim.report import formats
from ..sim.report.formats import count, counted, milliseconds, percent, round_money
from ..sim.results import Run
from .output import console

Summary = dict[str, Any]
Rows = Iterator[tuple[str, str]]


def print_summary(run: Run) -> None:
    summary, scenario = run.summary, run.scenario
    people = counted(summary["cardholders"], "cardholder")
    period = f"{formats.duration(scenario.duration)} from {formats.date(scenario.start_time)}"
    console.print(summary["name"], style="bold", end=": ")
    console.print(f"{people}, {period}, seed {summary['seed']}\n")
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    for section in (_traffic, _trouble, _money, _fraud, _audit):
        for row in section(summary):
            table.add_row(*row)
    console.print(table)
    console.print(
        f"\nSaved in {run.folder}. Next: fourparty dashboard {run.folder}", soft_wrap=True
    )


def _traffic(summary: Summary) -> Rows:
    attempts, genuine = counted(summary["payments"], "attempt"), summary["genuine_approval"]
    yield "Payments", f"{attempts}, {percent(summary['approval_rate'])} approved"
    present, remote = percent(genuine["card_present"]), percent(genuine["remote"])
    yield "", f"genuine ones: {present} in person, {remote} remote"
    median, tail = (milliseconds(summary["latency"][rank]) for rank in ("p50_ms", "p99_ms"))
    yield "Latency", f"median {median}, 99th percentile {tail}"
    peak, busiest = formats.number(summary["throughput"]["peak_per_second"]), summary["bottleneck"]
    bottleneck = f"the bottleneck is {busiest}" if busiest else "no bottleneck"
    yield "Load", f"peak {peak} payments a second; {bottleneck}"


def _trouble(summary: Summary) -> Rows:
    failures, lost, on_file = summary["failures"], summary["lost_sales"], summary["card_on_file"]
    if failures["rate"] or failures["stand_ins"]:
        saved = round_money(failures["stand_in_amount"])
        yield "Failures", f"{percent(failures['rate'])} of attempts; stand-in approved {saved}"
    yield "Lost sales", _amounts(lost, amount="in all", to_failures_amount="to system failures")
    if charges := on_file["later_charges"]:
        failed = count(on_file["later_charges_failed"])
        yield "Card on file", f"{failed} of {counted(charges, 'later charge')} failed"


def _money(summary: Summary) -> Rows:
    money, fees = summary["money"], summary["fees"]
    yield "Sales", _amounts(money, cleared="cleared", refunded="refunded", paid_out="paid out")
    rate = percent(fees["effective_rate"], 2)
    yield "Merchant fees", f"{round_money(fees['merchant_fees'])}, or {rate} of sales"
    yield "", _amounts(fees, interchange="interchange", network_fees="network fees")
    yield "", _amounts(fees, processing="processing", providers="providers' margin")
    yield "Rewards", round_money(fees["rewards"])
    dated = fees["rate_dates"]["interchange"]
    yield "Rates", f"regulation {fees['regulation']}, interchange as of {dated}"


def _fraud(summary: Summary) -> Rows:
    fraud = summary["fraud"]
    cells, rates, losses = fraud["confusion"], fraud["rates"], fraud["losses"]
    lost = f"{round_money(losses['total'])} lost, or {percent(losses['share_of_sales'], 2)}"
    yield "Fraud", f"{counted(fraud['attempts'], 'attempt')}; {lost} of sales"
    if any(cells.values()):
        sensitivity, precision = percent(rates["sensitivity"]), percent(rates["precision"])
        yield "Model", f"{fraud['model']}: sensitivity {sensitivity}, precision {precision}"
        yield "", f"fraud: {count(cells['tp'])} flagged, {count(cells['fn'])} missed"
        yield "", f"genuine: {count(cells['fp'])} flagged, {count(cells['tn'])} let through"


def _audit(summary: Summary) -> Rows:
    checks = summary["audit"]["checks"]
    problems = "; ".join(check["problem"] for check in checks if not check["passed"])
    yield "Audit", f"FAILED: {problems}" if problems else f"all {len(checks)} checks passed"


def _amounts(figures: Summary, **labels: str) -> str:
    return ", ".join(f"{round_money(figures[key])} {label}" for key, label in labels.items())
