"""How the deciding model held up over the run."""

from ....core import formats
from ....core.units import DAY, parse_date, seconds_at
from ...fraud_review import FraudReview
from ...fraud_review.drift import DriftPeriod
from ...store.run import Run
from .. import charts, colours, parts
from ..elements import Node


def section(run: Run, review: FraudReview) -> Node:
    periods = review.periods
    starts = [period.start for period in periods]
    if len(periods) < 2:
        return None
    performance = [
        charts.Series("Recall", [period.count.sensitivity for period in periods]),
        charts.Series("Precision", [period.count.precision for period in periods]),
        charts.Series("Average precision", [period.average_precision for period in periods]),
    ]
    rates = [
        charts.Series("Were fraud", [period.count.base_rate for period in periods], colours.FRAUD),
        charts.Series("Mean score", [period.mean_score for period in periods], colours.ACCENT),
    ]
    figures = (
        charts.lines(starts, performance, charts.PERCENT("", range=(0, 1.02))),
        charts.lines(starts, rates, charts.PERCENT("Share of attempts")),
    )
    figures[1]["layout"]["yaxis"]["rangemode"] = "tozero"
    retrained = [seconds_at(parse_date(each["time"])) for each in run.models["trainings"][1:]]
    for figure in figures if len(retrained) <= 30 else ():
        charts.shade(figure, [(time, time) for time in retrained], "Retrained")
    frauds = review.verdicts.count.tp + review.verdicts.count.fn
    caution = (
        f"The points share {formats.counted(frauds, 'fraud')}, so each is rough. Only a lasting"
        " fall suggests that fraud has changed."
    )
    gap = "Calibrated scores keep the two lines together, give or take chance."
    length = starts[1] - starts[0]
    return parts.section(
        "Over time",
        parts.grid(
            parts.chart("Performance", figures[0], caution) if frauds else None,
            parts.chart("Drift", figures[1], gap),
        ),
        note=f"Each point covers the next {formats.duration(length)}. {_verdict(periods, length)}",
    )


def _verdict(periods: list[DriftPeriod], length: float) -> str:
    if length < DAY:
        return "The run is too short to tell drift from the daily cycle."
    if not (drift := max(period.drift for period in periods)):
        return "The spread of scores moved no further from the first point's than chance would."
    verdict = "little" if drift < 0.1 else "somewhat" if drift < 0.25 else "a long way"
    return (
        f"The spread of scores moved {verdict} from the first point's. Beyond what chance would"
        f" give, its population stability index reached {formats.fixed(drift)}; 0.1 is the usual"
        " warning."
    )
