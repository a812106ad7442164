"""Reading a run folder's files. Whatever is wrong with one becomes a message that names it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.columns import Rows
from ...core.errors import InputError, suggest
from ...core.settings import read_toml
from ..migrations.scenarios import upgrade_scenario
from ..scenario.files import SCENARIO
from ..scenario.schema import FORMAT_VERSION, Scenario
from .parquet import open_file
from .tables import TABLES

SUMMARY, REPORT, MODELS = "summary.json", "report.html", "models.json"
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
        raise _damage(self.file, f'is damaged: it has no "{name}"')


def _damage(file: Path, fault: str) -> InputError:
    again = f": fourparty run {file.with_name(SCENARIO)}"
    if file.name == SCENARIO:
        again = " from the scenario that it came from."
    return InputError(f"{fault}. Make the run again{again}", source=file)


class AddedColumn(NamedTuple):
    """A column that a run is too old to have, worked out from some that it has."""

    sources: list[str]
    make: Callable[["RunFolder", Rows], Any]


class RunFolder:
    """Tables are read on demand. `filters` are pyarrow's, as in `[("card_id", "==", 7)]`."""

    def __init__(self, folder: str | Path) -> None:
        self.added_columns: Mapping[str, Mapping[str, AddedColumn]] = {}  # by table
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

    @cached_property
    def scenario(self) -> Scenario:
        path, summary = self.folder / SCENARIO, self.summary
        try:
            scenario = Scenario.check(upgrade_scenario(read_toml(path)), path)
        except InputError as error:
            advice = _damage(path, "is damaged" if path.exists() else "is missing")
            raise InputError(*advice.problems, *error.problems[:1]) from None
        # Whatever is cut from the file would quietly read as the baseline's.
        is_sized = not (scenario.traffic.file or scenario.merchants)
        people = summary["cardholders"] if is_sized else scenario.population.cardholders
        saved = summary["seed"], people, len(summary["incidents"])
        read = scenario.seed, scenario.population.cardholders, len(scenario.incidents)
        if read != saved or "settlement" not in scenario.model_fields_set:  # the last table
            raise _damage(path, "is not the one that this run was made from")
        return scenario

    @cached_property
    def models(self) -> dict[str, Any]:
        """How the fraud models were trained, and what they learned."""
        return self._read_json(MODELS)

    def read(self, table: str, *columns: str, filters: Any = None) -> Rows:
        """Some columns, or all, as the arrays that the simulation uses."""
        return self._typed(table, self.arrow(table, columns or [*TABLES[table].columns], filters))

    def pieces(self, table: str, *columns: str) -> Iterator[Rows]:
        """The same a piece at a time, for work that must fit in memory however long the run."""
        return (self._typed(table, batch) for batch in self.batches(table, columns))

    def arrow(
        self, table: str, columns: Sequence[str] | None = None, filters: Any = None
    ) -> pa.Table:
        """As stored, with words as words."""
        if {test[0] for test in filters or ()} & self.added_columns.get(table, {}).keys():
            rows = self.arrow(table).filter(pq.filters_to_expression(filters))
            return rows.select(columns or rows.column_names)
        with self.open(table) as file:
            names = pq.read_schema(file).names
            read = partial(pq.read_table, file, filters=filters)
            return self._whole(table, columns, names, read)

    def batches(self, table: str, columns: Sequence[str]) -> Iterator[pa.Table]:
        """As stored, a piece at a time. Even a table with no rows has one."""
        with self.open(table) as file:
            stored = pq.ParquetFile(file)
            for groups in [[group] for group in range(stored.num_row_groups)] or [[]]:
                read = partial(stored.read_row_groups, groups, use_threads=False)
                yield self._whole(table, columns, stored.schema_arrow.names, read)

    def _whole(
        self,
        table: str,
        columns: Sequence[str] | None,
        names: list[str],
        read: Callable[..., pa.Table],
    ) -> pa.Table:
        added = self.added_columns.get(table, {})
        added = {name: new for name, new in added.items() if columns is None or name in columns}
        needed = [name for name in columns or () if name not in added]
        needed += [source for new in added.values() for source in new.sources]
        if missing := [name for name in needed if name not in names]:
            raise _damage(self.path(table), f'is damaged: it has no "{missing[0]}"')
        rows = read(columns=columns and list(dict.fromkeys(needed)))
        for name, new in added.items():
            values = new.make(self, self._typed(table, rows.select(new.sources)))
            rows = rows.append_column(name, TABLES[table].columns[name].type.write(values))
        return rows.select(columns) if columns else rows

    def _typed(self, table: str, stored: pa.Table) -> Rows:
        with self.reading(f"{table}.parquet"):
            return TABLES[table].read(stored)

    @contextmanager
    def open(self, table: str) -> Iterator[pa.NativeFile]:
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
