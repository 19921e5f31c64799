"""Runs a Java library here, over multiprocessing, and over a Dask cluster.

Java objects go to the workers as pickles. What this process compiles, they find in the code cache.
"""

import functools
import multiprocessing
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster

import pyjvm

Report = tuple[int, dict[str, float]]
LIMIT = 200_000
STEP = 25_000


@functools.cache
def java() -> pyjvm.JVM:
    """This process's VM. -Xbatch has compiled code in the cache by the time that a call returns."""
    return pyjvm.JVM(classpath=[Path(__file__).with_name("primes.jar")], options=["-Xbatch"])


def start_worker() -> None:
    java()


def count(primes: Any) -> Report:
    return primes.count(), java().stats()["compiler"]


def show(where: str, reports: list[Report]) -> None:
    compiled, cached = (max(each[key] for _, each in reports) for key in ("compiled", "cached"))
    print(f"{where} primes={sum(found for found, _ in reports)} {compiled=} {cached=}")


def main() -> None:
    tasks = [java().load("Primes")(start, start + STEP) for start in range(0, LIMIT, STEP)]
    show("here", [count(task) for task in tasks])

    with multiprocessing.get_context("spawn").Pool(2, start_worker) as pool:
        show("pool", pool.map(count, tasks))

    with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster) as client:
        client.run(start_worker)
        show("dask", client.gather(client.map(count, tasks, pure=False)))


if __name__ == "__main__":
    main()
