"""An actor's queue against queueing theory."""

from math import factorial

import numpy as np
import pytest

from fourparty.actors.engine.meter import Histogram, Intervals, Meter
from fourparty.actors.engine.settings import NodeSettings
from fourparty.actors.engine.station import Condition, DroppedError, Station


def station(seconds, conditions=(), **settings):
    settings = NodeSettings.check({"service": "1s", "queue": 10_000_000} | settings)
    return Station(settings, np.random.default_rng(1), Meter(Intervals(0, seconds)), conditions)


def mean_wait(arrivals, rate, **settings):
    times = np.random.default_rng(2).exponential(1 / rate, arrivals).cumsum()
    queue = station(times[-1] + 1, **settings)
    for time in times.tolist():
        queue.serve(time)
    queue.meter.update()
    return queue.meter.wait.sum() / queue.meter.messages.sum()


LOADS = [(0.5, 500_000), (0.8, 1_000_000), (0.9, 2_000_000)]


@pytest.mark.parametrize(("load", "arrivals"), LOADS)
def test_exponential_service_matches_erlang_c(load, arrivals, servers=4):
    offered = load * servers
    queued = offered**servers / factorial(servers) / (1 - load)
    chance = queued / (queued + sum(offered**k / factorial(k) for k in range(servers)))
    measured = mean_wait(arrivals, offered, servers=servers, distribution="exponential")
    assert measured == pytest.approx(chance / (servers - offered), rel=0.05)


@pytest.mark.parametrize(("load", "arrivals"), LOADS)
def test_fixed_service_matches_pollaczek_khinchine(load, arrivals):
    measured = mean_wait(arrivals, load, servers=1, distribution="fixed")
    assert measured == pytest.approx(load / (2 * (1 - load)), rel=0.05)


def test_lognormal_service_has_the_stated_mean():
    queue = station(1e6, spread=1)
    assert np.mean([queue.serve(20.0 * n) for n in range(50_000)]) == pytest.approx(1, rel=0.03)


def test_a_message_that_gives_up_leaves_no_server_held():
    slow_at_first = [Condition(0, slow=5), Condition(0.5)]
    queue = station(10, slow_at_first, servers=1, queue=1, patience="2s", distribution="fixed")
    assert queue.serve(0) == 5
    with pytest.raises(DroppedError):
        queue.serve(1)
    assert queue.serve(6) == 1


def test_a_backlog_is_served_at_full_speed_once_the_incident_ends():
    incident = [Condition(0, slow=4, capacity=0.5), Condition(5)]
    queue = station(20, incident, servers=2, distribution="fixed")
    # One slow server takes two, until 4 and 8. From 5 the other is back, and takes a second each.
    assert [queue.serve(0) for _ in range(6)] == [4, 8, 6, 7, 8, 9]


def test_a_crash_loses_what_was_waiting():
    queue = station(20, [Condition(1.5, down=True), Condition(5)], servers=1, distribution="fixed")
    assert [queue.serve(0) for _ in range(2)] == [1, 2]
    with pytest.raises(DroppedError):
        queue.serve(0)
    assert queue.serve(6) == 1


def test_percentiles_are_within_a_bucket_of_the_truth():
    histogram = Histogram(1)
    histogram.add(np.zeros(1000, np.int64), np.arange(1, 1001) / 1000)
    measured = {name: value[0] for name, value in histogram.percentiles_ms().items()}
    assert measured == pytest.approx({"p50_ms": 500, "p95_ms": 950, "p99_ms": 990}, rel=0.025)


def test_a_shift_much_finer_than_a_bucket_moves_the_median_by_as_much():
    seconds, medians = np.linspace(0.2, 0.6, 10_001), []
    for shift in (0, 0.002):
        histogram = Histogram(1)
        histogram.add(np.zeros(len(seconds), np.int64), seconds + shift)
        medians.append(histogram.percentiles_ms()["p50_ms"][0])
    assert medians == pytest.approx([400, 402], abs=0.2)
