"""Embedding, routing and renormalization, against the formulas written out for all pairs."""

import json
import re
import sys
from itertools import permutations
from subprocess import check_output

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import zeta
from scipy.stats import mannwhitneyu

CIRCLE = ["--coordinates", "true.inf_coord"]


class Circle:
    def __init__(self, file):
        self.beta, self.mu = (
            float(re.search(f"{key}: (.*)", file.read_text())[1])
            for key in ("(?:alpha|beta)", "mu")
        )
        rows = pd.read_csv(file, sep="\t", comment="#", header=None)
        self.nodes, self.kappa, self.theta = list(rows[0]), rows[1].to_numpy(), rows[2].to_numpy()
        self.apart = np.pi - abs(np.pi - abs(self.theta[:, None] - self.theta))
        self.x = len(rows) * self.apart / (2 * np.pi * self.mu * np.outer(self.kappa, self.kappa))
        np.fill_diagonal(self.x, np.inf)
        self.p = 1 / (1 + self.x**self.beta)

    def links(self, graph):
        return nx.to_numpy_array(graph, self.nodes) > 0

    def routes(self, graph):
        """Success and stretch, message by message."""
        r = 2 * np.log(len(self.nodes) / (np.pi * self.mu * self.kappa.min() * self.kappa)).clip(0)
        far = (
            np.cosh(r[:, None] - r)
            + 2 * np.outer(np.sinh(r), np.sinh(r)) * np.sin(self.apart / 2) ** 2
        )
        np.fill_diagonal(far, 0)
        giant = graph.subgraph(max(nx.connected_components(graph), key=len)).copy()
        distances = dict(nx.shortest_path_length(giant))
        stretches = []
        for source, target in permutations(giant, 2):
            way = [source]
            while way[-1] != target and way[-1] not in way[:-1]:
                way.append(min(sorted(giant[way[-1]]), key=far[target].__getitem__))
            if way[-1] == target:
                stretches.append((len(way) - 1) / distances[source][target])
        return len(stretches) / len(giant) / (len(giant) - 1), np.mean(stretches)


def draw(netfray, nodes, *options):
    netfray(
        "generate",
        "s1",
        "--nodes",
        nodes,
        *options,
        "--out",
        "g.txt",
        "--coordinates-out",
        "true.inf_coord",
    )
    graph = nx.read_edgelist(netfray.folder / "g.txt", nodetype=int)
    graph.add_nodes_from(range(nodes))
    return graph, Circle(netfray.folder / "true.inf_coord")


def embed(netfray, *options):
    fit = netfray.json("embed", "g.txt", "--coordinates-out", "map.inf_coord", *options)
    return fit, Circle(netfray.folder / "map.inf_coord")


@pytest.mark.parametrize("beta, gamma, degree", [(1.5, 2.7, 12), (2.5, 3.2, 8), (4, 2.3, 10)])
def test_a_drawn_geometry_is_found_again(netfray, beta, gamma, degree):
    graph, true = draw(netfray, 1500, "--beta", beta, "--gamma", gamma, "--mean-degree", degree)
    fit, found = embed(netfray)
    assert set(found.nodes) == max(nx.connected_components(graph), key=len)
    assert fit["nodes"] + fit["nodes_left_out"] == 1500
    assert (found.beta, found.mu) == (fit["beta"], fit["mu"])
    assert fit["beta"] == pytest.approx(beta, rel=0.1)
    links = found.links(graph)
    assert np.sqrt(np.mean((found.p.sum(0) - links.sum(0)) ** 2)) < 0.2
    likelihood = (np.log1p(-found.p[~links]).sum() + np.log(found.p[links]).sum()) / 2
    assert fit["log_likelihood"] == pytest.approx(likelihood, rel=2e-3)
    turns = [np.sin(theta[:, None] - theta) > 0 for theta in (found.theta, true.theta[found.nodes])]
    assert abs(np.mean(turns[0] == turns[1]) - 0.5) > 0.4
    assert fit["twin_clustering"] == pytest.approx(fit["clustering_degree_ge2"], abs=0.02)

    for row in fit["connection"][1:]:
        inside = (found.x >= row["distance"] / 1.5) & (found.x < row["distance"] / 0.75)
        assert (row["pairs"], row["links"]) == (inside.sum() / 2, (inside & links).sum() / 2)
    twin = netfray.json("generate", "s1", "--coordinates", "map.inf_coord", "--out", "twin.txt")
    assert twin["edges"] == pytest.approx(fit["edges"], rel=0.05)


def test_every_back_end_finds_the_same_coordinates(netfray, backend):
    draw(netfray, 70, "--beta", 3)
    embed(netfray, "--threads", 1, "--backend", "cpu", "--out", "one", "--no-report")
    embed(netfray, "--threads", 3, *backend, "--out", "other", "--no-report")
    assert netfray.tables("one") == netfray.tables("other")


@pytest.mark.parametrize(
    "seed, shape", [(1, "--beta 1.5"), (2, "--alpha 8 --gamma 2.1"), (3, "--beta 6 --gamma 9")]
)
def test_greedy_routes_follow_an_attack(netfray, backend, seed, shape):
    graph, true = draw(netfray, 90, "--seed", seed, *shape.split())
    order = np.random.default_rng(seed).permutation(90).tolist()
    netfray.write("order.txt", "".join(f"{v}\n" for v in order))
    attack = [
        "attack",
        "g.txt",
        *CIRCLE,
        "--by",
        "order",
        "--order",
        "order.txt",
        "--removed",
        "0,20,90",
    ]
    curve = netfray.csv(*attack, "--metrics", "greedy_success,greedy_stretch", *backend)
    for row in curve[:2].itertuples():
        expected = true.routes(graph.subgraph(order[row.removed :]))
        assert (row.greedy_success, row.greedy_stretch) == pytest.approx(expected, rel=1e-12)
    assert np.isnan(curve.greedy_success[2])


def test_sampled_targets_have_intervals_that_cover(netfray):
    draw(netfray, 600, "--beta", 1.6)
    measure = ["measure", "g.txt", *CIRCLE, "--metrics", "greedy_success,greedy_stretch"]
    exact = netfray.json(*measure)
    rows = pd.DataFrame(netfray.json(*measure, "--sources", 60, "--realizations", 400)["measure"])
    for name in ("greedy_success", "greedy_stretch"):
        assert rows[name].nunique() > 30
        assert (
            (rows[f"{name}_low"] <= exact[name]) & (exact[name] <= rows[f"{name}_high"])
        ).mean() > 0.92
    precise = netfray.json(*measure, "--error", 1e-4)
    assert precise["greedy_success"] == exact["greedy_success"]


def test_held_out_links_are_ranked_among_the_absent(netfray):
    graph, _ = draw(netfray, 400, "--beta", 2.5, "--mean-degree", 10)
    fit, found = embed(netfray, "--hold-out", 0.2)
    whole = found.links(graph)
    graph.remove_edges_from((int(row["source"]), int(row["target"])) for row in fit["held_out"])
    seen = found.links(graph)
    assert (
        fit["hidden_links"] == (whole & ~seen).sum() / 2 == pytest.approx(whole.sum() / 10, rel=0.1)
    )
    assert fit["edges"] == seen.sum() / 2
    degrees = np.outer(seen.sum(0), seen.sum(0))
    for key, score in (("hidden_auc", -found.x), ("hidden_auc_degrees", degrees)):
        hidden, absent = score[np.triu(whole & ~seen, 1)], score[np.triu(~whole, 1)]
        assert fit[key] == pytest.approx(
            mannwhitneyu(hidden, absent).statistic / hidden.size / absent.size
        )
    assert fit["hidden_auc"] > fit["hidden_auc_degrees"] + 0.1


@pytest.mark.parametrize("block", [2, 3])
def test_layers_merge_neighbours_and_keep_the_clustering(netfray, block):
    graph, _ = draw(netfray, 2000, "--beta", 2.5, "--gamma", 2.8)
    results = netfray.json("renormalize", "g.txt", *CIRCLE, "--on", "geometry", "--block", block)
    layers = pd.DataFrame(results["renormalize"])
    assert list(layers.layer) == list(range({2: 5, 3: 3}[block]))
    for row in layers.itertuples():
        size = block**row.layer  # drawn nodes are numbered by angle
        layer = nx.empty_graph(-(-2000 // size))
        layer.add_edges_from(
            (u // size, v // size) for u, v in graph.edges if u // size != v // size
        )
        assert (row.nodes, row.edges) == (len(layer), layer.size())
        assert row.clustering == pytest.approx(nx.average_clustering(layer))
    assert np.ptp(layers.clustering_degree_ge2) < 0.08
    assert results["self_similarity"][0]["verdict"] == "self-similar"


def test_an_embedded_network_has_all_that_a_drawn_one_has(netfray):
    draw(netfray, 500, "--beta", 2.5)
    fit, _ = embed(netfray)
    networks = [
        {"name": "fitted", "file": "g.txt", "embed": True},
        {"name": "given", "file": "g.txt", "coordinates": "map.inf_coord"},
    ]
    analyses = [
        {"kind": "measure", "nulls": 1},
        {"kind": "attack", "by": "localized_arc", "fractions": [0, 0.1, 1]},
        {"kind": "renormalize", "on": "kappa"},
        {"kind": "renormalize", "on": "geometry"},
        {"kind": "embed", "networks": "fitted"},
    ]
    netfray.run({"networks": networks, "analyses": analyses})
    measured = netfray.table("measure")
    assert list(measured.nodes) == [fit["nodes"]] * 2
    assert list(measured.greedy_success) == pytest.approx([fit["greedy_success"]] * 2)
    assert list(netfray.table("embed").beta) == pytest.approx([fit["beta"]])
    assert list(netfray.table("link_lengths").groupby("network").links.sum()) == [fit["edges"]] * 2
    assert "were already done" in netfray.run({"networks": networks, "analyses": analyses}).stderr
    assert netfray("report", "out").stderr == ""
    figures = {file.stem for file in (netfray.folder / "out/figures").glob("*.svg")}
    assert figures > {
        "the-network-and-its-twins",
        "links-against-distance",
        "clustering-under-geometric-renormalization",
        "means-under-thresholds-on-hidden-degree",
    }
    assert "hyperbolic space" in (netfray.folder / "out/report.html").read_text()


@pytest.mark.parametrize(
    "graph, reason",
    [
        (nx.balanced_tree(3, 4), "a tree"),
        (nx.complete_graph(5), "so few nodes"),
        (nx.complete_graph(15), "all pairs are linked"),
        (nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 9)), "so little clustering"),
        (nx.barabasi_albert_graph(800, 3, seed=1), "so little clustering"),
    ],
)
def test_what_cannot_be_embedded_says_why(netfray, graph, reason):
    nx.write_edgelist(graph, netfray.folder / "g.txt", data=False)
    assert reason in netfray.refusal("embed", "g.txt", "--coordinates-out", "map.inf_coord")
    assert reason in netfray.refusal("measure", "g.txt", "--embed")
    assert not (netfray.folder / "map.inf_coord").exists()


def test_coordinates_must_be_the_networks_own(netfray):
    draw(netfray, 50, "--beta", 2)
    edges = "".join(line for line in (netfray.folder / "g.txt").open() if line[0] != "#")
    netfray.write("more.txt", edges + "x y\n")
    assert "no coordinates: 2" in netfray("measure", "more.txt", *CIRCLE).stderr
    netfray.write("trips.csv", "origin,destination,trips\nx,y,3\n")
    trips = ["measure", "more.txt", *CIRCLE, "--demand", "trips.csv"]
    assert "every trip" in netfray.refusal(*trips)
    netfray.write(
        "trips.csv", f"origin,destination,trips\nx,y,3\n{','.join(edges.split()[:2])},4\n"
    )
    assert "trips left out with those nodes: 3 of 7" in netfray(*trips).stderr
    netfray.write("more.txt", edges + f"{edges.split()[0]} y\n")
    assert 'no row for the node "y"' in netfray.refusal("measure", "more.txt", *CIRCLE)
    assert "give only one" in netfray.refusal("measure", "g.txt", *CIRCLE, "--embed")
    assert "--embed" in netfray.refusal("renormalize", "g.txt", "--on", "geometry")
    assert "--embed" in netfray.refusal("measure", "g.txt", "--metrics", "greedy_success")
    assert "input" in netfray.refusal("embed", "g.txt", *CIRCLE, "--coordinates-out", CIRCLE[1])
    assert embed(netfray, "--beta", 1.7)[0]["beta"] == 1.7


def test_a_stopped_fit_goes_on_from_its_last_sweep(netfray):
    draw(netfray, 6000, "--beta", 2.5)
    words = [
        "embed",
        "g.txt",
        "--sources",
        50,
        "--no-report",
        "--save-every",
        0.01,
        "--backend",
        "cpu",
        "--out",
    ]
    netfray(*words, "whole")
    saved = "$(find cut/units -mindepth 2 -type f 2>/dev/null | wc -l)"
    watch = f"until (({saved} > 2)) || ! kill -0 $!; do sleep 0.01; done"
    netfray(*words, "cut", launcher=["bash", "-c", f'"$@" & {watch}; kill $!; wait', "bash"])
    assert not (netfray.folder / "cut/embed.csv").exists()
    netfray(*words, "cut")
    assert netfray.tables("cut") == netfray.tables("whole")


@pytest.mark.parametrize(
    "graph", [nx.barabasi_albert_graph(3000, 2, seed=1), nx.gnm_random_graph(500, 5000, seed=1)]
)
def test_the_tail_exponent_is_that_of_the_closest_fit(netfray, graph):
    degrees = np.array([degree for _, degree in graph.degree])
    fits = []
    for least in np.unique(degrees)[:-2]:
        tail = np.sort(degrees[degrees >= least])
        if len(tail) < 10:
            break
        loss = lambda gamma: gamma * np.log(tail).mean() + np.log(zeta(gamma, least))  # noqa: B023, E731
        gamma = minimize_scalar(loss, bounds=(1.01, 80), options={"xatol": 1e-9}).x
        k = np.arange(least, tail[-1] + 1)
        law = 1 - zeta(gamma, k + 1) / zeta(gamma, least)
        fits.append((abs(np.searchsorted(tail, k, "right") / len(tail) - law).max(), gamma))
    nx.write_edgelist(graph, netfray.folder / "g.txt", data=False)
    assert netfray.json("measure", "g.txt")["tail_exponent"] == pytest.approx(
        min(fits)[1], rel=1e-4
    )
    netfray.write("g.txt", "a b\nb c\n")
    assert netfray.json("measure", "g.txt")["tail_exponent"] is None


@pytest.mark.parametrize("name", ["worm", "s1", "airports"])
def test_published_networks_score_as_well_as_by_mercator(netfray, networks, name):
    folder = networks.parent / "geometry"
    file = folder / f"{name}.txt.gz"
    netfray("embed", file, "--sources", 10, "--coordinates-out", "map.inf_coord")
    truth = ["--truth", folder / "s1.truth.gz"] if name == "s1" else []
    scorer = [sys.executable, networks.parents[1] / "tools/score_embedding.py"]
    ours = json.loads(check_output([*scorer, file, netfray.folder / "map.inf_coord", *truth]))
    theirs = json.loads((folder / "mercator.json").read_text())[name]
    assert ours["refit_log_likelihood"] >= 1.01 * theirs["refit_log_likelihood"]
    assert ours["greedy_success"] >= theirs["greedy_success"] - 0.02
    assert ours.get("c_score", 1) >= theirs.get("c_score", 1) - 0.01
    assert ours["degree_rms_error"] <= 0.2
