"""The Fraud page: what the defence caught, what it cost, and how its models compare."""

from ....core.units import format_percent
from ....fraud.defence_settings import Model
from ....sim.fraud_review import FraudReview
from ....sim.report import formats
from ....sim.results import Run
from ... import kit
from ...visit import Visit
from . import attacks, cut_off, drift, models, payment, policies, verdicts
from .reviews import review_of


def layout(visit: Visit) -> kit.Node:
    run, review = visit.run, review_of(visit.run)
    header = visit.header("Fraud", _policy(run))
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
        kit.answer(_answer(review)),
        kit.notice(untrained, tone="warning") if untrained else None,
        policies.before_and_after(visit),
        verdicts.section(review),
        cut_off.section(run, review) if has_ranked else None,
        attacks.section(review),
        models.section(run, review),
        drift.section(run, review) if has_ranked else None,
        payment.section(visit, review),
    ]


def _policy(run: Run) -> str | None:
    if run.models["live"] == Model.NONE.slug:
        return None
    if threshold := run.scenario.fraud.threshold:
        return (
            "The network scores authorizations for fraud. In this run it declines from a score of"
            f" {format_percent(threshold)}, and never challenges."
        )
    return (
        "The network scores authorizations for fraud, and takes the action of least expected cost."
        " It flags a suspect one by declining it or, online, by challenging the payer to prove who"
        " they are."
    )


def _answer(review: FraudReview) -> str:
    flagged, stopped = review.verdicts.count, review.in_force.count
    challenged = review.verdicts.challenged.fp
    price = (
        f"Of {formats.counted(flagged.fp + flagged.tn, 'genuine attempt')}, it challenged"
        f" {formats.count(challenged)} and declined {formats.count(flagged.fp - challenged)}."
    )
    if flagged.sensitivity is None:
        return f"The network had no fraud to catch. {price}"
    passed = (
        f" It flagged {formats.percent(flagged.sensitivity)}, but"
        f" {formats.count(flagged.tp - stopped.tp)} then passed a challenge."
    )
    return (
        f"The network stopped {formats.percent(stopped.sensitivity)} of the"
        f" {formats.counted(stopped.tp + stopped.fn, 'fraud attempt')} that it scored"
        f" ({formats.percent(review.in_force.value_minor.sensitivity)} by value)."
        f"{passed if flagged.tp > stopped.tp else ''} {price}"
    )
