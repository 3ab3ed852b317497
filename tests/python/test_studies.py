"""Attributes, trips and links from Python's own values give what their files give."""

import netfray
import networkx as nx
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def town():
    graph = nx.grid_2d_graph(3, 4)
    for x, y in graph:
        graph.add_node((x, y), pos=(x, 2 * y), side="west" if x == 0 else "east")
    return graph


def test_attributes_come_with_a_graph_or_a_table(town):
    own = netfray.vulnerability(town, group_by="side", weights="distance")
    assert dict(zip(own.group, own.removed, strict=True)) == {"east": 8, "west": 4}
    rows = {(x, y): {"x": x, "y": 2 * y, "side": town.nodes[x, y]["side"]} for x, y in town}
    frame = pd.DataFrame(list(rows.values())).assign(node=list(rows))
    for table in (rows, frame, frame.set_index("node")):
        given = netfray.vulnerability(
            list(town.edges), node_table=table, group_by="side", weights="distance"
        )
        pd.testing.assert_frame_equal(given, own)


def test_every_form_of_demand():
    graph = nx.Graph([("c", "a"), ("a", "b")])
    matrix = np.array([[9, 0, 3], [0, 0, 0], [0, 1, 0]])
    rows = [("c", "b", 3), ("b", "a", 1)]
    for demand in (
        matrix,
        pd.DataFrame(matrix, list(graph), list(graph)),
        rows,
        {(u, v): w for u, v, w in rows},
        pd.DataFrame(rows),
        pd.DataFrame(rows, columns=["origin", "destination", "n"]).iloc[:, ::-1],
    ):
        assert netfray.measure(graph, demand=demand)["demand_efficiency"] == 2.5 / 4
    with pytest.raises(netfray.InputError, match="holds 'd'"):
        netfray.measure(graph, demand=[("a", "d", 1)])
    with pytest.raises(netfray.InputError, match="missing"):
        netfray.measure(graph, demand=[("a", "b", np.nan)])


def test_studies_give_back_the_graphs_own_nodes(town, tmp_path):
    spread = netfray.cascade(town, np.linspace(0, 0.3, 4), order=[(1, 1)])
    assert list(spread.tolerance) == [0, 0.1, 0.2, 0.3]
    assert spread.attrs["cascade_failures"][0]["node"] == (1, 1)
    assert set(netfray.cascade(town, 1, every=True).trigger) == set(town)

    plan = netfray.repair(town, "nearest", 2, start=(0, 0))
    assert set(plan.node[1:]) == {(0, 0), (1, 0)}
    assert 0 < plan.attrs["recovery"][0]["recovery"] <= 1

    links = [((0, 0), (2, 3)), ((0, 0), (1, 1))]
    added = netfray.reinforce(town, candidate_links=links, save=tmp_path / "more.graphml")
    assert (added.source[0], added.target[0]) == links[0]
    assert netfray.measure(tmp_path / "more.graphml")["global_efficiency"] == pytest.approx(
        added.efficiency[0]
    )
    for table in (spread, plan, added):
        assert netfray.plot(table).axes[0].lines


def test_a_cohort_in_memory_is_that_of_its_file(tmp_path):
    halves = np.random.default_rng(1).random((4, 12, 12))
    stack = halves + halves.transpose(0, 2, 1)
    np.save(tmp_path / "all.npy", stack)
    options = {"density": np.linspace(0.1, 0.4, 4), "nulls": 2, "subjects": list("aabb")}
    stored = netfray.measure(tmp_path / "all.npy", **options)
    assert list(stored.group) == ["a"] * 8 + ["b"] * 8
    assert list(stored.edges[:4]) == [7, 13, 20, 26]
    for cohort in (stack, list(stack), list(map(pd.DataFrame, stack))):
        table = netfray.measure(cohort, **options)
        pd.testing.assert_frame_equal(table.iloc[:, 1:], stored.iloc[:, 1:], check_exact=True)
        assert [row["clustering_auc_count"] for row in table.attrs["auc_summary"]] == [2, 2]
    assert len(netfray.plot(stored, "small_worldness").axes[0].lines) == 2
    nodes = netfray.vulnerability(stack, density=0.3, weights="strength")
    assert {row["node"] for row in nodes.attrs["summary"]} == set(range(12))


def test_an_embedding_serves_as_coordinates(tmp_path):
    graph = nx.relabel_nodes(nx.powerlaw_cluster_graph(120, 3, 0.9, seed=1), lambda v: (v, "x"))
    found = netfray.embed(graph, coordinates_out=tmp_path / "map.inf_coord")
    assert list(found) == ["node", "kappa", "theta", "radius"] and set(found.node) == set(graph)
    for how in (
        {"coordinates": found},
        {"coordinates": tmp_path / "map.inf_coord"},
        {"embed": True},
    ):
        assert netfray.measure(graph, **how)["greedy_success"] == found.attrs["greedy_success"]
    layers = netfray.renormalize(graph, coordinates=found, on="geometry", block=3)
    assert netfray.plot(layers, "clustering").axes[0].get_xlabel() == "layer"
    assert len(netfray.generate("s1", coordinates=tmp_path / "map.inf_coord")) > 250
    with pytest.raises(netfray.InputError, match="beta and mu"):
        netfray.measure(graph, coordinates=pd.DataFrame(found.to_dict()))
