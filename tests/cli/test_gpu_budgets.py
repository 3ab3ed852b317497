"""What experiments cost a GPU in waits, launches and copies, as the simulator counts them."""

import networkx as nx
import pytest

pytestmark = pytest.mark.gpu


@pytest.fixture
def cost(netfray, profile):
    """cost(config) checks the GPU's tables, and gives its counts and the network's edges."""
    runs = iter(range(99))

    def run(config):
        gpu, cpu = (f"out{next(runs)}" for _ in range(2))
        netfray.run(config, cpu, "--backend", "cpu")
        counts = profile("run", "config.json", "--out", gpu, "--no-report", "--backend", "gpu")
        assert netfray.tables(gpu) == netfray.tables(cpu)
        return {**counts, "edges": netfray.table("attack", gpu)["edges"][0]}

    return run


def bus(counts):
    return counts["bytes_to_device"] + counts["bytes_to_host"]


@pytest.mark.parametrize(
    "network",
    [{"model": "ba", "nodes": 80}, {"model": "s1", "nodes": 80}, {"file": "grid.txt"}],
    ids=["drawn on the host", "drawn on the GPU", "file"],
)
def test_realizations_share_their_waits_and_launches(netfray, cost, network):
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 9))
    netfray.write("grid.txt", "\n".join(nx.generate_edgelist(grid, data=False)))
    attack = {"kind": "attack", "by": ["random", "degree_initial"], "fractions": [0, 0.2, 0.5]}
    few, more = (
        cost({"realizations": count, "networks": [network], "analyses": [attack]})
        for count in (10, 50)
    )
    assert more["warps"] > 2 * few["warps"]
    assert more["host_waits"] - few["host_waits"] <= 40
    assert more["launches"] - few["launches"] <= 160


def test_weighted_roads_share_their_waits_and_launches(netfray, cost):
    ladder = nx.circular_ladder_graph(135)
    netfray.write("roads.txt", "\n".join(f"{u} {v} {1 + u * v % 7}" for u, v in ladder.edges))
    attack = {
        "kind": "attack",
        "by": "random",
        "removed": [1, 2],
        "metrics": "weighted_global_efficiency",
        "robustness": "none",
    }
    network = {"file": "roads.txt", "weights": "length"}
    few, more = (
        cost({"realizations": count, "networks": [network], "analyses": [attack]})
        for count in (2, 42)
    )
    assert more["warps"] - few["warps"] >= 40 * 2 * (268 // 32)
    assert more["host_waits"] - few["host_waits"] <= 40
    assert more["launches"] - few["launches"] <= 160


def test_a_drawn_graph_stays_on_the_device(cost):
    quick = {"metrics": ["global_efficiency", "clustering"], "sources": 4}
    analyses = [
        {"kind": "measure", **quick},
        {
            "kind": "attack",
            "by": ["random", "degree_initial", "localized_arc"],
            "removed": [0, 500],
            "robustness": "none",
            **quick,
        },
        {"kind": "renormalize", "baseline": False, "thresholds": [0, 60]},
    ]
    sparse, dense = (
        cost(
            {
                "networks": [{"model": "s1", "nodes": 1500, "gamma": 3.5, "mean_degree": k}],
                "analyses": analyses,
            }
        )
        for k in (6, 24)
    )
    assert bus(dense) - bus(sparse) < dense["edges"] - sparse["edges"]


def test_robustness_needs_no_edges_on_the_host(cost):
    attack = {"kind": "attack", "by": "random", "removed": [0], "metrics": "giant_nodes"}
    sparse, dense = (
        cost(
            {"networks": [{"model": "s1", "nodes": 20_001, "mean_degree": k}], "analyses": [attack]}
        )
        for k in (6, 12)
    )
    assert bus(dense) - bus(sparse) < dense["edges"] - sparse["edges"]


def test_a_file_goes_up_once(netfray, cost):
    """The realizations are too many for one batch."""
    attack = {
        "kind": "attack",
        "by": "random",
        "removed": [0],
        "metrics": "giant_nodes",
        "robustness": "none",
    }

    def uploaded(edges):
        graph = nx.gnm_random_graph(60, edges, seed=1)
        netfray.write("graph.txt", "\n".join(nx.generate_edgelist(graph, data=False)))
        config = {"realizations": 600, "networks": [{"file": "graph.txt"}], "analyses": [attack]}
        return cost(config)["bytes_to_device"]

    assert uploaded(1200) - uploaded(400) == 8 * 800


@pytest.mark.parametrize("reading", ["", "--directed", "--weights length"])
@pytest.mark.parametrize("study", ["tolerances", "triggers", "groups"])
def test_scenarios_share_their_waits_and_launches(netfray, profile, reading, study):
    graph = nx.gnm_random_graph(36, 420, seed=1)
    netfray.write("g.txt", "".join(f"{u} {v} {1 + u * v % 7}\n" for u, v in graph.edges))
    netfray.write("nodes.csv", "node,few,more\n" + "".join(f"{v},{v % 3},g{v}\n" for v in graph))
    command, few, more = {
        "tolerances": ("cascade", "--tolerance=0:0.02:0.01", "--tolerance=0:0.02:0.0006"),
        "triggers": ("cascade", "--tolerance=0.2", "--tolerance=0.2 --every"),
        "groups": ("vulnerability", "--group-by=few", "--group-by=more"),
    }[study]
    words = [command, "g.txt", "--node-table", "nodes.csv", *reading.split(), "--backend"]
    few, found = (profile(*words, "gpu", *options.split()) for options in (few, more))
    assert found["stdout"] == netfray(*words, "cpu", *more.split()).stdout
    assert found["warps"] > few["warps"] + 30
    assert found["host_waits"] - few["host_waits"] < 30
    assert found["launches"] - few["launches"] < 120


def test_the_routes_of_many_steps_share_a_launch(netfray, profile):
    netfray("generate", "s1", "--nodes", 40, "--out", "g.txt", "--coordinates-out", "c.inf_coord")
    words = ["attack", "g.txt", "--coordinates", "c.inf_coord", "--by", "random", "--backend=gpu"]
    words += ["--metrics", "greedy_success", "--robustness", "none", "--removed"]
    few, more = (profile(*words, steps) for steps in ("0:2:1", "0:20:1"))
    assert more["warps"] > few["warps"] + 1000
    assert more["launches"] - few["launches"] < 5
