"""What the comparisons share: running programs, and timing a peer on some of the nodes."""

import json
import os
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from peers import Values


@dataclass
class Time:
    program: str
    seconds: float
    share: float = 1  # of the work, from which the time was scaled


def output(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True, env={**os.environ, **environment})


def bench(netfray: Path, work: str, limit: float, *subject: object) -> list[Time]:
    document = output(netfray, "bench", *subject, "--work", work, "--limit", limit, "--json")
    return [
        Time(f"netfray {row['backend']}", row["fastest"]) for row in json.loads(document)["results"]
    ]


def children_seconds() -> float:
    """The processor time of all the programs that have been run so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def processor_seconds(*command: object, runs: int) -> float:
    """The least that the whole process takes."""

    def once() -> float:
        before = children_seconds()
        subprocess.run([str(word) for word in command], check=True, capture_output=True)
        return children_seconds() - before

    return min(once() for _ in range(runs))


def sampled(name: str, values: Values, expected: np.ndarray, batch: int, limit: float) -> Time:
    """Checks and times batches of random nodes until the limit, and scales the time up to all."""
    nodes = np.random.default_rng(1).permutation(len(expected)).tolist()
    done, seconds = 0, 0.0
    while done < len(nodes) and seconds < limit:
        some = nodes[done : done + batch]
        start = time.perf_counter()
        theirs = np.asarray(values(some), dtype=float)
        seconds += time.perf_counter() - start
        np.testing.assert_allclose(theirs, expected[some], rtol=1e-9, atol=1e-14, err_msg=name)
        done += len(some)
    return Time(name, seconds * len(nodes) / done, done / len(nodes))


def yardstick(shared: Path, folder: Path, name: str) -> Path | None:
    """Builds it from the reference folder, if that is at hand."""
    program, source = folder / name, shared / "yardstick" / name
    if not program.exists() and source.parent.exists():
        compiler = {
            "cpu": ["g++", "-march=x86-64-v3", "-fopenmp", f"{source}.cpp"],
            "elimination": ["g++", "-march=native", f"{source}.cpp"],
        }.get(name, ["nvcc", "-arch=native", f"{source}.cu"])
        output(*compiler, "-std=c++20", "-O3", "-o", program)
    return program if program.exists() else None
