"""The `[fees]`, `[rewards]` and `[issuing]` tables of a scenario."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ..core.money import MILLION
from ..core.settings import Settings
from ..core.units import Cents, Rate, Share
from .rate_files import ITEM_LIMIT, RateFile, rate_book
from .rules import Adjustment, Name

FILE_LIMIT = 10


class FeeSettings(Settings):
    """What payments cost."""

    files: list[Path] = []
    """Rate files of your own, which add to the built-in rates and plans or replace them."""
    rates: Annotated[list[RateFile], Field(max_length=FILE_LIMIT)] = []
    """Rate files written out in the scenario. A saved run keeps its `files` here."""
    regulation: Name = "us"
    """The law in force: us, us-uncapped-debit, us-debit-proposal, us-settlement or eu-caps."""
    shifts: Annotated[dict[str, Adjustment], Field(max_length=ITEM_LIMIT)] = {}
    """Changes to groups of rates, each under a name of your choice, made before the law's."""
    plan: Name | None = None
    """Put every merchant on this plan. Left out, each takes one that suits its size."""
    flat_rate_pass_through: Share = 0.5
    """The share of a change in card costs that flat and tiered prices follow in time (assumed)."""

    @model_validator(mode="before")
    @classmethod
    def _take_in_files(cls, data: Any) -> Any:
        """A scenario holds its rates and not their paths, so that it runs again anywhere."""
        if not isinstance(data, dict) or not isinstance(rates := data.get("rates", []), list):
            return data
        files = data.get("files", [])
        paths = files if isinstance(files, list | tuple) else [files]
        if len(paths) > FILE_LIMIT:
            raise ValueError(f"files: is over the limit of {FILE_LIMIT} files.")
        return data | {"files": [], "rates": rates + [RateFile.read(Path(str(p))) for p in paths]}

    @field_validator("rates")
    @classmethod
    def _leave_no_gap(cls, rates: list[RateFile]) -> list[RateFile]:
        if rates:
            rate_book(rates).check_complete()
        return rates

    @field_validator("regulation")
    @classmethod
    def _is_a_regulation(cls, name: str, info: ValidationInfo) -> str:
        return rate_book(info.data["rates"]).regulation(name).name if "rates" in info.data else name

    @field_validator("plan")
    @classmethod
    def _is_a_plan(cls, name: str | None, info: ValidationInfo) -> str | None:
        rates = info.data.get("rates")  # None if they were refused
        if name and rates is not None and rate_book(rates).plan(name).currency != "USD":
            raise ValueError(f'"{name}" is not in US dollars, as a run is. Choose another plan.')
        return name

    def under(self, regulation: str | None) -> Self:
        """The same settings under another regulation, if one is named."""
        name = rate_book(self.rates).regulation(regulation or self.regulation).name
        return self.model_copy(update={"regulation": name})

    def as_today(self) -> Self:
        """The same tables under today's law, with no shift: what a change is measured from."""
        return self.model_copy(update={"regulation": "us", "shifts": {}})


class RewardsSettings(Settings):
    """What cardholders earn, and who pays for it."""

    earn_scale_ppm: Annotated[Rate, Field(ge=0, le=10 * MILLION)] = MILLION
    """Every programme's earn rate is multiplied by this: 150% turns 2% back into 3%."""
    pass_through: Share = 0.7
    """The share of a change in interchange that issuers make up in rewards in time (assumed)."""
    price_pass_through: Share = 1.0
    """The share of their payment costs that merchants put into shelf prices (assumed)."""
    cash_share: Annotated[Share, Field(lt=1)] = 0.2
    """The share of households' spending in shops that is by cash or cheque (assumed)."""
    cash_cost: Share = 0.005
    """What handling cash costs a merchant (assumed)."""


class IssuingSettings(Settings):
    """What it costs a bank to keep card accounts."""

    cost_of_funds: Share = 0.04
    """What it pays in a year for the money that it lends on credit cards (assumed)."""
    servicing: Share = 0.02
    """The yearly cost of marketing and collections, as a share of those balances (assumed)."""
    plain_account_cost_minor: Cents = 3_000
    """The yearly cost of a card with no rewards. A programme has its own (assumed)."""
