"""Fixtures that any test may use: a small run, a served dashboard and a browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

SMALL = {"name": "small", "duration": "7d", "population.cardholders": 1_000, "fraud.rate": "2%"}
FOURPARTY = [sys.executable, "-c", "from fourparty.cli.main import main; main()"]

# A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    """A week of a thousand cardholders, with plenty of fraud. Shared: copy it to change it."""
    from fourparty.sim.running import run

    return run("baseline", tmp_path_factory.mktemp("shared") / "runs" / "small", overrides=SMALL)


@contextmanager
def _serving(folder, *arguments):
    command = [*FOURPARTY, "dashboard", *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stdout.readline().decode())
            assert address, "the dashboard did not start"
            yield address[0]
        finally:
            process.terminate()


@pytest.fixture
def serve():
    """`serve(working_folder, *arguments)` starts a dashboard of its own and gives its address."""
    with ExitStack() as servers:
        yield lambda folder, *arguments: servers.enter_context(_serving(folder, *arguments))


@pytest.fixture(scope="session")
def dashboard_folder(small_run, tmp_path_factory):
    """The shared dashboard's working folder, with a copy of the small run in `runs/small`."""
    folder = tmp_path_factory.mktemp("dashboard")
    shutil.copytree(small_run.folder, folder / "runs" / "small")
    return folder


@pytest.fixture(scope="session")
def dashboard(dashboard_folder):
    """The address of a dashboard that has the small run open."""
    with _serving(dashboard_folder, Path("runs", "small")) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=30_000)
    names = ("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        try:
            path = next(filter(None, map(shutil.which, names)), None)
            chromium = playwright.chromium.launch(executable_path=path)
        except Error as error:
            if os.environ.get("CI"):
                raise
            cause = error.message.splitlines()[0]
            pytest.skip(f"no browser; get one with `playwright install chromium` ({cause})")
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A 1280x720 tab. Any console error or outside request fails the test."""
    faults = []

    def check_request(request):
        address = urlsplit(request.url)
        if address.scheme not in ("file", "data", "blob") and address.hostname != "127.0.0.1":
            faults.append(f"outside request: {request.url}")

    def check_console(line):
        is_pulse = line.location["url"].endswith("/pulse")  # which may outlive a test's own server
        if line.type == "error" and not is_pulse:
            faults.append(f"console: {line.text}")

    tab = browser.new_page(viewport={"width": 1280, "height": 720}, timezone_id="Asia/Tokyo")
    tab.set_default_timeout(60_000)
    tab.on("request", check_request)
    tab.on("pageerror", lambda error: faults.append(f"exception: {error}"))
    tab.on("console", check_console)
    yield tab
    tab.context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def visit(page, dashboard):
    """`visit("/fees")` opens a page of the shared dashboard, waits for its charts and gives it."""

    def open_page(path, server=dashboard):
        page.goto(server + path)
        page.wait_for_selector("h1")
        page.wait_for_function(
            "!document.querySelector('[data-dash-is-loading=true], figure[aria-busy]')"
        )
        return page

    return open_page
