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
_AXES = {
    "recall": charts.PERCENT("Recall", range=(0, 1.02)),
    "precision": charts.PERCENT("Precision", range=(0, 1.02)),
    "false_positive_rate": charts.PERCENT("Genuine attempts flagged", kind="log", range=(-4, 0)),
}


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
        note=_training(run.models["trainings"], bool(run.summary["log"])),
    )


def _training(trainings: list[dict[str, Any]], is_replay: bool) -> str:
    first = trainings[0]
    when = "In the log's first part, which is not scored," if is_replay else "Before the run"
    before = f"{when} there was nothing to learn from"
    if first["frauds"] + first["others"]:
        before = (
            f"{when} there were {formats.counted(first['frauds'], 'reported fraud')} and a"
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

    board, top = review.leaderboard, formats.percent(ALERT_SHARE)
    cells = {
        Column("Model"): [each.label for each in board],
        Column("Role"): map(role, board),
        Column("Average precision", formats.fixed): [each.average_precision for each in board],
        Column("ROC area", formats.fixed): [each.roc_auc for each in board],
        Column(f"Recall in its top {top}", formats.percent): [s.recall_at_alerts for s in board],
    }
    rivals = "Challengers score the same attempts and decide nothing. "
    note = (
        f"{'' if all(each.is_live for each in board) else rivals}Average precision is the area"
        " under the precision-recall curve: 1 is perfect, and guessing gets the share of fraud."
        " ROC area is the chance that a fraud outscores a genuine attempt."
    )
    live = next((at for at, standing in enumerate(board) if standing.is_live), None)
    return Table.by_column("Leaderboard", cells, note=note, highlight=live)


def _curves(review: FraudReview) -> Node:
    ranked = [standing for standing in review.leaderboard if standing.roc_auc is not None]
    shown = sorted(ranked, key=lambda standing: not standing.is_live)[:MOST_CURVES]

    def card(title: str, x: str, y: str, note: str) -> Node:
        if not shown:
            return parts.chart(title, None, nothing="It takes both frauds and genuine attempts")
        series = [charts.Series(s.label, getattr(s, y), x=getattr(s, x)) for s in shown]
        figure = charts.lines(None, series, _AXES[y], _AXES[x])
        figure["layout"] |= {"showlegend": False, "hovermode": "closest"}
        return parts.card(title, parts.plot(figure, title), _key(shown), note=note)

    trade_off = "Each point is one threshold. Catching more means flagging less surely."
    log_scale = "On a log scale, since no network could flag more than a few per cent."
    return parts.grid(
        card("Precision-recall curves", "recall", "precision", trade_off),
        card("ROC curves", "false_positive_rate", "recall", log_scale),
    )


def _key(standings: list[ModelStanding]) -> Node:
    entries = [
        element("li", element("span", style={"background": colour}), standing.label)
        for standing, colour in zip(standings, colours.SERIES, strict=False)
    ]
    return element("ul.fraud-key.note", entries)


def _importances(model: dict[str, Any]) -> Node:
    shares = list(model["importances"].items())[:MOST_FEATURES]
    why = "There were no earlier attempts to show it" if _ranks(model) else "It learned nothing"
    return Table(
        "What the deciding model looks at",
        [Column("Feature"), Column("Share", formats.percent)],
        [(FEATURES[POSITIONS[name]].label, share) for name, share in shares],
        "Each feature's share of all that moves its scores, over frauds and as many others.",
        nothing=why,
    )


def _chance(fraction: float) -> str:
    return formats.percent(fraction, 2 if fraction < 0.01 else 1)


def _reliability(review: FraudReview) -> Node:
    cells = {
        Column("Scores"): [f"{100 * band.low:g}–{100 * band.high:g}%" for band in review.bands],
        Column("Attempts", formats.count): [band.attempts for band in review.bands],
        Column("Mean score", _chance): [band.mean_score for band in review.bands],
        Column("Were fraud", _chance): [band.fraud_share for band in review.bands],
    }
    note = (
        "A score is meant as a probability. It is calibrated if the last two columns agree, in the"
        " rows that hold many frauds."
    )
    return Table.by_column("Whether the scores can be believed", cells, note=note)


def _rules(rules: list[dict[str, Any]], outcome: Column, key: str) -> Node:
    rows = [(rule[key], rule["conditions"]) for rule in rules]
    return Table(None, [outcome, Column("When all of these hold", _tests, False)], rows)


def _tests(conditions: list[str]) -> Node:
    return element("ul.fraud-tests", [element("li", text) for text in conditions or ["Always"]])


def _tree(model: dict[str, Any] | None) -> Node:
    title = "The decision tree as rules"
    if not model or not model["rules"]:
        advice = 'It needs reported frauds, and "decision-tree" among fraud.challengers.'
        return parts.card(title, parts.empty("No tree was grown in this run", advice))
    score, top, rest = Column("Score", _chance), model["rules"][:5], model["rules"][5:]
    more = parts.folded(f"The other {len(rest)}", _rules(rest, score, "score")) if rest else None
    note = f"Every attempt meets exactly one rule. The most suspect come first. {FADING}"
    return parts.card(title, _rules(top, score, "score"), more, note=note)


def _scorecard(model: dict[str, Any] | None) -> Node:
    if not model:
        return None
    points, rules = Column("Points", lambda points: f"+{points:.1f}"), model["rules"]
    listed = parts.folded(f"All {len(rules)} rules", _rules(rules, points, "points"))
    note = "Their points add up, and the sum sets the score."
    return parts.card("The fixed rules", listed, note=note)
