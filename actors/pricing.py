"""Putting every fee, and the account of every party, on the night's items."""

from dataclasses import dataclass

import numpy as np

from ..core.columns import Array, Columns, total_by
from ..core.money import MICRO_PER_CENT, MILLION, divide_half_up
from ..core.units import MONTH
from ..core.vocabulary import BRAND_OF, CARD_PRESENT, Brand
from ..core.world import Population
from ..fees.batches import Fees, Sales
from ..fees.rewards import Portfolio, Rewards
from ..fees.tariff import Tariff
from .clearing_settings import SettlementSettings
from .ledger import ACQUIRER, Chart, issuer_account
from .movements import MONEY, Kind, Movements


@dataclass
class Items(Columns):
    payment_id: Array
    day: Array
    time: Array
    card: Array
    merchant: Array
    amount_minor: Array  # never negative: the kind of movement gives the direction
    channel: Array
    days_to_clear: Array
    address_checked: Array
    partial: Array  # for less than the whole sale
    direct: Array  # the merchant deals with Amex itself; known once the sale is priced


class Pricing:
    def __init__(
        self, population: Population, tariff: Tariff, rewards: Rewards, settings: SettlementSettings
    ) -> None:
        self.cards, self.merchants = population.cards, population.merchants
        self.tariff, self.programmes, self.settings = tariff, rewards.programmes, settings
        self.portfolio: Portfolio = rewards.open(population)

        sellers = [
            f"facilitator:{plan.facilitator}" if plan.facilitator else "acquirer"
            for plan in tariff.plans
        ]
        partners = [
            f"partner:{programme.payee}" if programme.payee else "cardholders"
            for programme in rewards.programmes
        ]
        self.chart = chart = Chart.of(population.issuers, sellers + partners, len(self.merchants))
        networks = chart.numbers([f"network:{brand.slug}" for brand in Brand])
        issuers = chart.numbers([issuer_account(name) for name in population.issuers])
        self.issuer_of = issuers[self.cards.issuer]
        self.partner_of = chart.numbers(partners)[self.cards.programme]
        self._network_of = networks[BRAND_OF[self.cards.product]]
        self._provider_of = chart.numbers(sellers)[self.merchants.plan]
        self._unbilled_fees_minor = np.zeros(len(self.merchants), np.int64)
        self._sells_in_person = np.zeros(len(self.merchants), bool)

    def price(self, kind: Kind, items: Items) -> tuple[Movements, Fees]:
        """Sales, refunds or bare authorizations: all that passes through the whole chain."""
        tariff, settings = self.tariff, self.settings
        price = {Kind.SALE: tariff.price_sales, Kind.REFUND: tariff.price_refunds}
        fees = price.get(kind, tariff.price_declines)(self._sales(items))
        amount_minor = -items.amount_minor if kind == Kind.REFUND else items.amount_minor
        moved = self._move(kind, items, amount_minor, amount_minor)
        moved.interchange_micro, moved.network_micro = fees.interchange_micro, fees.network_micro
        moved.merchant_fee_minor = fees.merchant_fee_minor

        sponsored = (moved.provider != ACQUIRER) & ~fees.direct
        moved.provider = np.where(fees.direct, moved.network, moved.provider)
        sold_micro = np.maximum(amount_minor, 0) * MICRO_PER_CENT
        share_micro = divide_half_up(sold_micro * settings.sponsor_rate_ppm, MILLION)
        moved.sponsor_micro = sponsored * (share_micro + settings.sponsor_fee_micro)
        moved.processor_micro += settings.processor_fee_micro
        moved.gateway_micro = np.where(
            fees.gateway_minor, fees.gateway_minor * MICRO_PER_CENT, settings.gateway_fee_micro
        )
        self._unbilled_fees_minor += total_by(
            items.merchant, fees.merchant_fee_minor, len(self.merchants)
        )
        self._sells_in_person[items.merchant[CARD_PRESENT[items.channel]]] = True
        return moved, fees

    def write_offs(self, items: Items) -> Movements:
        return self._move(Kind.WRITE_OFF, items, -items.amount_minor, 0 * items.amount_minor)

    def chargebacks(self, items: Items, won: Array) -> Movements:
        moved = self._move(Kind.CHARGEBACK, items, -items.amount_minor, -items.amount_minor)
        moved.merchant_fee_minor += self.tariff.dispute_fees(
            self.merchants.plan[items.merchant], won
        )
        return moved

    def representments(self, items: Items, recharged_minor: Array) -> Movements:
        return self._move(Kind.REPRESENTMENT, items, recharged_minor, items.amount_minor)

    def monthly_fees(self, day: int, seconds: float) -> Movements:
        """Each merchant's fixed fees, prorated to the period and its sampled share."""
        merchants = self.merchants
        share_ppm = np.rint(merchants.sampled_share * seconds / MONTH * MILLION).astype(np.int64)
        paid_minor = self._unbilled_fees_minor * MILLION // np.maximum(share_ppm, 1)
        self._unbilled_fees_minor[:] = 0
        whole_minor = self.tariff.monthly_fees(
            merchants.plan, merchants.monthly_volume_minor, paid_minor, self._sells_in_person
        )
        fee_minor = divide_half_up(whole_minor * share_ppm, MILLION)

        billed = np.flatnonzero(fee_minor)
        nobody, provider = np.full_like(billed, -1), self._provider_of[billed]
        money = {name: np.zeros_like(billed) for name in MONEY}
        return Movements(
            payment_id=nobody,
            kind=np.full(len(billed), Kind.MONTHLY_FEE, np.int8),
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

    def _move(self, kind: Kind, items: Items, card_minor: Array, amount_minor: Array) -> Movements:
        """Rewards follow whatever is charged or credited to the card."""
        category = self.merchants.category[items.merchant]
        rewards_micro, partner_micro = self.portfolio.earn(
            items.card, category, card_minor, items.time
        )
        money = {name: np.zeros(len(items), np.int64) for name in MONEY} | {
            "card_minor": card_minor,
            "amount_minor": amount_minor,
            "rewards_micro": rewards_micro,
            "partner_micro": partner_micro,
        }
        return Movements(
            payment_id=items.payment_id,
            kind=np.full(len(items), kind, np.int8),
            day=items.day,
            card=items.card,
            merchant=items.merchant,
            issuer=self.issuer_of[items.card],
            network=self._network_of[items.card],
            provider=np.where(
                items.direct, self._network_of[items.card], self._provider_of[items.merchant]
            ),
            partner=self.partner_of[items.card],
            **money,
        )

    def _sales(self, items: Items) -> Sales:
        return Sales(
            amount_minor=items.amount_minor,
            card=self.cards.product[items.card],
            category=self.merchants.category[items.merchant],
            channel=items.channel,
            time=items.time,
            days_to_clear=items.days_to_clear,
            address_checked=items.address_checked,
            foreign=np.zeros(len(items), bool),
            partial=items.partial,
            monthly_volume_minor=self.merchants.monthly_volume_minor[items.merchant],
            plan=self.merchants.plan[items.merchant],
        )
