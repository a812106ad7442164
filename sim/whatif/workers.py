"""Running many scenarios at once, on this machine's cores or on a Dask cluster.

A scenario goes out as data, with any log as numbers, and its figures come back. So a worker
needs no file of ours.
"""

import errno
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import InputError
from ..breakdowns.records import Extent, Record, record_of
from ..scenario.differences import Data
from ..scenario.schema import Scenario
from ..scenario.world import TrafficSettings
from ..store.versions import installed, made_with

if TYPE_CHECKING:
    from ..logs import Log

CONNECT_SECONDS = 10
_USE_LESS = "Use fewer --workers, or lower population.cardholders."
_KILLED = f"Its worker was killed, perhaps for want of memory. {_USE_LESS}"
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass(frozen=True)
class RunResult:
    key: str
    summary: dict[str, Any] | None = None
    problem: str = ""
    breakdowns: Record | None = None


Tasks = Mapping[str, Data]
Receiver = Callable[[RunResult], None]


@dataclass(frozen=True)
class Workers:
    count: int | None = None  # unset, one a core
    scheduler: str | None = None
    extent: Extent = Extent.NOTHING  # of the breakdowns that come back with each summary

    def __post_init__(self) -> None:
        if self.count is not None and self.scheduler is not None:
            raise InputError("Give --workers or --scheduler, not both: a cluster brings its own.")
        if self.count is not None and self.count < 1:
            raise InputError(f"--workers: must be 1 or more, not {self.count}.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise InputError("--scheduler: is empty. Give the address that the scheduler printed.")

    def run(self, tasks: Tasks, receive: Receiver) -> None:
        """Hand each task's outcome to `receive` as soon as it is known."""
        if self.scheduler:
            _run_on_cluster(tasks, receive, self.scheduler, self.extent)
        else:
            _run_here(tasks, receive, self.count, self.extent)


def attempt(
    key: str,
    data: Data,
    expected: str,
    scratch: str | None = None,
    extent: Extent = Extent.NOTHING,
    log: "Log | None" = None,
) -> RunResult:
    """One run, in a worker. Whatever goes wrong with it must not stop the others."""
    if (found := made_with(installed())) != expected:
        return RunResult(key, problem=f"Its worker has {found}. Install {expected} there.")
    try:
        from ..defence import build_detector
        from ..logs import lend
        from ..simulation import simulate
        from ..world import world_of

        scenario = Scenario.check(data)
        if log:
            lend(log, scenario.traffic)
        world = world_of(scenario)
        detector = build_detector(scenario, world)
        with tempfile.TemporaryDirectory(prefix="fourparty-", dir=scratch) as folder:
            run = simulate(scenario, world, detector, Path(folder))
            return RunResult(key, run.summary, breakdowns=record_of(run, extent))
    except Exception as error:
        return RunResult(key, problem=_explain(error))


def _run_here(tasks: Tasks, receive: Receiver, count: int | None, extent: Extent) -> None:
    from joblib import cpu_count

    waiting, ours = dict(tasks), made_with(installed())
    count = min(count or cpu_count(), 2 * cpu_count(), len(tasks))

    def survives(keys: list[str], scratch: str) -> bool:
        try:
            with _processes(count) as pool:
                futures = [
                    pool.submit(attempt, key, tasks[key], ours, scratch, extent) for key in keys
                ]
                for outcome in map(Future.result, as_completed(futures)):
                    del waiting[outcome.key]
                    receive(outcome)
        except BrokenExecutor:
            return False
        return True

    # The scratch folder is ours to remove, since a killed worker cannot clear up after itself.
    with tempfile.TemporaryDirectory(prefix="fourparty-", ignore_cleanup_errors=True) as scratch:
        if count == 1:
            for key, data in tasks.items():
                receive(attempt(key, data, ours, scratch, extent))
            return
        while waiting and not survives(list(waiting), scratch):
            # The earliest were under way. Each goes again alone, which shows any that is to blame.
            for key in list(waiting)[:count]:
                if not survives([key], scratch):
                    del waiting[key]
                    receive(RunResult(key, problem=_KILLED))


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    """Workers that end with the block, where those of `joblib.Parallel` would stay until exit.

    Unlike the standard library's, loky's do not run the caller's script again as they start.
    """
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    threads = dict.fromkeys(_THREAD_LIMITS, str(max(1, cpu_count() // count)))
    lifeline, our_end = Pipe(duplex=False)
    with lifeline, our_end:
        pool = ProcessPoolExecutor(count, initializer=_follow, initargs=(lifeline,), env=threads)
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _follow(lifeline: Any) -> None:
    """A worker leaves Ctrl-C to its parent, which will end it, and does not outlive that parent.

    Every system closes a process's end of a pipe when that process dies.
    """

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _run_on_cluster(tasks: Tasks, receive: Receiver, address: str, extent: Extent) -> None:
    """Without joblib, whose Dask back end waits for ever on a task that keeps killing workers."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError('--scheduler needs Dask. Install "fourparty[cluster]".') from None
    try:
        get_address_host_port(address)  # a client that is given nonsense fails noisily at exit
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(
            f'--scheduler: no Dask scheduler answers at "{address}" ({error}).'
            " Start one with `dask scheduler`, and give the address that it prints."
        ) from None
    with client:
        ours = made_with(installed())
        sent: dict[int, tuple[object, Any]] = {}  # each log goes out once

        def log_of(data: Data) -> Any:
            if (log := logged(TrafficSettings.check(data["traffic"]))) and id(log) not in sent:
                sent[id(log)] = log, client.submit(_as_it_is, log, pure=False)
            return log and sent[id(log)][1]

        keys = {
            client.submit(attempt, key, data, ours, None, extent, log_of(data), pure=False): key
            for key, data in tasks.items()
        }
        for future in as_completed(keys, loop=client.loop):
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = RunResult(keys[future], problem=_KILLED)
            except CancelledError:
                outcome = RunResult(keys[future], problem="The scheduler stopped, or dropped it.")
            except Exception as error:
                outcome = RunResult(keys[future], problem=_explain(error))
            receive(outcome)


def logged(traffic: TrafficSettings) -> "Log | None":
    """The log that a scenario replays. One that is missing or has changed is refused."""
    if not traffic.file:
        return None
    from ..logs import open_log

    return open_log(traffic)


def _as_it_is(log: "Log") -> "Log":
    """A task and not scattered data, so that the scheduler can make it again for a lost worker."""
    return log


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return " ".join(error.problems)
    if isinstance(error, MemoryError):
        return f"It ran out of memory. {_USE_LESS}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"{error.filename or tempfile.gettempdir()}: could not be written"
            f" ({os.strerror(error.errno)}). Free some space, or set TMPDIR to another folder."
        )
    return f"{type(error).__name__}: {error}"
