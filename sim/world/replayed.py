"""A world that is read from a log. What the log does not say is drawn, and listed as assumed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...core import formats
from ...core.columns import Array, Rows, total_by
from ...core.errors import InputError
from ...core.orders import HOME
from ...core.streams import stream
from ...core.trades import USUAL_MCC
from ...core.units import DAY, MONTH, moment_at
from ...core.vocabulary import Brand, Channel, FraudType, Funding
from ...core.world import Cardholders, Cards, Merchants, Population, Purchases
from ...fees.rewards import Rewards
from ...fees.tariff import Tariff
from ...fraud.attacks.campaign import Campaign
from ...fraud.attacks.market import foreign_country
from ..scenario.schema import Scenario
from ..stages import WORLD
from .cards import Wanted, issue_cards
from .days import Source, by_day
from .funds import credit_lines_minor
from .names import draw_names
from .people import draw_people
from .samples import SampledTraffic
from .weighted import evenly

_ENOUGH_MINOR = 10**14  # a log holds no balances, so no card may run short
_USUAL_MONTHLY_MINOR = 1_000_00  # a card that spends less in the log spends the rest elsewhere
_SAMPLE_SIZE = 200_000


class ReplayedWorld:
    def __init__(self, scenario: Scenario) -> None:
        from ..logs import open_log

        self._scenario = scenario = WORLD.settings(scenario)
        self._log, start, end = open_log(scenario.traffic), scenario.start_time, scenario.end_time
        self._rows = self._log.rows.take(slice(*self._log.rows.time.searchsorted([start, end])))
        if not len(self._rows):
            first, last = (formats.date(self._log.rows.time[end]) for end in (0, -1))
            raise InputError(
                f"runs from {first} to {last}, and has no payment in the run's period, which starts"
                f" on {formats.date(start)}. Remove start and duration from the scenario.",
                source=scenario.traffic.file,
            )
        self.purchases_a_day = len(self._rows) / scenario.duration * DAY
        self._channel = self._channels()
        self._sources: list[Source] = [self._on]
        attacks = scenario.attacks
        if attacks.waves or any(tactics.rate for _, tactics in attacks.eras(start)):
            some = self._purchases(slice(None, None, len(self._rows) // _SAMPLE_SIZE + 1))
            traffic = SampledTraffic(some, self.population, self._count)
            self._sources.append(Campaign(scenario.seed, traffic, attacks, start, "attacks").on)

    def purchases(self, start: float, end: float) -> Iterator[Purchases]:
        return by_day(self._scenario, self._sources, start, end)

    def attempts(self) -> Rows:
        """The log's rows in the run's period, with the channel and category that each is given."""
        rows, approved = self._rows, self._rows.answer == 0
        category = np.where(rows.category < 0, self._scenario.traffic.category, rows.category)
        sold = approved & (rows.amount_minor > 0)
        settled = {"channel": self._channel, "category": category}
        return Rows(**vars(rows) | settled, approved=approved, sold=sold)

    @property
    def population(self) -> Population:
        return self._population

    @cached_property
    def _population(self) -> Population:
        holders, cards, issuers = self._cards()
        answers = np.zeros(self._rows.source_row.max() + 1, np.int8)
        answers[self._rows.source_row] = self._rows.answer
        return Population(holders, cards, self._merchants(), issuers, logged_answers=answers)

    @property
    def account(self) -> dict[str, Any]:
        """What was read, what was skipped and what had to be assumed."""
        log, rows = self._log, self._rows
        outside = {"reason": "Outside the run's period", "count": len(log.rows) - len(rows)}
        return log.account | {
            "replayed": len(rows),
            "declined": int(np.count_nonzero(rows.answer)),
            "labelled": int(rows.is_fraud.sum()) if log.has_labels else None,
            "first": moment_at(rows.time[0]),
            "last": moment_at(rows.time[-1]),
            "skipped": log.account["skipped"] + [outside] * bool(outside["count"]),
            "assumed": [*log.account["assumed"], *self._assumed()],
        }

    def _assumed(self) -> Iterator[str]:
        rows, traffic = self._rows, self._scenario.traffic

        def some(unknown: Array) -> str:
            return "any row" if unknown.all() else formats.counted(unknown.sum(), "row")

        if (unknown := rows.channel < 0).any():
            online = formats.percent(self._online_share, 0)
            yield f"No channel is given for {some(unknown)}, so {online} are taken as online."
        if (unknown := rows.category < 0).any():
            category = traffic.category.label.lower()
            yield f"No known category is given for {some(unknown)}, so {category} is assumed."
        if (unknown := rows.funding < 0).any():
            yield f"Credit or debit is not given for {some(unknown)}, so it follows the US mix."
        yield "Each card's tier, which sets its interchange, and its issuer follow the US mix."
        if (plan := self._scenario.fees.plan) and plan == self._log.plan:
            yield f"Its sales are priced on the plan {plan}, at today's prices."
        if not plan:
            taken = "Each merchant takes a plan that suits its size."
            if not self._log.rows.merchant.any():
                usual = Tariff(self._scenario.fees).plans[self._merchants().plan[0]]
                taken = f"Its sales are priced on the plan {usual.name}, which suits its size."
            yield f"{taken} Name yours in fees.plan."
        if self._log.has_labels:
            delay = formats.duration(traffic.label_delay)
            yield f"A payment that is labelled as fraud is reported {delay} after it is approved."

    @property
    def _online_share(self) -> float:
        traffic, usual = self._scenario.traffic, self._log.online_share
        is_default = traffic.remote_share == type(traffic).model_fields["remote_share"].default
        return usual if is_default and usual is not None else traffic.remote_share

    def _channels(self) -> Array:
        online = (
            stream(self._scenario.seed, "channels").random(len(self._rows)) < self._online_share
        )
        drawn = np.where(online, Channel.ONLINE, Channel.CHIP).astype(np.int8)
        return np.where(self._rows.channel < 0, drawn, self._rows.channel)

    def _count(self, start: float, end: float) -> float:
        return float(np.diff(self._rows.time.searchsorted([start, end]))[0])

    def _on(self, day: int) -> list[Purchases]:
        return [self._purchases(slice(*self._rows.time.searchsorted([day * DAY, (day + 1) * DAY])))]

    def _purchases(self, part: slice) -> Purchases:
        rows = self._rows.take(part)
        delay = np.where(rows.is_fraud, self._scenario.traffic.label_delay, np.inf)
        return Purchases(
            purchase_id=rows.source_row,
            time=rows.time,
            card=rows.card,
            merchant=rows.merchant,
            amount_minor=rows.amount_minor,
            channel=self._channel[part],
            device=rows.device,
            distance_km=rows.distance_km,
            fraud_type=(rows.is_fraud * FraudType.LABELLED).astype(np.int8),
            episode=np.where(rows.is_fraud, rows.source_row, -1),
            report_delay=delay,
            report_time=rows.time + delay,
        )

    def _cards(self) -> tuple[Cardholders, Cards, list[str]]:
        scenario, rows, rng = self._scenario, self._log.rows, stream(self._scenario.seed, "cards")
        brand, funding, foreign = (
            _said_of(rows.card, column) for column in (rows.brand, rows.funding, rows.foreign)
        )
        count, settings = len(brand), scenario.population
        people = draw_people(rng, count, np.zeros((2, 1)), foreign=0)
        drawn = rng.random(count) < settings.credit_share
        is_credit = np.where(funding < 0, drawn, funding == Funding.CREDIT) | (
            brand >= Brand.DISCOVER
        )
        is_prepaid = np.where(funding < 0, -1, funding == Funding.PREPAID)
        wanted = Wanted(people.standing, foreign > 0, is_credit, brand, is_prepaid)
        product, issuer, issuers = issue_cards(rng, wanted, settings, scenario.new_issuers)
        limit_minor = credit_lines_minor(rng, people.income_minor, people.credit_score)
        rewards = Rewards(scenario.rewards, scenario.fees)
        seen_minor = self._monthly_minor(self._rows.card, count)
        monthly_minor = seen_minor.clip(_USUAL_MONTHLY_MINOR)
        cards = Cards(
            cardholder=np.arange(count, dtype=np.int32),
            product=product,
            issuer=issuer,
            limit_minor=limit_minor.astype(np.int64),
            available_minor=np.full(count, _ENOUGH_MINOR),
            programme=rewards.offer(product, people.credit_score, limit_minor, rng.random(count)),
            country=np.where(foreign > 0, foreign_country(rng.random(count)), HOME),
            monthly_spend_minor=monthly_minor,
            seen_share=seen_minor / monthly_minor,
        )
        return Cardholders(people.income_minor, people.credit_score), cards, issuers

    def _merchants(self) -> Merchants:
        scenario, rows = self._scenario, self._log.rows
        category = _said_of(rows.merchant, rows.category)
        category = np.where(category < 0, scenario.traffic.category, category).astype(np.int8)
        volume_minor = self._monthly_minor(self._rows.merchant, len(category)).clip(1)
        rng = stream(scenario.seed, "merchants")
        name, _ = draw_names(rng, category, np.ones(len(category), bool))
        uniform = evenly(np.arange(len(category)), 0.5)  # each has one plan, whatever the seed
        return Merchants(
            name=name if len(name) > 1 else np.array(["Your business"], object),
            category=category,
            mcc=np.take(USUAL_MCC, category),
            plan=Tariff(scenario.fees).choose_plans(category, volume_minor, uniform),
            monthly_volume_minor=volume_minor,
            sampled_share=np.ones(len(category)),
            uses_3ds=rng.random(len(category)) < scenario.population.uses_3ds,
        )

    def _monthly_minor(self, ids: Array, count: int) -> Array:
        sold_minor = total_by(ids, self._rows.amount_minor * (self._rows.answer == 0), count)
        return np.rint(sold_minor * MONTH / self._scenario.duration).astype(np.int64)


def _said_of(ids: Array, values: Array) -> Array:
    """For each card or merchant, what the last of its rows to say anything says, or else -1."""
    said = np.full(ids.max() + 1, -1, np.int8)
    said[ids[values >= 0]] = values[values >= 0]
    return said
