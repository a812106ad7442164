"""What a saved run shows about its fraud and its defence, in figures small enough to keep."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ...fraud.common_points import CommonPoints
from ..results import Run
from .attempts import read_attempts
from .outcomes import Attack, CutOff, Verdicts, attacks, common_points, cut_offs, examples, verdicts
from .standings import Band, Period, Standing, bands, leaderboard, periods


@dataclass
class FraudReview:
    verdicts: Verdicts
    attacks: list[Attack]
    cut_offs: list[CutOff]  # rising
    leaderboard: list[Standing]  # best first
    bands: list[Band]
    periods: list[Period]
    common_points: dict[str, CommonPoints]  # by attack, and for "all" third-party fraud
    categories: list[str]  # of each merchant
    examples: dict[str, int]  # payments worth explaining, by what each is


def review_fraud(run: Run) -> FraudReview:
    attempts = read_attempts(run)
    frauds = attempts.take(attempts.is_fraud)
    with ThreadPoolExecutor(1) as aside:  # NumPy lets the two longest parts use a second core
        points = aside.submit(common_points, attempts, frauds)
        scored = attempts.scored()
        standings = aside.submit(leaderboard, run, attempts, scored)
        return FraudReview(
            verdicts=verdicts(scored),
            attacks=attacks(frauds),
            cut_offs=cut_offs(scored, run.scenario.fraud),
            bands=bands(scored),
            periods=periods(scored, run.scenario.start_time, run.scenario.duration),
            categories=run.arrow("merchants", ["category"])["category"].cast("string").to_pylist(),
            examples=examples(scored),
            common_points=points.result(),
            leaderboard=standings.result(),
        )
