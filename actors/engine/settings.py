"""What every actor can be given: servers, a queue and a link. The defaults are assumed."""

from typing import Annotated

from pydantic import Field

from ...core.settings import Settings, one_of
from ...core.units import HOUR, Count, Duration, Number, Share, at_most

Servers = Annotated[Count, Field(ge=1, le=1_000_000)]
Step = Annotated[Duration, at_most(HOUR)]
Spread = Annotated[Number, Field(ge=0, le=3)]
Stalls = Annotated[Share, Field(le=0.1)]


class NodeSettings(Settings):
    servers: Servers = 128
    """How many messages it works on at once."""
    queue: Annotated[Count, Field(ge=0, le=10_000_000)] = 5_000
    """How many may wait. One more is refused at once."""
    patience: Step | None = None
    """A message that has waited this long is dropped unanswered. Unset, it waits its turn."""
    service: Step = 0.02
    """The mean time that it works on one message."""
    distribution: Annotated[str, one_of("lognormal", "exponential", "fixed")] = "lognormal"
    """How service times vary: lognormal, exponential or fixed."""
    spread: Spread = 0.4
    """The sigma of lognormal service times."""
    link: Step = 0.01
    """How long a message that it sends takes to arrive."""
    stalls: Stalls = 0.0
    """The share of the time in which its link holds messages up, by 15 seconds on average."""
