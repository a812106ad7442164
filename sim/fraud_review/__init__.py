"""What a saved run shows about its fraud and its defence, in figures small enough to keep."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ...core.vocabulary import Category
from ...fraud.common_points import CommonPoints
from ..store.run import Run
from .attempts import read_attempts
from .costs import CutOff, cut_offs, in_force
from .drift import DriftPeriod, periods
from .outcomes import AttackResult, Verdicts, attacks, common_points, examples, verdicts
from .standings import Band, ModelStanding, bands, leaderboard


@dataclass
class FraudReview:
    verdicts: Verdicts
    attacks: list[AttackResult]
    in_force: CutOff  # the run's own policy
    cut_offs: list[CutOff]  # rising
    leaderboard: list[ModelStanding]  # best first
    bands: list[Band]
    periods: list[DriftPeriod]
    common_points: dict[str, CommonPoints]  # by attack, and for "all" third-party fraud
    categories: list[str]  # of each merchant
    merchants: list[str]  # their names
    examples: dict[str, int]  # payments worth explaining, by what each is

    @property
    def cheapest(self) -> CutOff:
        return min(self.cut_offs, key=lambda cut_off: cut_off.cost_minor)


def review_fraud(run: Run) -> FraudReview:
    """How a run's defence did: its verdicts, its costs, and its models side by side."""
    attempts, merchants = read_attempts(run), run.read("merchants", "name", "category")
    frauds, slugs = attempts.take(attempts.is_fraud), Category.slugs()
    with ThreadPoolExecutor(1) as aside:  # NumPy lets the two longest parts use a second core
        points = aside.submit(common_points, attempts, frauds)
        scored = attempts.scored()
        standings = aside.submit(leaderboard, run, attempts, scored)
        return FraudReview(
            verdicts=verdicts(scored),
            attacks=attacks(frauds),
            in_force=in_force(scored, run.scenario.fraud),
            cut_offs=cut_offs(scored, run.scenario.fraud),
            bands=bands(scored),
            periods=periods(scored, run.scenario.start_time, run.scenario.duration),
            categories=[slugs[each] for each in merchants.category],
            merchants=merchants.name.tolist(),
            examples=examples(scored),
            common_points=points.result(),
            leaderboard=standings.result(),
        )
