"""Format 1's summary of money, whose figures are worked out again from the run's tables.

It counted Amex's direct fees as providers' margin, took interchange and rewards by funding before
refunds, left failed false claims out of fraud losses, and monitored disputes on every card.
"""

import json
from decimal import Decimal
from typing import Any

from ...actors.back_office.movements import Kind
from ...core.vocabulary import Card
from ..economics.columns import positions
from ..economics.disputes import cleared_fraud, dispute_standings
from ..economics.fee_totals import FundingTally, share_totals
from ..economics.fraud_losses import LossTally
from ..results import Run


def upgrade(run: Run) -> None:
    summary, losses = run.summary, LossTally()
    losses.add(*cleared_fraud(run)[1:])
    sales = Decimal(summary["money"]["cleared"])
    for table, figures in [
        (summary["fees"], share_totals(summary["parties"]) | {"by_funding": _by_funding(run)}),
        (summary["disputes"], dispute_standings(run).summary()),
        (summary["fraud"]["losses"], losses.summary(sales)),
    ]:
        table.update(json.loads(json.dumps(figures, default=str)))  # money is stored as text


def _by_funding(run: Run) -> dict[str, Any]:
    tally, product = FundingTally(), positions(run.arrow("cards", ["card"])["card"], Card.slugs())
    money = ["amount_minor", "interchange_micro", "rewards_micro"]
    for batch in run.batches("movements", ["card_id", "kind", *money]):
        card, kind = product[batch["card_id"].to_numpy()], positions(batch["kind"], Kind.slugs())
        tally.add(card, kind, *(batch[name].to_numpy() for name in money))
    return tally.summary()
