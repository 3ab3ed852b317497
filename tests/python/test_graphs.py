import logging
from fractions import Fraction
from pathlib import Path

import igraph
import netfray
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse


def as_file(graph):
    nx.write_graphml(nx.Graph(graph.edges(data=True)), "club.graphml")
    return Path("club.graphml")


WHOLE_FORMS = {
    "networkx": lambda g: g,
    "directed": nx.DiGraph,
    "multigraph": nx.MultiGraph,
    "igraph": igraph.Graph.from_networkx,
    "sparse": nx.to_scipy_sparse_array,
    "sparse triangle": lambda g: scipy.sparse.triu(nx.to_scipy_sparse_array(g)),
    "dense": nx.to_numpy_array,
    "nested lists": lambda g: nx.to_numpy_array(g).tolist(),
    "labelled matrix": lambda g: nx.to_pandas_adjacency(g).iloc[:, ::-1],
}
EDGE_FORMS = {
    "array": lambda g: np.array(list(g.edges(data="weight")), dtype=float),
    "list": lambda g: list(g.edges(data="weight")),
    "view": lambda g: g.edges(data=True),
    "table": lambda g: nx.to_pandas_edgelist(g).assign(year=1977).iloc[::-1, ::-1],
    "path": as_file,
    "text path": lambda g: str(as_file(g)),
}


@pytest.mark.parametrize("form", [*WHOLE_FORMS, *EDGE_FORMS])
def test_every_form_is_the_same_network(graph, form):
    if form in EDGE_FORMS:
        graph.remove_node(34)
    network = (WHOLE_FORMS | EDGE_FORMS)[form](graph)

    found = netfray.measure(network, weights="length")
    assert (found["nodes"], found["edges"]) == (len(graph), 78)
    assert found["global_efficiency"] == pytest.approx(nx.global_efficiency(graph), rel=1e-12)
    assert 1 / found["weighted_global_efficiency"] == pytest.approx(
        nx.harmonic_diameter(graph, weight="weight"), rel=1e-6
    )
    nodes = netfray.measure(network, per_node=True)
    assert dict(zip(nodes.node, nodes.triangles, strict=True)) == nx.triangles(graph)


class Thing:
    pass


NAMES = {
    "tuples": [(i // 2, i % 2) for i in range(5)],
    "ragged tuples": [(0,) * i for i in range(5)],
    "same spelling": [1, "1", 1.5, "1.5", Fraction(1, 3)],
    "digits": ["1", "01", "1.0", "2", "-3"],
    "odd text": ["=1+1", "a,b", '"q"', "#x", "node"],
    "spaces": [" a", "a", "a ", " ", "a b"],
    "unprintable": ["", "a\nb", "\0", "\udc80", "x" * 70_000],
    "large integers": [2**70, 2**70 + 1, -1, 2**63, 0],
    "objects": [Thing(), Thing(), frozenset({1}), b"x", len],
}


@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_any_hashable_name_comes_back(names):
    a, b, c, d, e = names
    star = nx.Graph([(a, b), (a, c), (a, d), (d, e)])

    nodes = netfray.measure(star, per_node=True)
    assert dict(zip(nodes.node, nodes.degree, strict=True)) == dict(star.degree)
    assert netfray.vulnerability(star).node[0] == a
    links = netfray.vulnerability(list(star.edges), remove="links")
    assert {links.source[0], links.target[0]} == {a, d}

    assert netfray.attack(star, order=names, removed=range(6)).edges.tolist() == [4, 1, 1, 1, 0, 0]
    cut = netfray.attack(star, order=[(d, a), (a, b)], remove="links", removed=[1, 2])
    assert cut.giant_nodes.tolist() == [3, 2]
    analysis = {"kind": "attack", "by": "order", "order": names[::-1]}
    results = netfray.run({"networks": [{"graph": star}], "analyses": [analysis]})
    assert list(results["orders"].values()) == [names[::-1]]


def test_igraph_names():
    path = igraph.Graph.TupleList([("x", "hub"), ("hub", "y")])
    assert netfray.vulnerability(path).node[0] == "hub"


def test_large_ids_stay_apart_in_columns_of_different_types():
    table = pd.DataFrame({"a": np.array([2**60, 2**60 + 1], np.uint64), "b": [-1, -1]})
    assert set(netfray.vulnerability(table).node) == {2**60, 2**60 + 1, -1}


def test_a_column_of_numbers_beside_one_of_text_is_told(caplog):
    assert netfray.measure(pd.DataFrame({"a": [1, 2], "b": ["2", "x"]}))["nodes"] == 4
    assert "spelt '2'" in caplog.text


def test_dates_stay_dates():
    days = pd.date_range("2020-01-01", periods=3, unit="ns")
    assert netfray.vulnerability(pd.DataFrame({"u": days[:2], "v": days[1:]})).node[0] == days[1]


def test_a_ranking_is_an_order(graph):
    for remove in ("nodes", "links"):
        ranking = netfray.vulnerability(graph, remove=remove)
        metric = "global_efficiency_original_n"
        curve = netfray.attack(graph, order=ranking, remove=remove, removed=[0, 1], metrics=metric)
        assert curve[metric][0] - curve[metric][1] == pytest.approx(ranking.efficiency_drop[0])


def test_names_that_are_not_utf8():
    Path("old.csv").write_bytes(b"source,target\nK\xf6ln,Bonn\nK\xf6ln,Essen\n")
    assert netfray.vulnerability("old.csv").node[0] == r"K\xf6ln"
    assert netfray.vulnerability("old.csv", encoding="WINDOWS-1252").node[0] == "Köln"


def test_a_symmetric_matrix_is_not_summed_twice():
    matrix = np.array([[0, 2.0], [2.0, 0]])
    found = netfray.measure(matrix, weights="length", duplicates="sum")
    assert found["weighted_global_efficiency"] == pytest.approx(1 / 2)


def test_stored_zeros_are_no_edges():
    matrix = scipy.sparse.coo_array(([1, 0], ([0, 1], [1, 2])), shape=(3, 3))
    assert netfray.measure(matrix)["edges"] == 1
    assert matrix.nnz == 2


def test_small_squares():
    square = np.array([[0, 1], [1, 2]])
    assert netfray.measure(square, format="edge_list")["nodes"] == 3
    assert netfray.measure(square, format="matrix")["nodes"] == 2
    assert netfray.measure([(0, 1), (1, 2)])["nodes"] == 3
    assert netfray.measure(1 - np.eye(3))["triangles"] == 1


def test_chosen_columns():
    table = pd.DataFrame({"id": [7, 8], "a": ["x", "y"], "b": ["y", "z"], "km": [1, 3]})
    found = netfray.measure(table, columns=("a", 3), weights="length", weight_column="km")
    assert found["weighted_global_efficiency"] == pytest.approx((1 + 1 / 3 + 1 / 4) / 3)


TABLES = [
    "source,target,year\na,b,1990\nb,c,1991\n",
    "source,target,year,km\na,b,1990,2\nb,c,1991,3\n",
    "id,Origin,Destination,kind,km\n7,a,b,x,2\n8,b,c,y,3\n",
    "from,to,cost,value\na,b,9,2\nb,c,8,3\n",
    "from,to,cost,km\na,b,9,2\nb,c,8,3\n",
    "from,to,kind\na,b,x\nb,c,y\n",
    "score,gene1,gene2\n2,a,b\n3,b,c\n",
    "who,whom,kind,km\na,b,x,2\nb,c,y,3\n",
    "Source Node,target_id,Length,cost\n1,2,2,9\n2,3,3,8\n",
    "source,target,km\na,b,2\n,,\nb,c,3\nd,,\ne,NULL,\n",
    "Var1,Var2,value\na,b,1\na,c,0\nb,c,2\n",
    "from,to,weight\na,b,1\na,c,0\nb,c,2\n",
    "region,lobe,a,b,c\na,L,0,1,2\nb,L,1,0,NA\nc,R,2,NA,0\n",
    ",a,b,c,Total\na,0,1,0,1\nb,1,0,2,3\nc,0,2,0,2\nTotal,1,3,2,6\n",
    "from,b,c,d\na,1,0,0\nb,0,1,0\nc,0,0,1\n",
]


@pytest.mark.parametrize("options", [{}, {"weights": "length"}])
@pytest.mark.parametrize("text", TABLES)
def test_a_data_frame_is_read_as_its_csv(text, options, caplog):
    def outcome(network):
        caplog.clear()
        try:
            found = netfray.measure(network, **options)
        except netfray.InputError:
            return "refused"
        figures = [found.get(key) for key in ("nodes", "edges", "weighted_global_efficiency")]
        return figures, "unused" in caplog.text

    Path("table.csv").write_text(text)
    with caplog.at_level(logging.INFO, "netfray"):
        assert outcome(pd.read_csv("table.csv")) == outcome("table.csv")


def test_what_was_changed_is_told(caplog):
    with caplog.at_level(logging.WARNING, "netfray"):
        netfray.measure(nx.path_graph(3))
        assert not caplog.text
        netfray.measure([(0, 1, 5), (1, 0, 5), (1, 1, 5), (1, 2, 5)])
    for phrase in ("1 loop dropped", "1 repeat merged", "unused"):
        assert phrase in caplog.text


@pytest.mark.parametrize(
    ("network", "options", "message"),
    [
        (nx.Graph(), {}, "no nodes"),
        ([], {}, "no nodes"),
        ([1, 2], {}, "1 is no edge"),
        ("absent.csv", {}, "absent.csv"),
        ("*.absent", {}, "no file matches"),
        (np.ones((4, 4, 2)), {}, "np.moveaxis"),
        (np.array([[0, 1], [1, 2]]), {}, "may be a matrix or 2 edges"),
        (np.zeros((2, 9)), {}, "give each edge a row"),
        (np.zeros(4), {}, "two axes"),
        (np.full((4, 4), np.nan), {}, "no edge is left"),
        (np.array([[0, np.inf], [np.inf, 0]]), {"weights": "strength"}, r"inf at \[0, 1\]"),
        (scipy.sparse.eye(3, 4), {}, "must be square"),
        (pd.DataFrame({"source": ["a", None], "target": [None, "c"]}), {}, "no edge is left"),
        (pd.DataFrame({"a": [0], "b": [1]}), {"columns": "a,c"}, "no column 'c'"),
        ([(0, 1)], {"weights": "length"}, "no 'weight'"),
        ([(0, 1, -1)], {"weights": "length"}, "above 0"),
        ([(0, 1, "far")], {"weights": "length"}, "must be numbers"),
        ([(0, 1, 1), (1, 2)], {"weights": "length"}, "between 1 and 2 has no weight"),
        ([(0, 1, 1), (1, 0, 2)], {"weights": "length"}, "duplicates"),
        ([(0, 1)], {"separator": "tab"}, "no meaning"),
        ([(0, 1)], {"wieghts": "length"}, 'did you mean "weights"'),
        ([(0, 1)], {"metrics": "clusterin"}, 'did you mean "clustering"'),
        ([(0, 1)], {"error": float("nan")}, "finite"),
    ],
)
def test_refusals(network, options, message):
    with pytest.raises(netfray.InputError, match=message):
        netfray.measure(network, **options)


def test_refused_orders():
    with pytest.raises(ValueError, match="'0', but the network has no such node"):
        netfray.attack([(0, 1)], order=["0"])
    with pytest.raises(ValueError, match=r"7, 8, but .*2 unknown"):
        netfray.attack([(0, 1)], order=[7, 0, 8])
    both_ways = [(0, 1), (1, 0), (2, 1)]
    curve = netfray.attack([(0, 1), (1, 2)], order=both_ways, remove="links", removed=[1, 2])
    assert curve.edges.tolist() == [1, 0]
    with pytest.raises(ValueError, match="twice"):
        netfray.attack([(0, 1)], order=[1, 1])


@pytest.mark.parametrize("thing", [None, 3, b"edges.csv"])
def test_what_is_no_network(thing):
    with pytest.raises(TypeError):
        netfray.measure(thing)


def test_an_index_or_a_weight_is_never_an_end():
    graph = nx.karate_club_graph()
    edges = pd.DataFrame(graph.edges(data="weight"), columns=["a", "b", "weight"])
    edges[["a", "b"]].to_csv("saved.csv")
    theirs = netfray.measure(graph)
    assert netfray.measure(pd.read_csv("saved.csv")) == theirs
    assert netfray.measure(edges[["weight", "a", "b"]]) == theirs
    assert netfray.measure(graph.edges) == theirs
    with pytest.raises(netfray.InputError, match="columns="):
        netfray.measure(edges.set_axis(["year", "a", "b"], axis=1))
    with pytest.raises(netfray.InputError, match="format="):
        netfray.measure(edges.head(4).assign(year=2000))
    with pytest.raises(TypeError, match="NetworkX"):
        netfray.measure(nx.to_dict_of_lists(graph))


def test_isolated_nodes_hold_only_for_the_generated_edges(caplog):
    edges = netfray.generate("er", nodes=200, edges=150)
    assert netfray.measure(edges[::-1].assign(weight=2))["nodes"] == 200
    assert not any("isolated" in message for message in caplog.messages)
    assert netfray.measure(edges.head(1))["nodes"] == 2
    assert any("isolated" in message for message in caplog.messages)
