"""The models side by side, their curves, and what they have learned."""

from typing import Any

from ....core import formats
from ....fraud.features.catalogue import FEATURES, POSITIONS
from ....fraud.settings import Model
from ...fraud_review import FraudReview
from ...fraud_review.standings import ALERT_SHARE, ModelStanding
from ...store.run import Run
from .. import charts, colours, parts
from ..elements import Node, element
from ..tables import Column, Table

MOST_CURVES = 5
MOST_FEATURES = 10
FADING = "Counts fade as time passes, so they need not be whole."


def section(run: Run, review: FraudReview) -> Node:
    if not review.leaderboard:
        return None
    models = {model["name"]: model for model in run.models["models"]}
    live = models.get(run.models["live"])
    return parts.section(
        "Models",
        _uncalibrated(models),
        _leaderboard(review, models),
        _curves(review),
        parts.grid(_importances(live), _reliability(review)) if live else None,
        _tree(models.get(Model.DECISION_TREE.slug)),
        _scorecard(models.get(Model.RULES.slug)),
        note=_training(run.models["trainings"]),
    )


def _training(trainings: list[dict[str, Any]]) -> str:
    first = trainings[0]
    before = "Before the run there was nothing to learn from"
    if first["frauds"] + first["others"]:
        before = (
            f"Before the run there were {formats.counted(first['frauds'], 'reported fraud')} and a"
            f" sample of {formats.counted(first['others'], 'other attempt')} to learn from"
        )
    again = formats.counted(len(trainings) - 1, "time")
    return f"{before}. Training was {f'repeated {again}' if trainings[1:] else 'never repeated'}."


def _ranks(model: dict[str, Any]) -> bool:
    return bool(model["importances"] or model["rules"])


def _uncalibrated(models: dict[str, dict[str, Any]]) -> Node:
    labels = [m["label"] for m in models.values() if _ranks(m) and not m["had_labels"]]
    if not labels:
        return None
    return parts.notice(
        f"{' and '.join(labels)} had too few reported frauds to be calibrated. The scores rank"
        " attempts, but their scale is assumed.",
        tone="warning",
    )


def _leaderboard(review: FraudReview, models: dict[str, dict[str, Any]]) -> Node:
    def role(standing: ModelStanding) -> str:
        part = "Decides" if standing.is_live else "Challenger"
        return part if _ranks(models[standing.name]) else "Learned nothing"

    columns = [
        Column("Model"),
        Column("Role"),
        Column("Average precision", formats.fixed),
        Column("ROC area", formats.fixed),
        Column(f"Recall in its top {formats.percent(ALERT_SHARE)}", formats.percent),
    ]
    board = review.leaderboard
    rows = [
        (
            standing.label,
            role(standing),
            standing.average_precision,
            standing.roc_auc,
            standing.recall_at_alerts,
        )
        for standing in board
    ]
    rivals = "Challengers score the same attempts and decide nothing. "
    note = (
        f"{'' if all(each.is_live for each in board) else rivals}Average precision is the area"
        " under the precision-recall curve: 1 is perfect, and guessing gets the share of fraud."
        " ROC area is the chance that a fraud outscores a genuine attempt."
    )
    live = next((at for at, standing in enumerate(board) if standing.is_live), None)
    return Table("Leaderboard", columns, rows, note, highlight=live)


def _curves(review: FraudReview) -> Node:
    ranked = [standing for standing in review.leaderboard if standing.roc_auc is not None]
    shown = sorted(ranked, key=lambda standing: not standing.is_live)[:MOST_CURVES]
    recall = charts.PERCENT("Recall", range=(0, 1.02))
    precision = charts.PERCENT("Precision", range=(0, 1.02))
    false_alarms = charts.PERCENT("Genuine attempts flagged", kind="log", range=(-4, 0))

    def curve(x: str, y: str, x_axis: charts.Axis, y_axis: charts.Axis) -> charts.Figure | None:
        series = [charts.Series(s.label, getattr(s, y), x=getattr(s, x)) for s in shown]
        figure = charts.lines(None, series, y_axis, x_axis)
        figure["layout"] |= {"showlegend": False, "hovermode": "closest"}
        return figure if shown else None

    def card(title: str, figure: charts.Figure | None, note: str) -> Node:
        if figure is None:
            return parts.chart(title, None, nothing="It takes both frauds and genuine attempts")
        return parts.card(title, parts.plot(figure, title), _key(shown), note=note)

    return parts.grid(
        card(
            "Precision-recall curves",
            curve("recall", "precision", recall, precision),
            "Each point is one threshold. Catching more means flagging less surely.",
        ),
        card(
            "ROC curves",
            curve("false_positive_rate", "recall", false_alarms, recall),
            "On a log scale, since no network could flag more than a few per cent.",
        ),
    )


def _key(standings: list[ModelStanding]) -> Node:
    entries = [
        element("li", element("span", style={"background": colour}), standing.label)
        for standing, colour in zip(standings, colours.SERIES, strict=False)
    ]
    return element("ul.fraud-key.note", entries)


def _importances(model: dict[str, Any]) -> Node:
    shares = list(model["importances"].items())[:MOST_FEATURES]
    columns = [Column("Feature"), Column("Share", formats.percent)]
    return Table(
        "What the deciding model looks at",
        columns,
        [(FEATURES[POSITIONS[name]].label, share) for name, share in shares],
        "Each feature's share of all that moves its scores, over frauds and as many others.",
        nothing="There were no earlier attempts to show it"
        if _ranks(model)
        else "It learned nothing",
    )


def _reliability(review: FraudReview) -> Node:
    def rate(fraction: float) -> str:
        return formats.percent(fraction, 2 if fraction < 0.01 else 1)

    columns = [
        Column("Scores"),
        Column("Attempts", formats.count),
        Column("Mean score", rate),
        Column("Were fraud", rate),
    ]
    rows = [
        (f"{100 * b.low:g}–{100 * b.high:g}%", b.attempts, b.mean_score, b.fraud_share)
        for b in review.bands
    ]
    note = (
        "A score is meant as a probability. It is calibrated if the last two columns agree, in the"
        " rows that hold many frauds."
    )
    return Table("Whether the scores can be believed", columns, rows, note)


def _rules(model: dict[str, Any], outcome: Column, key: str) -> Node:
    rows = [(rule[key], rule["conditions"]) for rule in model["rules"]]
    return Table(None, [outcome, Column("When all of these hold", _tests, False)], rows)


def _tests(conditions: list[str]) -> Node:
    return element("ul.fraud-tests", [element("li", text) for text in conditions or ["Always"]])


def _tree(model: dict[str, Any] | None) -> Node:
    title = "The decision tree as rules"
    if not model or not model["rules"]:
        advice = 'It needs reported frauds, and "decision-tree" among fraud.challengers.'
        return parts.card(title, parts.empty("No tree was grown in this run", advice))
    score = Column("Score", lambda score: formats.percent(score, 2 if score < 0.01 else 1))
    top, rest = ({"rules": part} for part in (model["rules"][:5], model["rules"][5:]))
    more = parts.folded(f"The other {len(rest['rules'])}", _rules(rest, score, "score"))
    note = f"Every attempt meets exactly one rule. The most suspect come first. {FADING}"
    return parts.card(
        title, _rules(top, score, "score"), more if rest["rules"] else None, note=note
    )


def _scorecard(model: dict[str, Any] | None) -> Node:
    if not model:
        return None
    points = Column("Points", lambda points: f"+{points:.1f}")
    rules = parts.folded(f"All {len(model['rules'])} rules", _rules(model, points, "points"))
    return parts.card(
        "The fixed rules", rules, note="Their points add up, and the sum sets the score."
    )
