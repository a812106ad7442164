"""A run's summary, on one screen."""

from collections.abc import Iterator
from typing import Any

from rich.table import Table

from ..sim.report import formats as f
from ..sim.results import Run
from .output import console

Summary = dict[str, Any]


def print_summary(run: Run) -> None:
    summary = run.summary
    console.print(summary["name"], style="bold", end=": ")
    console.print(
        f"{f.counted(summary['cardholders'], 'cardholder')},"
        f" {f.duration(run.scenario.duration)} from {f.date(run.scenario.start_time)},"
        f" seed {summary['seed']}\n"
    )
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold", no_wrap=True)
    for section in (_traffic, _money, _fraud, _audit):
        for row in section(summary):
            table.add_row(*row)
    console.print(table)
    console.print(
        f"\nSaved in {run.folder}. Next: fourparty dashboard {run.folder}", soft_wrap=True
    )


def _traffic(summary: Summary) -> Iterator[tuple[str, str]]:
    genuine, latency = summary["genuine_approval"], summary["latency"]
    yield (
        "Payments",
        f"{f.counted(summary['payments'], 'attempt')}, {f.percent(summary['approval_rate'])} approved",
    )
    yield (
        "",
        f"genuine ones: {f.percent(genuine['card_present'])} in person, {f.percent(genuine['remote'])} remote",
    )
    yield (
        "Latency",
        f"median {f.milliseconds(latency['p50_ms'])}, 99th percentile {f.milliseconds(latency['p99_ms'])}",
    )
    bottleneck = (
        f"bottleneck: {summary['bottleneck']}" if summary["bottleneck"] else "no bottleneck"
    )
    yield (
        "Load",
        f"peak {f.number(summary['throughput']['peak_per_second'])} payments a second; {bottleneck}",
    )
    failures, lost, on_file = summary["failures"], summary["lost_sales"], summary["card_on_file"]
    if failures["rate"] or failures["stand_ins"]:
        yield (
            "Failures",
            f"{f.percent(failures['rate'])} of attempts; stand-in approved {f.round_money(failures['stand_in_amount'])}",
        )
    yield (
        "Lost sales",
        f"{f.round_money(lost['amount'])}, of which {f.round_money(lost['to_failures_amount'])} to system failures",
    )
    if on_file["later_charges"]:
        yield (
            "Card on file",
            f"{f.count(on_file['later_charges_failed'])} of {f.count(on_file['later_charges'])} later charges failed",
        )


def _money(summary: Summary) -> Iterator[tuple[str, str]]:
    money, fees = summary["money"], summary["fees"]
    yield "Sales", _amounts(money, cleared="cleared", refunded="refunded", paid_out="paid out")
    yield (
        "Merchant fees",
        f"{f.round_money(fees['merchant_fees'])}, or {f.percent(fees['effective_rate'], 2)} of sales",
    )
    yield "", _amounts(fees, interchange="interchange", network_fees="network fees")
    yield "", _amounts(fees, processing="processing", providers="providers' margin")
    yield "Rewards", f.round_money(fees["rewards"])
    yield (
        "Rates",
        f"regulation {fees['regulation']}, interchange as of {fees['rate_dates']['interchange']}",
    )


def _fraud(summary: Summary) -> Iterator[tuple[str, str]]:
    fraud = summary["fraud"]
    cells, rates, losses = fraud["confusion"], fraud["rates"], fraud["losses"]
    yield (
        "Fraud",
        f"{f.counted(fraud['attempts'], 'attempt')}; {f.round_money(losses['total'])} lost, or {f.percent(losses['share_of_sales'], 2)} of sales",
    )
    if any(cells.values()):
        yield (
            "Model",
            f"{fraud['model']}: sensitivity {f.percent(rates['sensitivity'])}, precision {f.percent(rates['precision'])}",
        )
        yield "", f"fraud: {f.count(cells['tp'])} flagged, {f.count(cells['fn'])} missed"
        yield "", f"genuine: {f.count(cells['fp'])} flagged, {f.count(cells['tn'])} let through"


def _audit(summary: Summary) -> Iterator[tuple[str, str]]:
    checks = summary["audit"]["checks"]
    problems = [check["problem"] for check in checks if not check["passed"]]
    yield (
        "Audit",
        f"FAILED: {'; '.join(problems)}" if problems else f"all {len(checks)} checks passed",
    )


def _amounts(figures: Summary, **labels: str) -> str:
    return ", ".join(f"{f.round_money(figures[key])} {label}" for key, label in labels.items())
