"""How the actors coped: load, queues, latency, failures and the sales that they cost."""

import numpy as np

from ....core.columns import Array
from ....core.formats import count, counted, duration, milliseconds, money, percent, round_money
from ...store.activity import main_actor
from ...store.run import Run
from ...store.totals.load import ActorRow
from .. import charts, colours, parts
from ..charts import COUNT, MILLISECONDS, MONEY, PERCENT, Series
from ..elements import Node
from ..parts import headline
from ..tables import Column, Table
from .overview import NO_PAYMENTS
from .reliability import changes, had_trouble, incidents, whole_load
from .timeline import Timeline, peak_rate, ratio

_LOAD_NOTE = "Work that arrived while it was up. Above 100%, a queue grows."
_PERCENTILES = {
    "p50_ms": ("Median", colours.ACCENT),
    "p95_ms": ("95%", colours.SERIES[4]),
    "p99_ms": ("99%", colours.MUTED),
}
_ACTOR_COLUMNS = {
    "actor": Column("Actor"),
    "servers": Column("Servers", count),
    "messages": Column("Messages", count),
    "turned_away": Column("Turned away", count),
    "mean_load": Column("Mean load", percent),
    "peak_load": Column("Peak load", percent),
    "peak_queue": Column("Longest queue", count),
    "p50_ms": Column("Median (ms)", count),
    "p95_ms": Column("95% within (ms)", count),
    "p99_ms": Column("99% within (ms)", count),
}


def headlines(run: Run) -> Node:
    summary = run.summary
    failures, lost, latency = summary["failures"], summary["lost_sales"], summary["latency"]
    median = latency["p50_ms"] and f"or more, roughly; median {milliseconds(latency['p50_ms'])}"
    of_all = "of all load" if summary["throughput"]["background"] else "of all attempts"
    sales = counted(lost["to_failures"], "genuine sale")
    stand_ins = counted(failures["stand_ins"], "payment")
    return parts.headlines(
        headline("Peak throughput", *peak_rate(summary["throughput"])),
        headline("Slowest 1%", milliseconds(latency["p99_ms"]), median),
        headline("System failures", percent(failures["rate"]), of_all),
        headline("Sales lost to failures", round_money(lost["to_failures_amount"]), sales),
        headline("Approved by stand-in", round_money(failures["stand_in_amount"]), stand_ins),
    )


def figures(run: Run, timeline: Timeline) -> list[Node]:
    note = (
        f"Percentiles of the wait for an answer or a timeout, over all {whole_load(run.summary)}."
    )
    latency = _latency("Latency over time", timeline, timeline.columns, note, NO_PAYMENTS)
    return [
        parts.grid(latency, _failures(timeline)),
        parts.grid(_lost_sales(timeline), _lost_sales_by_reason(run)),
    ]


def incident_list(run: Run) -> Node:
    """The main finding names one incident, so this is for runs that have more, or changes."""
    dated, sentences = changes(run), incidents(run)
    if (total := len(sentences := [*sentences, *dated])) < 2 and not dated:
        return None
    listed, title = parts.sentences(sentences), f"{total:,} incidents{' and changes' * bool(dated)}"
    return parts.card(None, parts.folded(title, listed) if total > 3 else listed)


def busiest_first(run: Run) -> list[ActorRow]:
    return sorted(run.summary["actors"], key=lambda actor: -actor["peak_load"])


def actor_table(run: Run) -> Node:
    actors, main = busiest_first(run), main_actor(run)
    rows = [[actor[key] for key in _ACTOR_COLUMNS] for actor in actors]
    return Table(
        "Every actor, busiest first",
        list(_ACTOR_COLUMNS.values()),
        rows,
        "Times are waiting plus service at that actor. It turns a message away when it is down, its"
        " queue is full or the wait is too long. A run's own payments are few beside a real"
        " network's, so alone they bring little load.",
        nothing="No message reached any actor",
        highlight=actors.index(main) if main and had_trouble(run.summary) else None,
    )


def actor_figures(run: Run, timeline: Timeline, actor: str) -> Node:
    columns = _actor_columns(run, timeline, actor)
    load = timeline.lines([Series("Load", columns["load"])], PERCENT("Of capacity"))
    if columns["load"].max() > 0.5:
        charts.mark(load, "Full capacity", y=1)
    queue = timeline.lines([Series("Waiting", columns["queue"])], COUNT("Messages waiting"))
    refused = Series("Turned away", columns["turned_away"], colours.FAILED)
    refusals = parts.chart(
        f"{actor}: messages turned away",
        timeline.lines([refused], COUNT("Messages")),
        f"In each {duration(timeline.step)}.",
    )
    return parts.stack(
        refusals if columns["turned_away"].any() else None,
        parts.grid(
            parts.chart(f"{actor}: load", load, _LOAD_NOTE),
            parts.chart(
                f"{actor}: queue depth",
                queue if columns["queue"].any() else None,
                f"The longest queue in each {duration(timeline.step)}.",
                nothing="No message had to wait",
            ),
        ),
        _latency(
            f"{actor}: latency",
            timeline,
            columns,
            "Waiting plus service. Half, 95% and 99% of messages took less.",
            "It served no message",
        ),
    )


def _actor_columns(run: Run, timeline: Timeline, actor: str) -> dict[str, Array]:
    """The table has no row for an interval in which nothing reached the actor."""
    blanks = {"load": 0.0, "queue": 0.0, "turned_away": 0.0, **dict.fromkeys(_PERCENTILES, np.nan)}
    table = vars(run.read("load", "time", "actor", *blanks))
    own = table["actor"] == actor
    places = np.rint((table["time"][own] - timeline.time[0]) / timeline.step).astype(int)
    columns = {name: np.full(len(timeline.time), blank) for name, blank in blanks.items()}
    for name, column in columns.items():
        column[places] = table[name][own]
    return columns


def _latency(
    title: str, timeline: Timeline, columns: dict[str, Array], note: str, nothing: str
) -> Node:
    if np.isnan(columns["p50_ms"]).all():
        return parts.chart(title, None, nothing=nothing)
    series = [Series(name, columns[key].round(1), hue) for key, (name, hue) in _PERCENTILES.items()]
    wide = np.nanmax(columns["p99_ms"]) > 20 * np.nanmin(columns["p50_ms"])
    axis = MILLISECONDS("Log scale", kind="log") if wide else MILLISECONDS
    return parts.chart(title, timeline.lines(series[::-1], axis), note)


def _failures(timeline: Timeline) -> Node:
    width, (time, failed, attempts) = timeline.pooled(
        timeline["failed"] + timeline["background_failed"],
        timeline["attempts"] + timeline["background"],
    )
    series = Series("Failed", ratio(failed, attempts), colours.FAILED, x=time)
    return parts.chart(
        "System failures over time",
        timeline.lines([series], PERCENT("Share of attempts")) if failed.any() else None,
        f"No answer, an issuer out of reach or a full queue, in steps of {width}.",
        nothing="The system failed no attempt while traffic lasted",
    )


def _lost_sales(timeline: Timeline) -> Node:
    lost = timeline["lost_minor"].cumsum() / 100
    series = Series("Lost so far", lost, colours.DECLINED)
    return parts.chart(
        "Sales lost over time",
        timeline.lines([series], MONEY("Running total")) if lost.any() else None,
        "Genuine purchases whose last try was not approved, for any reason, until traffic ends.",
        nothing="No sale was lost while traffic lasted",
    )


def _lost_sales_by_reason(run: Run) -> Node:
    rows = [
        (row["name"], row["lost_sales"], row["lost_amount"])
        for row in run.summary["responses"]
        if row["lost_sales"]
    ]
    rows.sort(key=lambda row: -float(row[2]))
    lost = run.summary["lost_sales"]
    return Table(
        "Sales lost, by their last answer",
        [Column("Answer"), Column("Sales", count), Column("Amount", money)],
        rows and [*rows, ("All", lost["count"], lost["amount"])],
        nothing="No sale was lost",
        total=True,
    )
