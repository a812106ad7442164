"""The server answers its own user's browser, and opens only what it has listed."""

import shutil
import socket
from http.client import HTTPConnection
from urllib.parse import quote

import pytest

from fourparty.core.errors import InputError
from fourparty.dashboard import scenario_form
from fourparty.dashboard.server import REQUEST_LIMIT_BYTES, serve
from fourparty.dashboard.workspace import Workspace
from fourparty.sim.scenario.schema import Scenario


def ask(server, path, method="GET", **headers):
    connection = HTTPConnection(server.removeprefix("http://"), timeout=60)
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    with connection.getresponse() as response:
        return response.status, response.read()


@pytest.mark.parametrize("path", ["/", "/_dash-layout", "/report.html?run=small"])
def test_a_foreign_host_header_is_refused(dashboard, path):
    assert ask(dashboard, path, Host="localhost:1")[0] == 200
    assert ask(dashboard, path, Host="evil.example")[0] == 400
    assert ask(dashboard, path, Host="127.0.0.1.evil.example:8050")[0] == 400


def test_another_sites_page_cannot_post(dashboard):
    status, _ = ask(dashboard, "/_dash-update-component", "POST", Origin="https://evil.example")
    assert status == 403


def test_an_oversized_request_is_refused_before_it_is_sent(dashboard):
    size = str(REQUEST_LIMIT_BYTES + 1)
    assert ask(dashboard, "/_dash-update-component", "POST", Content_Length=size)[0] == 413


def test_a_report_is_served_by_its_runs_name_and_never_by_a_path(dashboard, small_run):
    report = (small_run.folder / "report.html").read_bytes()
    assert ask(dashboard, "/report.html?run=small") == (200, report)
    for name in (str(small_run.folder), "../runs/small", ".", ""):
        assert ask(dashboard, f"/report.html?run={quote(name)}")[0] == 404
    assert ask(dashboard, "/shared/document.py")[0] == 404


def test_a_port_in_use_is_named(small_run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use. Choose another"):
            serve(small_run.folder, port, print)


def test_the_folder_may_be_a_run_or_hold_runs_but_nothing_else(small_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Workspace.at(None).runs() == {}
    assert list(Workspace.at(small_run.folder).runs()) == ["small"]
    assert "small" in Workspace.at(small_run.folder.parent).runs()
    (tmp_path / "notes.txt").touch()
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="`fourparty run` wrote"):
            Workspace.at(folder)


def test_an_opened_run_hides_no_run_of_the_same_name(small_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(small_run.folder, tmp_path / "runs" / "small")
    assert list(Workspace.at(small_run.folder).runs()) == ["small (opened)", "small"]


def test_only_listed_scenarios_can_be_chosen(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    for path in ("outside.toml", "here/mine.toml", "here/pyproject.toml"):
        (tmp_path / path).touch()
    monkeypatch.chdir(tmp_path / "here")
    place = Workspace.at(None)
    assert place.scenario_file("file:mine.toml").samefile("mine.toml")
    for key in ("file:../outside.toml", f"file:{tmp_path}/outside.toml", "file:pyproject.toml"):
        with pytest.raises(InputError, match="Choose another"):
            place.scenario_file(key)


@pytest.mark.parametrize(
    "line",
    ['fees.files = ["PATH"]', "Fees.FILES = PATH", 'fees = {files = "PATH"}', "fees[files] = PATH"],
)
def test_a_typed_setting_cannot_name_a_file(line, tmp_path):
    (tmp_path / "rates.toml").touch()
    typed = line.replace("PATH", (tmp_path / "rates.toml").as_posix())
    with pytest.raises(InputError, match="cannot be set here"):
        scenario_form.changed(Scenario(), {"More": typed})
