"""The rows of compare.py that follow lengths or directions, or ask what a loss would cost."""

import argparse
import json
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import peers
from scipy.io import mmread
from scipy.sparse import csr_array, triu
from timing import Time, bench, output, processor_seconds, sampled, yardstick

Row = tuple[str, str, list[Time]]

CHICAGO = "resilience/ChicagoRegional_net.tntp.gz"
ALONG_ARCS = {  # the file, the work, its column in the per-node table, and how to read the file
    "gnutella": (
        "networks/p2p-Gnutella31.txt.gz",
        "distances",
        "mean_inverse_distance",
        "--directed",
    ),
    "chicago": (CHICAGO, "betweenness", "betweenness", "--weights length"),
}
ROADS = {
    "chicago": (CHICAGO, "--no-directed --duplicates min"),
    "california": ("networks/cal.cedge", "--columns 2,3 --weight-column 4"),
}
LOSSES = {"power": "networks/power.gml", "pgp": "networks/PGPgiantcompo.graph"}


class PathRows:
    """Each method is a --work. Those that read the reference folder need igraph."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.netfray: Path = options.netfray
        self.folder: Path = options.folder
        self.data: Path = options.shared / "data"

    def column(self, file: Path, name: str, *options: str) -> np.ndarray:
        table = self.folder / "nodes.csv"
        output(self.netfray, "measure", file, *options, "--per-node", table)
        return np.asarray(np.genfromtxt(table, delimiter=",", names=True)[name])

    def matrix(self, source: str, *options: str) -> tuple[Path, csr_array]:
        file = self.folder / "paths.mtx"
        output(self.netfray, "convert", self.data / source, *options, "--out", file)
        return file, csr_array(mmread(file))

    def whole_processes(self, *arguments: object, threads: int = 1, runs: int = 5) -> list[Time]:
        """By processor time, reading included."""
        programs = {"netfray": self.netfray, "other netfray": self.options.beside}
        place = ["--threads", threads, "--backend", "cpu"]
        return [
            Time(
                f"{name}, whole process", processor_seconds(program, *arguments, *place, runs=runs)
            )
            for name, program in programs.items()
            if program
        ]

    def arcs(self) -> Iterator[Row]:
        """Both follow the file's directions. igraph's time is for all the nodes."""
        for name, (source, work, column, reading) in ALONG_ARCS.items():
            file, options = self.folder / f"{name}.graphml", reading.split()
            output(self.netfray, "convert", self.data / source, *options, "--out", file)
            ours = self.column(
                file, column, *options, "--metrics", column if column == work else "nodes"
            )
            times = bench(self.netfray, work, self.options.netfray_limit, file, *options)
            values = peers.igraph_paths(file, work)
            start = time.perf_counter()
            theirs = np.asarray(values(), dtype=float)
            times.append(Time("igraph", time.perf_counter() - start))
            np.testing.assert_allclose(theirs, ours, rtol=1e-9, err_msg=name)
            yield name, f"directed {work}", times

    def roads(self) -> Iterator[Row]:
        weights = ["--weights", "length"]
        usable = {"igraph": peers.igraph_lengths, "routingkit_cch": peers.routingkit_lengths}
        for name, (source, reading) in ROADS.items():
            file, matrix = self.matrix(source, *weights, *reading.split())
            ours = self.column(file, "weighted_mean_inverse_distance", *weights)
            metric = ["--metrics", "weighted_global_efficiency"]
            times = self.whole_processes("measure", file, *weights, *metric)
            times += self.elimination(matrix, ours.mean())
            times += [
                sampled(peer, values(matrix), ours, 64, self.options.limit)
                for peer, values in usable.items()
                if find_spec(peer)
            ]
            yield name, "weighted efficiency", times

    def elimination(self, matrix: csr_array, efficiency: float) -> Iterator[Time]:
        half, edges = triu(matrix), self.folder / "lengths.txt"
        np.savetxt(edges, np.column_stack([half.row, half.col, half.data]), fmt="%d %d %.17g")
        if program := yardstick(self.options.shared, self.folder, "elimination"):
            runs = [json.loads(output(program, edges)) for _ in range(5)]
            np.testing.assert_allclose(runs[0]["efficiency"], efficiency, rtol=1e-12)
            yield Time("yardstick, its sweep alone", min(run["sweep_seconds"] for run in runs))

    def vulnerability(self) -> Iterator[Row]:
        for name, source in LOSSES.items():
            file, matrix = self.matrix(source)
            ours = self.column(file, "efficiency_drop", "--metrics", "efficiency_drop")
            times = self.whole_processes("vulnerability", file, runs=3)
            times.append(sampled("igraph", peers.igraph_drops(matrix), ours, 1, self.options.limit))
            yield name, "vulnerability", times

    def full_matrix(self) -> Iterator[Row]:
        half = np.triu(np.random.default_rng(1).random((400, 400)), 1)
        file, weights = self.folder / "full.csv", ["--weights", "strength"]
        np.savetxt(file, half + half.T, delimiter=",")
        metric = "weighted_local_efficiency"
        ours = self.column(file, metric, *weights)
        times = self.whole_processes("measure", file, *weights, "--metrics", metric)
        values = peers.scipy_local_efficiency(half + half.T)
        yield (
            "full_400",
            "weighted local",
            [*times, sampled("scipy", values, ours, 1, self.options.limit)],
        )

    def link_drops(self) -> Iterator[Row]:
        """By the clock, on all threads. It takes minutes, and so runs only when it is named."""
        start = time.perf_counter()
        options = ["--weights", "length", "--remove", "links", "--backend", "cpu"]
        output(self.netfray, "vulnerability", self.data / CHICAGO, *options)
        yield "chicago", "weighted link drops", [Time("netfray", time.perf_counter() - start)]
