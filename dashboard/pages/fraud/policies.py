"""The policy that a run had, beside runs that differ from it in their threshold alone."""

from contextlib import suppress
from itertools import islice

from ....core import formats
from ....core.errors import InputError
from ....core.money import major
from ....sim.fraud_review.costs import CutOff
from ....sim.report.fraud.thresholds import name_of
from ....sim.report.tables import Column, Table
from ....sim.store.run import Run
from ... import kit
from ...visit import Visit
from ...workspace import workspace
from .reviews import review_of

MOST_OTHER_RUNS = 3


def before_and_after(visit: Visit) -> kit.Node:
    run = visit.run
    others = {name: each for name in workspace().runs() if (each := _twin(run, name))}
    if not others:
        return None
    runs = [*reversed([*islice(others.items(), MOST_OTHER_RUNS)]), (visit.run_name, run)]
    columns = [
        Column("Run", lambda name: kit.link(name, visit.address("/fraud", run=name)), False),
        Column("Policy"),
        Column("Frauds stopped", formats.count),
        Column("Genuine turned away", formats.count),
        *(
            Column(title, formats.round_money)
            for title in ("Missed fraud", "False declines", "Challenges", "Cost of decisions")
        ),
    ]
    note = "The same scenario and seed under each policy, with everyone's reactions played out."
    if len({(e.summary["fourparty_version"], e.summary["format_version"]) for _, e in runs}) > 1:
        note += " Different releases of fourparty made these runs, which can move the figures too."
    rows = [(name, *_figures(review_of(each).in_force)) for name, each in runs]
    return Table("Before and after", columns, rows, note, highlight=len(rows) - 1)


def _figures(policy: CutOff) -> tuple[object, ...]:
    costs = policy.missed_cost_minor, policy.false_decline_cost_minor, policy.challenge_cost_minor
    money = map(major, (*costs, policy.cost_minor))
    return name_of(policy), policy.count.tp, policy.count.fp, *money


def _twin(run: Run, name: str) -> Run | None:
    """The run of that name, if only its threshold differs. Two own models may be any two."""
    with suppress(InputError):  # a damaged run is nobody's twin
        other, ours = workspace().run(name), run.scenario
        if not other.summary["fraud"]["model"] == run.summary["fraud"]["model"] != "own":
            return None
        theirs = other.scenario
        same = {
            "name": ours.name,
            "description": ours.description,
            "fraud": theirs.fraud.model_copy(update={"threshold": ours.fraud.threshold}),
        }
        is_alike = theirs.model_copy(update=same).model_dump() == ours.model_dump()
        if is_alike and theirs.fraud.threshold != ours.fraud.threshold:
            return other
    return None
