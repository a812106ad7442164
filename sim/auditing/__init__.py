"""An auditor that reads only the run folder and shares no logic with the actors.

It knows the books by their words alone, and reads them a piece at a time.
"""

from pathlib import Path

from ..store.reader import SUMMARY
from ..store.run import Run
from .attempts import check_attempts, check_holds
from .faults import CHECKS, Audit
from .ledger import LedgerCheck

__all__ = ["CHECKS", "Audit", "audit"]


def audit(run: Run | str | Path) -> Audit:
    """Check that a run's books are whole and agree with its payments."""
    run, result = run if isinstance(run, Run) else Run(run), Audit()
    with run.reading(SUMMARY):
        size, cards, merchants = (int(run.summary[k]) for k in ("payments", "cards", "merchants"))
    attempts = check_attempts(run, result, size, merchants)
    LedgerCheck(run, result, attempts, cards).check()
    check_holds(run, result, attempts)
    return result
