"""The command line's promises: exit statuses, JSON alone on standard output, and no tracebacks."""

import json
import shutil
import subprocess
import sys

import pytest

TINY = ["--set", "population.cardholders=200", "--set", "duration=2d", "--set", "fraud.model=none"]
MAIN = "from fourparty.cli.main import main; main()"


@pytest.fixture
def fourparty(tmp_path):
    def call(*words, status=0, before=""):
        command = [sys.executable, "-c", before + MAIN, *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return call


def test_the_summary_fits_one_screen_and_an_earlier_run_is_kept(fourparty, tmp_path):
    lines = fourparty("run", "group-deal", *TINY, "--set", "fraud.model=rules").stdout.splitlines()
    assert len(lines) <= 24
    summary = json.loads(fourparty("run", "group-deal", *TINY, "--json").stdout)
    assert sorted(run.name for run in (tmp_path / "runs").iterdir()) == [
        "group-deal",
        "group-deal-2",
    ]
    assert summary["audit"]["passed"]


def test_a_failed_audit_exits_with_1(fourparty, small_run, tmp_path):
    assert json.loads(fourparty("audit", small_run.folder, "--json").stdout)["passed"]
    copy = shutil.copytree(small_run.folder, tmp_path / "copy")
    small_run.ledger.head(-1).to_parquet(copy / "ledger.parquet")
    assert "FAILED  Every ledger entry balances" in fourparty("audit", copy, status=1).stdout


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        (["run", "basline"], 'Did you mean "baseline"?'),
        (["run", "--set", "fraud.rate=2"], 'Did you mean "2%"?'),
        (["run", "--out", "."], "Choose a new folder"),
        (["run", "purchase"], "fourparty trace purchase"),
        (["audit", "nowhere"], "nowhere: is not a folder"),
    ],
)
def test_bad_input_exits_with_2_and_a_fix(fourparty, tmp_path, words, fix):
    done = fourparty(*words, status=2)
    assert fix in done.stderr
    assert (done.stdout, list(tmp_path.iterdir())) == ("", [])


def test_a_scenario_named_like_a_lesson_is_still_a_scenario(fourparty, tmp_path):
    (tmp_path / "rewards.toml").write_text("seed = 5", encoding="utf-8")
    (tmp_path / "more.toml").write_text('extends = "rewards"', encoding="utf-8")
    assert json.loads(fourparty("run", "rewards", *TINY, "--json").stdout)["seed"] == 5
    assert "seed 5" in fourparty("scenarios", "check", "more.toml").stdout


def test_check_reports_its_errors_as_json(fourparty):
    done = fourparty("scenarios", "check", "baseline", "--set", "sede=1", "--json", status=2)
    assert 'Did you mean "seed"?' in json.loads(done.stdout)["errors"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_disk_that_fills_gives_a_message_and_keeps_the_earlier_run(fourparty, tmp_path):
    fourparty("run", *TINY, "--out", "kept")
    before = (tmp_path / "kept" / "summary.json").read_bytes()
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)); "
    done = fourparty("run", *TINY, "--seed", 2, "--out", "kept", status=1, before=full)
    assert "kept: could not be written (File too large)" in done.stderr
    assert (tmp_path / "kept" / "summary.json").read_bytes() == before
    assert [path.name for path in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize(
    "words", ["--help", "scenarios check baseline", "fees quote 5 --plan stripe"]
)
def test_quick_commands_import_nothing_slow(fourparty, words):
    spy = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    loaded = set(fourparty(*words.split(), before=spy).stderr.split())
    assert "typer" in loaded
    assert not loaded & {"pandas", "pyarrow", "numba", "sklearn", "dash", "plotly"}


def test_accents_work_in_an_ascii_locale(fourparty, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "un café.toml").write_text("seed = 2", encoding="utf-8")
    summary = json.loads(fourparty("run", "un café.toml", *TINY, "--json").stdout)
    assert summary["name"] == "un café"
    assert "un-café" in fourparty("compare", summary["folder"], summary["folder"]).stdout


def test_a_model_that_prints_leaves_the_json_alone(fourparty, tmp_path):
    code = "from sklearn.dummy import DummyClassifier\nprint('hello')\nmodel = DummyClassifier()"
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    changes = ["--set", "fraud.rate=5%", "--set", "fraud.challengers=[]"]
    done = fourparty("run", *TINY, *changes, "--model", "mine.py:model", "--json")
    assert json.loads(done.stdout)["fraud"]["model"] == "own"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_that_leads_nowhere(fourparty, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert "Choose another folder" in fourparty("run", *TINY, "--out", "loop", status=1).stderr
    (tmp_path / "link").symlink_to("later")
    fourparty("sweep", *TINY, "--vary", "seed=1", "--out", "link")
    assert (tmp_path / "later" / "results.csv").is_file()
