"""The issuers' file of card details, which holds no balances. They lodge it with the networks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.columns import Array
from ...core.vocabulary import CardChange
from ...core.world import Population
from ..engine.clock import Agenda
from ..messages.card_numbers import Details, card_ranges, issue, renumber
from ..messages.message import Request
from ..messages.responses import RETIRED, Response


class CardFile:
    def __init__(self, population: Population, agenda: Agenda) -> None:
        self._agenda, self._start = agenda, agenda.env.now
        place, ranges = card_ranges(cards := population.cards)
        by_card = zip(place.tolist(), cards.expires.tolist(), strict=True)
        self.details = [
            issue(ranges[n], card, expires) for card, (n, expires) in enumerate(by_card)
        ]
        self.retired_numbers: dict[str, Response] = {}
        self._replaced: dict[int, list[tuple[float, Details]]] = {}
        columns = (column.tolist() for column in vars(population.card_changes).values())
        self._follow(zip(*columns, strict=True))

    def is_open(self, card: Details) -> bool:
        return card.number == self.details[card.account].number

    def check(self, request: Request) -> Response | None:
        """The answer that the card alone decides, or None if it comes down to funds and risk."""
        if request.is_background:
            return None
        shown = request.card
        if shown.number != (on_file := self.details[shown.account]).number:
            return self.retired_numbers.get(shown.number, Response.INVALID_NUMBER)
        if shown.expires < request.time:
            return Response.EXPIRED_CARD
        if shown.security_code != on_file.security_code and shown.security_code is not None:
            return Response.WRONG_SECURITY_CODE
        return None if request.amount_minor else Response.CARD_VERIFIED

    def change(self, time: float, card: int, kind: int, expires: float | None = None) -> None:
        """Give the holder a new card. Unless it is a renewal, the old number stops working."""
        old = self.details[card]
        new = self.details[card] = replace(old, expires=expires or old.expires)
        if kind != CardChange.RENEWED:
            new = self.details[card] = renumber(new)
            self.retired_numbers[old.number] = RETIRED[CardChange(kind)]
            self.retired_numbers.pop(new.number, None)
        self._replaced.setdefault(card, []).append((time, old))

    def details_at(self, card: int, time: float) -> Details:
        """What was printed on the card in its holder's hand at that time."""
        for until, details in self._replaced.get(card, ()):
            if time < until:
                return details
        return self.details[card]

    def changes_until(self, end: float) -> Array:
        """How often each card has changed since the start."""
        counts = np.zeros(len(self.details), int)
        for card, earlier in self._replaced.items():
            counts[card] = sum(self._start <= until < end for until, _ in earlier)
        return counts

    def _follow(self, changes: Iterator[tuple[float, int, int, float]]) -> None:
        """Make the changes that are due, and come back for the next."""
        for change in changes:
            if change[0] > self._agenda.env.now:
                self._agenda.add(change[0], self.change, *change)
                self._agenda.add(change[0], self._follow, changes)
                return
            self.change(*change)
