"""Background jobs leave all of their result or nothing."""

import multiprocessing
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from fourparty.core.errors import InputError
from fourparty.dashboard.jobs import MOST_AT_ONCE, Jobs

WRITE = "out.mkdir(); (out / 'part').write_text('1'); progress('Working', 0.5)\n"
WAIT = WRITE + "import time\nwhile True: time.sleep(0.01)"


@pytest.fixture
def start(tmp_path):
    """Starts a job that runs some code. A spawned process could not import a test's function."""
    jobs = Jobs()
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "job_code.py").write_text(
        "def work(code, **names): exec(code, names)", encoding="utf-8"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path / "lib")
        work = __import__("job_code").work
        yield lambda code, name="job": jobs.start(
            "Test", partial(work, code), tmp_path / "runs", name, lambda saved: f"/?run={saved}"
        )
        jobs.cancel_all()


def under_way(job):
    while job.doing != "Working" and not job.ended.is_set():
        time.sleep(0.02)
    return job


def test_results_take_safe_names_and_replace_nothing(start, tmp_path):
    jobs = [start(f"{WRITE}# {number}", "../My <run>") for number in range(2)]
    assert all(job.ended.wait(120) for job in jobs)
    assert sorted(job.result_address for job in jobs) == ["/?run=my-run", "/?run=my-run-2"]
    assert sorted(path.name for path in (tmp_path / "runs").iterdir()) == ["my-run", "my-run-2"]


@pytest.mark.parametrize(
    "code",
    [WAIT, "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\n" + WAIT],
    ids=["stops when asked", "has to be killed"],
)
def test_a_cancelled_job_leaves_nothing(start, tmp_path, code):
    job = under_way(start(code))
    assert (job.state, job.share_done) == ("running", 0.5)
    job.cancel()
    assert job.state == "cancelled"
    assert list((tmp_path / "runs").iterdir()) == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("from fourparty.core.errors import InputError; raise InputError('Bad.')", "Bad."),
        ("raise OSError(28, 'No space left on device')", "No space left on device"),
        ("import os; os._exit(9)", "stopped unexpectedly"),
    ],
)
def test_a_failed_job_says_why_and_leaves_nothing(start, tmp_path, code, message):
    job = start(WRITE + code)
    assert job.ended.wait(120)
    assert job.state == "failed"
    assert message in job.problems[0]
    assert list((tmp_path / "runs").iterdir()) == []


def test_a_warning_reaches_the_page(start):
    job = start("import logging; logging.getLogger('fourparty').warning('Compiling')\n" + WRITE)
    assert under_way(job).warning == "Compiling"


def test_requests_at_the_same_moment_start_one_job_until_it_is_cancelled(start):
    with ThreadPoolExecutor() as requests:
        first, *others = requests.map(start, [WAIT] * 8)
    assert all(job is first for job in others)
    first.cancelled.set()
    assert start(WAIT) is not first


def test_only_so_many_jobs_run_at_once(start):
    jobs = [start(f"{WAIT} # {number}") for number in range(MOST_AT_ONCE)]
    with pytest.raises(InputError, match="which is the limit"):
        start(WAIT)
    under_way(jobs[0]).cancel()
    assert start(WAIT).state == "running"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT for one process")
def test_ctrl_c_while_a_job_starts_up_prints_nothing(start, capfd):
    others = set(multiprocessing.active_children())
    job = start(WAIT)
    while job.doing != "Working" and not job.ended.wait(0.02):
        for process in set(multiprocessing.active_children()) - others:
            os.kill(process.pid, signal.SIGINT)
    job.cancel()
    assert (job.state, capfd.readouterr().err) == ("cancelled", "")
