"""The same work in other libraries, on one thread or one GPU.

Each function takes a symmetric adjacency matrix, builds the library's own graph, and returns the
part that is timed: a function from some nodes to their values.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array, eye_array, triu
from scipy.sparse.csgraph import floyd_warshall, laplacian
from scipy.sparse.linalg import splu

Values = Callable[[list[int]], ArrayLike]
Peer = Callable[[csr_array], Values]


def edge_list(matrix: csr_array) -> NDArray[np.int64]:
    return np.column_stack(triu(matrix).nonzero()).astype(np.int64)


def igraph_graph(matrix: csr_array) -> Any:
    import igraph

    return igraph.Graph(matrix.shape[0], edge_list(matrix).tolist())


def networkit_graph(matrix: csr_array) -> Any:
    import networkit

    networkit.setNumberOfThreads(1)
    graph = networkit.Graph(matrix.shape[0])
    for u, v in edge_list(matrix).tolist():
        graph.addEdge(u, v)
    return graph


def igraph_distances(matrix: csr_array) -> Values:
    return igraph_graph(matrix).harmonic_centrality  # type: ignore[no-any-return]


def igraph_paths(file: Path, work: str) -> Callable[[], ArrayLike]:
    """Unlike the others, this reads a GraphML file, with its directions and any lengths."""
    import igraph

    graph = igraph.Graph.Read_GraphML(str(file))
    if work == "distances":
        return lambda: graph.harmonic_centrality(mode="out")
    return lambda: graph.betweenness(weights="weight")


def igraph_lengths(matrix: csr_array) -> Values:
    graph, lengths = igraph_graph(matrix), matrix[triu(matrix).nonzero()].tolist()
    return lambda sources: graph.harmonic_centrality(sources, weights=lengths)


def routingkit_lengths(matrix: csr_array) -> Values:
    """A customizable contraction hierarchy. Its lengths are whole numbers, here of millionths."""
    import routingkit_cch as kit

    nodes, arcs = matrix.shape[0], matrix.tocoo()
    tails, heads = arcs.row.tolist(), arcs.col.tolist()
    hierarchy = kit.CCH(elimination_order(matrix), tails, heads, False)
    metric = kit.CCHMetric(hierarchy, np.rint(arcs.data * 1e6).astype(int).tolist())
    query = kit.CCHOneToMany(metric, list(range(nodes)))

    def closeness(source: int) -> float:
        distances = np.array(query.distances_from(source), dtype=float)
        return float((1e6 / distances[distances > 0]).sum() / (nodes - 1))

    return lambda sources: [closeness(source) for source in sources]


def elimination_order(matrix: csr_array) -> list[int]:
    """By minimum degree. RoutingKit's own orders need positions, or ignore the added links."""
    system = csc_array(laplacian(csr_array(matrix > 0, dtype=float)) + eye_array(matrix.shape[0]))
    factors = splu(system, permc_spec="MMD_AT_PLUS_A", options={"SymmetricMode": True})
    return [int(node) for node in np.argsort(factors.perm_c)]


def igraph_drops(matrix: csr_array) -> Values:
    """All distances again without each node."""
    graph, nodes = igraph_graph(matrix), matrix.shape[0]

    def efficiency(part: Any) -> float:
        return float(math.fsum(part.harmonic_centrality(normalized=False)) / (nodes * (nodes - 1)))

    intact = efficiency(graph)
    return lambda lost: [intact - efficiency(graph - node) for node in lost]


def scipy_local_efficiency(strengths: NDArray[np.float64]) -> Values:
    """Of a full matrix."""
    nodes = len(strengths)

    def around(node: int) -> float:
        others = np.delete(np.delete(strengths, node, 0), node, 1)
        distances = floyd_warshall(np.divide(1, others, where=others > 0, out=0 * others))
        return float((1 / distances[distances > 0]).sum() / ((nodes - 1) * (nodes - 2)))

    return lambda centres: [around(node) for node in centres]


def networkit_distances(matrix: csr_array) -> Values:
    from networkit.distance import SPSP

    graph = networkit_graph(matrix)

    def closeness(sources: list[int]) -> ArrayLike:
        distance = SPSP(graph, sources).run().getDistances(asarray=True)
        distance[(distance == 0) | (distance > matrix.shape[0])] = np.inf
        return np.asarray((1 / distance).sum(axis=1) / (matrix.shape[0] - 1))

    return closeness


def networkx_distances(matrix: csr_array) -> Values:
    import networkx as nx

    graph = nx.from_scipy_sparse_array(matrix)

    def closeness(source: int) -> float:
        distances = nx.single_source_shortest_path_length(graph, source).values()
        return sum(1 / d for d in distances if d) / (len(graph) - 1)

    return lambda sources: [closeness(source) for source in sources]


def cupy_distances(matrix: csr_array) -> Values:
    """A level is the product of the matrix and a dense block, with one column for each source."""
    import cupy
    from cupyx.scipy.sparse import csr_matrix

    nodes = matrix.shape[0]
    on_gpu = csr_matrix(matrix.astype(np.float32))

    def closeness(sources: list[int]) -> ArrayLike:
        frontier = cupy.zeros((nodes, len(sources)), dtype=bool, order="F")
        frontier[cupy.array(sources), cupy.arange(len(sources))] = True
        seen, total, level = frontier.copy(order="F"), cupy.zeros(len(sources)), 0
        while frontier.any():
            level += 1
            frontier = (on_gpu @ frontier.astype(np.float32) > 0) & ~seen
            seen |= frontier
            total += frontier.sum(axis=0) / level
        return np.asarray(total.get() / (nodes - 1))

    closeness([0])  # CuPy compiles its kernels on first use
    return closeness


def igraph_clustering(matrix: csr_array) -> Values:
    graph = igraph_graph(matrix)
    return lambda nodes: np.array(graph.transitivity_local_undirected(mode="zero"))[nodes]


def networkit_clustering(matrix: csr_array) -> Values:
    from networkit.centrality import LocalClusteringCoefficient

    graph = networkit_graph(matrix)
    return lambda nodes: np.array(LocalClusteringCoefficient(graph, True).run().scores())[nodes]


def networkx_clustering(matrix: csr_array) -> Values:
    import networkx as nx

    graph = nx.from_scipy_sparse_array(matrix)
    return lambda nodes: list(nx.clustering(graph, nodes).values())


def networkx_local_efficiency(matrix: csr_array) -> Values:
    """igraph's has another definition, and NetworKit has none."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(matrix)
    return lambda nodes: [nx.global_efficiency(graph.subgraph(graph[v]).copy()) for v in nodes]
