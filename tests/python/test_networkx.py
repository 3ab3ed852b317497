"""The backend against NetworkX itself. networkx_suite.py runs NetworkX's own tests."""

import pickle
import random
from inspect import signature

import networkx as nx
import pytest
from netfray import _networkx
from netfray._networkx_info import FUNCTIONS

pytestmark = pytest.mark.filterwarnings("error")

GRAPHS = [
    *(nx.empty_graph(n) for n in range(4)),
    *(nx.complete_graph(n) for n in (2, 3, 4)),
    *(nx.gnm_random_graph(25, edges, seed=edges) for edges in range(10, 130, 20)),
    nx.grid_2d_graph(4, 5),
    nx.les_miserables_graph(),
    nx.karate_club_graph().subgraph(range(20)),
    nx.Graph([(0, 0)]),
    nx.Graph([(0, 0), (0, 1), (1, 2), (2, 0), (2, "x")]),
    nx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (3, 4), (4, 1)]),
]


def weighted(graph, seed):
    """Halves add up exactly, so NetworkX sees the same ties. Some edges are left at the default."""
    rng = random.Random(seed)
    for *_, link in graph.edges(data=True):
        if rng.random() < 0.9:
            link["weight"] = rng.randint(1, 6) / 2
    return graph


DIGRAPHS = [
    *(nx.empty_graph(n, nx.DiGraph) for n in range(3)),
    nx.complete_graph(4, nx.DiGraph),
    nx.cycle_graph(2, nx.DiGraph),
    *(weighted(nx.gnm_random_graph(20, m, m, directed=True), m) for m in (15, 45, 90, 200)),
    weighted(nx.MultiDiGraph([(0, 1), (0, 1), (1, 2), (2, 0), (0, 2)]), 1),
]
GRAPHS += [weighted(nx.gnm_random_graph(20, m, m), m) for m in (15, 45, 90)]
FOLLOWING = [
    "average_clustering",
    "average_shortest_path_length",
    "betweenness_centrality",
    "clustering",
    "diameter",
    "harmonic_diameter",
]
SUBSETS = [{"nodes": nodes} for nodes in (0, [2, 0, "absent"], [], 99, [[]])]
CALLS = [
    *((name, {}) for name in FUNCTIONS),
    *((name, s) for name in ("triangles", "clustering", "average_clustering") for s in SUBSETS),
    ("average_clustering", {"count_zeros": False}),
    ("average_shortest_path_length", {"method": "dijkstra"}),
    ("diameter", {"usebounds": True}),
    ("betweenness_centrality", {"normalized": False}),
    ("betweenness_centrality", {"endpoints": True}),
    ("betweenness_centrality", {"endpoints": True, "normalized": False}),
]


def outcome(name, graph, options, backend):
    try:
        return getattr(nx, name)(graph, **options, backend=backend)
    except Exception as error:
        return error


@pytest.mark.parametrize(("name", "options"), CALLS, ids=str)
def test_same_results_and_exceptions(name, options):
    graphs = [graph for graph in GRAPHS if _networkx.can_run(name, [graph], options) is True]
    assert len(graphs) >= len(GRAPHS) - 2
    compare(name, graphs, options)


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("name", FOLLOWING)
def test_directions_and_weights(name, weight):
    every = [*GRAPHS, *DIGRAPHS]
    graphs = [g for g in every if _networkx.can_run(name, [g], {"weight": weight}) is True]
    assert len(graphs) >= len(every) - 4
    compare(name, graphs, {"weight": weight})


def compare(name, graphs, options):
    for graph in graphs:
        expected = outcome(name, graph, options, "networkx")
        found = outcome(name, graph, options, "netfray")
        if isinstance(expected, Exception):
            assert repr(found) == repr(expected)
            continue
        assert found == pytest.approx(expected, rel=1e-11, abs=0, nan_ok=True)
        if isinstance(expected, dict):
            assert list(found) == list(expected)


@pytest.mark.parametrize(
    ("name", "graph", "options"),
    [
        ("transitivity", nx.DiGraph([(0, 1), (1, 0)]), {}),
        ("betweenness_centrality", nx.DiGraph([(0, 1)]), {"endpoints": True}),
        ("local_efficiency", nx.Graph([(0, 0), (0, 1)]), {}),
        ("triangles", nx.MultiGraph([(0, 1)]), {}),
        ("clustering", nx.Graph([(0, 1, {"weight": -1})]), {"weight": "weight"}),
        ("diameter", nx.Graph([(0, 1, {"weight": 0})]), {"weight": "weight"}),
        ("diameter", nx.path_graph(3), {"weight": lambda *_: 1}),
        ("betweenness_centrality", nx.path_graph(3), {"k": 2}),
        ("diameter", nx.path_graph(3), {"e": {0: 9}}),
        ("harmonic_diameter", nx.path_graph(3), {"sp": {}}),
        ("average_shortest_path_length", nx.path_graph(3), {"method": "floyd-warshall"}),
    ],
)
def test_what_would_differ_is_declined(name, graph, options):
    with pytest.raises(NotImplementedError):
        getattr(nx, name)(graph, **options, backend="netfray")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_same_signatures(name):
    def shape(function):
        return [(p.name, p.kind, p.default) for p in signature(function).parameters.values()]

    theirs = [p for p in shape(getattr(nx, name)) if not p[0].startswith("backend")]
    assert shape(getattr(_networkx, name)) == theirs


def test_a_view_follows_its_graph_and_a_graph_still_pickles():
    graph = nx.path_graph(5)
    view = graph.subgraph(range(4))
    assert nx.diameter(view, backend="netfray") == 3
    graph.add_edge(0, 3)
    assert nx.diameter(view, backend="netfray") == 2
    assert nx.diameter(graph, backend="netfray") == 3
    assert nx.diameter(pickle.loads(pickle.dumps(graph)), backend="netfray") == 3


def test_settings_reach_the_engine():
    with nx.config.backends.netfray(threads=0), pytest.raises(ValueError, match="threads"):
        nx.transitivity(nx.path_graph(3), backend="netfray")
