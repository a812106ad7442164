"""Putting every fee, and the account of every party, on the night's items."""

import numpy as np

from ...core.columns import Array, Rows, total_by
from ...core.money import MICRO_PER_CENT, MILLION, divide_half_up
from ...core.orders import HOME
from ...core.units import MONTH
from ...core.vocabulary import BRAND_OF, CARD_PRESENT
from ...core.world import Population
from ...fees.batches import Fees, Sales
from ...fees.rewards import Portfolio, Rewards
from ...fees.rules import Event
from ...fees.tariff import Tariff
from .contracts import Contracts
from .disputes import DisputeOutcome
from .ledger import ACQUIRER, Chart
from .movements import MONEY, Items, MovementKind, Movements
from .parties import NETWORKS, Party, Role
from .settings import SettlementSettings

_RECORDED = ("interchange_micro", "network_micro", "merchant_fee_minor", "rewards_micro")


class Pricing:
    def __init__(
        self,
        population: Population,
        tariff: Tariff,
        contracts: Contracts,
        rewards: Rewards,
        settings: SettlementSettings,
    ) -> None:
        self.contracts = contracts
        self.cards, self.merchants = population.cards, population.merchants
        self.tariff, self.programmes, self.settings = tariff, rewards.programmes, settings
        self.portfolio = Portfolio(rewards, population)

        sellers = [
            Party(Role.FACILITATOR, plan.facilitator) if plan.facilitator else Party(Role.ACQUIRER)
            for plan in tariff.plans
        ]
        partners = [
            Party(Role.PARTNER, programme.payee) if programme.payee else Party(Role.CARDHOLDER)
            for programme in rewards.programmes
        ]
        issuers = [*map(Party.issuer, population.issuers)]
        self.chart = chart = Chart(issuers, sellers + partners, len(self.merchants))
        self.issuer_of = chart.numbers(issuers)[self.cards.issuer]
        self.partner_of = chart.numbers(partners)[self.cards.programme]
        self._network_of = chart.numbers(NETWORKS)[BRAND_OF[self.cards.product]]
        self._provider_of = chart.numbers(sellers)  # by plan
        self._unbilled_fees_minor = np.zeros(len(self.merchants), np.int64)
        self._sells_in_person = np.zeros(len(self.merchants), bool)

    def price(self, attempts: Rows, items: dict[MovementKind, Items]) -> Movements:
        """A day's items as movements. Each attempt gains the fees of its sale or its decline."""
        none = np.empty(0, np.int64)
        attempts.rule, attempts.direct = (
            attempts.spread(none, none, -1),
            np.zeros(len(attempts), bool),
        )
        attempts.plan = self.contracts.plan(attempts.merchant, attempts.time)
        for name in _RECORDED:
            setattr(attempts, name, attempts.spread(none, none))
        movements = []
        for kind, each in items.items():
            movements.append(moved := self._move(kind, each, attempts))
            if kind is MovementKind.CHARGEBACK:
                won = attempts.dispute[each.row] == DisputeOutcome.WON
                moved.merchant_fee_minor += self.tariff.dispute_fees(attempts.plan[each.row], won)
            elif kind is MovementKind.REFUND:
                self._charge(moved, Event.REFUND, each.row, attempts)
            elif kind in (MovementKind.SALE, MovementKind.AUTHORIZATION):
                event = Event.SALE if kind is MovementKind.SALE else Event.DECLINE
                fees = self._charge(moved, event, each.row, attempts)
                attempts.rule[each.row], attempts.direct[each.row] = fees.rule, fees.direct
                for name in _RECORDED:
                    getattr(attempts, name)[each.row] = getattr(moved, name)
        return Movements.concat(movements)

    def _charge(self, moved: Movements, event: Event, rows: Array, attempts: Rows) -> Fees:
        """Put the fees on what passes through the whole chain."""
        settings, amount_minor = self.settings, moved.amount_minor
        sales = self._sales(moved, rows, attempts)
        fees = self.tariff.price(sales, event)
        moved.interchange_micro, moved.network_micro = fees.interchange_micro, fees.network_micro
        moved.merchant_fee_minor = fees.merchant_fee_minor

        sponsored = (moved.provider != ACQUIRER) & ~fees.direct
        moved.provider = np.where(fees.direct, moved.network, moved.provider)
        sold_micro = np.maximum(amount_minor, 0) * MICRO_PER_CENT
        share_micro = divide_half_up(sold_micro * settings.sponsor_rate_ppm, MILLION)
        moved.sponsor_micro = sponsored * (share_micro + settings.sponsor_fee_micro)
        moved.processor_micro += settings.processor_fee_micro
        if event is Event.SALE:
            sent = attempts.processor[rows], sales.time, amount_minor
            added_minor = self.contracts.processor_fee_minor(*sent)
            moved.merchant_fee_minor = fees.merchant_fee_minor + added_minor
            moved.processor_micro += added_minor * MICRO_PER_CENT
        moved.gateway_micro = np.where(
            fees.gateway_minor, fees.gateway_minor * MICRO_PER_CENT, settings.gateway_fee_micro
        )
        self._unbilled_fees_minor += total_by(
            moved.merchant, fees.merchant_fee_minor, len(self.merchants)
        )
        self._sells_in_person[moved.merchant[CARD_PRESENT[sales.channel]]] = True
        return fees

    def monthly_fees(self, day: int, since: float, until: float) -> Movements:
        """Each merchant's fixed fees, prorated to the period and its sampled share."""
        merchants, plan, seconds = (
            self.merchants,
            self.contracts.plan(slice(None), since),
            until - since,
        )
        share_ppm = np.rint(merchants.sampled_share * seconds / MONTH * MILLION).astype(np.int64)
        paid_minor = self._unbilled_fees_minor * MILLION // np.maximum(share_ppm, 1)
        self._unbilled_fees_minor[:] = 0
        whole_minor = self.tariff.monthly_fees(
            plan, merchants.monthly_volume_minor, paid_minor, self._sells_in_person
        )
        fee_minor = divide_half_up(whole_minor * share_ppm, MILLION)

        billed = np.flatnonzero(fee_minor)
        nobody, provider = np.full_like(billed, -1), self._provider_of[plan[billed]]
        money = {name: np.zeros_like(billed) for name in MONEY}
        return Movements(
            payment_id=nobody,
            kind=np.full(len(billed), MovementKind.MONTHLY_FEE, np.int8),
            day=np.full_like(billed, day),
            card=nobody,
            merchant=billed,
            # No card is involved, so the provider fills every part.
            issuer=provider,
            network=provider,
            provider=provider,
            partner=provider,
            **money | {"merchant_fee_minor": fee_minor[billed]},
        )

    def _move(self, kind: MovementKind, items: Items, attempts: Rows) -> Movements:
        """Rewards follow whatever is charged or credited to the card."""
        card, merchant = attempts.card[items.row], attempts.merchant[items.row]
        rewards_micro, partner_micro = self.portfolio.earn(
            card, self.merchants.category[merchant], items.card_minor, attempts.time[items.row]
        )
        money = {name: np.zeros(len(items), np.int64) for name in MONEY} | {
            "card_minor": items.card_minor,
            "amount_minor": items.amount_minor,
            "rewards_micro": rewards_micro,
            "partner_micro": partner_micro,
        }
        network = self._network_of[card]
        return Movements(
            payment_id=attempts.payment_id[items.row],
            kind=np.full(len(items), kind, np.int8),
            day=items.day,
            card=card,
            merchant=merchant,
            issuer=self.issuer_of[card],
            network=network,
            provider=np.where(
                attempts.direct[items.row], network, self._provider_of[attempts.plan[items.row]]
            ),
            partner=self.partner_of[card],
            **money,
        )

    def _sales(self, moved: Movements, rows: Array, attempts: Rows) -> Sales:
        return Sales(
            amount_minor=abs(moved.amount_minor),
            card=self.cards.product[moved.card],
            category=self.merchants.category[moved.merchant],
            channel=attempts.channel[rows],
            time=attempts.time[rows],
            days_to_clear=attempts.days_to_clear[rows],
            address_checked=attempts.address_checked[rows],
            foreign=self.cards.country[moved.card] != HOME,
            partial=abs(moved.amount_minor) < attempts.cleared_minor[rows],
            monthly_volume_minor=self.merchants.monthly_volume_minor[moved.merchant],
            plan=attempts.plan[rows],
        )
