import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def attempts():
    """Sixty days of a warehouse table. Fraud is large, online and at night."""
    rng, count = np.random.default_rng(5), 6_000
    person, is_fraud = rng.integers(300, size=count), rng.random(count) < 0.04
    hour = np.where(is_fraud, rng.uniform(0, 5, count), rng.uniform(9, 21, count))
    seconds = np.rint(rng.integers(60, size=count) * 86_400 + hour * 3_600)
    rows = pd.DataFrame(
        {
            "created_at": pd.Timestamp("2026-01-05") + pd.to_timedelta(seconds, "s"),
            "amount": (rng.lognormal(3.3, 0.7, count) * np.where(is_fraud, 8, 1)).round(2),
            "card_number": [f"411111223344{n:04}" for n in person],
            "name": [f"Zebedee Quux{n}" for n in person],
            "email": [f"zebedee{n}@example.org" for n in person],
            "merchant": [f"Xylophone Emporium {n}" for n in rng.integers(5, size=count)],
            "channel": np.where(is_fraud | (rng.random(count) < 0.4), "online", "chip"),
            "response_code": rng.choice(["00", "51", "05", "54"], count, p=[0.9, 0.05, 0.04, 0.01]),
            "is_fraud": is_fraud.astype(int),
        }
    )
    return rows.sort_values("created_at", ignore_index=True)


@pytest.fixture
def log(attempts, tmp_path):
    attempts.to_csv(tmp_path / "log.csv", index=False)
    return tmp_path / "log.csv"
