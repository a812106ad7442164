"""The attackers' half of a scenario's `[fraud]` table."""

from pydantic import Field

from ..core.settings import Settings
from ..core.units import Share


class AttackSettings(Settings):
    rate: Share = Field(0.003, le=0.5)
    """The share of attempts that are fraud, before any defence reacts."""
    lower_to: Share = 0.5
    """After a decline, the most that a fraudster asks for, as a share of it (assumed)."""
    give_up: Share = 0.25
    """The chance that a decline makes a fraudster drop the card (assumed)."""
