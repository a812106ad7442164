"""CPU time of `fourparty fees compare` on a large export, beside reading it with pandas.

Usage: python benchmarks/sales_import.py [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd


def stripe_payments(rows: int) -> pd.DataFrame:
    """As wide as Stripe's export with all columns, and with accents in it."""
    luck = np.random.default_rng(1)
    amount = luck.lognormal(4, 1.1, rows).round(2)
    table = {
        "id": [f"ch_{number:024x}" for number in range(rows)],
        "Created date (UTC)": pd.date_range("2026-01-01", periods=rows, freq="min"),
        "Converted Amount": amount,
        "Converted Amount Refunded": amount * (luck.random(rows) < 0.03),
        "Converted Currency": "usd",
        "Fee": (amount * 0.029 + 0.3).round(2),
        "Status": luck.choice(["Paid", "Failed"], rows, p=[0.9, 0.1]),
        "Card Brand": luck.choice(["Visa", "MasterCard", "American Express", "Discover"], rows),
        "Card Funding": luck.choice(["credit", "debit", "prepaid"], rows),
        "Card Issue Country": luck.choice(["US", "CA"], rows, p=[0.95, 0.05]),
        "Description": [f"Café order {number}, gift wrapped" for number in range(rows)],
    }
    others = {f"Other {number}": "some words" if number < 12 else "" for number in range(68)}
    return pd.DataFrame(table | others)


def cpu_seconds(*command: str) -> float:
    """Start-up included. Windows does not report it for a child process."""
    before = os.times()
    subprocess.run([sys.executable, "-c", *command], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main(rows: int = 500_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "payments.csv"
        stripe_payments(rows).to_csv(file, index=False, encoding="utf-8")
        ours = cpu_seconds(
            "from fourparty.cli.main import main; main()", "fees", "compare", str(file), "--json"
        )
        theirs = cpu_seconds("import sys, pandas; pandas.read_csv(sys.argv[1])", str(file))
        print(f"{rows:,} rows, {file.stat().st_size / 1e6:.0f} MB")
    print(f"fees compare: {ours:.2f} CPU-seconds, {ours / theirs:.2f} times pandas.read_csv alone")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
