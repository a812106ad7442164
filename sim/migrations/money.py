"""Format 1's summary of money."""

from ..results import Run


def upgrade(run: Run) -> None:
    """Nothing differs."""
