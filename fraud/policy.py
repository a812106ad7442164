"""What to do about a score: approve, challenge or decline."""

from dataclasses import dataclass
from math import inf

from ..core.vocabulary import Decision
from .defence_settings import DefenceSettings


@dataclass(frozen=True)
class Policy:
    """The action with the least expected cost, unless the settings name a plain threshold."""

    settings: DefenceSettings
    abandon_challenge: float  # the share of genuine customers who give up
    thief_passes_challenge: float

    def costs(self, score: float, amount_minor: float) -> dict[Decision, float]:
        settings = self.settings
        missed = score * (amount_minor + settings.missed_fraud_cost_minor)
        turned_away = (1 - score) * (
            settings.false_decline_cost_minor + settings.false_decline_share * amount_minor
        )
        challenged = self.thief_passes_challenge * missed + self.abandon_challenge * turned_away
        return {
            Decision.APPROVE: missed,
            Decision.CHALLENGE: settings.challenge_cost_minor + challenged,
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
