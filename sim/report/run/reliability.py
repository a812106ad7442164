"""How the system coped, in sentences: its incidents, its bottleneck and what failed."""

from typing import Any

from ....actors.settings import actor_label
from ....core.formats import count, counted, duration, moment, percent, round_money
from ....core.settings import slug
from ...store.activity import Disruption, worst_disruption
from ...store.run import Run
from .timeline import incident_periods, seconds_of

Summary = dict[str, Any]

_ORDINARY_FAILURES = 0.0005  # the rare timeouts of a healthy system stay under this share
_SUBJECTS = {
    "issuer": "Every issuer",
    "network": "Every network",
    "pos": "Every till",
    "gateway": "The gateway",
    "processor": "The processor",
    "backup-processor": "The backup processor",
}


def had_trouble(summary: Summary) -> bool:
    failures = summary["failures"]
    hit = (failures["rate"] or 0) + failures["stand_ins"] / max(summary["payments"], 1)
    return bool(summary["incidents"] or summary["bottleneck"] or hit > _ORDINARY_FAILURES)


def main_finding(run: Run) -> str:
    """What went wrong, where and when, and then what it cost."""
    summary = run.summary
    if not had_trouble(summary):
        return f"{_failures(summary)} {bottleneck(summary)}"
    said = [
        worst_incident(run),
        bottleneck(summary) if summary["bottleneck"] else None,
        _failures(summary),
        _stand_ins(summary),
    ]
    return " ".join(filter(None, said))


def worst_incident(run: Run) -> str | None:
    if (worst := worst_disruption(run)) is None:
        return None
    total = len(run.summary["incidents"])
    return _incident(worst) + (f" (one of {count(total)} incidents)." if total > 1 else ".")


def incidents(run: Run) -> list[str]:
    pairs = zip(run.summary["incidents"], incident_periods(run), strict=True)
    return [
        f"Incident: {incident['label']} for {duration(end - start)} from {moment(start)}."
        for incident, (start, end) in pairs
    ]


def changes(run: Run) -> list[str]:
    dated = sorted(run.summary["changes"], key=lambda change: change["start"])
    return [f"From {moment(seconds_of(each['start']))}: {each['label']}." for each in dated]


def bottleneck(summary: Summary) -> str:
    if not summary["actors"]:
        return "No message reached any actor."
    busiest = max(summary["actors"], key=lambda actor: actor["peak_load"])
    name, load = busiest["actor"], percent(busiest["peak_load"], 0)
    if not summary["bottleneck"]:
        return f"There was no bottleneck: the busiest actor, {name}, peaked at {load} of capacity."
    queue, refused = busiest["peak_queue"], busiest["turned_away"]
    return (
        f"{name} was the bottleneck, at {load} of capacity"
        + (f" with up to {count(queue)} waiting." if queue else ".")
        + (f" It turned away {counted(refused, 'message')}." if refused else "")
    )


def recovery(summary: Summary) -> str | None:
    """Unlike the rate of failures, these counts leave out background load."""
    failures = summary["failures"]
    counts = {
        "timed out at the till": failures["timeouts"],
        "went through the backup processor": failures["via_backup"],
    }
    said = [f"{count(number)} {what}" for what, number in counts.items() if number]
    sentences = [f"Of the cardholders' attempts, {' and '.join(said)}."] if said else []
    if reversals := failures["reversals"]:
        sentences.append(f"Timeouts led to {counted(reversals, 'reversal')}.")
    return " ".join(sentences) or None


def whole_load(summary: Summary) -> str:
    """What latency and the rate of failures are measured over."""
    return (
        "attempts, background load included" if summary["throughput"]["background"] else "attempts"
    )


def _incident(disruption: Disruption) -> str:
    incident, actor = disruption.incident, slug(disruption.incident.actor)
    effects = incident.label.removeprefix(actor_label(actor)).strip()
    return (
        f"{_SUBJECTS.get(actor, actor_label(actor))} was {effects}"
        f" for {duration(incident.duration)} from {moment(disruption.start)}"
    )


def _failures(summary: Summary) -> str:
    if not (rate := summary["failures"]["rate"]):
        return "No attempt met a system failure."
    lost, cost = summary["lost_sales"], "no sale"
    if sales := lost["to_failures"]:
        cost = f"{counted(sales, 'genuine sale')} worth {round_money(lost['to_failures_amount'])}"
    hit = f"Over the whole run, system failures hit {percent(rate)} of {whole_load(summary)}"
    if summary["throughput"]["background"]:
        return f"{hit}. Among the sampled cardholders, they cost merchants {cost}."
    return f"{hit}, and cost merchants {cost}."


def _stand_ins(summary: Summary) -> str | None:
    failures = summary["failures"]
    if not failures["stand_ins"]:
        return None
    return (
        f"Stand-in approved {counted(failures['stand_ins'], 'payment')}"
        f" worth {round_money(failures['stand_in_amount'])}."
    )
