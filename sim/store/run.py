"""A saved run, in the newest format whichever release wrote it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..migrations.runs import upgrade_run
from .reader import SUMMARY, RunFolder

if TYPE_CHECKING:
    import pandas as pd


class Run(RunFolder):
    """Opens a run folder. It has a `summary`, a `scenario` and tables, which are read on demand."""

    def __init__(self, folder: str | Path) -> None:
        super().__init__(folder)
        with self.reading(SUMMARY):
            upgrade_run(self)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @cached_property
    def payments(self) -> "pd.DataFrame":
        """A row an attempt."""
        return self.table("payments")

    @cached_property
    def ledger(self) -> "pd.DataFrame":
        """A row a ledger line."""
        return self.table("ledger")

    def table(
        self, name: str, columns: Sequence[str] | None = None, filters: Any = None
    ) -> "pd.DataFrame":
        """One of the run's tables. `filters` are pyarrow's, as in `[("card_id", "==", 7)]`."""
        return self.arrow(name, columns, filters).to_pandas()
