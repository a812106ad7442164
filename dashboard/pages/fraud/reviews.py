"""Each run's review is worked out once, so that the page's controls need only look it up."""

from functools import lru_cache
from pathlib import Path

from ....sim.fraud_review import FraudReview, review_fraud
from ....sim.store.run import Run


def review_of(run: Run) -> FraudReview:
    return _review(run.folder, run.path("payments").stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _review(folder: Path, _written: int) -> FraudReview:
    return review_fraud(Run(folder))
