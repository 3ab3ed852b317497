"""Small random networks of every kind, and slow answers for them on exact fractions."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations

import networkx as nx

KINDS = [
    f"{way} {measure}{demand}"
    for demand in ("", " trips")
    for way in ("undirected", "directed")
    for measure in ("hops", "lengths")
]


@dataclass
class Case:
    graph: nx.Graph
    weighted: bool
    amounts: dict  # by ordered pair
    zones: frozenset = frozenset()
    words: tuple = ()

    @property
    def metric(self):
        if "--demand" in self.words:
            return "demand_efficiency"
        return ("weighted_" if self.weighted else "") + "global_efficiency_original_n"

    def changed(self, without=(), links=()):
        """Without these nodes or links, and with those triples of two ends and a length."""
        graph = self.graph.copy()
        graph.remove_edges_from([item for item in without if isinstance(item, tuple)])
        graph.remove_nodes_from([item for item in without if not isinstance(item, tuple)])
        graph.add_weighted_edges_from(links, weight="length")
        return replace(self, graph=graph)

    def _seen_from(self, source):
        def length(u, _, link):
            return None if u in self.zones and u != source else link["length"]

        return nx.dijkstra_predecessor_and_distance(self.graph, source, weight=length)

    def distances(self):
        rows = {s: self._seen_from(s)[1] for s in self.graph}
        return {(s, t): Fraction(rows[s][t]) for s, t in self.amounts if t in rows.get(s, ())}

    def efficiency(self):
        closeness = sum(self.amounts[pair] / d for pair, d in self.distances().items())
        return Fraction(closeness) / sum(self.amounts.values())

    def link(self, u, v):
        return (u, v) if self.graph.is_directed() else (min(u, v), max(u, v))

    def items(self, links):
        return (
            sorted(self.link(*ends) for ends in self.graph.edges) if links else sorted(self.graph)
        )

    def loads(self, links):
        """Over ordered pairs, from a list of every shortest path."""
        load = dict.fromkeys(self.items(links), Fraction(0))
        for source in self.graph:
            parents, _ = self._seen_from(source)

            def paths_to(v, parents=parents):
                return [[*path, v] for u in parents[v] for path in paths_to(u)] or [[v]]

            for target in parents:
                paths = paths_to(target)
                for path in paths if (source, target) in self.amounts else []:
                    crossed = map(self.link, path, path[1:]) if links else path[1:-1]
                    for item in crossed:
                        load[item] += Fraction(self.amounts[source, target]) / len(paths)
        return load


def random_case(netfray, kind, seed, nodes=11):
    """Also writes its files. Lengths such as 0.1 + 0.2 and 0.3 tie; odd seeds have zones."""
    rng = random.Random(f"{kind} {seed}")
    directed, weighted = kind.startswith("directed"), "lengths" in kind
    links = (nodes + seed % 3 * nodes // 3) * (2 if directed else 1)
    graph = nx.gnm_random_graph(nodes, links, rng, directed)
    written = graph.copy()
    for u, v in graph.edges:
        graph[u][v]["length"] = Fraction(rng.randint(1, 4), 10) if weighted else 1
        written[u][v]["weight"] = float(graph[u][v]["length"])
    words = ["g.graphml", *(["--weights", "length"] if weighted else [])]
    amounts, zones = dict.fromkeys(permutations(graph, 2), 1), frozenset()
    if kind.endswith("trips"):
        amounts = {pair: rng.randint(1, 9) for pair in amounts if rng.random() < 0.4}
        zones = frozenset(rng.sample(range(nodes), 2 * (seed % 2)))
        nx.set_node_attributes(written, dict.fromkeys(zones, 0), "thru_node")
        netfray.write("trips.txt", "".join(f"{s} {t} {w}\n" for (s, t), w in amounts.items()))
        words += ["--demand", "trips.txt"]
    nx.write_graphml(written, netfray.folder / "g.graphml")
    return Case(graph, weighted, amounts, zones, tuple(words))
