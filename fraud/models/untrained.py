"""Saying so when a model has learned nothing, since its results then pass for a poor model's."""

from typing import Any

from ...core.formats import counted
from ..settings import Model


def why_untrained(label: str, frauds: int, others: int) -> str:
    """The start of a sentence."""
    if not frauds + others:
        return f"{label} had nothing to learn from"
    if not frauds:
        return f"{label} had no reported fraud to learn from"
    examples = f"{counted(frauds, 'reported fraud')} and {counted(others, 'other attempt')}"
    return f"{label} could learn nothing from {examples}"


def untrained(models: dict[str, Any], of_a_log: bool = False) -> str | None:
    """What a run's `models.json` shows of the deciding model, or None if it was always trained."""
    trainings = models["trainings"]
    if not trainings and models["live"] != Model.NONE.slug:
        return "The log ended before the model's first night of training, so nothing was scored."
    idle = [at for at, training in enumerate(trainings) if not training["learned"]]
    if not idle or models["live"] in (Model.NONE.slug, Model.RULES.slug):
        return None
    label = next(model["label"] for model in models["models"] if model["name"] == models["live"])
    first = trainings[idle[0]]
    if len(idle) == len(trainings):
        when = ""
    elif idle[-1] == len(idle) - 1:
        when = f"until it was retrained on {trainings[len(idle)]['time'][:10]} "
    else:
        when = f"after {len(idle)} of its {len(trainings)} trainings "
    advice = "A longer fraud.warm_up, more cardholders or more fraud"
    if of_a_log:
        advice = "A longer log, a larger traffic.training_share or a shorter traffic.label_delay"
    return (
        f"{why_untrained(label, first['frauds'], first['others'])}, so {when}it gave every attempt"
        f" the same score and left the decision to the issuer. {advice} would train it;"
        " fraud.model=rules needs no training."
    )
