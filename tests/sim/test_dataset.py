import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from fourparty.core.errors import InputError
from fourparty.sim import run, write_dataset

SMALL = {"population.cardholders": 400, "duration": "10d", "fraud.rate": "3%"}
BEFORE_AUTHORIZATION = [
    *("payment_id", "time", "card_id", "merchant_id", "category", "channel", "card_present"),
    *("funding", "amount_minor", "device", "is_fraud", "fraud_type"),
]


def written(path, source="baseline", **options):
    write_dataset(source, path, **options)
    if path.suffix.lower() == ".csv":
        return pd.read_csv(path, parse_dates=["time", "label_time"], dtype={"card_bin": str})
    return pd.read_parquet(path)


def test_csv_and_parquet_hold_the_same_rows(tmp_path):
    text, binary = (
        written(tmp_path / name, overrides=SMALL, features=True) for name in ("A.CSV", "a.parquet")
    )
    plain, features = list(text)[:23], list(text)[23:]
    pd.testing.assert_frame_equal(
        text[plain], binary[plain], check_dtype=False, check_categorical=False
    )
    error = (text[features] - binary[features]).abs()  # CSV rounds, seconds to the whole second
    assert error.max().max() <= 0.5 and error.filter(like="_share").max().max() < 1e-5
    assert binary.payment_id.tolist() == list(range(len(binary)))
    assert binary.time.is_monotonic_increasing
    assert not binary.filter(like="feature_").isna().any().any()


def test_labels_come_late_and_some_never(tmp_path):
    rows = written(tmp_path / "a.parquet", overrides=SMALL)
    assert rows.label_time[~rows.is_fraud].notna().mean() < 0.001
    delay = (rows.label_time - rows.time)[rows.is_fraud]
    assert delay.min() >= pd.Timedelta(0) and delay.median() > pd.Timedelta(days=1)
    assert 0.05 < delay.isna().mean() < 0.5
    assert (rows.is_fraud == (rows.fraud_type != "none")).all()


def test_features_are_warm_and_owe_nothing_to_later_days(tmp_path):
    long = written(tmp_path / "long.parquet", overrides=SMALL, features=True)
    short = written(tmp_path / "short.parquet", overrides=SMALL | {"duration": "4d"}, features=True)
    pd.testing.assert_frame_equal(short, long[: len(short)])
    assert short.feature_card_attempts_month[:100].median() > 3
    gap = long.groupby("card_id").time.diff().dt.total_seconds().dropna()
    assert long.feature_card_since_attempt[gap.index].tolist() == pytest.approx(gap.tolist(), 1e-3)


def test_a_run_gives_its_own_attempts_and_report_times(small_run, tmp_path):
    rows = written(tmp_path / "a.parquet", small_run.folder, features=True)
    payments = small_run.payments
    pd.testing.assert_frame_equal(
        rows[BEFORE_AUTHORIZATION], payments[BEFORE_AUTHORIZATION], check_dtype=False
    )
    reported = payments.episode.map(small_run.table("episodes").set_index("episode").reported)
    expected = reported.mask(reported < payments.time, payments.time)
    expected = expected.where(payments.is_fraud, payments.reported)
    pd.testing.assert_series_equal(rows.label_time, expected, check_names=False)


def test_a_run_in_the_home_folder_is_not_taken_for_its_scenario(small_run, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(small_run.folder.parent))
    dataset = write_dataset(f"~/{small_run.folder.name}", tmp_path / "a.parquet")
    assert dataset.attempts == small_run.summary["payments"]


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_no_attempts_still_give_the_columns(tmp_path, name):
    empty = {"population.cardholders": 1, "duration": "1s", "fraud.model": "none"}
    nobody = run("baseline", tmp_path / "run", overrides=empty)
    for options in ({"overrides": empty}, {"source": nobody}):
        rows = written(tmp_path / name, features=True, **options)
        assert rows.empty and set(BEFORE_AUTHORIZATION) < set(rows)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    (path := tmp_path / "a.csv").write_text("old", encoding="utf-8")
    with pytest.raises(KeyboardInterrupt):
        write_dataset("baseline", path, overrides=SMALL, progress=interrupt)
    assert list(tmp_path.iterdir()) == [path] and path.read_text(encoding="utf-8") == "old"


def test_bad_requests_are_refused_and_harm_nothing(small_run, tmp_path):
    folder = shutil.copytree(small_run.folder, tmp_path / "run")
    for out, options, message in [
        (tmp_path / "a.xlsx", {}, "ends in .csv or .parquet"),
        (folder / "payments.parquet", {}, "a run's own files"),
        (folder / "summary.json" / "a.csv", {}, "cannot be written"),
        (tmp_path / "a.csv", {"seed": 2}, "finished run"),
    ]:
        with pytest.raises(InputError, match=message):
            write_dataset(folder, out, **options)
    (folder / "payments.parquet").write_bytes(b"broken")
    with pytest.raises(InputError, match="damaged"):
        write_dataset(folder, tmp_path / "a.csv")
    assert list(tmp_path.iterdir()) == [folder]


def test_a_run_of_the_first_release_has_features_from_empty_profiles(tmp_path, caplog):
    stored = Path(__file__).parents[1] / "format-1" / "run"
    rows = written(tmp_path / "a.parquet", stored, features=True)
    assert len(rows) == 453 and rows.feature_card_attempts_month[0] == 0
    assert "empty profiles" in caplog.text


def test_the_command_reports_what_it_wrote(tmp_path):
    command = [sys.executable, "-c", "from fourparty.cli.main import main; main()"]
    arguments = "fraud dataset --out a.csv --seed 3 --set duration=1d --json"
    report = json.loads(subprocess.check_output([*command, *arguments.split()], cwd=tmp_path))
    rows = pd.read_csv(tmp_path / "a.csv")
    assert report == {
        "path": "a.csv",
        "columns": list(rows),
        "attempts": len(rows),
        "frauds": rows.is_fraud.sum(),
        "reported": rows.label_time[rows.is_fraud].count(),
    }


def test_the_data_dictionary_names_every_column(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "dataset.md").read_text(encoding="utf-8")
    columns = write_dataset(out=tmp_path / "a.csv", overrides=SMALL, features=True).columns
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == columns
