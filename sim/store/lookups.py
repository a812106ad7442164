"""What turns the simulation's numbers into the names that a run's tables hold."""

from typing import NamedTuple

import numpy as np

from ...actors.actor import Actor
from ...actors.back_office.ledger import Chart
from ...actors.back_office.pricing import Pricing
from ...actors.messages.card_numbers import card_ranges
from ...core.columns import Array
from ...core.world import Population


class Lookups(NamedTuple):
    population: Population
    pricing: Pricing
    processors: list[str]
    actors: list[Actor]

    @property
    def chart(self) -> Chart:
        return self.pricing.chart

    def product(self, card: Array) -> Array:
        return self.population.cards.product[card]

    def card_range(self, card: Array) -> tuple[Array, list[str]]:
        return card_ranges(self.population.cards.take(card))

    def plan(self, plan: Array) -> tuple[Array, list[str]]:
        return plan, [each.name for each in self.pricing.tariff.plans]

    def source_row(self, purchase_id: Array) -> Array:
        return np.where(purchase_id < len(self.population.logged_answers), purchase_id, -1)

    def programme(self, card: Array) -> tuple[Array, list[str]]:
        names = [programme.name for programme in self.pricing.programmes]
        return self.population.cards.programme[card], names

    def rule(self, rule: Array) -> tuple[Array, list[str]]:
        return rule, [each.name for each in self.pricing.tariff.rules]

    def of_actor(self, actor: Array, fact: str) -> tuple[Array, list[str]]:
        facts = [getattr(each, fact) for each in self.actors]
        names = list(dict.fromkeys(facts))
        return np.array([*map(names.index, facts)])[actor], names
