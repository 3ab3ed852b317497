"""The rows of compare.py that time whole studies, as a user would run them."""

import contextlib
import csv
import json
import shutil
import sys
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from paths import PathRows, Row
from peers import edge_list
from scipy.io import mmread
from scipy.sparse import csr_array
from timing import Time, children_seconds, output

POWER = "networks/power.gml"
PGP = "PGPgiantcompo.graph"
TOLERANCE = 0.5
COHORT_METRICS = ["global_efficiency", "local_efficiency", "clustering", "path_length"]


def igraph_cascade(matrix: csr_array) -> int:
    """The nodes that fail in the usual loop over igraph's betweenness."""
    import igraph

    graph = igraph.Graph(matrix.shape[0], edge_list(matrix).tolist())
    capacity = (1 + TOLERANCE) * np.array(graph.betweenness())
    failing = np.array([capacity.argmax()])
    while len(failing):
        graph.delete_vertices(failing)
        capacity = np.delete(capacity, failing)
        failing = np.flatnonzero(np.array(graph.betweenness()) > capacity * (1 + 1e-10))
    return int(matrix.shape[0] - graph.vcount())


def toolbox_subject(matrix: np.ndarray, ours: list[dict[str, str]]) -> float:
    """bctpy's seconds for one subject, where one null at each density stands for 20."""
    import bct

    def metrics(links: np.ndarray) -> list[float]:
        distances = bct.distance_bin(links)
        length, efficiency = bct.charpath(distances, include_infinite=False)[:2]
        local = bct.efficiency_bin(links, local=True).mean()
        joined = np.isfinite(distances).sum() - len(links)
        efficiency *= joined / len(links) / (len(links) - 1)
        return [efficiency, local, bct.clustering_coef_bu(links).mean(), length]

    seconds = 0.0
    for row in ours:
        start = time.perf_counter()
        links = bct.binarize(bct.threshold_proportional(matrix, float(row["density"])))
        theirs = metrics(links)
        middle = time.perf_counter()
        null = metrics(bct.randmio_und(links, 10, 1)[0])
        seconds += middle - start + 20 * (time.perf_counter() - middle)
        np.testing.assert_allclose(theirs, [float(row[x]) for x in COHORT_METRICS], rtol=1e-9)
        np.testing.assert_allclose(
            null, [float(row[f"{x}_null"]) for x in COHORT_METRICS], rtol=0.3
        )
    return seconds


class StudyRows(PathRows):
    """Each method is a --work."""

    def by_the_clock(self, *arguments: object) -> Time:
        start = time.perf_counter()
        output(self.netfray, *arguments, "--backend", "cpu")
        return Time("netfray, all threads", time.perf_counter() - start)

    def cascade(self) -> Iterator[Row]:
        file, matrix = self.matrix(POWER)
        words: list[object] = ["cascade", file, "--tolerance", TOLERANCE]
        (ours,) = csv.DictReader(output(self.netfray, *words).splitlines())
        times = self.whole_processes(*words)
        start = time.perf_counter()
        failed = igraph_cascade(matrix)
        times.append(Time("igraph", time.perf_counter() - start))
        np.testing.assert_equal(failed, int(ours["failed"]))
        if find_spec("graph_tiger"):
            times.append(self.tiger_loads(file, matrix))
        yield "power", "cascade", times

    def tiger_loads(self, file: Path, matrix: csr_array) -> Time:
        """Its cascade would repeat this for the trigger and for each round."""
        import networkx as nx
        from graph_tiger.cascading import Cascading

        graph = nx.from_scipy_sparse_array(matrix)
        with contextlib.chdir(self.folder):  # it makes a folder for plots
            start = time.perf_counter()
            loads = Cascading(graph, r=TOLERANCE, attack=None).capacity_og
            seconds = time.perf_counter() - start
        ours = self.column(file, "betweenness", "--metrics", "betweenness")
        np.testing.assert_allclose([loads[v] for v in graph], ours, rtol=1e-9)
        return Time("TIGER, the intact loads alone", seconds)

    def regions(self) -> Iterator[Row]:
        airports = [self.data / "networks/routes.dat.gz", "--columns", "3,5"]
        table = ["--node-table", self.data / "resilience/airports_nodes.csv.gz"]
        words = ["vulnerability", *airports, *table, "--group-by", "country"]
        yield "airports", "every country", [self.by_the_clock(*words)]

    def reinforce(self) -> Iterator[Row]:
        yield "power", "the best new link", [self.by_the_clock("reinforce", self.data / POWER)]

    def cohort(self) -> Iterator[Row]:
        """100 subjects of 200 regions, at 6 densities with 20 nulls each."""
        file = self.folder / "subject.mtx"
        matrices = []
        for seed in range(100):
            output(
                self.netfray,
                "generate",
                "connectome",
                "--nodes",
                200,
                "--seed",
                seed,
                "--out",
                file,
            )
            matrices.append(mmread(file).toarray())
        np.save(self.folder / "cohort.npy", matrices)
        results = self.folder / "cohort"
        shutil.rmtree(results, ignore_errors=True)
        words = ["measure", self.folder / "cohort.npy", "--density", "0.05:0.3:0.05", "--nulls", 20]
        words += ["--metrics", ",".join(COHORT_METRICS), "--out", results, "--no-report"]
        before = children_seconds()
        clock = self.by_the_clock(*words)
        times = [Time("netfray, processor time", children_seconds() - before), clock]
        if find_spec("bct"):
            with (results / "measure.csv").open() as table:
                seconds = toolbox_subject(matrices[0], list(csv.DictReader(table))[:6])
            times.append(Time("bctpy", 100 * seconds, 2 / 2100))
        yield "connectomes", "cohort", times

    def embed(self) -> Iterator[Row]:
        """Mercator's times and scores are those recorded in the reference folder."""
        folder = self.data / "geometry"
        scorer = [sys.executable, self.data.parent / "tools/score_embedding.py"]
        coordinates = self.folder / "map.inf_coord"
        for name, theirs in json.loads((folder / "mercator.json").read_text()).items():
            file = folder / f"{name}.txt.gz"
            times = self.whole_processes("embed", file, "--coordinates-out", coordinates)
            ours = json.loads(output(*scorer, file, coordinates))
            key = "refit_log_likelihood"
            np.testing.assert_array_less(1.01 * theirs[key], ours[key])
            yield name, "embed", [*times, Time("Mercator, as recorded", theirs["seconds"])]
        yield "pgp", "embed", [self.by_the_clock("embed", self.data / "networks" / PGP)]
