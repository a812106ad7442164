"""What a browser may open. It sends a name, which is looked up in a listing and is never a path."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Self, TypeVar

from flask import current_app

from ..core.errors import InputError
from ..sim.scenario.files import BUILT_IN, built_in_scenarios
from ..sim.store.reader import SUMMARY, is_run
from ..sim.store.run import Run
from .jobs import Job, Jobs
from .uploads import FOLDER, Uploads

Result = TypeVar("Result")


@dataclass
class Workspace:
    runs_folder: Path
    opened: Path | None = None  # the run that the command named, which may lie anywhere
    jobs: Jobs = field(default_factory=Jobs)
    first_job: Job | None = None  # the baseline, started because there was no run

    @classmethod
    def at(cls, folder: Path | None) -> Self:
        """For one run, for a folder of runs, or for `runs` in the working folder."""
        if folder is None:
            return cls(Path("runs").absolute())
        if folder.is_dir() and not is_run(folder):
            inside = list(folder.iterdir())
            if not inside or any(map(is_run, inside)):
                return cls(folder.absolute())
        return cls(Path("runs").absolute(), Run(folder).folder.resolve())

    @property
    def uploads(self) -> Uploads:
        """In the working folder, or beside it if that is a run, which may be passed on."""
        here = Path.cwd()
        return Uploads((here.parent if is_run(here) else here) / FOLDER)

    def runs(self) -> dict[str, Path]:
        """Each run's folder by its name: the one that was opened, then the newest first."""
        folders = [path for path in self.runs_folder.glob("[!.]*") if is_run(path)]
        folders.sort(key=lambda path: path.stat().st_mtime, reverse=True)
        found = {path.name: path for path in folders if path.resolve() != self.opened}
        if self.opened is None:
            return found
        name = f"{self.opened.name} (opened)" if self.opened.name in found else self.opened.name
        return {name: self.opened, **found}

    def run(self, name: str) -> Run:
        if not isinstance(name, str) or not (folder := self.runs().get(name)):
            raise InputError(f'There is no run called "{name}". Open another from the Runs page.')
        return Run(folder)

    def scenarios(self) -> dict[str, dict[str, Path]]:
        """The scenario files on offer, by kind and then by a key such as `run:baseline-2`."""
        files = sorted(path for path in Path().glob("*.toml") if path.name != "pyproject.toml")
        return {
            "Built in": {f"built-in:{n}": BUILT_IN / f"{n}.toml" for n in built_in_scenarios()},
            "Files in this folder": {f"file:{path.name}": path for path in files},
            "Earlier runs": {f"run:{n}": path / "scenario.toml" for n, path in self.runs().items()},
        }

    def scenario_choices(self) -> list[dict[str, object]]:
        """The `data` of a Mantine select, whose value is a key for `scenario_file`."""
        return [
            {"group": kind, "items": [{"value": k, "label": k.partition(":")[2]} for k in files]}
            for kind, files in self.scenarios().items()
            if files
        ]

    def scenario_file(self, key: str) -> Path:
        for files in self.scenarios().values():
            if isinstance(key, str) and key in files:
                return files[key]
        raise InputError("That scenario is no longer there. Choose another.")


def workspace() -> Workspace:
    """The workspace of the dashboard that is answering this request."""
    return current_app.config["WORKSPACE"]


def once_a_run(work: Callable[[Run], Result], most_kept: int) -> Callable[[Run], Result]:
    """Keeps what is slow to work out, until another run is saved in the same folder."""
    kept = lru_cache(most_kept)(lambda folder, _saved_ns: work(Run(folder)))
    return lambda run: kept(run.folder, (run.folder / SUMMARY).stat().st_mtime_ns)
