"""The issuers' file of card details, which holds no balances. They lodge it with the networks."""

from ...core.units import YEAR
from ...core.vocabulary import BRAND_OF, Brand
from ...core.world import Cards
from ..messages.card_numbers import Details, account_of, issue, renumber
from ..messages.message import Request
from ..messages.responses import Response

CARD_LIFE = 3 * YEAR


class CardFile:
    def __init__(self, cards: Cards, end: float) -> None:
        """No card expires before `end`."""
        self.brands: list[int] = BRAND_OF[cards.product].tolist()
        brands = list(Brand)
        self.details = [
            issue(brands[brand], issuer, card, end + CARD_LIFE)
            for card, (brand, issuer) in enumerate(
                zip(self.brands, cards.issuer.tolist(), strict=True)
            )
        ]
        self.blocked_numbers: set[str] = set()
        self._open = {details.number: details for details in self.details}
        self._replaced: dict[int, list[tuple[float, Details]]] = {}

    def is_open(self, number: str) -> bool:
        return number in self._open

    def check(self, request: Request) -> Response | None:
        """The answer that the card alone decides, or None if it comes down to funds."""
        if request.is_background:
            return None
        number, expires, security_code = request.card
        if (on_file := self._open.get(number)) is None:
            was_blocked = number in self.blocked_numbers
            return Response.BLOCKED_CARD if was_blocked else Response.INVALID_NUMBER
        if expires < request.time:
            return Response.EXPIRED_CARD
        if security_code != on_file.security_code and security_code is not None:
            return Response.WRONG_SECURITY_CODE
        return None if request.amount_minor else Response.CARD_VERIFIED

    def reissue(self, number: str, now: float) -> None:
        """Block a number, if it is still open, and give its holder a new one."""
        if old := self._open.pop(number, None):
            card, new = account_of(number), renumber(old)
            self.details[card] = self._open[new.number] = new
            self.blocked_numbers.add(number)
            self.blocked_numbers.discard(new.number)
            self._replaced.setdefault(card, []).append((now, old))

    def details_at(self, card: int, time: float) -> Details:
        """What was printed on the card at that time."""
        earlier = (details for until, details in self._replaced.get(card, ()) if time < until)
        return next(earlier, self.details[card])
