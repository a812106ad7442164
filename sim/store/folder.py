"""Writing a run folder so that it appears whole or not at all."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from ...core.errors import InputError
from .reader import FILES, is_run

RUNS = Path("runs")


def new_run_folder(name: str, parent: Path = RUNS) -> Path:
    """`runs/NAME`, or `runs/NAME-2` and so on, so that no earlier run is replaced unasked."""
    name = os.fsdecode(name.encode(sys.getfilesystemencoding(), "replace"))
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:50] or "run"
    folders = (parent / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists() and not _in_use(folder))


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `folder` if the block ends well."""
    folder = folder.expanduser()
    _check_replaceable(folder)
    target = _real(folder)
    new, old = _work_folder(target) / "new", _work_folder(target) / "old"
    try:
        with _locked(folder):
            _tidy(target, new, old)  # after a run that was killed
            try:
                new.mkdir()
                yield new
                _check_replaceable(folder)
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                _tidy(target, new, old)
    except OSError as error:
        if error.errno == errno.ENOMEM:  # no fault of the folder's
            raise MemoryError from error
        cause = os.strerror(error.errno) if error.errno else error
        fix = "Free some space or choose" if error.errno == errno.ENOSPC else "Choose"
        advice = f"{fix} another folder. What was there is unchanged."
        raise OSError(f"{folder}: could not be written ({cause}). {advice}") from error


def exclusive(lock: Path, folder: Path, writer: str) -> AbstractContextManager[object]:
    """The system drops the lock if the process dies, so a killed run blocks nobody."""
    try:
        return FileLock(lock).acquire(blocking=False)
    except Timeout:
        problem = f"is being written by another {writer}. Wait for it, or choose another folder."
        raise InputError(problem, source=folder) from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    work = _work_folder(_real(folder))
    work.mkdir(parents=True, exist_ok=True)
    lock = exclusive(work / "lock", folder, "run")
    try:
        with lock:
            yield
    finally:
        with suppress(OSError):
            (work / "lock").unlink(missing_ok=True)
            work.rmdir()


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder))  # `resolve` raises for a link that leads to itself


def _work_folder(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.partial")


def _in_use(folder: Path) -> bool:
    lock = _work_folder(folder) / "lock"
    try:
        if lock.exists():
            FileLock(lock).acquire(blocking=False).lock.release()
    except Timeout:
        return True
    return False


def _tidy(target: Path, new: Path, old: Path) -> None:
    """Finish or undo a swap, wherever it stopped."""
    if old.exists() and not target.exists():
        old.rename(target)
    elif old.exists():
        for path in old.iterdir():
            if path.name not in FILES:  # the user's own notes and exports stay
                path.rename(target / path.name)
        shutil.rmtree(old)
    shutil.rmtree(new, ignore_errors=True)


def _check_replaceable(folder: Path) -> None:
    if Path.cwd().is_relative_to(_real(folder)):
        raise InputError("holds the working folder. Choose a new folder.", source=folder)
    if folder.exists() and not (folder.is_dir() and (is_run(folder) or not any(folder.iterdir()))):
        raise InputError(
            "already exists and is not a run, so it is left alone. Choose a new folder.",
            source=folder,
        )
