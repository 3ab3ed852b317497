#!/usr/bin/env python3
"""Times netfray beside other libraries, and beside the yardsticks where they are at hand.

Answers are compared before a time is shown. Peers that are not installed are left out. A peer that
passes --limit is stopped, and its time is scaled up from the random share of the nodes it has done.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import peers
from scipy.io import mmread, mmwrite
from scipy.sparse import csr_array, diags_array, kronsum, tril
from studies import StudyRows
from timing import Time, bench, output, sampled, yardstick

ROOT = Path(__file__).resolve().parents[1]
MODELS = {
    "ba_5000": "ba --nodes 5000 --links 2",
    "ba_100000": "ba --nodes 1e5 --links 3",
    "s1_100000": "s1 --nodes 1e5",
    "s1_1000000": "s1 --nodes 1e6",
}
FILES = {
    "power": "power.gml",
    "pgp": "PGPgiantcompo.graph",
    "as": "as-caida20071105.txt.gz",
    "gnutella": "p2p-Gnutella31.txt.gz",
    "roads": "cal.cedge --columns 2,3",
}
GRAPHS = ["ba_5000", *FILES, "ba_100000", "s1_100000", "grid", "s1_1000000"]


@dataclass
class Work:
    column: str  # of netfray's per-node table
    peers: dict[str, peers.Peer]
    batch: int | None  # nodes to a call; None is all


WORKS = {
    "distances": Work(
        "mean_inverse_distance",
        {
            "igraph": peers.igraph_distances,
            "networkit": peers.networkit_distances,
            "networkx": peers.networkx_distances,
            "cupy": peers.cupy_distances,
        },
        64,
    ),
    "triangles": Work(
        "clustering",
        {
            "igraph": peers.igraph_clustering,
            "networkit": peers.networkit_clustering,
            "networkx": peers.networkx_clustering,
        },
        None,
    ),
    "local_efficiency": Work("local_efficiency", {"networkx": peers.networkx_local_efficiency}, 64),
}
PATH_WORKS = [
    "arcs",
    "roads",
    "vulnerability",
    "full_matrix",
    "cascade",
    "regions",
    "reinforce",
    "cohort",
    "embed",
    "link_drops",
]
GPU_BATCH = 1024


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder: Path = options.folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.devices = json.loads(output(options.netfray, "devices", "--json"))
        self.gpu = bool(self.devices["gpus"])
        self.rows: list[dict[str, Any]] = []

    def graph_file(self, name: str) -> Path | None:
        file = self.folder / f"{name}.mtx"
        if name in MODELS:
            output(self.options.netfray, "generate", *MODELS[name].split(), "--out", file)
        elif name in FILES:
            source, *reading = FILES[name].split()
            path = self.options.shared / "data" / "networks" / source
            if not path.exists():
                return None
            output(
                self.options.netfray,
                "convert",
                path,
                *reading,
                "--no-directed",
                "--out",
                self.folder / "g.mtx",
            )
            mmwrite(file, tril(mmread(self.folder / "g.mtx")), field="pattern")  # without names
        else:
            line = diags_array(np.ones(315), offsets=1, shape=(316, 316))
            mmwrite(file, kronsum(line, line), field="pattern")
        return file

    def netfray(self, work: str, *subject: object) -> list[Time]:
        return bench(self.options.netfray, work, self.options.netfray_limit, *subject)

    def peer(self, name: str, work: Work, matrix: csr_array, expected: np.ndarray) -> Time:
        batch = GPU_BATCH if name == "cupy" else work.batch or len(expected)
        return sampled(name, work.peers[name](matrix), expected, batch, self.options.limit)

    def yardstick(self, name: str) -> Path | None:
        return yardstick(self.options.shared, self.folder, name)

    def yardsticks(self, matrix: csr_array, closeness: float) -> Iterator[Time]:
        edges = self.folder / "edges.txt"
        np.savetxt(edges, peers.edge_list(matrix), fmt="%d")
        for name in self.wanted({"cpu": matrix.shape[0] < 500_000, "gpu": self.gpu}):
            program = self.yardstick(name)
            lines = output(program, edges, OMP_NUM_THREADS="1") if program else ""
            for kernel, n, efficiency, seconds in re.findall(
                r"(.*?) +n=(\d+) .* E=(\S+) seconds=(\S+)", lines
            ):
                np.testing.assert_allclose(
                    float(efficiency) * int(n) * (int(n) - 1), closeness, rtol=1e-8, err_msg=kernel
                )
                yield Time(f"yardstick {kernel}", float(seconds))

    def wanted(self, usable: dict[str, bool]) -> list[str]:
        return [name for name in usable if usable[name] and name not in self.options.skip]

    def betweenness(self, file: Path, matrix: csr_array) -> Time:
        graph = peers.igraph_graph(matrix)
        start = time.perf_counter()
        scores = np.array(graph.betweenness())
        seconds = time.perf_counter() - start
        ours = StudyRows(self.options).column(file, "betweenness", "--metrics", "betweenness")
        np.testing.assert_allclose(scores, ours, rtol=1e-9)
        return Time("igraph", seconds)

    def compare(self, name: str, file: Path) -> None:
        half = csr_array(mmread(file))
        matrix = csr_array(half + half.T > 0, dtype=np.int8)
        table = self.folder / "nodes.csv"
        output(self.options.netfray, "measure", file, "--per-node", table)
        nodes = np.genfromtxt(table, delimiter=",", names=True)
        for title in self.options.work:
            work = WORKS.get(title)
            if work is None:
                continue
            times = self.netfray(title, file)
            usable = {p: bool(find_spec(p)) and (p != "cupy" or self.gpu) for p in work.peers}
            times += [self.peer(p, work, matrix, nodes[work.column]) for p in self.wanted(usable)]
            if title == "distances":
                times += self.yardsticks(matrix, nodes[work.column].sum() * (len(nodes) - 1))
            self.show(name, title, times)
        if "ensemble" in self.options.work and name == "ba_5000":
            times = self.netfray("ensemble", file)
            self.show(name, "ensemble", [Time(t.program, t.seconds / 200) for t in times])
        if "betweenness" in self.options.work and name in ("power", "pgp") and find_spec("igraph"):
            times = [*self.netfray("betweenness", file), self.betweenness(file, matrix)]
            self.show(name, "betweenness", times)

    def compare_paths(self, work: str) -> None:
        if work != "full_matrix" and not (self.options.shared.exists() and find_spec("igraph")):
            print(f"left out {work}: no reference data, or no igraph", file=sys.stderr)
            return
        for row in getattr(StudyRows(self.options), work)():
            self.show(*row)

    def compare_samplers(self) -> None:
        for work, name, nodes in [("s1_pairs", "s1", 10**6), ("s1_linear", "s1_linear", 10**7)]:
            times = self.netfray(work, "--nodes", nodes)
            if program := self.yardstick(name):
                seconds = re.findall(r" seconds=(\S+)", output(program, nodes))[0]
                times.append(Time(f"yardstick {name}", float(seconds)))
            self.show(f"s1_{nodes}", work, times)

    def show(self, graph: str, work: str, times: list[Time]) -> None:
        for timed in times:
            self.rows.append({"graph": graph, "work": work, **vars(timed)})
            ratio = timed.seconds / times[0].seconds
            scaled = f"  scaled from {timed.share:.2%}" if timed.share < 1 else ""
            line = f"{graph:12}{work:22}{timed.program:34}{timed.seconds:10.4g} s{ratio:10.4g} x"
            print(line + scaled, flush=True)
        document = {"hardware": self.devices, "results": self.rows}
        (self.folder / "compare.json").write_text(json.dumps(document, indent=1))


def main() -> None:
    works = [*WORKS, "ensemble", "betweenness", "sampling", *PATH_WORKS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--netfray", type=Path, default=ROOT / "build" / "netfray")
    parser.add_argument("--beside", type=Path, help="another netfray, to time whole processes of")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--folder", type=Path, default=ROOT / "results" / "compare")
    parser.add_argument("--graphs", nargs="*", choices=GRAPHS, default=GRAPHS)
    parser.add_argument("--work", nargs="+", choices=works, default=works[:-1])
    parser.add_argument("--skip", nargs="+", default=[], help="peers, or the yardsticks cpu or gpu")
    parser.add_argument("--limit", type=float, default=5, help="seconds for a peer")
    parser.add_argument("--netfray-limit", type=float, default=30, help="netfray bench's --limit")
    comparison = Comparison(parser.parse_args())
    for name in comparison.options.graphs:
        if name == "s1_1000000" and not comparison.gpu:
            print(f"left out {name}: no GPU", file=sys.stderr)
        elif file := comparison.graph_file(name):
            comparison.compare(name, file)
        else:
            print(f"left out {name}: no reference data", file=sys.stderr)
    for work in PATH_WORKS:
        if work in comparison.options.work:
            comparison.compare_paths(work)
    if "sampling" in comparison.options.work and comparison.gpu:
        comparison.compare_samplers()


if __name__ == "__main__":
    main()
