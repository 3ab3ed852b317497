"""What betweenness costs on the GPU, as the simulator counts it."""

import networkx as nx
import pytest

pytestmark = pytest.mark.gpu

GPU_LINKS = 400  # a component with fewer stays on the host


@pytest.fixture
def attack(netfray, profile):
    """attack(graph, out, *options) gives the simulator's counts."""

    def run(graph, out, *options, multiprocessors=4):
        netfray.write("graph.txt", "".join(f"{u} {v}\n" for u, v in graph.edges))
        steps = ["--removed", 0, "--metrics", "giant_nodes", "--robustness", "full"]
        output = ["--out", out, "--no-report"]
        return profile(
            "attack", "graph.txt", *steps, *output, *options, CUDASIM_SMS=str(multiprocessors)
        )

    return run


def saved_order(netfray, out):
    (file,) = (netfray.folder / out / "orders").glob("*.csv")
    return netfray.table(f"orders/{file.stem}", out)


def device_scorings(graph, order):
    """The intact graph, and each removal that leaves a component for the GPU to score."""
    left = graph.copy()
    scorings = 0
    while any(left.subgraph(c).size() >= GPU_LINKS for c in nx.connected_components(left)):
        left.remove_node(order[scorings])
        scorings += 1
    return scorings


def sweeps(counts):
    """The launches of the sweep on doubles, and their warps."""
    found = [kernel for kernel in counts["kernels"] if "sweep_batches<double>" in kernel["name"]]
    return sum(k["launches"] for k in found), sum(k["warps"] for k in found)


def beyond_a_random_attack(attack, graph, *options, **more):
    """The cost of an order alone, without that of starting the GPU and of the curve."""
    base = attack(graph, "base", "--by", "random", "--backend", "gpu", **more)
    full = attack(graph, "gpu", *options, "--backend", "gpu", **more)
    cost = {
        key: full[key] - base[key] for key in ("host_waits", "bytes_to_device", "bytes_to_host")
    }
    cost["sweeps"], cost["warps"] = (a - b for a, b in zip(sweeps(full), sweeps(base), strict=True))
    attack(graph, "cpu", *options, "--backend", "cpu")
    return cost


@pytest.mark.parametrize(("nodes", "links"), [(70, 600), (400, 640)])
def test_a_recalculated_attack_sends_removals_and_gets_choices(netfray, attack, nodes, links):
    graph = nx.gnm_random_graph(nodes, links, seed=1)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    cost = beyond_a_random_attack(attack, graph, "--by", "betweenness_recalculated")
    assert netfray.tables("gpu") == netfray.tables("cpu")

    scorings = device_scorings(graph, list(saved_order(netfray, "gpu")["node"]))
    assert cost["sweeps"] >= scorings >= 8
    assert cost["host_waits"] <= 3 * scorings
    graph_once = 12 * nodes + 4 * links + 100
    assert cost["bytes_to_device"] <= graph_once + 8 * scorings
    assert cost["bytes_to_host"] <= 512 * scorings


def test_a_sampled_attack_waits_once_for_each_scoring(netfray, attack):
    graph = nx.gnm_random_graph(70, 600, seed=2)
    options = ["--by", "betweenness_recalculated", "--betweenness-sources", 8]
    cost = beyond_a_random_attack(attack, graph, *options)
    assert netfray.tables("gpu") == netfray.tables("cpu")
    scorings = device_scorings(graph, list(saved_order(netfray, "gpu")["node"]))
    assert 8 <= scorings == cost["sweeps"]
    assert cost["host_waits"] <= scorings


def test_one_batch_of_sources_fills_the_card(netfray, attack):
    graph = nx.barabasi_albert_graph(4000, 3, seed=3)
    options = ["--by", "betweenness_initial", "--betweenness-sources", 16]
    cost = beyond_a_random_attack(attack, graph, *options, multiprocessors=8)
    assert netfray.tables("gpu") == netfray.tables("cpu")
    assert cost["sweeps"] == 1
    assert cost["warps"] >= 8 * 32
    assert cost["host_waits"] <= 1
