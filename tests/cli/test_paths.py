"""Directions and lengths, against NetworkX on exact fractions, so that its ties are true ones."""

import json
import random
from fractions import Fraction
from itertools import permutations

import networkx as nx
import pandas as pd
import pytest

KINDS = ["directed hops", "directed lengths", "undirected lengths"]
CASES = [(kind, seed) for kind in KINDS for seed in range(3)]


def random_network(netfray, kind, seed, nodes=14):
    """Gives the graph, and the words that read it. Lengths such as 0.1 + 0.2 and 0.3 tie."""
    rng = random.Random(seed)
    directed = kind.startswith("directed")
    graph = nx.gnm_random_graph(
        nodes, (nodes + seed * nodes // 2) * (2 if directed else 1), seed, directed
    )
    written = graph.copy()
    for u, v in graph.edges:
        length = Fraction(rng.randint(1, 4), 10) if kind.endswith("lengths") else 1
        graph[u][v].update(length=length, strength=float(1 / length))
        written[u][v]["weight"] = float(length)
    nx.write_graphml(written, netfray.folder / "g.graphml")
    return graph, ["g.graphml", *(["--weights", "length"] if kind.endswith("lengths") else [])]


def distances(graph, weight="length"):
    rows = nx.all_pairs_dijkstra_path_length(graph, weight=weight)
    return {(s, t): Fraction(d) for s, row in rows for t, d in row.items() if s != t}


def closeness(graph, weight="length"):
    return sum(1 / d for d in distances(graph, weight).values())


def efficiency(graph, weight, nodes=None):
    nodes = len(graph) if nodes is None else nodes
    return float(closeness(graph, weight) / max(nodes * (nodes - 1), 1))


def components(graph):
    find = nx.strongly_connected_components if graph.is_directed() else nx.connected_components
    return sorted(find(graph), key=lambda nodes: (-len(nodes), min(nodes))) or [set()]


def local_efficiency(graph, weight):
    return {v: efficiency(graph.subgraph(set(nx.all_neighbors(graph, v))), weight) for v in graph}


def mean(values):
    return float(sum(values) / len(values)) if values else None


def metrics(graph, original, weighted):
    links = graph.to_undirected()
    giant = graph.subgraph(components(graph)[0])
    found = {
        "edges": graph.size(),
        "components": len(components(graph)),
        "giant_nodes": len(giant),
        "weak_giant_nodes": len(components(links)[0]),
        "max_degree": max(k for _, k in graph.degree),
        "nodes_degree_ge2": sum(k >= 2 for _, k in graph.degree),
        "triangles": sum(nx.triangles(links).values()) // 3,
        "reciprocity": mean([graph.has_edge(v, u) for u, v in graph.edges]),
        "clustering": nx.average_clustering(graph),
    }
    if weighted:
        found["weighted_clustering"] = nx.average_clustering(graph, weight="strength")
    for prefix, weight in [("", None), *([("weighted_", "length")] if weighted else [])]:
        inside = distances(giant, weight).values()
        found |= {
            f"{prefix}global_efficiency": efficiency(graph, weight),
            f"{prefix}global_efficiency_original_n": efficiency(graph, weight, original),
            f"{prefix}local_efficiency": mean(local_efficiency(graph, weight).values()),
            f"{prefix}path_length": mean(inside),
            f"{prefix}diameter": float(max(inside)) if inside else None,
        }
    return found


def without(graph, items, remove):
    rest = graph.copy()
    (rest.remove_nodes_from if remove == "nodes" else rest.remove_edges_from)(items)
    return rest


def items_in(table, remove):
    return list(table.node if remove == "nodes" else zip(table.source, table.target, strict=True))


def attack(netfray, *options):
    ours = netfray.json("attack", *options, "--out", "out", "--no-report")
    (figures,) = ours["robustness"]
    return ours["attack"], figures, pd.read_csv(netfray.folder / "out" / figures["order_file"])


def drops(graph, remove):
    intact = closeness(graph)
    items = graph.nodes if remove == "nodes" else graph.edges
    return {item: intact - closeness(without(graph, [item], remove)) for item in items}


def betweenness(graph, remove):
    find = nx.betweenness_centrality if remove == "nodes" else nx.edge_betweenness_centrality
    return find(graph, normalized=False, weight="length")


def test_the_worked_examples(netfray, backend):
    netfray.write("line.txt", "0 1\n1 2\n")
    ours = netfray.json("measure", "line.txt", "--directed", *backend)
    assert ours["global_efficiency"] == pytest.approx(5 / 12, rel=1e-15)
    assert (ours["paths"], ours["read"]["directed"]) == ("directed hops", True)

    netfray.write("tie.csv", "source,target,weight\n0,1,0.1\n1,2,0.2\n0,2,0.3\n")
    tie = ["tie.csv", "--weights", "length", *backend]
    netfray("measure", *tie, "--metrics", "betweenness", "--per-node", "nodes.csv")
    assert list(pd.read_csv(netfray.folder / "nodes.csv").betweenness) == [0, 0.5, 0]
    netfray.write("long.csv", "source,target,weight\nA,B,1\nB,C,1\nA,C,100\n")
    for network, ends in [(tie, [0, 2]), (["long.csv", *tie[1:]], ["A", "C"])]:
        last = netfray.csv("vulnerability", *network, "--remove", "links").iloc[-1]
        assert list(last) == [*ends, 0, "undirected lengths"]


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_each_node(netfray, backend, kind, seed):
    graph, network = random_network(netfray, kind, seed, 20)
    netfray("measure", *network, "--metrics", "betweenness", "--per-node", "nodes.csv", *backend)
    nodes = pd.read_csv(netfray.folder / "nodes.csv").set_index("node")
    theirs = {
        "degree": dict(graph.degree),
        "clustering": nx.clustering(graph),
        "triangles": nx.triangles(graph.to_undirected()),
        "local_efficiency": local_efficiency(graph, None),
        "betweenness": betweenness(graph, "nodes"),
        "component": {v: i for i, part in enumerate(components(graph), 1) for v in part},
    }
    if graph.is_directed():
        theirs |= {"in_degree": dict(graph.in_degree), "out_degree": dict(graph.out_degree)}
    outward = {"mean_inverse_distance": distances(graph, None)}
    if kind.endswith("lengths"):
        outward["weighted_mean_inverse_distance"] = distances(graph)
        theirs["strength"] = dict(graph.degree(weight="strength"))
        theirs["weighted_clustering"] = nx.clustering(graph, weight="strength")
        theirs["weighted_local_efficiency"] = local_efficiency(graph, "length")
    for column, pairs in outward.items():
        theirs[column] = {
            v: float(sum(1 / d for (s, _), d in pairs.items() if s == v) / 19) for v in graph
        }
    for column, values in theirs.items():
        assert nodes[column].to_dict() == pytest.approx(values, rel=1e-12), column
    assert set(nodes.paths) == {kind}


@pytest.mark.parametrize("remove", ["nodes", "links"])
@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_a_whole_attack(netfray, backend, kind, seed, remove):
    graph, network = random_network(netfray, kind, seed)
    weighted = kind.endswith("lengths")
    names = ",".join(metrics(graph, 14, weighted))
    options = ["--by", "random", "--remove", remove, "--fractions", "0:0.8:0.2", "--metrics", names]
    curve, figures, order = attack(netfray, *network, *options, *backend)
    order = items_in(order, remove)
    left = [without(graph, order[:k], remove) for k in range(len(order) + 1)]
    for row in curve:
        theirs = metrics(left[row["removed"]], 14, weighted)
        for key, value in theirs.items():
            assert row[key] == (None if value is None else pytest.approx(value, rel=1e-12)), key
        assert row["paths"] == figures["paths"] == kind

    giant = [len(components(rest)[0]) for rest in left]
    assert figures["robustness"] == pytest.approx(mean(giant[1:]) / 14)
    assert figures["removed_to_giant_50"] == next(k for k, size in enumerate(giant) if size <= 7)
    half = closeness(graph) / 2
    halving = next(k for k, rest in enumerate(left) if closeness(rest) <= half)
    assert figures["removed_to_half_efficiency"] == halving


@pytest.mark.parametrize("remove", ["nodes", "links"])
@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_vulnerability(netfray, kind, seed, remove):
    graph, network = random_network(netfray, kind, seed)
    ours = netfray.csv("vulnerability", *network, "--remove", remove)
    theirs = {item: float(drop / (14 * 13)) for item, drop in drops(graph, remove).items()}
    found = dict(zip(items_in(ours, remove), ours.efficiency_drop, strict=True))
    assert found == pytest.approx(theirs, rel=1e-11, abs=0)
    assert ours.efficiency_drop.is_monotonic_decreasing


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("by", "remove", "score"),
    [
        ("betweenness_recalculated", "nodes", betweenness),
        ("betweenness_recalculated", "links", betweenness),
        ("efficiency_greedy", "nodes", drops),
        ("efficiency_greedy", "links", drops),
        ("degree_recalculated", "nodes", lambda graph, _: dict(graph.degree)),
    ],
)
def test_each_removal_is_a_best_one(netfray, kind, by, remove, score):
    graph, network = random_network(netfray, kind, 1, 10)
    *_, order = attack(netfray, *network, "--by", by, "--remove", remove, "--removed", 0)
    for item in items_in(order, remove):
        scores = score(graph, remove)
        assert float(scores[item]) == pytest.approx(float(max(scores.values())), rel=1e-11)
        graph = without(graph, [item], remove)


def test_what_has_no_directed_meaning_takes_the_skeleton_and_says_so(netfray):
    graph, network = random_network(netfray, "directed hops", 2, 30)
    ours = netfray("measure", *network, "--json")
    skeleton = netfray.json("measure", *network, "--no-directed")
    for metric in ("triangles", "transitivity", "assortativity"):
        assert json.loads(ours.stdout)[metric] == pytest.approx(skeleton[metric], rel=1e-13)
        assert metric in ours.stderr
    assert "reciprocity" not in skeleton

    levels = ["renormalize", *network, "--thresholds", "0,6"]
    assert netfray(*levels).stdout == netfray(*levels, "--no-directed").stdout
    assert "directions ignored for thresholding" in netfray(*levels).stderr

    links = graph.to_undirected()
    *_, order = attack(netfray, *network, "--by", "core_hd", "--removed", 0)
    core = nx.k_core(links, 2)
    assert core.degree[order.node[0]] == max(k for _, k in core.degree)
    for by in ("core_hd", "collective_influence", "localized"):
        assert f"ignored for the order of {by}" in netfray("attack", *network, "--by", by).stderr


def test_the_toolboxs_directed_local_efficiency(netfray, backend):
    """By the formula of its efficiency_wei, in the modified form."""
    graph, network = random_network(netfray, "directed lengths", 2)
    for *_, link in graph.edges(data=True):
        link["root"] = float(link["length"]) ** (1 / 3)
    values = []
    for v in graph:
        around = set(nx.all_neighbors(graph, v))
        arcs = {u: [graph.edges[e] for e in [(u, v), (v, u)] if e in graph.edges] for u in around}
        mass = {u: sum(1 / arc["root"] for arc in arcs[u]) for u in around}
        inside = distances(graph.subgraph(around), "root")
        pairs = sum(len(arcs[a]) * len(arcs[b]) for a, b in permutations(around, 2))
        values.append(sum(mass[a] * mass[b] / d for (a, b), d in inside.items()) / max(pairs, 1))
    ours = netfray.json("measure", *network, "--local-form", "bct", *backend)
    assert ours["weighted_local_efficiency"] == pytest.approx(mean(values), rel=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_estimates_cover_and_reach_the_error_asked_for(netfray, kind):
    _, network = random_network(netfray, kind, 2, 700)
    prefix = "weighted_" if kind.endswith("lengths") else ""
    names = [prefix + name for name in ("global_efficiency", "path_length", "diameter")]
    measure = ["measure", *network, "--metrics", ",".join(names)]
    exact = netfray.json(*measure)
    rows = pd.DataFrame(netfray.json(*measure, "--sources", 64, "--realizations", 60)["measure"])
    precise = netfray.json(*measure, "--error", 0.004)
    for name in names[:2]:
        assert rows[name].nunique() == 60
        assert (
            (rows[f"{name}_low"] <= exact[name]) & (exact[name] <= rows[f"{name}_high"])
        ).mean() > 0.88
        assert precise[f"{name}_high"] <= precise[name] * 1.004
    assert rows[names[2]].max() <= exact[names[2]]
    assert set(rows[f"{names[2]}_is"]) == {"lower bound"}


def test_lengths_and_directions_are_told_everywhere(netfray):
    _, network = random_network(netfray, "directed lengths", 1)
    printed = [line.split()[0] for line in netfray("measure", *network).stdout.splitlines()]
    assert printed.index("weighted_global_efficiency") < printed.index("global_efficiency")
    assert printed[-1] == "paths"
    curve = netfray.csv("attack", *network, "--by", "random", "--out", "out")
    assert {"global_efficiency_original_n", "weighted_global_efficiency_original_n"} < set(curve)
    assert [*curve].index("weighted_local_efficiency") < [*curve].index("global_efficiency")
    assert set(netfray.table("attack_summary").paths) == {"directed lengths"}
    assert "directed lengths" in (netfray.folder / "out/report.html").read_text()
    hops = netfray.csv("attack", *network, "--by", "random", "--metrics", "global_efficiency")
    assert set(hops.paths) == {"directed hops"}


@pytest.mark.parametrize("kind", KINDS)
def test_ranks_and_parts_change_no_digit(netfray, mpirun, kind):
    _, (file, *weights) = random_network(netfray, kind, 1, 1200)
    config = {
        "networks": [{"file": file, **({"weights": "length"} if weights else {})}],
        "analyses": [
            {"kind": "measure", "per_node": True},
            {"kind": "attack", "by": "degree_initial", "removed": [0, 9], "sources": 600},
        ],
    }
    netfray.run(config, "whole", "--threads", 1)
    netfray.run(config, "parts", "--save-every", 1e-4, launcher=mpirun(2))
    assert netfray.tables("parts") == netfray.tables("whole")
