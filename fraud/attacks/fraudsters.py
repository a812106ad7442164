"""How fraudsters react to the answers that they get in a live run."""

from ...core.streams import KeyedDraws
from .card_testing import LARGEST_TEST_MINOR
from .settings import AttackSettings


class Fraudsters:
    """They go lower after a decline, and stop on a blocked card or when their patience ends."""

    def __init__(self, settings: AttackSettings, seed: int) -> None:
        self._settings = settings
        self._draws = KeyedDraws(seed, "fraudsters")
        self._asked_minor: dict[int, int] = {}
        self._ceiling_minor: dict[int, int] = {}

    def amount(self, episode: int, planned_minor: int) -> int:
        """What the next attempt asks for, or 0 once they have given up."""
        asked_minor = min(planned_minor, self._ceiling_minor.get(episode, planned_minor))
        self._asked_minor[episode] = asked_minor
        return asked_minor

    def learn(self, episode: int, approved: bool, card_blocked: bool) -> None:
        asked_minor = self._asked_minor.pop(episode, 0)
        if card_blocked:
            self._ceiling_minor[episode] = 0
        elif asked_minor and not approved:
            lower_minor = round(asked_minor * self._settings.lower_to)
            gives_up = self._draws.one(episode, asked_minor) < self._settings.give_up
            is_dead = lower_minor <= LARGEST_TEST_MINOR  # a card that refuses even a test
            self._ceiling_minor[episode] = 0 if gives_up or is_dead else lower_minor
