import csv
import subprocess
import sys
import time

import pytest

FOURPARTY = [sys.executable, "-c", "from fourparty.cli.main import main; main()"]
TINY = """
duration = "3d"
[population]
cardholders = 200
merchants = 40
[fraud]
model = "none"
rate = "2%"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, but for `tiny.toml`: a scenario that runs in a blink."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY, encoding="utf-8")
    return tmp_path


@pytest.fixture
def launch():
    """Starts `fourparty ARGUMENTS` in a process group of its own, and ends it after the test."""
    started = []

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen([*FOURPARTY, *arguments], start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def read_results():
    def read(folder):
        with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read
