"""What differs from one machine to the next: memory, disks, shells and processes."""

import errno
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from fourparty import sim
from fourparty.core.files import write_whole
from fourparty.sim import simulation


def full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=180)


@pytest.mark.parametrize("failure", ["bytes(2**60)", f"raise OSError({errno.ENOMEM}, 'mmap')"])
def test_running_out_of_memory_ends_in_a_message_and_leaves_nothing(failure, folder):
    done = python(
        f"from fourparty.sim import running\ndef greedy(_): {failure}\nrunning.world_of = greedy\n"
        "from fourparty.cli.main import main; main()",
        *("run", "tiny", "--out", "big"),
    )
    assert done.returncode == 1
    assert "Error: This machine ran out of memory. Close" in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.name for path in folder.iterdir()] == ["tiny.toml"]


def test_a_full_disk_names_the_file_and_keeps_what_it_held(monkeypatch):
    write_whole(Path("results.csv"), b"before")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="could not be written") as caught:
        write_whole(Path("results.csv"), b"after")
    assert (caught.value.filename, Path("results.csv").read_bytes()) == ("results.csv", b"before")


def test_a_full_disk_under_a_worker_names_its_folder(monkeypatch, folder):
    monkeypatch.setattr(simulation, "simulate", full)
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    (problem,) = sim.sweep("tiny", ["fraud.rate=1%"], "out").problems
    assert f"{folder}: could not be written (No space left on device)" in problem


def test_a_wildcard_in_an_argument_is_not_matched_against_files_on_windows():
    done = python(
        "import os, typer.core; from types import SimpleNamespace\n"
        "typer.core.os = SimpleNamespace(**vars(os) | {'name': 'nt'})\n"
        "from fourparty.cli.main import main; main()",
        *("scenarios", "check", "t*"),
    )
    assert (done.returncode, "t*" in done.stderr) == (2, True)


def test_a_comparison_in_a_child_process_ends_by_itself_and_in_silence():
    """As a dashboard's job is run. Such a process skips the clearing up that waits for exit."""
    done = python(
        "from multiprocessing import get_context\n"
        "from fourparty.sim import compare\n"
        "options = {'changes': ['fraud.rate=1%'], 'workers': 2}\n"
        "job = get_context('spawn').Process(target=compare, args=['tiny'], kwargs=options)\n"
        "job.start(); job.join(); print(job.exitcode)"
    )
    assert (done.stdout, done.stderr) == ("0\n", "")


def test_a_run_records_the_libraries_that_made_it_and_its_report_shows_them():
    run = sim.run("tiny")
    assert run.summary["library_versions"]["numba"] == version("numba")
    report = (run.folder / "report.html").read_text(encoding="utf-8")
    assert f"scikit-learn {version('scikit-learn')}" in report
