"""Format 1's summary of fraud, which did not say when the model had learned nothing."""

from ...fraud.untrained import untrained
from ..results import Run


def upgrade(run: Run) -> None:
    models = run.models
    live = [model for model in models["models"] if model["name"] == models["live"]]
    # Only the last training's model is described. An earlier one is judged by what it was given.
    has_learned = any(model["importances"] for model in live)
    for training in models["trainings"]:
        was_taught = training["frauds"] >= 2 or models["live"] == "isolation-forest"
        training["learned"] = has_learned and was_taught and training["others"] >= 10
    run.summary["fraud"]["untrained"] = untrained(models)
