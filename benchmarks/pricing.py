"""CPU time to price payments under ten plans, and to price a saved run again.

Usage: python benchmarks/pricing.py [RUN_DIR]
"""

import sys
from time import process_time

import numpy as np
from textbook import payments_per_cpu_second

from fourparty.core.vocabulary import Card, Category, Channel
from fourparty.fees import Sales, Tariff
from fourparty.sim import Run
from fourparty.sim.economics import Repricer, economics

PAYMENTS = 1_000_000


def varied_sales(size: int) -> Sales:
    """Every card, category and channel, in no order, so that no rule is favoured."""
    luck = np.random.default_rng(1)
    return Sales.of(
        luck.lognormal(8, 1.2, size).astype(np.int64) + 1,
        card=luck.integers(len(Card), size=size),
        category=luck.integers(len(Category), size=size),
        channel=luck.integers(len(Channel), size=size),
        days_to_clear=luck.integers(5, size=size),
        address_checked=luck.random(size) < 0.9,
        foreign=luck.random(size) < 0.05,
        monthly_volume_minor=luck.lognormal(16, 2, size).astype(np.int64),
    )


def time_plans() -> None:
    sales = varied_sales(PAYMENTS)
    start = process_time()
    tariff = Tariff()
    costs = tariff.costs(sales)
    for plan in tariff.plans[-10:]:
        tariff.price_plan(plan, sales, costs)
    seconds = process_time() - start
    print(
        f"{PAYMENTS:,} payments under ten plans: {seconds:.2f} CPU-seconds, in which the "
        f"textbook model simulates {seconds * payments_per_cpu_second():,.0f}"
    )


def time_repricing(run: Run) -> None:
    start = process_time()
    repricer = Repricer(run)
    economics(repricer)
    print(f"Reading {run.summary['payments']:,} payments: {process_time() - start:.2f} CPU-seconds")
    for regulation in Tariff().book.regulations:
        start = process_time()
        economics(repricer, regulation, "150%")
        print(f"  {regulation}: {(process_time() - start) * 1000:.0f} ms")


if __name__ == "__main__":
    time_plans()
    for folder in sys.argv[1:]:
        time_repricing(Run(folder))
