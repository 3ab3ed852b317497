"""The recipes of docs/extending.md, which tests/recipes builds into a program."""

import json
import re
from collections import Counter
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest


@pytest.fixture
def graph(netfray):
    netfray.path = str(Path(netfray.path).parent / "tests/recipes/with_recipes")
    graph = nx.gnm_random_graph(60, 45, seed=1)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    netfray.write("g.txt", "\n".join(nx.generate_edgelist(graph, data=False)))
    return graph


def test_the_page_shows_the_code_that_is_built(root):
    built = "".join(file.read_text() for file in (root / "tests/recipes").iterdir())
    blocks = re.findall(
        r"^```cpp\n(.*?)\n```", (root / "docs/extending.md").read_text(), re.M | re.S
    )
    assert len(blocks) == 5
    for block in blocks:
        assert block in built


def test_a_score_gives_a_column_and_two_strategies(netfray, graph):
    netfray("measure", "g.txt", "--metrics", "neighbour_degree", "--per-node", "nodes.csv")
    column = pd.read_csv(netfray.folder / "nodes.csv").set_index("node").neighbour_degree
    assert column.to_dict() == pytest.approx(nx.average_neighbor_degree(graph))

    for when in ("initial", "recalculated"):
        netfray("attack", "g.txt", "--by", f"neighbour_degree_{when}", "--out", when, "--no-report")
        (file,) = (netfray.folder / when / "orders").iterdir()
        left = graph.copy()
        for node in pd.read_csv(file).node:
            scores = nx.average_neighbor_degree(graph if when == "initial" else left)
            assert scores[node] == pytest.approx(max(scores[v] for v in left))
            left.remove_node(node)
        assert not left


def test_a_metric_is_measured_and_follows_an_attack(netfray, graph):
    assert netfray.json("measure", "g.txt")["density"] == pytest.approx(nx.density(graph))
    curve = netfray.csv("attack", "g.txt", "--by", "random", "--removed", 9, "--metrics", "density")
    assert curve.density[0] == pytest.approx(
        2 * curve.edges[0] / (curve.nodes[0] * (curve.nodes[0] - 1))
    )


def test_an_analysis_gives_a_command_a_table_a_summary_and_a_figure(netfray, graph):
    sizes = Counter(map(len, nx.connected_components(graph)))
    table = netfray.csv("fragments", "g.txt", "--out", "out")
    assert dict(zip(table["size"], table["count"], strict=True)) == sizes
    assert [*netfray.table("fragments_summary").count_mean] == [*table["count"]]
    assert [*netfray.table("figures/fragments").x] == sorted(sizes)
    schema = json.loads((netfray.folder / "out/manifest.json").read_text())["schema"]["fragments"]
    assert schema == {
        "analysis": "fragments",
        "keys": ["network", "realization", "size"],
        "values": ["count"],
    }
