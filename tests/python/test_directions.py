"""Directions and signs of graphs in memory."""

import igraph
import netfray
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

ARCS = [(0, 1), (2, 1), (1, 3)]


def matrix():
    return nx.to_numpy_array(nx.DiGraph(ARCS), nodelist=range(4))


@pytest.mark.parametrize(
    "network",
    [
        nx.DiGraph(ARCS),
        igraph.Graph(ARCS, directed=True),
        matrix(),
        csr_array(matrix()),
        pd.DataFrame(ARCS, columns=["Source", "Target"]).assign(Type="Directed"),
    ],
    ids=lambda network: type(network).__module__,
)
def test_declared_directions_are_followed(network):
    ours = netfray.measure(network)
    assert (ours["paths"], ours["global_efficiency"]) == ("directed hops", pytest.approx(4 / 12))
    assert netfray.measure(network, directed=False)["global_efficiency"] == pytest.approx(9 / 12)


def test_what_declares_none_is_undirected():
    for network in (ARCS, np.triu(matrix() + matrix().T), nx.Graph(ARCS).to_directed()):
        assert netfray.measure(network)["paths"] == "undirected hops"
    assert netfray.measure(ARCS, directed=True)["edges"] == 3
    assert netfray.measure(nx.Graph(ARCS), directed=True)["edges"] == 6
    mixed = pd.DataFrame(ARCS, columns=["source", "target"])
    mixed = mixed.assign(type=["Directed", "Undirected", "Directed"], km=[1, 2, 3])
    assert netfray.measure(mixed, weights="length")["edges"] == 4


def test_a_ranking_of_arcs_serves_as_an_order():
    graph = nx.DiGraph([*ARCS, (1, 0)])
    ranking = netfray.vulnerability(graph, remove="links")
    curve = netfray.attack(graph, order=ranking, remove="links", removed=[1, 4])
    assert list(curve.edges) == [3, 0]


@pytest.mark.parametrize("weights", [None, "strength"])
def test_correlations_need_a_rule_for_negative_values(weights):
    correlations = np.corrcoef(np.random.default_rng(1).normal(size=(6, 20)))
    with pytest.raises(netfray.InputError, match="negative drop"):
        netfray.measure(correlations, weights=weights)
    positive = np.count_nonzero(np.triu(correlations, 1) > 0)
    assert netfray.measure(correlations, weights=weights, negative="drop")["edges"] == positive
    assert netfray.measure(correlations, weights=weights, negative="absolute")["edges"] == 15
