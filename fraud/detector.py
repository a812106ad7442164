"""The network's fraud check, as the network sees it."""

from math import inf, nan
from typing import Any

from ..core.columns import Array
from ..core.vocabulary import Decision
from .models.untrained import untrained
from .settings import DefenceSettings


class Detector:
    """The check when there is no model: it approves everything. `ModelDetector` fills it in."""

    name = "none"  # of the live model
    approve_below = inf  # lower scores need no decision
    learns_from_log = False

    def score(
        self,
        payment_id: int,
        time: float,
        card: int,
        merchant: int,
        amount_minor: int,
        channel: int,
        device: int,
        distance_km: float,
    ) -> float:
        """The probability that this attempt is fraud. Calls come in time order."""
        return nan

    def decide(self, score: float, amount_minor: int, can_challenge: bool) -> Decision:
        """What to do with the attempt that was last scored."""
        return Decision.APPROVE

    def configure(self, settings: DefenceSettings) -> None:
        """Decide by another threshold or other costs from now on."""

    def note_decline(self, payment_id: int) -> None:
        """The issuer declined this attempt. It is on no statement, so silence clears nobody."""

    def report(self, time: float, payment_ids: list[int]) -> None:
        """These attempts are now known to be fraud."""

    def close_day(self, time: float) -> dict[str, Array]:
        """Do the night's work. Returns challengers' scores and reasons, by `payment_id`."""
        return {}

    def describe(self) -> dict[str, Any]:
        """The models and their training, as plain JSON."""
        return {"live": self.name, "models": [], "trainings": [], "features": []}

    def summary(self) -> dict[str, Any]:
        return {"model": self.name, "untrained": untrained(self.describe(), self.learns_from_log)}
