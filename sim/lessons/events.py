"""One thing that happened to a payment, before it is put into words."""

from dataclasses import dataclass, field
from itertools import pairwise

from ...actors.messages.iso8583 import Fields
from .records import CHAIN, Row

Arrow = tuple[str, str]  # from one party to another, or to itself for a decision


@dataclass
class StoryEvent:
    kind: str  # its key in narration.toml
    time: float
    arrows: list[Arrow]
    message: Fields | None = None
    lost: bool = False  # the last arrow never arrives
    held_minor: int = 0  # the change in the funds on hold
    lines: list[Row] = field(default_factory=list)
    moved_minor: int = 0


def along(*parties: str) -> list[Arrow]:
    """Through each of the parties in turn. One party alone acts by itself."""
    stops = list(dict.fromkeys(parties))
    return list(pairwise(stops)) or [(stops[0], stops[0])]


def between(first: str, last: str) -> list[Arrow]:
    """Along the authorization chain, in either direction."""
    start, stop = CHAIN.index(first), CHAIN.index(last)
    return along(*(CHAIN[start : stop + 1] if start <= stop else CHAIN[stop : start + 1][::-1]))


def neighbour(party: str, towards: int) -> str:
    """The next in the chain: 1 is towards the issuer and -1 towards the merchant."""
    return CHAIN[min(max(CHAIN.index(party) + towards, 0), len(CHAIN) - 1)]
