"""A saved run: a folder of plain files."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ..core.errors import InputError, suggest
from ..core.settings import read_toml
from .migrations import FORMAT_VERSION, added_columns, upgrade_scenario, upgrade_summary
from .scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

SUMMARY, SCENARIO, REPORT, MODELS = "summary.json", "scenario.toml", "report.html", "models.json"
TABLES = [
    "payments",
    "ledger",
    "movements",
    "holds",
    "events",
    "cards",
    "merchants",
    "episodes",
    "timeline",
    "load",
    "money",
    "scores",
]
FILES = {SUMMARY, SCENARIO, REPORT, MODELS, *(f"{table}.parquet" for table in TABLES)}


def is_run(folder: Path) -> bool:
    """True of a damaged run too, as long as it is plainly a run and not someone's own files."""
    marks = (SUMMARY, SCENARIO, "payments.parquet", "ledger.parquet", "holds.parquet")
    return sum((folder / name).is_file() for name in marks) >= len(marks) - 1


class Contents(dict[str, Any]):
    """What one of a run's files holds, by name. A name that it lacks means that it is damaged."""

    file: Path

    @classmethod
    def of(cls, file: Path, items: Mapping[str, Any]) -> "Contents":
        contents = cls(items)
        contents.file = file
        return contents

    def __missing__(self, name: str) -> NoReturn:
        raise _damage(self.file, f'has no "{name}"')


def _damage(file: Path, fault: str) -> InputError:
    again = f": fourparty run {file.with_name(SCENARIO)}"
    if file.name == SCENARIO:
        again = " from the scenario that it came from."
    return InputError(f"{fault}. Make the run again{again}", source=file)


class Run:
    """Opens a run folder. Tables are read when they are asked for."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        if not self.folder.is_dir():
            raise InputError("is not a folder. Give one that `fourparty run` wrote.", source=folder)
        if not is_run(self.folder):
            inner = sorted(str(path) for path in self.folder.iterdir() if is_run(path))
            fix = f'Did you mean "{inner[0]}"?' if inner else "Give one that `fourparty run` wrote."
            raise InputError(f"is not a whole run folder. {fix}", source=folder)
        self.summary: dict[str, Any] = self._read_json(SUMMARY)
        with self.reading(SUMMARY):
            if self.summary["format_version"] > FORMAT_VERSION:
                raise InputError("was written by a newer fourparty. Upgrade it.", source=folder)
            if self.summary["format_version"] < FORMAT_VERSION:
                upgrade_summary(self)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @cached_property
    def scenario(self) -> Scenario:
        path, summary = self.folder / SCENARIO, self.summary
        try:
            scenario = Scenario.check(upgrade_scenario(read_toml(path)), path)
        except InputError as error:
            advice = _damage(path, "is damaged" if path.exists() else "is missing")
            raise InputError(*advice.problems, *error.problems[:1]) from None
        # Whatever is cut from the file would quietly read as the baseline's.
        saved = summary["seed"], summary["cardholders"], len(summary["incidents"])
        read = scenario.seed, scenario.population.cardholders, len(scenario.incidents)
        if read != saved or "settlement" not in scenario.model_fields_set:  # the last table
            raise _damage(path, "is not the one that this run was made from")
        return scenario

    @cached_property
    def models(self) -> dict[str, Any]:
        """How the fraud models were trained, and what they learned."""
        return self._read_json(MODELS)

    @cached_property
    def payments(self) -> "pd.DataFrame":
        return self.table("payments")

    @cached_property
    def ledger(self) -> "pd.DataFrame":
        return self.table("ledger")

    def table(
        self, name: str, columns: Sequence[str] | None = None, filters: Any = None
    ) -> "pd.DataFrame":
        """One of the run's tables. `filters` are pyarrow's, as in `[("card_id", "==", 7)]`."""
        return self.arrow(name, columns, filters).to_pandas()

    def arrow(
        self, name: str, columns: Sequence[str] | None = None, filters: Any = None
    ) -> "pa.Table":
        import pyarrow.parquet as pq

        with self.open(name) as file:
            return self._read(
                name, columns, lambda stored: pq.read_table(file, columns=stored, filters=filters)
            )

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator["pa.Table"]:
        """A table a piece at a time, for work that must fit in memory however long the run."""
        import pyarrow.parquet as pq

        with self.open(name) as file:
            table = pq.ParquetFile(file)
            for group in range(table.num_row_groups):
                yield self._read(
                    name, columns, partial(table.read_row_group, group, use_threads=False)
                )

    def _read(
        self, name: str, columns: Sequence[str] | None, read: Callable[[Any], "pa.Table"]
    ) -> "pa.Table":
        """Columns that a run is too old to have are worked out from those that it has."""
        added = added_columns(self.summary["format_version"], name)
        added = {key: new for key, new in added.items() if columns is None or key in columns}
        sources = (
            s for key in columns or () for s in (added[key].sources if key in added else [key])
        )
        rows = read(None if columns is None else list(dict.fromkeys(sources)))
        for key, new in added.items():
            rows = rows.append_column(key, new.make(self, rows))
        return rows if columns is None else rows.select(columns)  # raises for a missing column

    @contextmanager
    def open(self, table: str) -> Iterator["pa.NativeFile"]:
        from .parquet import open_file

        path = self.path(table)
        with self.reading(path.name), open_file(path) as file:
            yield file

    def path(self, table: str) -> Path:
        if table not in TABLES:
            raise InputError(f'A run has no table "{table}". {suggest(table, TABLES)}')
        return self.folder / f"{table}.parquet"

    @contextmanager
    def reading(self, file: str) -> Iterator[None]:
        """Turns whatever a damaged file raises into one clear message."""
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = "missing" if isinstance(error, FileNotFoundError) else "damaged"
            raise _damage(self.folder / file, f"is {cause}") from error

    def _read_json(self, file: str) -> dict[str, Any]:
        path = self.folder / file
        with self.reading(file):
            contents = json.loads(path.read_bytes(), object_hook=partial(Contents.of, path))
            return Contents.of(path, contents)
