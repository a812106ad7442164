"""The Validation page: a run's figures beside published ones."""

from ...sim.report.run import validation
from ...sim.validation import validate
from .. import kit
from ..visit import Visit
from ..workspace import once_a_run

_scorecard = once_a_run(validate, most_kept=8)


def layout(visit: Visit) -> kit.Node:
    card = _scorecard(visit.run)
    return [
        visit.header("Validation", "How far this run looks like real US card traffic."),
        kit.answer(validation.verdict(card)),
        validation.scorecard(visit.run, card),
    ]
