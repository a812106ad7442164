"""How the network defends itself: its model, how that learns, and what each mistake costs."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field

from ..core.settings import Settings, slug
from ..core.units import DAY, Cents, Duration, Share, at_most
from ..core.vocabulary import Term

_OTHER_NAMES = {
    "logistic": "logistic-regression",
    "logistic-l2": "logistic-regression",
    "ada-boost": "adaboost",
    "nearest-neighbors": "nearest-neighbours",
    "knn": "nearest-neighbours",
}


class Model(Term):
    """The built-in fraud models, which a scenario names by their slugs."""

    NONE = 0
    RULES = 1
    LOGISTIC_REGRESSION = 2
    LOGISTIC_L1 = 3
    LOGISTIC_ELASTIC_NET = 4
    DECISION_TREE = 5
    RANDOM_FOREST = 6
    ADABOOST = 7
    GRADIENT_BOOSTING = 8
    SVM = 9
    NAIVE_BAYES = 10
    NEAREST_NEIGHBOURS = 11
    NEURAL_NETWORK = 12
    ISOLATION_FOREST = 13

    @property
    def label(self) -> str:
        return {
            Model.NONE: "No model",
            Model.LOGISTIC_REGRESSION: "Logistic regression (L2)",
            Model.LOGISTIC_L1: "Logistic regression (L1)",
            Model.LOGISTIC_ELASTIC_NET: "Logistic regression (elastic net)",
            Model.ADABOOST: "AdaBoost",
            Model.SVM: "Support vector machine",
            Model.NAIVE_BAYES: "Naive Bayes",
        }.get(self, super().label)

    @property
    def learns(self) -> bool:
        return self > Model.RULES

    @classmethod
    def parse(cls, text: object) -> Self:
        return super().parse(_OTHER_NAMES.get(slug(text), text))


USUAL_CHALLENGERS = (Model.RULES, Model.LOGISTIC_REGRESSION, Model.DECISION_TREE, Model.NAIVE_BAYES)


def _list_models(value: object) -> object:
    if not isinstance(value, str):
        return value
    if slug(value) == "all":
        return list(Model)[1:]
    return [name for name in value.split(",") if name.strip()]


def _check_interval(seconds: float) -> float:
    if 0 < seconds < DAY:
        raise ValueError('models are retrained at night. Give "1d" or more, or 0 for never.')
    return seconds


class DefenceSettings(Settings):
    model: Model = Model.GRADIENT_BOOSTING
    """The model that scores each authorization and so decides its fate."""
    challengers: Annotated[list[Model], BeforeValidator(_list_models)] | None = None
    """Models that only watch, or "all". Unset: four quick ones, beside a model that learns."""
    warm_up: Annotated[Duration, at_most(365 * DAY)] = 120 * DAY
    """The traffic before the run that builds the profiles and trains the first model."""
    label_maturity: Annotated[Duration, at_most(120 * DAY)] = 14 * DAY
    """The age at which an unreported attempt counts as genuine (assumed). The first half of the
    warm-up is trained on however young it is."""
    reported_share: Annotated[Share, Field(ge=0.1)] = 0.85
    """The share of fraud that calibration believes is ever reported; 10% at least (assumed)."""
    retrain_every: Annotated[Duration, AfterValidator(_check_interval)] = 0
    """How often the models learn again from the labels that have arrived; 0 is never."""
    threshold: Annotated[Share, Field(gt=0)] | None = None
    """Decline every score at or above this. Unset: take the action of least expected cost."""
    missed_fraud_cost_minor: Cents = 2_500
    """What an approved fraud costs on top of its amount: the dispute and a new card (assumed)."""
    false_decline_cost_minor: Cents = 500
    """The goodwill lost by turning away a genuine customer (assumed)."""
    false_decline_share: Share = 0.1
    """The part of a genuine sale's amount that is lost by turning it away (assumed)."""
    challenge_cost_minor: Cents = 10
    """What one challenge costs, whoever answers it (assumed)."""
