"""Format 1's summary of traffic."""

from ..results import Run


def upgrade(run: Run) -> None:
    """Nothing differs."""
