"""Demand, regions, cascades, repair and reinforcement, against brute force."""

import math
import random
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx
import pandas as pd
import pytest
from brute_force import KINDS, random_case

CASES = pytest.mark.parametrize(("kind", "seed"), [(k, seed) for k in KINDS for seed in range(3)])
TRIP_CASES = pytest.mark.parametrize(
    ("kind", "seed"), [(k, seed) for k in KINDS if "trips" in k for seed in range(4)]
)
ITEMS = pytest.mark.parametrize("remove", ["nodes", "links"])
CPU = ("--backend", "cpu")


def near(value):
    return pytest.approx(float(value), rel=1e-9, abs=1e-14)


def items_of(table, prefix=""):
    if f"{prefix}source" in table:
        ends = zip(table[f"{prefix}source"], table[f"{prefix}target"], strict=True)
        return [(int(u), int(v)) for u, v in ends]
    return [int(v) for v in table[prefix.rstrip("_") or "node"]]


@TRIP_CASES
def test_trips_along_an_attack(netfray, kind, seed):
    case = random_case(netfray, kind, seed)
    words = ["--by", "betweenness_recalculated", "--removed", "all", "--out", "out", "--no-report"]
    curve = netfray.csv("attack", *case.words, *words, *CPU)
    figures = netfray.table("robustness").iloc[0]
    order = list(pd.read_csv(netfray.folder / "out" / figures.order_file).node)
    halved = None
    for removed, row in curve.iterrows():
        left = case.changed(order[:removed])
        distances = left.distances()
        served = sum(case.amounts[pair] for pair in distances)
        assert row.demand_efficiency == near(left.efficiency())
        assert row.demand_served == near(served / sum(case.amounts.values()))
        if served:
            total = sum(case.amounts[pair] * d for pair, d in distances.items())
            assert row.trip_length == near(total / served)
        else:
            assert pd.isna(row.trip_length)
        if removed < len(order):
            loads = left.loads(False)
            assert loads[order[removed]] == max(loads.values())
        if halved is None and 2 * left.efficiency() <= case.efficiency():
            halved = removed
    assert figures.removed_to_half_efficiency == halved


@TRIP_CASES
@ITEMS
def test_drops_and_betweenness_count_trips(netfray, kind, seed, remove):
    case = random_case(netfray, kind, seed)
    table = netfray.csv("vulnerability", *case.words, "--remove", remove, *CPU)
    assert sorted(items_of(table)) == case.items(remove == "links")
    for item, drop in zip(items_of(table), table.efficiency_drop, strict=True):
        assert drop == near(case.efficiency() - case.changed([item]).efficiency())
    netfray("measure", *case.words, "--metrics", "betweenness", "--per-node", "nodes.csv", *CPU)
    found = pd.read_csv(netfray.folder / "nodes.csv").betweenness
    assert list(found) == list(map(near, case.loads(False).values()))


def scatter(netfray, case, seed):
    """Whole coordinates, so that some nodes lie just on a circle. The last node has no row."""
    rng = random.Random(seed)
    places = dict(enumerate(rng.sample(list(permutations(range(7), 2)), len(case.graph) - 1)))
    rows = [f"{v},{x},{y},{'abc'[v % 3] if v > 0 else ''}\n" for v, (x, y) in places.items()]
    netfray.write("places.csv", "node,x,y,region\n" + "".join(rows))
    return places


@CASES
def test_groups_and_disks(netfray, kind, seed):
    case = random_case(netfray, kind, seed)
    places = scatter(netfray, case, seed)
    groups = {name: [v for v in places if v and v % 3 == i] for i, name in enumerate("abc")}
    disks = {v: [u for u in places if math.dist(places[u], places[v]) <= 2] for v in places}
    for option, column, regions in [
        ("--group-by=region", "group", groups),
        ("--disk=2", "node", disks),
    ]:
        table = netfray.csv(
            "vulnerability", *case.words, "--node-table", "places.csv", option, *CPU
        )
        assert sorted(table[column]) == sorted(regions)
        assert table.efficiency_drop.is_monotonic_decreasing
        for _, row in table.iterrows():
            lost = regions[row[column]]
            assert row.removed == len(lost)
            assert row.efficiency_drop == near(case.efficiency() - case.changed(lost).efficiency())


def failures(case, links, trigger, tolerance):
    capacity = {item: (1 + tolerance) * load for item, load in case.loads(links).items()}
    rounds = [trigger]
    while rounds[-1]:
        case = case.changed(rounds[-1])
        rounds.append([item for item, load in case.loads(links).items() if load > capacity[item]])
    return rounds[:-1], case


@CASES
@ITEMS
def test_every_cascade(netfray, kind, seed, remove):
    case, links = random_case(netfray, kind, seed, nodes=9), remove == "links"
    words = ["--every", "--remove", remove, "--tolerance", "0,0.5", "--out", "out", "--no-report"]
    table = netfray.csv("cascade", *case.words, *words, *CPU)
    table["item"] = items_of(table, "trigger_")
    listed = netfray.table("cascade_failures")
    listed = list(
        zip(
            items_of(listed, "trigger_"),
            listed.tolerance,
            listed["round"],
            items_of(listed),
            strict=True,
        )
    )
    assert list(table["item"][::2]) == case.items(links)
    expected = []
    for _, row in table.iterrows():
        rounds, left = failures(case, links, [row["item"]], Fraction(row.tolerance))
        assert (row.rounds, row.failed) == (len(rounds) - 1, sum(map(len, rounds)))
        assert row[case.metric] == near(left.efficiency())
        giant = max(map(len, nx.strongly_connected_components(left.graph.to_directed())), default=0)
        assert row.giant_fraction == near(giant / len(case.graph))
        expected += [
            (row["item"], row.tolerance, r, x) for r, some in enumerate(rounds) for x in some
        ]
    assert listed == expected


@CASES
@ITEMS
def test_congestion(netfray, kind, seed, remove):
    case, links = random_case(netfray, kind, seed), remove == "links"
    words = ["--model", "crucitti", "--rounds", 5, "--remove", remove, "--tolerance", 0.25]
    (row,) = netfray.csv(
        "cascade", *case.words, *words, "--out", "out", "--no-report", *CPU
    ).itertuples()
    intact = case.loads(links)
    (trigger,) = items_of(netfray.table("cascade_failures"))
    assert intact[trigger] == max(intact.values())
    now = damaged = case.changed([trigger])
    efficiencies = []
    for _ in range(5):
        spare = {
            x: min(1, Fraction(5, 4) * intact[x] / load) if load else 1
            for x, load in now.loads(links).items()
        }
        now = damaged.changed(damaged.items(True))
        for u, v, length in damaged.graph.edges(data="length"):
            if share := spare.get(case.link(u, v), 1) if links else min(spare[u], spare[v]):
                now.graph.add_edge(u, v, length=Fraction(length) / share)
        efficiencies.append(now.efficiency())
    later = efficiencies[2:]
    assert (row.rounds, row.failed) == (0, 1)
    assert row.efficiency == near(sum(later) / 3)
    assert (row.efficiency_min, row.efficiency_max) == (near(min(later)), near(max(later)))


@CASES
@ITEMS
def test_repairs(netfray, kind, seed, remove):
    case, links = random_case(netfray, kind, seed), remove == "links"
    methods = "efficiency_greedy,degree,betweenness,random,order"
    words = ["--by", "random", "--removed", 5, "--remove", remove, "--repair-by", methods]
    table = netfray.csv("repair", *case.words, *words, "--out", "out", "--no-report", *CPU)
    recovery = netfray.table("recovery").set_index("repair_by").recovery
    degree = case.graph.degree
    ranks = {
        "betweenness": case.loads(links).get,
        "degree": (lambda ends: degree[ends[0]] + degree[ends[1]]) if links else degree,
    }
    orders = {}
    for method, rows in table.groupby("repair_by"):
        order = orders[method] = items_of(rows[1:])
        values = [case.changed(order[k:]).efficiency() for k in range(6)]
        assert list(rows.repaired) == list(range(6))
        assert list(rows[case.metric]) == list(map(near, values))
        assert recovery[method] == near(sum(values[1:]) / 5 / case.efficiency())
        if method in ranks:
            assert order == sorted(order, key=lambda item, rank=ranks[method]: -rank(item))
        for k in range(5) if method == "efficiency_greedy" else []:
            others = [case.changed(set(order[k:]) - {item}).efficiency() for item in order[k:]]
            assert values[k + 1] == max(others)
    assert len({frozenset(order) for order in orders.values()}) == 1


def check_reinforced(case, table, candidates):
    for row in table.itertuples():
        now = case.efficiency()
        absent = {
            ends: length for ends, length in candidates.items() if not case.graph.has_edge(*ends)
        }
        gains = {
            ends: case.changed(links=[(*ends, length)]).efficiency() - now
            for ends, length in absent.items()
        }
        ends = row.source, row.target
        assert row.efficiency_gain == near(max(gains.values())) == near(gains[ends])
        case = case.changed(links=[(*ends, absent[ends])])
        assert row.efficiency == near(case.efficiency())
    return case


def pairs_of(case, nodes):
    return list((permutations if case.graph.is_directed() else combinations)(nodes, 2))


@CASES
def test_the_best_of_all_new_links(netfray, kind, seed):
    case = random_case(netfray, kind, seed, nodes=9)
    places = scatter(netfray, case, seed)
    candidates = dict.fromkeys(pairs_of(case, case.graph), 1)
    if case.weighted:
        places = {v: (x / 20, y / 20) for v, (x, y) in places.items()}
        netfray.write(
            "places.csv", "id x y\n" + "".join(f"{v} {x} {y}\n" for v, (x, y) in places.items())
        )
        candidates = {
            (u, v): Fraction(math.dist(places[u], places[v])) for u, v in pairs_of(case, places)
        }
    words = ["--node-table", "places.csv", "--add", 3, "--save", "more.graphml"]
    table = netfray.csv("reinforce", *case.words, *words, *CPU)
    assert len(table) == 3
    case = check_reinforced(case, table, candidates)
    saved = netfray.json("measure", "more.graphml", *case.words[1:], *CPU)
    assert saved[case.metric] == near(case.efficiency())


@CASES
def test_new_links_from_a_list_and_up_to_a_length(netfray, kind, seed):
    case = random_case(netfray, kind, seed)
    places = scatter(netfray, case, seed)
    rng = random.Random(seed)
    listed = {
        ends: Fraction(rng.randint(1, 3), 10) if case.weighted else 1
        for ends in rng.sample(pairs_of(case, places), 30)
    }
    netfray.write(
        "new.csv",
        "from,to,length\n" + "".join(f"{u},{v},{float(x)}\n" for (u, v), x in listed.items()),
    )
    words = ["reinforce", *case.words, "--node-table", "places.csv", "--add", 2, *CPU]
    short = [ends for ends in pairs_of(case, places) if math.dist(*map(places.get, ends)) <= 4]
    tries = [
        (["--candidate-links", "new.csv"], listed),
        (
            ["--candidate-links", "new.csv", "--max-length", 4],
            {e: listed[e] for e in short if e in listed},
        ),
    ]
    if not case.weighted:
        tries.append((["--max-length", 4], dict.fromkeys(short, 1)))
    for options, candidates in tries:
        table = netfray.csv(*words, *options)
        assert len(table) == 2
        check_reinforced(case, table, candidates)


SHAPES = {
    "ring": nx.cycle_graph(70),
    "path": nx.path_graph(90),
    "star": nx.star_graph(40),
    "grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(7, 12)),
    "pieces": nx.gnm_random_graph(150, 130, seed=1),
    "arcs": nx.gnm_random_graph(120, 220, seed=2, directed=True),
    "tree": nx.random_labeled_tree(200, seed=3),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_search_by_clusters_misses_no_link(netfray, shape):
    """A list of all pairs goes by trees, which the tests above hold against brute force."""
    graph = SHAPES[shape]
    nx.write_graphml(graph, netfray.folder / "g.graphml")
    netfray.write("all.txt", "".join(f"{u} {v}\n" for u, v in permutations(graph, 2)))
    words = ["reinforce", "g.graphml", "--add", 3, *CPU]
    by_clusters, by_trees = netfray.csv(*words), netfray.csv(*words, "--candidate-links", "all.txt")
    assert len(by_trees) == 3
    pd.testing.assert_frame_equal(by_clusters, by_trees, rtol=1e-11, atol=0)


def test_no_link_is_added_for_nothing(netfray):
    netfray.write("g.txt", "a b\nb c\n")
    done = netfray("reinforce", "g.txt", "--add", 2)
    assert done.stdout.count("\n") == 2
    assert "links added: 1, as no further candidate raises" in done.stderr


def test_ties_go_by_the_seed(netfray):
    nx.write_edgelist(nx.cycle_graph(12), netfray.folder / "g.txt", data=False)
    links = netfray.csv("reinforce", "g.txt", "--realizations", 20)
    assert links.efficiency_gain.nunique() <= 2 < links.source.nunique()
    netfray.write("lost.txt", "0\n4\n8\n")
    words = ["--by", "order", "--order", "lost.txt", "--removed", 3, "--realizations", 20]
    repairs = netfray.csv("repair", "g.txt", *words)
    assert set(repairs[repairs.repaired == 1].node) == {0, 4, 8}


def test_orders_of_repair(netfray):
    nx.write_edgelist(nx.path_graph(9), netfray.folder / "g.txt", data=False)
    netfray.write("lost.txt", "5\n1\n7\n3\n")
    netfray.write("plan.txt", "0\n7\n1\n")
    words = ["repair", "g.txt", "--by", "order", "--order", "lost.txt", "--repair-by", "order"]
    assert list(netfray.csv(*words, "--removed", 3).node[1:]) == [5, 1, 7]
    assert list(netfray.csv(*words, "--removed", 4, "--repair-order", "plan.txt").node[1:]) == [
        7,
        1,
        5,
        3,
    ]
    assert "the order has only 4" in netfray.refusal(*words, "--removed", 5)
    assert "the network has 9 nodes" in netfray.refusal(*words, "--removed", 10)


def test_a_trigger_is_the_start_of_the_whole_attack(netfray):
    netfray("generate", "ws", "--nodes", 60, "--out", "g.txt")
    words = ["g.txt", "--by", "betweenness_recalculated", "--no-report", "--removed", 4]
    netfray("attack", *words, "--out", "whole")
    netfray("cascade", *words, "--tolerance", 1e5, "--out", "out")
    order = pd.read_csv(
        netfray.folder / "whole" / netfray.table("robustness", "whole").order_file[0]
    )
    assert list(netfray.table("cascade_failures").query("round == 0").node) == list(order.node[:4])


def test_a_search_past_the_limit_is_refused_with_what_narrows_it(netfray):
    netfray("generate", "ba", "--nodes", 100_000, "--out", "g.txt")
    assert "--candidate-links FILE" in netfray.refusal("reinforce", "g.txt")


def test_saving_overwrites_no_input(netfray):
    netfray.write("g.txt", "a b\nb c\nc d\n")
    netfray.write("new.txt", "a d\n")
    for file in ("g.txt", "new.txt"):
        assert "also the input" in netfray.refusal(
            "reinforce", "g.txt", "--candidate-links", "new.txt", "--save", file
        )
    assert "only one network" in netfray.refusal(
        "reinforce", "g.txt", "new.txt", "--save", "more.txt"
    )
    assert (netfray.folder / "new.txt").read_text() == "a d\n"


def test_hubs_cascade_and_homogeneous_networks_do_not(netfray, root):
    netfray(
        "run", root / "configs/cascades.json", "--out", "out", "--realizations", 2, "--no-report"
    )
    left = (
        netfray.table("cascade")
        .query("tolerance == 0.1")
        .groupby(["network", "strategy"])
        .giant_fraction.mean()
    )
    assert left["Scale-free", "betweenness_initial"] < 0.5
    assert min(left["Scale-free", "random"], left["Homogeneous", "betweenness_initial"]) > 0.9


def whole_study(netfray, nodes):
    """Every analysis, on every kind of path, in components large enough for a GPU."""
    graph = nx.compose(nx.gnm_random_graph(nodes, 400, seed=5), nx.path_graph(nodes))
    rng = random.Random(5)
    netfray.write("g.txt", "".join(f"{u} {v}\n" for u, v in graph.edges))
    rows = [f"{v},{rng.uniform(0, 9)},{rng.uniform(40, 50)},{v % 4}\n" for v in graph]
    netfray.write("places.csv", "node,lon,lat,region\n" + "".join(rows))
    netfray.write("trips.txt", "".join(f"{v % 5} {v} {v}\n" for v in graph))
    netfray.write("new.txt", "".join(f"{v} {v + 9}\n" for v in range(12)))
    plain = {"name": "plain", "file": "g.txt", "node_table": "places.csv"}
    return {
        "networks": [
            plain,
            {**plain, "name": "arcs", "directed": True},
            {**plain, "name": "trips", "weights": "distance", "demand": "trips.txt"},
        ],
        "analyses": [
            {
                "kind": "measure",
                "networks": "trips",
                "metrics": ["efficiency_ratio", "trip_length"],
            },
            {"kind": "vulnerability", "group_by": "region"},
            {"kind": "vulnerability", "networks": "trips", "remove": "links"},
            {"kind": "cascade", "tolerance": [0.1, 0.3], "remove": "links"},
            {"kind": "cascade", "tolerance": [0.1, 0.3], "model": "crucitti", "rounds": 2},
            {"kind": "repair", "by": "degree_initial", "removed": 3, "metrics": "giant_nodes"},
            {"kind": "reinforce", "add": 2, "networks": ["plain", "arcs"]},
            {"kind": "reinforce", "candidate_links": "new.txt"},
        ],
    }


@pytest.mark.gpu
def test_a_gpu_gives_the_same_digits(netfray, gpu):
    for backend in ("cpu", "gpu"):
        netfray.run(whole_study(netfray, 45), backend, "--backend", backend)
    assert netfray.tables("gpu") == netfray.tables("cpu")


def test_threads_ranks_and_saved_parts_change_no_digit(netfray, mpirun):
    config = whole_study(netfray, 150)
    config["analyses"].append({"kind": "cascade", "every": True, "networks": "arcs"})
    netfray.run(config, "one", "--threads", 1, *CPU)
    netfray.run(config, "parts", "--threads", 3, "--save-every", 1e-3, *CPU)
    netfray.run(config, "ranks", *CPU, launcher=mpirun(3))
    assert netfray.tables("one") == netfray.tables("parts") == netfray.tables("ranks")


def test_the_report_has_the_figures_and_plans(netfray):
    netfray.write("config.json", whole_study(netfray, 150))
    netfray("run", "config.json", "--out", "out", *CPU)
    page = (netfray.folder / "out/report.html").read_text()
    for title in (
        "Damage against tolerance",
        "Congestion against tolerance",
        "Repair of nodes",
        "Reinforcement",
        "The most critical groups of trips",
        "What to repair first in arcs",
        "The best new links for plain",
        "Repairs compared",
    ):
        assert title in page
