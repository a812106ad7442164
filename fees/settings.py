"""The `[fees]` and `[rewards]` tables of a scenario."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..core.settings import Settings
from ..core.units import Rate, Share


class FeeSettings(Settings):
    """What payments cost."""

    regulation: str = "us"
    """The law in force: us, us-uncapped-debit, us-debit-proposal, us-settlement or eu-caps."""
    plan: str | None = None
    """Put every merchant on this plan. Left out, each takes one that suits its size."""
    files: list[Path] = []
    """Rate files of your own, which add to the built-in rates and plans or replace them."""


class RewardsSettings(Settings):
    """What cardholders earn, and who pays for it."""

    earn_scale_ppm: Annotated[Rate, Field(ge=0)] = 1_000_000
    """Every programme's earn rate is multiplied by this: 150% turns 2% back into 3%."""
    cash_share: Share = 0.2
    """The share of households' spending that is not by card (assumed)."""
