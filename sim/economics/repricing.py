"""The same payments under another regulation or earn rate, at once and after prices adjust."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ...core.columns import Array
from ...core.money import MICRO_PER_CENT, MILLION
from ...fees.rewards import Rewards
from ...fees.rules import Event
from ...fees.settings import FeeSettings, RewardsSettings
from ...fees.tariff import Tariff
from ..store.run import Run
from .sales import SAMPLE_SIZE, dollars, downgrade_cost_micro, read_sales
from .segments import Segments, read_cardbase


class Repriced(NamedTuple):
    """One set of payments, three ways."""

    today: Segments  # under today's US rules, with no shift and the usual earn rates
    immediate: Segments  # under the chosen rules, with flat prices and rewards as they stand
    adjusted: Segments  # once they have followed the change in costs


@dataclass(frozen=True)
class _Priced:
    """Dollars by segment."""

    merchant_fees: Array
    interchange: Array
    network_fees: Array
    all_in_costs: Array  # the interchange and network fees that providers bear themselves
    downgrade_cost: float  # in all


class Repricer:
    """Starts from a run's exact totals, and adds the change that pricing its sales again shows.

    So it agrees with the run to the cent until something is changed, even from a sample.
    """

    def __init__(self, run: Run, sample_size: int = SAMPLE_SIZE) -> None:
        self.scenario, tariff = run.scenario, run.scenario.tariff()
        self.rewards = Rewards(run.scenario.rewards, run.scenario.fees, run.scenario.issuing)
        self.cardbase = read_cardbase(run, self.rewards)
        self.as_run, segment = self.cardbase.segments, self.cardbase.segment
        self._booked = run.summary["fees"]
        sample = read_sales(run, tariff, sample_size)
        self.one_in, sold_in = sample.one_in, segment[sample.card_id]
        self._batches = [
            (Event.SALE, sample.sales, sold_in),
            (Event.REFUND, sample.refunds, sold_in[sample.refunded_minor > 0]),
        ]
        sampled = np.bincount(sold_in, sample.sales.amount_minor / 100, len(self.as_run))
        self._weight = np.divide(
            self.as_run.sales, sampled, np.zeros(len(sampled)), where=sampled > 0
        )
        self._priced: dict[str, _Priced] = {}
        self._as_run = self._price_under(tariff)

    def downgrade_cost(self, fees: FeeSettings) -> Decimal:
        return dollars(self._price(fees).downgrade_cost)

    def outcome(self, fees: FeeSettings, rewards: RewardsSettings) -> Repriced:
        usual, chosen = self._price(fees.as_today(), dated=False), self._price(fees)
        today, immediate = self._under(usual, MILLION), self._under(chosen, rewards.earn_scale_ppm)
        borne = chosen.all_in_costs - usual.all_in_costs
        # Only a card that earns rewards has any to cut or raise.
        follows = (immediate.interchange - today.interchange) * (immediate.programme > 0)

        def adjust(earned: Array) -> Array:
            return earned + np.maximum(rewards.pass_through * follows, -np.maximum(earned, 0))

        adjusted = replace(
            immediate,
            merchant_fees=immediate.merchant_fees + fees.flat_rate_pass_through * borne,
            rewards=adjust(immediate.rewards),
            steady_rewards=adjust(immediate.steady_rewards),
        )
        return Repriced(today, immediate, adjusted)

    def total(self, segments: Segments, column: str) -> Decimal:
        """The ledger rounds fees each day, so a total that it has moves from the ledger's."""
        now, before = (getattr(each, column).sum() for each in (segments, self.as_run))
        if column in self._booked and before:
            return dollars(float(self._booked[column]) * now / before)
        return dollars(now)

    def _under(self, after: _Priced, earn_scale_ppm: int) -> Segments:
        """The run's own steady rewards are at the usual earn rates."""
        run, before = self.as_run, self._as_run
        return replace(
            run,
            merchant_fees=run.merchant_fees + (after.merchant_fees - before.merchant_fees),
            interchange=run.interchange + (after.interchange - before.interchange),
            network_fees=run.network_fees + (after.network_fees - before.network_fees),
            rewards=run.usual_rewards * earn_scale_ppm / MILLION,
            steady_rewards=run.steady_rewards * earn_scale_ppm / MILLION,
        )

    def _price(self, settings: FeeSettings, dated: bool = True) -> _Priced:
        """The run's own settings bring its dated changes with them, unless they are not `dated`."""
        if settings == self.scenario.fees and (dated or not self.scenario.changes):
            return self._as_run
        key = settings.model_dump_json(include={"regulation", "shifts"})
        if key not in self._priced:
            self._priced[key] = self._price_under(Tariff(settings))
        return self._priced[key]

    def _price_under(self, tariff: Tariff) -> _Priced:
        totals = np.zeros((4, len(self.as_run)))
        for event, sales, segment in self._batches:
            fees = tariff.price(sales, event)
            costs = fees.interchange_micro, fees.network_micro
            borne = sum(costs) - tariff.passed_micro(sales, fees, event)
            micro = fees.merchant_fee_minor * MICRO_PER_CENT, *costs, borne
            totals += [np.bincount(segment, column, len(self.as_run)) for column in micro]
        _, sales, segment = self._batches[0]
        downgrades_micro = downgrade_cost_micro(tariff, sales) * self._weight[segment]
        paid, interchange, network, all_in = totals * self._weight / MILLION
        return _Priced(paid, interchange, network, all_in, float(downgrades_micro.sum() / MILLION))
