"""How the deciding model held up over the run."""

from ....core.units import parse_date, seconds_at
from ....sim.fraud_review import FraudReview
from ....sim.report import charts, colours, formats
from ....sim.results import Run
from ... import kit


def section(run: Run, review: FraudReview) -> kit.Node:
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
    shift = max(period.stability_index or 0 for period in periods)
    verdict = "little" if shift < 0.1 else "somewhat" if shift < 0.25 else "a long way"
    return kit.section(
        "Over time",
        kit.grid(
            kit.chart("Performance", figures[0], "A lasting fall means that fraud has changed."),
            kit.chart("Drift", figures[1], "The lines part when fraud escapes the model's notice."),
        ),
        note=f"Each point covers the next {formats.duration(starts[1] - starts[0])}. The spread of"
        f" scores moved {verdict} from the first: its population stability index peaked at"
        f" {shift:.3f}, where 0.1 is the usual warning.",
    )
