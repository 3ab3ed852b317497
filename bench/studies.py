"""The rows of compare.py that time whole studies, as a user would run them."""

import contextlib
import csv
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from paths import PathRows, Row
from peers import edge_list
from scipy.sparse import csr_array
from timing import Time, output

POWER = "networks/power.gml"
TOLERANCE = 0.5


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
