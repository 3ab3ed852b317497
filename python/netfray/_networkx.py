"""The NetworkX backend: ``nx.global_efficiency(G, backend="netfray")``.

Each function has the signature, results and exceptions of NetworkX's own. This module imports
neither NumPy nor pandas, which would take longer than most calls.
"""

import json
import math
from array import array
from collections.abc import Hashable, Iterator, Mapping, Sequence
from inspect import signature
from numbers import Integral, Real
from typing import Any

import networkx as nx

from . import _engine
from ._watch import Watch

_SIMPLE_GRAPHS_ONLY = {"average_clustering", "clustering", "transitivity", "triangles"}
_UNDIRECTED_ONLY = {"global_efficiency", "local_efficiency", "transitivity", "triangles"}
_METHODS = {None, "unweighted", "dijkstra", "bellman-ford"}
_FEWEST_NODES = 50


def can_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
    """True, or why the result would differ from NetworkX's."""
    call = _arguments(name, args, kwargs)
    graph = call["G"]
    # Otherwise NetworkX would now warn of a cached copy, though convert_from_nx makes none.
    (getattr(graph, "__networkx_cache__", None) or {}).get("backends", {}).pop("netfray", None)
    if graph.is_directed() and (name in _UNDIRECTED_ONLY or call.get("endpoints")):
        return "the graph is directed"
    if graph.is_multigraph() and name in _SIMPLE_GRAPHS_ONLY:
        return "the graph is a multigraph"
    if name == "local_efficiency" and any(v in graph[v] for v in graph):
        return "a self-loop puts a node in its own neighbourhood"
    for key in ("sp", "e", "k"):
        if call.get(key) is not None:
            return f"{key} is not supported"
    if call.get("method") not in _METHODS:
        return f"the method {call['method']} is not supported"
    return call.get("weight") is None or _can_weigh(name, graph, call["weight"])


def _can_weigh(name: str, graph: nx.Graph, weight: Any) -> bool | str:
    if callable(weight):
        return "a function as the weight is not supported"
    if not all(isinstance(w, Real) and 1e-100 < float(w) < 1e100 for w in _weights(graph, weight)):
        return "a weight is not a number from 1e-100 to 1e100"
    if name.endswith("clustering") and any(v in graph[v] for v in graph):
        return "a self-loop's weight may be the greatest"
    return True


def _weights(graph: nx.Graph, weight: Hashable) -> Iterator[Any]:
    return (w for *_, w in graph.edges(data=weight, default=1))


def should_run(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> bool | str:
    """True, or why NetworkX would be as fast. It is asked only if no backend is named."""
    call = _arguments(name, args, kwargs)
    if call.get("nodes") is not None:
        return "netfray would count at every node"
    return len(call["G"]) >= _FEWEST_NODES or "the graph is small"


def _arguments(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Mapping[str, Any]:
    return signature(globals()[name]).bind(*args, **kwargs).arguments


def convert_from_nx(graph: nx.Graph, *_: Any, **__: Any) -> nx.Graph:
    """Each call reads the graph afresh, so that no copy can go stale."""
    return graph


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


class _Network:
    """A graph in the engine, with its nodes numbered in NetworkX's order."""

    def __init__(self, graph: nx.Graph, weight: Hashable = None, meaning: str = "length") -> None:
        place = {node: i for i, node in enumerate(graph)}
        directed = graph.is_directed()
        self._names = list(map(str, range(len(place))))
        self._ends = array("I")
        self._weights = None
        self._options: dict[str, bool | str] = {"directed": directed}
        if weight is None or not graph.size():
            for node, neighbours in graph.adjacency():
                u = place[node]
                for v in map(place.__getitem__, neighbours):
                    if directed or u < v:
                        self._ends.append(u)
                        self._ends.append(v)
        else:
            self._ends.extend(place[end] for edge in graph.edges() for end in edge)
            self._weights = array("d", map(float, _weights(graph, weight)))
            self._options |= {"weights": meaning, "duplicates": "min"}

    def config(self, *analyses: Mapping[str, Any]) -> _engine.Config:
        settings = {k: v for k, v in nx.config.backends.netfray.items() if v is not None}
        text = json.dumps({**settings, "networks": [{}], "analyses": analyses})
        config = _engine.parse_config(text, "")
        config.set_network(
            0, self._names, self._ends, self._weights, self._options, _engine.Listing.PLAIN
        )
        return config

    def measure(self, metric: str) -> Any:
        with Watch(quiet=True) as watch:
            config = self.config({"kind": "measure", "metrics": [metric]})
            return _engine.run(config, None, watch)[0]["measure"][metric][0]

    def distance(self, metric: str) -> Any:
        """A metric of paths, by the lengths if there are any."""
        return self.measure(metric if self._weights is None else f"weighted_{metric}")


def _mean(graph: nx.Graph, metric: str) -> float:
    """The metric, or 0 where it is undefined."""
    return (_Network(graph).measure(metric) or 0.0) if graph else 0.0


def _if_connected(graph: nx.Graph, weight: Hashable, metric: str, otherwise: str) -> Any:
    network = _Network(graph, weight)
    if network.measure("components") > 1:
        raise nx.NetworkXError(otherwise)
    return network.distance(metric) or 0


def _at_nodes(graph: nx.Graph, nodes: Any, weight: Hashable, column: int) -> Any:
    """The triangles, or the clustering, of the nodes asked for."""
    found = {}
    if graph:
        with Watch(quiet=True) as watch:
            rows = _engine.triangles(_Network(graph, weight, "strength").config(), watch)
        found = {node: row[column] or 0 for node, row in zip(graph, rows, strict=True)}
    if nodes in graph:
        return found[nodes]
    return found if nodes is None else {node: found[node] for node in graph.nbunch_iter(nodes)}


def global_efficiency(G: nx.Graph) -> float:
    return _mean(G, "global_efficiency")


def local_efficiency(G: nx.Graph) -> float:
    if not G:
        raise ZeroDivisionError("division by zero")
    return _mean(G, "local_efficiency")


def harmonic_diameter(G: nx.Graph, sp: None = None, *, weight: Hashable = None) -> float:
    if len(G) < 2:
        return math.nan
    efficiency = _Network(G, weight).distance("global_efficiency")
    return 1 / efficiency if efficiency else math.inf


def average_shortest_path_length(
    G: nx.Graph, weight: Hashable = None, method: str | None = None
) -> Any:
    if not G:
        raise nx.NetworkXPointlessConcept(
            "the null graph has no paths, thus there is no average shortest path length"
        )
    apart = "Graph is not strongly connected." if G.is_directed() else "Graph is not connected."
    return _if_connected(G, None if method == "unweighted" else weight, "path_length", apart)


def diameter(G: nx.Graph, e: None = None, usebounds: bool = False, weight: Hashable = None) -> Any:
    if not G:
        return max(G)  # the same ValueError
    if G.is_directed():
        apart = "Found infinite path length because the digraph is not strongly connected"
    elif usebounds is True:
        apart = "Cannot compute metric because graph is not connected."
    else:
        apart = "Found infinite path length because the graph is not connected"
    longest = _if_connected(G, weight, "diameter", apart)
    whole = weight is not None and all(isinstance(w, Integral) for w in _weights(G, weight))
    return int(longest) if whole else longest


def transitivity(G: nx.Graph) -> float:
    return _mean(G, "transitivity")


def triangles(G: nx.Graph, nodes: Any = None) -> Any:
    return _at_nodes(G, nodes, None, 0)


def clustering(G: nx.Graph, nodes: Any = None, weight: Hashable = None) -> Any:
    return _at_nodes(G, nodes, weight, 1)


def average_clustering(
    G: nx.Graph, nodes: Any = None, weight: Hashable = None, count_zeros: bool = True
) -> Any:
    values = [value for value in clustering(G, nodes, weight).values() if count_zeros or value]
    return sum(values) / len(values)


def betweenness_centrality(
    G: nx.Graph,
    k: None = None,
    normalized: bool = True,
    weight: Hashable = None,
    endpoints: bool = False,
    seed: Any = None,
) -> dict[Hashable, float]:
    if not G:
        return {}
    with Watch(quiet=True) as watch:
        scores = dict(zip(G, _engine.betweenness(_Network(G, weight).config(), watch), strict=True))
    if endpoints:
        for component in nx.connected_components(G, backend="networkx"):
            for node in component:
                scores[node] += len(component) - 1
    others = len(G) if endpoints else len(G) - 1
    pairs = (math.perm if G.is_directed() else math.comb)(others, 2) if normalized else 1
    return {node: score / max(pairs, 1) for node, score in scores.items()}
