"""What fraud and the fight against it cost, and so what to do about a score."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

from ..core.vocabulary import Decision
from .settings import DefenceSettings

CountAndValue = tuple[int, float]


class FraudCost(NamedTuple):
    missed_minor: float
    false_decline_minor: float
    challenge_minor: float

    @classmethod
    def of(
        cls,
        prices: DefenceSettings,
        missed: CountAndValue,
        turned_away: CountAndValue,
        challenges: int,
    ) -> Self:
        """Of frauds that were let through, genuine customers who were lost, and challenges."""
        (frauds, fraud_minor), (customers, sales_minor) = missed, turned_away
        return cls(
            fraud_minor + prices.missed_fraud_cost_minor * frauds,
            prices.false_decline_cost_minor * customers + prices.false_decline_share * sales_minor,
            prices.challenge_cost_minor * challenges,
        )


@dataclass(frozen=True)
class LeastCost:
    """The action with the least expected cost, unless the settings name a plain threshold."""

    settings: DefenceSettings
    abandon_challenge: float  # the share of genuine customers who give up
    thief_passes_challenge: float

    def costs(self, score: float, amount_minor: float) -> dict[Decision, float]:
        cost = FraudCost.of(self.settings, (1, amount_minor), (1, amount_minor), 1)
        missed, turned_away = score * cost.missed_minor, (1 - score) * cost.false_decline_minor
        challenged = self.thief_passes_challenge * missed + self.abandon_challenge * turned_away
        return {
            Decision.APPROVE: missed,
            Decision.CHALLENGE: cost.challenge_minor + challenged,
            Decision.DECLINE: turned_away,
        }

    def decide(self, score: float, amount_minor: int, can_challenge: bool) -> Decision:
        if self.settings.threshold is not None:
            return Decision.DECLINE if score >= self.settings.threshold else Decision.APPROVE
        costs = self.costs(score, amount_minor)
        if not can_challenge:
            del costs[Decision.CHALLENGE]
        return min(costs, key=costs.__getitem__)

    @property
    def approve_below(self) -> float:
        """The score under which every amount is approved."""
        if self.settings.threshold is not None:
            return self.settings.threshold
        # Costs are linear in the amount, so the lowest break-even score is at one extreme.
        return min(
            self._break_even(decision, amount_minor)
            for decision in (Decision.CHALLENGE, Decision.DECLINE)
            for amount_minor in (0, 1e15)
        )

    def _break_even(self, decision: Decision, amount_minor: float) -> float:
        genuine, fraud = self.costs(0, amount_minor), self.costs(1, amount_minor)
        harm, gain = genuine[decision], fraud[Decision.APPROVE] - fraud[decision]
        return harm / (harm + gain) if gain > 0 else inf
