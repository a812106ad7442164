"""What a lesson file says beyond a scenario: who takes part, what they buy, and the words."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...core.errors import suggest
from ...core.settings import Settings, slug
from ...core.units import DAY, Cents, Count, Duration, Number, at_most
from ...core.vocabulary import BadDetails, Card, Category, Channel, FraudType
from ...fees.rewards import Rewards
from ...fees.settings import IssuingSettings
from ...fraud.attacks.settings import AttackSettings
from ..scenario.schema import Scenario
from ..scenario.world import PopulationSettings, TrafficSettings
from .narration import check_condition, check_kind, check_narration, check_template

LARGEST_AMOUNT_MINOR = 100_000_000
# Settings that shape a crowd, a model's training or a whole run's books. One purchase reads none.
_FOR_WHOLE_RUNS = {
    "population": PopulationSettings.model_fields.keys() - {"cardholders", "merchants"},
    "traffic": TrafficSettings.model_fields.keys(),
    "fraud": {
        *AttackSettings.model_fields,
        *("challengers", "warm_up", "label_maturity", "reported_share", "retrain_every"),
    },
    "fees": {"flat_rate_pass_through"},
    "rewards": {"pass_through", "price_pass_through", "cash_share", "cash_cost"},
    "issuing": IssuingSettings.model_fields.keys(),
    "disputes": {"threshold", "threshold_count"},
}


def _check_amount(amount_minor: int) -> int:
    if not 0 < amount_minor <= LARGEST_AMOUNT_MINOR:
        raise ValueError("must be between $0.01 and $1,000,000.")
    return amount_minor


Kind = Annotated[str, BeforeValidator(check_kind)]
Conditions = Annotated[
    list[Annotated[str, BeforeValidator(check_condition)]],
    BeforeValidator(lambda one: one if type(one) is list else [one]),
]
Title = Annotated[str, Field(max_length=160), AfterValidator(check_narration)]
Template = Annotated[str, Field(max_length=680), AfterValidator(check_narration)]
Text = Annotated[str, Field(max_length=600), AfterValidator(check_template)]
Delay = Annotated[Duration, at_most(365 * DAY)]


class LessonCard(Settings):
    product: Card = Card.VISA_SIGNATURE
    """The kind of card, which decides its network and its interchange."""
    funds_minor: Cents = 500_000
    """What can be spent on it."""
    programme: Annotated[str, AfterValidator(slug)] = "none"
    """Its rewards programme. A kind of card that is not offered this one earns nothing."""


class LessonMerchant(Settings):
    name: Annotated[str, Field(min_length=1, max_length=25)] = "Example Books"
    """What it is called, in the 25 characters that a card message has room for."""
    category: Category = Category.RETAIL
    """What it sells."""
    monthly_volume_minor: Cents = 10_000_000
    """Its card sales in a month, on which some prices depend."""
    has_chip_reader: bool = True
    """Without one, it is liable for copied cards."""
    uses_3ds: bool = False
    """Whether it sends online payments through 3-D Secure, which makes the issuer liable."""


class LessonPurchase(Settings):
    amount_minor: Annotated[Cents, AfterValidator(_check_amount)] = 10_000
    """The amount to authorize."""
    channel: Channel = Channel.CHIP
    """How the card is presented."""
    distance_km: Annotated[Number, Field(ge=0, le=20_000)] = 2.0
    """How far the payer is from the cardholder's home."""
    flaw: BadDetails = BadDetails.NONE
    """What is wrong with the card's details."""
    charge_after: Delay = 0.0
    """Above 0, the card is only checked and put on file now, and charged this much later."""
    fraud: FraudType = FraudType.NONE
    """The attack, if it is one. No actor is told."""
    noticed_after: Delay = 10 * DAY
    """How long the cardholder takes to report an approved fraud."""


class Narration(Settings):
    title: Title = ""
    """The step's heading. Unset, it keeps the usual one."""
    text: Template = ""
    """What happens and why. Unset, it keeps the usual words."""


class LessonQuestion(Settings):
    ask: Annotated[Text, Field(min_length=1)]
    """The question."""
    answer: Annotated[Text, Field(min_length=1)]
    """Its answer, with figures in braces for the run to fill in."""
    when: Conditions = []
    """The kinds of step and the circumstances that it needs, so that no change makes it wrong."""


class Lesson(Scenario):
    """A scenario with one purchase, and the words that go with it."""

    title: Annotated[str, Field(max_length=80)] = ""
    """Its heading. Unset, it is the name."""
    position: Count = 100
    """Where it comes in the list of lessons."""
    card: LessonCard = LessonCard()
    """The card that is presented."""
    second_card: LessonCard | None = None
    """A card that the customer tries if the first is declined."""
    merchant: LessonMerchant = LessonMerchant()
    """Who is paid. Its plan is fees.plan."""
    purchase: LessonPurchase = LessonPurchase()
    """What is bought, at the scenario's start."""
    narration: dict[Kind, Narration] = {}
    """Words of your own for some kinds of step, each a [narration.KIND] table."""
    questions: list[LessonQuestion] = Field([], max_length=10)
    """What the class is asked at the end, each a [[questions]] table."""

    @property
    def cards(self) -> list[LessonCard]:
        return [card for card in (self.card, self.second_card) if card]

    @property
    def scenario(self) -> Scenario:
        """Without the lesson's own tables, as a run folder keeps it."""
        return Scenario.model_construct(**{k: getattr(self, k) for k in Scenario.model_fields})

    @model_validator(mode="after")
    def _has_one_cardholder(self) -> Self:
        if (self.population.cardholders, self.population.merchants) != (1, 1):
            raise ValueError(
                "population: a lesson has one cardholder and one merchant. If this is a scenario,"
                " give it to fourparty run, and then trace a payment of that run."
            )
        return self

    @model_validator(mode="after")
    def _sets_nothing_in_vain(self) -> Self:
        if self.merchants or self.issuers:
            raise ValueError("a lesson has one [merchant] and one [issuer], and no lists of them.")
        for name, keys in _FOR_WHOLE_RUNS.items():
            table, usual = getattr(self, name), Scenario.model_fields[name].default
            for key in sorted(table.model_fields_set & keys):
                if getattr(table, key) != getattr(usual, key):
                    typed = type(table).model_fields[key].alias
                    raise ValueError(
                        f"{name}.{typed}: changes a whole run, and does nothing to a lesson's one"
                        " purchase. Remove it, and set the card, merchant or purchase instead."
                    )
        return self

    @model_validator(mode="after")
    def _has_known_programmes(self) -> Self:
        known = [programme.name for programme in Rewards(self.rewards, self.fees).programmes]
        for key, card in zip(("card", "second_card"), self.cards, strict=False):
            if card.programme not in known:
                fix = suggest(card.programme, known)
                raise ValueError(f'{key}.programme: "{card.programme}" is not known. {fix}')
        return self

    @model_validator(mode="after")
    def _needs_no_training(self) -> Self:
        if self.fraud.model.learns:
            raise ValueError(
                'fraud.model: one purchase is too little to learn from. Choose "rules" or "none".'
            )
        return self
