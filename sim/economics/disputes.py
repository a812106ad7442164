"""What became of a saved run's sales that were fraud or were disputed."""

from ...actors.back_office.disputes import Outcome
from ...core.columns import Array
from ...core.vocabulary import Card, Channel, FraudType
from ..results import Run
from .columns import positions
from .monitoring import CaseTally, Standings


def dispute_standings(run: Run) -> Standings:
    """Where each merchant stands against the network's threshold."""
    sampled_share = run.arrow("merchants", ["sampled_share"])["sampled_share"].to_numpy()
    tally = CaseTally(len(sampled_share))
    columns = ["merchant_id", "card", "channel", "is_fraud", "dispute", "cleared_minor"]
    for batch in run.batches("payments", columns):
        tally.add(
            batch["merchant_id"].to_numpy(),
            positions(batch["card"], Card.slugs()),
            positions(batch["channel"], Channel.slugs()),
            batch["cleared_minor"].to_numpy() > 0,
            batch["is_fraud"].to_numpy(),
            positions(batch["dispute"], Outcome.slugs()),
        )
    return tally.standings(sampled_share, run.scenario.duration, run.scenario.disputes)


def cleared_fraud(run: Run) -> tuple[Array, Array, Array, Array]:
    """The card, the kind of fraud, the end of its dispute and the amount of each such sale."""
    columns = ["card_id", "fraud_type", "dispute", "cleared_minor"]
    sales = run.arrow("payments", columns, [("is_fraud", "==", True), ("cleared_minor", ">", 0)])
    return (
        sales["card_id"].to_numpy(),
        positions(sales["fraud_type"], FraudType.slugs()),
        positions(sales["dispute"], Outcome.slugs()),
        sales["cleared_minor"].to_numpy(),
    )
