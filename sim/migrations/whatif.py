"""Format 1's comparisons and sweeps, and its record of the versions that made a run."""

from ..results import Run


def upgrade(run: Run) -> None:
    """Libraries were not recorded."""
    run.summary["library_versions"] = {}
