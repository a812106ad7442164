"""The issuers' file of card details, which holds no balances. They lodge it with the networks."""

from ...core.units import YEAR
from ...core.vocabulary import BRAND_OF, Brand
from ...core.world import Cards
from ..messages.card_numbers import Details, issue, renumber
from ..messages.message import Request
from ..messages.responses import Response

CARD_LIFE = 3 * YEAR


class CardFile:
    def __init__(self, cards: Cards, end: float) -> None:
        """No card expires before `end`."""
        brands, by_card = (
            list(Brand),
            zip(BRAND_OF[cards.product].tolist(), cards.issuer.tolist(), strict=True),
        )
        self.details = [
            issue(brands[brand], issuer, card, end + CARD_LIFE)
            for card, (brand, issuer) in enumerate(by_card)
        ]
        self.blocked_numbers: set[str] = set()
        self._replaced: dict[int, list[tuple[float, Details]]] = {}

    def is_open(self, card: Details) -> bool:
        return card.number == self.details[card.account].number

    def check(self, request: Request) -> Response | None:
        """The answer that the card alone decides, or None if it comes down to funds."""
        if request.is_background:
            return None
        shown = request.card
        if shown is not (on_file := self.details[shown.account]):
            if shown.number != on_file.number:
                was_blocked = shown.number in self.blocked_numbers
                return Response.BLOCKED_CARD if was_blocked else Response.INVALID_NUMBER
            if shown.expires < request.time:
                return Response.EXPIRED_CARD
            if shown.security_code not in (on_file.security_code, None):
                return Response.WRONG_SECURITY_CODE
        return None if request.amount_minor else Response.CARD_VERIFIED

    def reissue(self, card: int, now: float) -> None:
        """Block the card's number and give its holder a new one."""
        old = self.details[card]
        self.details[card] = renumber(old)
        self.blocked_numbers.add(old.number)
        self.blocked_numbers.discard(self.details[card].number)
        self._replaced.setdefault(card, []).append((now, old))

    def details_at(self, card: int, time: float) -> Details:
        """What was printed on the card at that time."""
        earlier = (details for until, details in self._replaced.get(card, ()) if time < until)
        return next(earlier, self.details[card])
