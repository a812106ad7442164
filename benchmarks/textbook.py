"""The yardstick: the authorization chain as SimPy's tutorial would build it.

A process for each payment, a Resource for each actor and a timeout race at the till. It only
queues, with no cardholders, fees, ledger, fraud or output. Every speed figure is a ratio to this.
"""

import random
import time
from collections.abc import Generator

import simpy

Process = Generator[simpy.Event, object, None]


class Chain:
    def __init__(self) -> None:
        self.env = simpy.Environment()
        self.random = random.Random(1)
        self.actors = [simpy.Resource(self.env, capacity=8) for _ in range(4)]
        self.results: list[tuple[float, float, bool]] = []

    def customers(self, count: int) -> Process:
        for _ in range(count):
            yield self.env.timeout(self.random.expovariate(50))
            self.env.process(self.till())

    def till(self) -> Process:
        began, trip = self.env.now, self.env.process(self.round_trip())
        yield trip | self.env.timeout(15)
        self.results.append((began, self.env.now - began, trip.triggered))

    def round_trip(self) -> Process:
        wait, draw = self.env.timeout, self.random.lognormvariate
        for actor in self.actors:
            yield wait(draw(-4.5, 0.3))
            with actor.request() as server:
                yield server
                yield wait(draw(-4.0, 0.4))
        for _ in self.actors:
            yield wait(draw(-4.5, 0.3))


def payments_per_cpu_second(count: int = 100_000) -> float:
    chain = Chain()
    chain.env.process(chain.customers(count))
    began = time.process_time()
    chain.env.run()
    return len(chain.results) / (time.process_time() - began)


if __name__ == "__main__":
    print(f"{payments_per_cpu_second():,.0f} payments a CPU-second")
