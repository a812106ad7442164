"""How hard each actor worked, and which of them was the bottleneck."""

from typing import Any

import numpy as np

from ....actors.actor import Actor
from ....actors.settings import actor_label
from ....core.columns import Rows
from ....core.settings import slug
from .traffic import overall

BOTTLENECK_LOAD = 0.5
HOPS = ("pos", "gateway", "processor", "network", "issuer")

ActorRow = dict[str, Any]  # one of the summary's actors


def label(actor: Actor) -> str:
    """Discover and Amex are each a network and an issuer, so the name alone is not enough."""
    name = actor_label(actor.name)
    return name if actor.role in slug(name) else f"{name} {actor.role.replace('-', ' ')}"


def load_table(actors: list[Actor]) -> Rows:
    return Rows.concat([Rows(**_intervals(actor)) for actor in actors])


def load_summary(actors: list[Actor]) -> dict[str, Any]:
    rows = [_overall(actor) for actor in actors if actor.station.meter.messages.any()]
    busiest = max(rows, key=lambda row: row["peak_load"], default=None)
    is_bottleneck = busiest and busiest["peak_load"] >= BOTTLENECK_LOAD
    links = {actor.role: actor.station.settings.link for actor in actors}
    way_back_ms = 1000 * (links["network"] + links["processor"] + links["gateway"])
    return {
        "hops_ms": hop_medians_ms(rows) | {"return": round(way_back_ms, 1)},
        "actors": rows,
        "bottleneck": busiest["actor"] if busiest and is_bottleneck else None,
    }


def slowest_by_hop(rows: list[ActorRow]) -> dict[str, ActorRow]:
    """Of each hop's actors, the one whose slowest messages took longest.

    An actor's own meter counts every message that it served. The attempts that came back in time
    would leave out just those that a slow hop kept.
    """
    served = sorted((row for row in rows if row["p99_ms"]), key=lambda row: row["p99_ms"])
    slowest = {row["role"].removeprefix("backup-"): row for row in served}
    return {hop: slowest[hop] for hop in HOPS if hop in slowest}


def hop_medians_ms(rows: list[ActorRow]) -> dict[str, float | None]:
    return dict.fromkeys(HOPS) | {hop: row["p50_ms"] for hop, row in slowest_by_hop(rows).items()}


def _load(actor: Actor) -> Any:
    """Work that arrived, as a share of what the servers can do. Above 1, the queue grows."""
    meter = actor.station.meter
    return meter.work / meter.intervals.lengths


def _intervals(actor: Actor) -> dict[str, Any]:
    meter = actor.station.meter
    rows = np.flatnonzero(meter.messages)
    served = (meter.messages - meter.turned_away)[rows]
    return {
        "time": meter.intervals.times[rows],
        "actor": np.full(len(rows), label(actor)),
        "role": np.full(len(rows), actor.role),
        "messages": meter.messages[rows],
        "turned_away": meter.turned_away[rows],
        "load": _load(actor)[rows],
        "queue": meter.queue[rows],
        "mean_wait_ms": 1000 * meter.wait[rows] / np.where(served, served, np.nan),
        **meter.delays.percentiles_ms(rows),
    }


def _overall(actor: Actor) -> ActorRow:
    meter = actor.station.meter
    served = meter.messages.sum() - meter.turned_away.sum()
    return {
        "actor": label(actor),
        "role": actor.role,
        "servers": actor.station.settings.servers,
        "messages": int(meter.messages.sum()),
        "turned_away": int(meter.turned_away.sum()),
        "mean_load": float(meter.work.sum() / meter.intervals.lengths.sum()),
        "peak_load": float(_load(actor).max()),
        "peak_queue": int(meter.queue.max()),
        "mean_wait_ms": float(1000 * meter.wait.sum() / served) if served else None,
        **overall(meter.delays),
    }
