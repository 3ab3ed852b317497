"""Intervals cover, verdicts say when they cannot tell, and every option does something."""

import random

import networkx as nx
import pandas as pd
import pytest


def with_tail(graph, length):
    nx.add_path(graph, [0, *range(len(graph), len(graph) + length)])
    return graph


def with_star(graph, leaves):
    nx.add_star(graph, [0, *range(len(graph), len(graph) + leaves)])
    return graph


SHAPES = {
    "scale-free": lambda: nx.barabasi_albert_graph(1500, 3, 1),
    "short tail": lambda: with_tail(nx.barabasi_albert_graph(1500, 3, 1), 8),
    "long tail": lambda: with_tail(nx.barabasi_albert_graph(1500, 3, 1), 40),
    "star": lambda: nx.star_graph(1500),
    "wheel with a tail": lambda: with_tail(nx.wheel_graph(1500), 20),
    "broom": lambda: with_star(nx.path_graph(600), 25),
    "lollipop": lambda: nx.lollipop_graph(20, 600),
    "tree": lambda: nx.balanced_tree(3, 6),
    "bush": lambda: nx.balanced_tree(30, 2),
    "grid": lambda: nx.convert_node_labels_to_integers(nx.grid_2d_graph(30, 30)),
}


def coverage(netfray, network, metrics, sources, realizations=150):
    measure = ["measure", *network, "--metrics", ",".join(metrics)]
    exact = netfray.json(*measure)
    options = ["--sources", sources, "--realizations", realizations]
    rows = pd.DataFrame(netfray.json(*measure, *options)["measure"])
    slack = 1 + 1e-12
    return {
        name: (
            (rows[f"{name}_low"] <= exact[name] * slack)
            & (exact[name] <= rows[f"{name}_high"] * slack)
        ).mean()
        for name in metrics
    }


@pytest.mark.parametrize("sources", [16, 64, 256])
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover_on_any_shape(netfray, shape, sources):
    nx.write_edgelist(SHAPES[shape](), netfray.folder / "g.txt", data=False)
    found = coverage(netfray, ["g.txt"], ["global_efficiency", "path_length"], sources)
    assert min(found.values()) >= 0.92, found


@pytest.mark.parametrize("spread", [0.3, 3])
@pytest.mark.parametrize("shape", ["short tail", "star", "broom"])
def test_intervals_cover_with_uneven_lengths(netfray, shape, spread):
    rng = random.Random(1)
    rows = [f"{u},{v},{rng.lognormvariate(0, spread)}" for u, v in SHAPES[shape]().edges]
    netfray.write("g.csv", "\n".join(["source,target,weight", *rows]))
    metrics = ["weighted_global_efficiency", "weighted_path_length"]
    found = coverage(netfray, ["g.csv", "--weights", "length"], metrics, 32)
    assert min(found.values()) >= 0.92, found


@pytest.mark.parametrize("shape", ["tree", "long tail"])
def test_intervals_cover_where_few_nodes_lead_to_the_rest(netfray, shape):
    nx.write_edgelist(SHAPES[shape](), netfray.folder / "g.txt", data=False)
    found = coverage(netfray, ["g.txt", "--directed"], ["global_efficiency"], 32)
    assert found["global_efficiency"] >= 0.92


def test_an_interval_is_not_needlessly_wide(netfray):
    netfray("generate", "ba", "--nodes", 5000, "--links", 3, "--out", "g.txt")
    options = ["--sources", 256, "--realizations", 60, "--metrics", "global_efficiency,path_length"]
    rows = pd.DataFrame(netfray.json("measure", "g.txt", *options)["measure"])
    for name in ("global_efficiency", "path_length"):
        assert (rows[f"{name}_high"] - rows[name]).mean() < 1.25 * 1.96 * rows[name].std()


def test_a_verdict_holds_for_its_whole_interval(netfray):
    for seed, triangles in enumerate([0.05, 0.1, 0.2, 0.3, 0.6]):
        graph = nx.powerlaw_cluster_graph(900, 3, triangles, seed=seed)
        nx.write_edgelist(graph, netfray.folder / f"g{seed}.txt", data=False)
    config = {"networks": [{"file": "g*.txt"}], "analyses": [{"kind": "renormalize"}]}
    netfray.run({**config, "realizations": 6})
    table = netfray.table("self_similarity").dropna(subset="verdict")
    assert ((table.ratio_low < table.ratio) & (table.ratio < table.ratio_high)).all()
    spans = sum((table.ratio_low < edge) & (edge < table.ratio_high) for edge in (0.35, 0.8)) > 0
    assert list(table.verdict == "undecided") == list(spans)
    assert set(table.baselines[spans]) <= {80}
    assert table.baselines.min() == 5 < table.baselines.max()
    assert table[~spans].groupby("network").verdict.nunique().max() == 1


def test_the_neighbourhood_of_a_wheel_or_a_fan_needs_no_search(netfray):
    """A search of the rim would take minutes."""
    nx.write_edgelist(nx.wheel_graph(200_001), netfray.folder / "g.txt", data=False)
    rim = 200_000
    ring = (2 * sum(1 / d for d in range(1, rim // 2)) + 2 / rim) / (rim - 1)
    ours = netfray.json("measure", "g.txt", "--metrics", "local_efficiency")
    assert ours["local_efficiency"] == pytest.approx((ring + rim * 5 / 6) / (rim + 1), rel=1e-12)
    for chain in (nx.path_graph(70), nx.cycle_graph(70), nx.cycle_graph(71)):
        nx.write_edgelist(chain, netfray.folder / "g.txt", data=False)
        ours = netfray.json("measure", "g.txt")
        assert ours["global_efficiency"] == pytest.approx(nx.global_efficiency(chain), rel=1e-13)
        assert ours["diameter"] == nx.diameter(chain)


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("attack --by degree_recalculated --batch 3", "batch"),
        ("attack --by random,degree_initial --within giant", "within"),
        ("attack --by core_hd --radius 3", "radius"),
        ("attack --by betweenness_initial --candidates 3", "candidates"),
        ("attack --by efficiency_greedy --betweenness-sources 3", "betweenness_sources"),
        ("measure --local-form bct", "local_form"),
        ("measure --metrics clustering --sources 4", "sources"),
        ("renormalize --error 0.1", "error"),
    ],
)
def test_an_option_that_applies_to_nothing_is_refused(netfray, words, idle):
    netfray.write("g.txt", "a b\nb c\n")
    command, *options = words.split()
    assert f'"{idle}"' in netfray.refusal(command, "g.txt", *options)


def test_an_option_need_apply_to_only_one_strategy_or_network(netfray):
    netfray.write("g.csv", "source,target,weight\na,b,1\nb,c,2\n")
    by = ["degree_recalculated", "betweenness_recalculated"]
    analyses = [{"kind": "attack", "by": by, "batch": 2, "local_form": "bct"}]
    networks = [{"file": "g.csv"}, {"file": "g.csv", "weights": "length"}]
    netfray.run({"networks": networks, "analyses": analyses})
    assert len(netfray.table("robustness")) == 4


def test_all_removals_are_steps(netfray):
    netfray.write("g.txt", "a b\nb c\nc d\n")
    netfray.write("order.txt", "b\nd\n")
    attack = ["attack", "g.txt", "--removed", "all", "--by"]
    assert list(netfray.csv(*attack, "random").removed) == [0, 1, 2, 3, 4]
    assert list(netfray.csv(*attack, "random", "--remove", "links").edges) == [3, 2, 1, 0]
    assert list(netfray.csv(*attack, "order", "--order", "order.txt").removed) == [0, 1, 2]
