"""What every attack has: its common settings, and the timing of its episodes."""

from abc import abstractmethod
from math import ceil
from typing import Annotated, ClassVar

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from ...core.columns import Array
from ...core.settings import Settings
from ...core.units import DAY, Cents, Duration, Number, Share, at_most
from ...core.vocabulary import Category, FraudType
from ...core.world import Purchases
from .episodes import Episodes
from .market import SHORT_IDS, GenuineTraffic

LONGEST_EPISODE = 7 * DAY
LATEST_REPORT = 120 * DAY  # the networks' time limit for a dispute
PATIENCE = 8  # a careful fraudster waits this many times longer between attempts (assumed)


def fits_a_card(amount_minor: int) -> int:
    if amount_minor > 10_000_000:
        raise ValueError("is over the limit of $100,000.")
    return amount_minor


def _as_list(value: object) -> object:
    return [name for name in value.split(",") if name.strip()] if isinstance(value, str) else value


# A list, or its names in one text: "fuel, retail".
Categories = Annotated[list[Category], BeforeValidator(_as_list)]

# Settings that several attacks have, each with a default of its own.
Weight = Annotated[
    Number,
    Field(ge=0, le=1_000_000, description="Its weight among all fraud attempts (assumed)."),
]
Attempts = Annotated[
    Number,
    Field(ge=1, le=30, description="The mean number of purchases planned on a card (assumed)."),
]
Gap = Annotated[
    Duration, Field(gt=0, description="The median time between purchases (assumed)."), at_most(DAY)
]
Amount = Annotated[
    Cents,
    Field(gt=0, description="The median amount of a purchase (assumed)."),
    AfterValidator(fits_a_card),
]
Targets = Annotated[
    Categories,
    Field(description="The kinds of merchant favoured; empty means the victim's own (assumed)."),
]
NoticedAfter = Annotated[
    Duration,
    Field(gt=0, description="The median time from the first approval to the report (assumed)."),
    at_most(LATEST_REPORT),
]
NeverNoticed = Annotated[Share, Field(description="The share never reported (assumed).")]


class Attack(Settings):
    """A kind of fraud: its table of settings, and how it is carried out."""

    kind: ClassVar[FraudType]
    remote: ClassVar[bool]

    weight: Weight = 0
    attempts: Attempts = 1
    gap: Gap = 600
    noticed_after: NoticedAfter = 5 * DAY
    never_noticed: NeverNoticed = 0.1

    @abstractmethod
    def carry_out(self, episodes: Episodes) -> Purchases:
        """A purchase for each attempt. The truth about it is filled in afterwards."""

    def sizes(self, rng: np.random.Generator, count: int) -> Array:
        """How many attempts each episode plans."""
        return rng.geometric(1 / self.attempts, count)

    def gaps(self, rng: np.random.Generator, step: Array, patient: Array) -> Array:
        """How long each attempt comes after the one before."""
        return rng.lognormal(np.log(self.gap), 1.0, len(step)) * np.where(patient, PATIENCE, 1)

    def starts(self, episodes: Episodes) -> Array:
        """When each episode begins. They are spread evenly, so that no week is all luck."""
        rng, count, start, end = episodes.rng, episodes.count, episodes.start, episodes.end
        position = (rng.permutation(count) + rng.random(count)) / count
        any_hour = self.remote & (rng.random(count) >= episodes.difficulty)
        shopping_hours = episodes.market.moments(position, start, end)
        return np.where(any_hour, start + position * (end - start), shopping_hours)

    def plan(
        self,
        rng: np.random.Generator,
        traffic: GenuineTraffic,
        period: tuple[float, float],
        quota: float,
        difficulty: float,
    ) -> Purchases | None:
        """Episodes that begin in the period and make, on average, exactly `quota` attempts."""
        count = ceil(quota)  # enough even if each makes one attempt
        report_delay = rng.lognormal(np.log(self.noticed_after), 0.8, count).clip(max=LATEST_REPORT)
        report_delay[rng.random(count) < self.never_noticed] = np.inf
        episode, step, offset = self._schedule(rng, report_delay, difficulty)
        sizes = np.bincount(episode)
        count = int(np.sum(sizes.cumsum() - sizes * rng.random() < quota))
        if not count:
            return None
        episode, step, offset = (column[episode < count] for column in (episode, step, offset))

        market = traffic.remote if self.remote else traffic.in_person
        episodes = Episodes(rng, market, *period, difficulty, count, episode, step, offset)
        began = episodes.each(self.starts(episodes))
        episodes.time = began + offset
        purchases = self.carry_out(episodes)
        purchases.fraud_type[:] = self.kind
        purchases.episode[:] = episodes.each(rng.integers(SHORT_IDS, size=count))
        purchases.report_delay[:] = report_delay[episode]
        # Flawed details are refused, so the victim has nothing to notice until sound ones come.
        first_sound = np.full(count, np.inf)
        np.minimum.at(first_sound, episode, np.where(purchases.flaw, np.inf, purchases.time))
        purchases.report_time[:] = episodes.each(first_sound) + purchases.report_delay
        return purchases

    def _schedule(
        self, rng: np.random.Generator, report_delay: Array, difficulty: float
    ) -> tuple[Array, Array, Array]:
        """Each attempt's episode, step and time into the episode, up to the first after a block."""
        sizes = self.sizes(rng, len(report_delay))
        episode = np.repeat(np.arange(len(sizes)), sizes)
        first = (sizes.cumsum() - sizes)[episode]
        step = np.arange(len(episode)) - first
        patient = (rng.random(len(sizes)) < difficulty)[episode]
        gap = self.gaps(rng, step, patient) * (step > 0)
        elapsed = gap.cumsum()
        offset = elapsed - elapsed[first]
        made = (offset - gap < report_delay[episode]) & (offset < LONGEST_EPISODE)
        return episode[made], step[made], offset[made]
