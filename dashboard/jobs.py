"""Long work, each piece in a process of its own, with progress and a way to cancel.

A job writes in a hidden folder that is renamed when it is done, so however it ends, it leaves all
of its result or nothing. The process imports this module, so this module imports no Dash.
"""

import _thread
import logging
import multiprocessing
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, Literal

from ..core.errors import InputError
from ..sim.store.folder import new_run_folder

MOST_AT_ONCE = 2
GRACE_SECONDS = 2  # for a cancelled job to stop its own workers, before it is killed
_NAMING = threading.Lock()

# Called as `work(out=folder, progress=callback)`, with `progress(doing, share_done)`.
# It must survive pickling, so its function is one of a module's own.
Work = partial[Any]


@dataclass
class Job:
    title: str
    work: Work
    folder: Path
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    doing: str = "Starting"
    share_done: float = 0.0
    warning: str = ""  # such as that a first run has code to compile
    result_address: str = ""
    problems: list[str] = field(default_factory=list)
    end_shown: bool = False  # whether the user has been told how it ended
    cancelled: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self.cancelled.set()
        self.ended.wait()

    def is_doing(self, work: Work) -> bool:
        ours, theirs = ((each.func, each.args, each.keywords) for each in (self.work, work))
        return ours == theirs and not self.cancelled.is_set()


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def get(self, job_id: object) -> Job | None:
        return self._jobs.get(str(job_id))

    def __iter__(self) -> Iterator[Job]:
        return iter(list(self._jobs.values()))

    def running(self) -> list[Job]:
        return [job for job in self if job.state == "running"]

    def start(
        self, title: str, work: Work, folder: Path, name: str, then: Callable[[str], str]
    ) -> Job:
        """Do `work` into a new folder in `folder`, named after `name`.

        `then` turns that folder's name into the address at which to see the result. Work that
        is already under way, as after a double click, is not started again: its job is returned.
        """
        with self._lock:
            if twin := next((job for job in self.running() if job.is_doing(work)), None):
                return twin
            if len(self.running()) >= MOST_AT_ONCE:
                raise InputError(
                    f"{MOST_AT_ONCE} runs are under way, which is the limit."
                    " Wait for one to finish, or cancel one on the Runs page."
                )
            job = Job(title, work, folder)
            self._jobs[job.id] = job
        threading.Thread(target=_see_through, args=(job, name, then), daemon=True).start()
        return job

    def cancel_all(self) -> None:
        for job in self.running():
            job.cancel()


def _see_through(job: Job, name: str, then: Callable[[str], str]) -> None:
    state, scratch = "failed", None
    try:
        job.folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".job-", dir=job.folder))
        if _supervise(job, scratch / "result"):
            with _NAMING:
                saved = (scratch / "result").rename(new_run_folder(name, job.folder))
            job.result_address, state = then(saved.name), "done"
        elif job.cancelled.is_set():
            state = "cancelled"
    except OSError as error:
        job.problems = [_explain(error)]
    finally:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
        job.state = state
        job.ended.set()


def _supervise(job: Job, out: Path) -> bool:
    """Pass the process's news on to `job` until it ends. True if it finished its work."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(job.work, out, theirs))
    _shield_from_ctrl_c()
    process.start()
    theirs.close()
    try:
        while not job.cancelled.is_set():
            match ours.recv() if ours.poll(0.1) else None:
                case ("progress", doing, share_done):
                    job.doing, job.share_done = doing, share_done
                case ("warning", warning):
                    job.warning = warning
                case ("ended", problems):
                    job.problems = problems
                    return not problems
    except (EOFError, ConnectionError):
        job.problems = [
            "It stopped unexpectedly, perhaps for want of memory."
            " The terminal that started the dashboard may say more."
        ]
    finally:
        ours.close()
        process.join(GRACE_SECONDS)
        process.kill()
        process.join()
    return False


def _shield_from_ctrl_c() -> None:
    """A terminal's Ctrl-C reaches a process even as it starts up. We will cancel it ourselves."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # which would lift the block if it started later
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # this thread's, and inherited


def _work(work: Work, out: Path, pipe: Any) -> None:
    def stop_when_abandoned() -> None:  # on a cancel, or when the dashboard itself is killed
        with suppress(EOFError, OSError):
            pipe.recv()
        _thread.interrupt_main()

    def pass_on(record: logging.LogRecord) -> bool:
        pipe.send(("warning", record.getMessage()))
        return True

    logging.getLogger("fourparty").addFilter(pass_on)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=stop_when_abandoned, daemon=True).start()
        problems = _attempt(work, out, pipe)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        pipe.send(("ended", problems))
    except (KeyboardInterrupt, ConnectionError):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        shutil.rmtree(out.parent, ignore_errors=True)


def _attempt(work: Work, out: Path, pipe: Any) -> list[str]:
    try:
        work(out=out, progress=lambda doing, done: pipe.send(("progress", doing, done)))
    except InputError as error:
        return error.problems
    except OSError as error:
        return [_explain(error)]
    except MemoryError:
        return ["This machine ran out of memory. Try fewer cardholders."]
    return []


def _explain(error: OSError) -> str:
    return f"{error.filename or 'Could not save the result'}: {error.strerror or error}"
