"""Small graphs whose answers are known, and random ones against NetworkX."""

import math
import random

import networkx as nx
import pandas as pd
import pytest

PAW = "0-1 0-2 1-2 0-3"


def write(netfray, edges, name="g.txt"):
    lines = [edge.replace("-", " ", 1).replace(":", " ") for edge in edges.split()]
    netfray.write(name, "\n".join(lines) + "\n")
    return name


def write_graph(netfray, graph):
    nx.write_graphml(graph, netfray.folder / "g.graphml")
    return "g.graphml"


@pytest.mark.parametrize(
    ("edges", "values"),
    [
        (
            "0-3 0-4 1-3 1-4 2-3 2-4 3-4",
            dict(path_length=1.3, global_efficiency=0.85, clustering=0.8, local_efficiency=0.9),
        ),
        (
            "0-1 0-2 1-2 3-3 4-4",
            dict(path_length=1, global_efficiency=0.3, clustering=0.6, local_efficiency=0.6),
        ),
        (PAW, dict(local_efficiency=7 / 12, global_efficiency=5 / 6, clustering=7 / 12)),
        (PAW, dict(clustering_degree_ge2=7 / 9, transitivity=3 / 5, nodes_degree_ge2=3)),
        (PAW + " 0-0", dict(local_efficiency=7 / 12, global_efficiency=5 / 6, triangles=1)),
        ("0-1 0-2 0-3", dict(local_efficiency=0, global_efficiency=3 / 4, assortativity=-1)),
        ("0-1 1-2 2-3 3-0", dict(local_efficiency=0, assortativity=None)),
        ("0-1 1-0 1-2 2-0", dict(edges=3, clustering=1)),
        ("0-1 1-2 3-4", dict(global_efficiency=7 / 20, path_length=4 / 3, components=2)),
        ("1-2 2-3", dict(nodes=3, global_efficiency=5 / 6)),
        ("5-6 6-7 5-7 0-1 1-2", dict(path_length=4 / 3, diameter=2)),
        ("0-0", dict(global_efficiency=0, local_efficiency=0, path_length=None, diameter=None)),
    ],
)
def test_known_answers(netfray, backend, edges, values):
    ours = netfray.json("measure", write(netfray, edges), *backend)
    for key, value in values.items():
        assert ours[key] == (None if value is None else pytest.approx(value, rel=1e-14)), key


@pytest.mark.parametrize(
    ("edges", "options", "metric", "value"),
    [
        ("0-1:2 1-2:4 0-2:1", ["length"], "global", 11 / 18),
        ("0-1:2 1-2:4 0-2:1", ["strength"], "global", 22 / 9),
        ("0-1:0 1-2:1", ["strength"], "global", 1 / 3),
        *[
            (
                "0-3:1 0-4:0.5 1-3:0.25 1-4:1 2-3:0.5 2-4:0.25 3-4:0.125",
                ["strength", "--local-form", form],
                "local",
                value,
            )
            for form, value in [("raw", 0.238333), ("bct", 0.306488), ("bct_original", 0.333938)]
        ],
    ],
)
def test_weighted_answers(netfray, edges, options, metric, value):
    ours = netfray.json("measure", write(netfray, edges), "--columns", "1,2", "--weights", *options)
    assert ours[f"weighted_{metric}_efficiency"] == pytest.approx(value, abs=5e-7)


def test_which_n_divides_and_no_nodes_left(netfray):
    netfray.write("order.txt", "3\n0\n1\n2\n")
    metrics = (
        "global_efficiency,global_efficiency_original_n,local_efficiency,path_length,clustering"
    )
    order = ["--by", "order", "--order", "order.txt", "--removed", "1,3,4", "--metrics", metrics]
    curve = netfray.csv("attack", write(netfray, "0-1 0-2 0-3"), *order)
    assert list(curve.nodes) == [3, 1, 0]
    assert list(curve.global_efficiency) == pytest.approx([5 / 6, 0, 0])
    assert list(curve.global_efficiency_original_n) == pytest.approx([5 / 12, 0, 0])
    assert list(curve.local_efficiency) == [0, 0, 0]
    assert list(curve.path_length.isna()) == [False, True, True]
    assert list(curve.clustering.isna()) == [False, False, True]


def test_fractions_are_decimal(netfray):
    netfray("generate", "er", "--nodes", 26475, "--edges", 10, "--out", "g.txt")
    steps = ["--fractions", "0.58,0.1:0.3:0.1,1e-5", "--metrics", "components"]
    curve = netfray.csv("attack", "g.txt", "--by", "random", *steps)
    assert list(curve.fraction) == [1e-5, 0.1, 0.2, 0.3, 0.58]
    assert list(curve.removed) == [0, 2648, 5295, 7943, 15356]


def test_a_partial_order_ends_the_curve(netfray):
    netfray("generate", "ba", "--nodes", 1000, "--out", "g.txt")
    netfray.write("order.txt", "\n".join(map(str, range(25))))
    attack = ["attack", "g.txt", "--by", "order", "--order", "order.txt"]
    assert list(netfray.csv(*attack).removed) == [0, 10, 20, 25]
    assert list(netfray.csv(*attack, "--fractions", "0.01,0.5").removed) == [10, 25]
    assert list(netfray.csv(*attack, "--fractions", "1").removed) == [25]


def reference(graph):
    giant = graph.subgraph(max(nx.connected_components(graph), key=lambda c: (len(c), -min(c))))
    return {
        "global_efficiency": nx.global_efficiency(graph),
        "local_efficiency": nx.local_efficiency(graph),
        "clustering": nx.average_clustering(graph),
        "transitivity": nx.transitivity(graph),
        "triangles": sum(nx.triangles(graph).values()) // 3,
        "path_length": nx.average_shortest_path_length(giant),
        "diameter": nx.diameter(giant),
        "giant_nodes": len(giant),
        "components": nx.number_connected_components(graph),
        "assortativity": nx.degree_assortativity_coefficient(graph),
    }


@pytest.mark.parametrize("seed", range(4))
def test_random_graphs_equal_networkx(netfray, seed):
    graph = nx.gnm_random_graph(60 + seed, 70 + 50 * seed, seed)
    ours = netfray.json("measure", write_graph(netfray, graph), "--per-node", "nodes.csv")
    theirs = reference(graph)
    assert {key: ours[key] for key in theirs} == pytest.approx(theirs, rel=1e-10)

    nodes = pd.read_csv(netfray.folder / "nodes.csv").set_index("node")
    assert nodes.degree.to_dict() == dict(graph.degree)
    assert nodes.triangles.to_dict() == nx.triangles(graph)
    assert nodes.clustering.to_dict() == pytest.approx(nx.clustering(graph))
    local = {v: nx.global_efficiency(graph.subgraph(graph[v])) for v in graph}
    assert nodes.local_efficiency.to_dict() == pytest.approx(local)
    closeness = nodes.mean_inverse_distance * (len(graph) - 1)
    assert closeness.to_dict() == pytest.approx(nx.harmonic_centrality(graph))
    components = sorted(nx.connected_components(graph), key=lambda c: (-len(c), min(c)))
    assert [set(group.index) for _, group in nodes.groupby("component")] == components

    degrees = {row["degree"]: row for row in ours["degrees"]}
    counts = {k: count for k, count in enumerate(nx.degree_histogram(graph)) if count}
    assert {k: row["count"] for k, row in degrees.items()} == counts
    for k, mean in nx.average_degree_connectivity(graph).items():
        assert degrees[k]["neighbour_degree"] == (pytest.approx(mean) if k else None)


@pytest.mark.parametrize("seed", range(8))
def test_robustness_equals_brute_force(netfray, seed):
    graph = nx.gnm_random_graph(24, 20 + 6 * seed, seed)
    by = random.Random(seed).choice(["random", "degree_initial", "localized"])
    steps = ["--fractions", "0,0.5", "--seed", seed, "--out", "out", "--no-report"]
    netfray("attack", write_graph(netfray, graph), "--by", by, *steps)
    ours = netfray.table("robustness").iloc[0]
    order = list(pd.read_csv(netfray.folder / "out" / ours.order_file).node)

    left = [graph.subgraph(order[k:]) for k in range(25)]
    efficiency = [nx.global_efficiency(rest) * len(rest) * (len(rest) - 1) for rest in left]
    giant = [max(map(len, nx.connected_components(rest)), default=0) for rest in left]
    first = next(k for k, value in enumerate(efficiency) if value <= efficiency[0] / 2)
    assert ours.removed_to_half_efficiency == first
    assert ours.robustness == pytest.approx(sum(giant[1:]) / 24**2)
    assert ours.removed_to_giant_50 == next(k for k, size in enumerate(giant) if size <= 12)


def test_vulnerability_is_ranked_by_name(netfray):
    file = write(netfray, "a-hub b-hub c-hub a-b")
    nodes = netfray.csv("vulnerability", file)
    assert list(nodes.columns) == ["node", "efficiency_drop", "paths"]
    assert list(nodes.node) == ["hub", "a", "b", "c"]
    assert list(nodes.efficiency_drop) == pytest.approx([8 / 12, 5 / 12, 5 / 12, 4 / 12])
    links = netfray.csv("vulnerability", file, "--remove", "links")
    assert list(links.iloc[0]) == ["c", "hub", pytest.approx(4 / 12), "undirected hops"]


def test_rescaled_observables_equal_their_definitions(netfray):
    graph = nx.powerlaw_cluster_graph(300, 2, 0.5, seed=1)
    ours = netfray.json("renormalize", write_graph(netfray, graph), "--thresholds", "3")
    level = graph.subgraph(v for v, k in graph.degree if k > 3)
    nodes = pd.DataFrame(
        {
            "k": dict(level.degree),
            "c": nx.clustering(level),
            "knn": nx.average_neighbor_degree(level),
        }
    )
    nodes["z"] = nodes.k / nodes.k.mean()
    linked = nodes[nodes.k > 0]
    bins = linked.groupby(linked.z.map(lambda z: math.floor(2 * math.log2(z))))
    for row, (number, members) in zip(ours["rescaled"], bins, strict=True):
        assert (row["bin"], row["count"]) == (number, len(members))
        assert row["z"] == pytest.approx(members.z.mean())
        assert row["cumulative"] == pytest.approx((nodes.k >= members.k.mean()).mean())
        scale = nodes.k.mean() / (nodes.k**2).mean()
        assert row["neighbour_degree"] == pytest.approx(members.knn.mean() * scale)
        clustered = members[members.k >= 2].c
        assert row["clustering"] == (pytest.approx(clustered.mean()) if len(clustered) else None)


def test_a_power_of_two_opens_its_bin(netfray):
    ring = netfray.json("renormalize", write_graph(netfray, nx.cycle_graph(49)))
    assert [(row["bin"], row["z"]) for row in ring["rescaled"]] == [(0, 1)]
    assert ring["self_similarity"][0]["verdict"] is None
    assert "three" in ring["self_similarity"][0]["reason"]


def test_small_random_graphs_are_not_called_self_similar(netfray):
    networks = [{"model": "er", "nodes": 1000, "edges": 3000}, {"model": "ba", "nodes": 1000}]
    networks.append({"model": "s1", "nodes": 3000})
    netfray.run({"realizations": 20, "networks": networks, "analyses": [{"kind": "renormalize"}]})
    table = netfray.table("self_similarity")
    random, geometric = table[table.network != "s1"], table[table.network == "s1"]
    assert (random.ratio <= 0.8).sum() > 5
    assert set(random.verdict.dropna()) == {"not self-similar"}
    assert geometric.verdict.notna().all()


def test_a_weighted_triangle_needs_no_word_on_its_shape(netfray):
    netfray.write("g.txt", "0 1 2\n1 2 4\n0 2 1\n")
    found = netfray.json("measure", "g.txt", "--weights", "length")
    assert found["weighted_global_efficiency"] == pytest.approx(11 / 18, rel=1e-14)


def test_ends_that_count_up_are_no_ids_where_the_third_column_is_the_weight(netfray):
    netfray.write("g.txt", "\n".join(f"{v} {(v + 2) % 11} {1 + v % 7}" for v in range(11)))
    assert netfray.json("measure", "g.txt", "--weights", "length")["edges"] == 11
