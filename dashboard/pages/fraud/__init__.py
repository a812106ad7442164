"""The Fraud page: what the defence caught, what it cost, and how its models compare."""

from ....fraud.settings import Model
from ....sim.report.fraud import drift, models, verdicts
from ... import kit
from ...visit import Visit
from . import attacks, cut_off, payment, policies
from .reviews import review_of


def layout(visit: Visit) -> kit.Node:
    run, review = visit.run, review_of(visit.run)
    header = visit.header("Fraud", verdicts.policy(run))
    if not review.verdicts.count.total:
        why = "No payment reached the network's fraud check."
        if run.models["live"] == Model.NONE.slug:
            why = "No model judged this run. Choose a fraud model and run it again."
        unguarded = kit.card(None, kit.empty("No attempt was scored", why))
        return [header, unguarded, attacks.section(review), models.section(run, review)]
    untrained = run.summary["fraud"]["untrained"]
    has_ranked = any(training["learned"] for training in run.models["trainings"])
    return [
        header,
        kit.answer(verdicts.answer(review)),
        kit.notice(untrained, tone="warning") if untrained else None,
        policies.before_and_after(visit),
        verdicts.section(review),
        cut_off.section(run, review) if has_ranked else None,
        attacks.section(review),
        models.section(run, review),
        drift.section(run, review) if has_ranked else None,
        payment.section(visit, review),
    ]
