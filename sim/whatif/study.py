"""The folder of a sweep or a comparison, which keeps every run that was ever finished for it.

A run is filed under a hash of its whole scenario and of the versions that ran it. So a command
that is given again does only what is missing, and never picks up a run of other settings or
versions.
"""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ...core.errors import InputError
from ...core.files import write_whole
from ...core.settings import slug
from ...core.tables import write_csv
from ..breakdowns.kinds import GroupKind
from ..breakdowns.records import Extent, Record, read_record
from ..migrations.studies import UNMARKED_STUDY
from ..scenario.differences import Data
from ..scenario.files import scenario_data
from ..scenario.schema import Scenario
from ..store.folder import exclusive, new_run_folder
from ..store.reader import REPORT
from ..store.versions import installed, made_with
from .measures import Row, Summary, read_row
from .workers import RunResult, Workers, logged

Kind = Literal["sweep", "comparison"]
Progress = Callable[[str, float], None]

RESULTS, COMPARISON, MADE_WITH = "results.csv", "comparison.json", "made-with.txt"
BREAKDOWNS, BY_GROUP = "breakdowns.json", "by-{}.csv"
MOST_RUNS = 10_000


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, saying how much was kept and how to go on."""


class RunsFailed(RuntimeError):
    """Runs that could not finish. The others are kept."""

    def __init__(self, *problems: str) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(problems))


def check_size(points: int, runs: int) -> None:
    if runs < 1:
        raise InputError(f"--runs: must be 1 or more, not {runs}.")
    if points * runs > MOST_RUNS:
        raise InputError(
            f"That is {points * runs:,} runs, which is over the limit of {MOST_RUNS:,}."
            " Lower --runs, or vary fewer values."
        )


def check_seed(seed: int | None, overrides: Data) -> None:
    if seed is not None and "seed" in map(slug, overrides):
        raise InputError("Give --seed or --set seed, not both.")


def replicate(scenario: Scenario, first_seed: int, runs: int) -> list[Scenario]:
    """The scenario under consecutive seeds."""
    for seed in {first_seed, first_seed + runs - 1} - {scenario.seed}:
        Scenario.check({"seed": seed})
    return [scenario.model_copy(update={"seed": first_seed + n}) for n in range(runs)]


def fingerprint(scenario: Scenario) -> str:
    # Keys are not sorted, as the order of a scenario's fee shifts can change its result.
    text = json.dumps([made_with(installed()), scenario_data(scenario)])
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def is_study(folder: Path, kind: Kind) -> bool:
    return _store(folder, kind).is_dir()


@dataclass
class Study:
    """Its tables are by fingerprint, and fill as runs end."""

    folder: Path
    store: Path
    rows: dict[str, Row] = field(default_factory=dict)
    rate_dates: dict[str, dict[str, str]] = field(default_factory=dict)
    breakdowns: dict[str, Record] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    reused: int = 0

    def complete(self, scenarios: Sequence[Scenario], workers: Workers, progress: Progress) -> None:
        """Run each of `scenarios` that the folder does not hold yet, with its breakdowns."""
        for traffic in {(s.traffic.file, s.traffic.digest): s.traffic for s in scenarios}.values():
            logged(traffic)
        wanted = {fingerprint(scenario): scenario for scenario in scenarios}
        missing = {
            key: scenario_data(s)
            for key, s in wanted.items()
            if not self._recall(key, s, workers.extent)
        }
        self.reused = len(self.rows)

        def report() -> None:
            done = len(self.rows) + len(self.problems)
            progress(f"{done:,} of {len(wanted):,} runs done", done / len(wanted))

        def receive(outcome: RunResult) -> None:
            if outcome.summary is None:
                self.problems[outcome.key] = outcome.problem
            else:
                figures = {"summary": outcome.summary, "breakdowns": outcome.breakdowns}
                record = {"scenario": missing[outcome.key], **figures}
                write_whole(self.store / f"{outcome.key}.json", json.dumps(record).encode())
                self._note(outcome.key, record, wanted[outcome.key], workers.extent)
            report()

        try:
            if missing:
                report()
                workers.run(missing, receive)
        except KeyboardInterrupt:
            raise Interrupted(
                f"Stopped with {len(self.rows):,} of {len(wanted):,} runs saved."
                f' To go on, give the same command with --out "{self.folder}".'
            ) from None

    def save(self, name: str, text: str) -> None:
        write_whole(self.folder / name, text.encode("utf-8", "replace"))  # as a path may need

    def save_results(self, header: Sequence[str], rows: Sequence[Row], name: str = RESULTS) -> None:
        cells: list[list[Any]] = [[row[column] for column in header] for row in rows]
        write_whole(self.folder / name, write_csv(header, cells))

    def _recall(self, key: str, scenario: Scenario, extent: Extent) -> bool:
        try:
            record = json.loads((self.store / f"{key}.json").read_bytes())
            if extent and record["breakdowns"]["extent"] < extent:
                return False
            self._note(key, record, scenario, extent)
        except (
            FileNotFoundError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
        ):
            return False  # a damaged run is made again
        return True

    def _note(self, key: str, record: Record, scenario: Scenario, extent: Extent) -> None:
        summary: Summary = record["summary"]
        if extent:
            for by in GroupKind:
                read_record(record["breakdowns"], by)  # damage shows now
            self.breakdowns[key] = record["breakdowns"]
        self.rate_dates[key] = summary["fees"]["rate_dates"]
        self.rows[key] = read_row(summary, scenario)


@contextmanager
def open_study(folder: Path, kind: Kind) -> Iterator[Study]:
    """Take a new folder, an empty one or one of the same kind, and keep other commands out."""
    is_taken = folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*")))
    if is_taken and not is_study(folder, kind):
        raise InputError(
            f"already exists and is not a {kind}, so it is left alone. Choose a new folder.",
            source=folder,
        )
    store = _store(Path(os.path.realpath(folder)), kind)  # a link may lead to no folder yet
    store.mkdir(parents=True, exist_ok=True)
    with exclusive(store / ".lock", folder, kind):
        _keep_results_of_other_versions(folder, store)
        yield Study(folder, store)


def _keep_results_of_other_versions(folder: Path, store: Path) -> None:
    """These versions could never make them again, so they move aside and are not overwritten."""
    mark, ours = store / MADE_WITH, made_with(installed())
    theirs = mark.read_text("utf-8", "replace") if mark.exists() else UNMARKED_STUDY
    if theirs == ours:
        return
    by_group = (BY_GROUP.format(by.slug) for by in GroupKind)
    names = RESULTS, REPORT, COMPARISON, BREAKDOWNS, *by_group
    results = [folder / name for name in names if (folder / name).exists()]
    notice = (
        f"{folder} was made with {theirs}, whose results may differ from those of {ours}."
        " Its runs are kept, but not reused."
    )
    if results:
        earlier = new_run_folder("earlier", folder)
        earlier.mkdir()
        write_whole(earlier / MADE_WITH, theirs.encode())
        for path in results:
            path.rename(earlier / path.name)
        notice += f" Its table and report are now in {earlier}."
    if results or any(store.glob("*.json")):
        logging.getLogger("fourparty").warning(notice)
    write_whole(mark, ours.encode())


def _store(folder: Path, kind: Kind) -> Path:
    return folder / f"{kind}-runs"
