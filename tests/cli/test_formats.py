"""Files that NetworkX, NumPy, SciPy and openpyxl write, and files that those read from netfray."""

import datetime
import gzip
import io
import json
import pickle
import random
import struct
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse

LENGTHS = ("--weights", "length")
NAMES = ["Zoë", "東京", "a b", "=1+1", 'say "x"', "<a>&amp;", "a,b", "007", "7", "NaN", "back\\n"]


@pytest.fixture(autouse=True)
def in_folder(netfray, monkeypatch):
    monkeypatch.chdir(netfray.folder)


@pytest.fixture
def read(netfray):
    """read(file, *options) gives the network that netfray finds, by way of GraphML."""

    def through_graphml(file, *options):
        netfray("convert", file, "--out", "seen.graphml", *options)
        return summary(nx.read_graphml("seen.graphml"))

    return through_graphml


@pytest.fixture
def refusal(netfray):
    return lambda file, *options: netfray.refusal("convert", file, "--out", "no.txt", *options)


def summary(graph, weight="weight"):
    ends = tuple if graph.is_directed() else frozenset
    edges = {ends((str(u), str(v))): value for u, v, value in graph.edges(data=weight)}
    return set(map(str, graph)), edges


def sample(directed=False, names=None, seed=1):
    """A weighted graph with an isolated node, whose nodes are not in the order of their names."""
    draw = random.Random(seed)
    names = list(names or range(12))
    draw.shuffle(names)
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(names)
    for u, v in nx.gnm_random_graph(len(names) - 1, 20, seed, directed).edges:
        graph.add_edge(names[u], names[v], weight=draw.randint(1, 80) / 8)
    return graph


def matrix_of(graph):
    return nx.to_numpy_array(graph, nodelist=sorted(graph))


def dump(data, file):
    with open(file, "w") as out:
        json.dump(data, out)


WRITERS = {
    "gexf 1.1": lambda graph, file: nx.write_gexf(graph, file, version="1.1draft"),
    "gexf 1.2": nx.write_gexf,
    "links": lambda graph, file: dump(nx.node_link_data(graph, edges="links"), file),
    "edges": lambda graph, file: dump(nx.node_link_data(graph, edges="edges"), file),
    "cytoscape": lambda graph, file: dump(nx.cytoscape_data(graph), file),
    "dot": nx.nx_pydot.write_dot,
}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("writer", WRITERS)
def test_what_networkx_writes_is_told_by_its_content(read, writer, directed):
    # DOT has no way to end a name in a backslash, and pydot leaves <a> for HTML.
    names = [*NAMES[:4], *NAMES[6:]] if writer == "dot" else NAMES
    for graph in (sample(directed), sample(directed, names)):
        WRITERS[writer](graph, "net")
        assert read("net", *LENGTHS) == summary(graph)


@pytest.mark.parametrize("writer", WRITERS)
def test_any_attribute_may_hold_the_weights(read, refusal, writer):
    graph = sample()
    for _, _, attributes in graph.edges(data=True):
        attributes["km"] = attributes.pop("weight")
    WRITERS[writer](graph, "net")
    assert '"km"' in refusal("net", *LENGTHS)
    assert read("net", *LENGTHS, "--weight-column", "km") == summary(graph, "km")


def test_json_takes_pythons_nan_and_tuples(read):
    graph = nx.grid_2d_graph(2, 3)
    nx.set_node_attributes(graph, float("nan"), "age")
    nx.set_edge_attributes(graph, float("-inf"), "note")
    WRITERS["edges"](graph, "grid.json")
    assert read("grid.json") == summary(graph)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("names", [None, [*NAMES, "x\ty\nz", " 1", "18446744073709551616"]])
def test_written_files_read_back_here_and_in_networkx(netfray, read, names, directed):
    graph = sample(directed, names)
    nx.write_graphml(graph, "net.graphml")
    for file in ("net.gexf", "net.json"):
        netfray("convert", "net.graphml", "--out", file, *LENGTHS)
        assert read(file, *LENGTHS) == summary(graph)
    assert summary(nx.read_gexf("net.gexf")) == summary(graph)
    data = json.loads((netfray.folder / "net.json").read_text())
    assert summary(nx.node_link_graph(data, edges="edges")) == summary(graph)


def test_a_workbook_reads_as_its_csv_does(netfray, read):
    graph = sample(names=[*NAMES[:3], *NAMES[4:9], "x\ty", 1.1, 12])
    graph.remove_nodes_from(list(nx.isolates(graph)))
    edges = nx.to_pandas_edgelist(graph)
    edges["seen"] = datetime.date(2020, 1, 2)
    edges.rename(columns={"weight": "km"}).to_excel("edges.xlsx", startrow=2, startcol=1)
    assert read("edges.xlsx", *LENGTHS) == summary(graph)
    facts = netfray.json("convert", "edges.xlsx", "--out", "out.txt")["read"]
    assert (facts["format"], facts["sheet"]) == ("xlsx", "Sheet1")

    graph = sample(True, "abcdefghij")
    nx.to_pandas_adjacency(graph).to_excel("matrix.xlsx")
    assert read("matrix.xlsx", *LENGTHS) == summary(graph)
    assert read("matrix.xlsx", "--format", "matrix", *LENGTHS) == summary(graph)


def workbook(**sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_one_sheet_is_chosen(read, refusal):
    book = workbook(Old=[("from", "to"), ("a", "b")], New=[("from", "to"), ("c", "d")])
    book.save("book.xlsx")
    assert '--sheet among "Sheet", "Old", "New"' in refusal("book.xlsx")
    assert 'no sheet "Newer"' in refusal("book.xlsx", "--sheet", "Newer")
    for sheet in ("New", "new", "3"):
        assert read("book.xlsx", "--sheet", sheet)[0] == {"c", "d"}
    book["Old"].sheet_state = "hidden"
    book["Sheet"].append(["Read me: the links are on the last sheet"])
    book.save("book.xlsx")
    assert read("book.xlsx")[0] == {"c", "d"}


def test_cells_mean_what_the_sheet_shows(read, refusal):
    day = datetime.date(2024, 9, 2)
    book = workbook(Edges=[("from", "to"), ("a", "b"), (None, day), ("b", True)])
    book["Edges"].merge_cells("A2:A3")
    book.save("book.xlsx")
    assert read("book.xlsx") == summary(nx.Graph([("a", "b"), ("a", day), ("b", "TRUE")]))

    workbook(Pasted=[("from,to",), ("a,b",), ("b,c",)]).save("book.xlsx")
    assert read("book.xlsx") == summary(nx.path_graph("abc"))
    workbook(Edges=[("from", "to", "weight"), ("a", "b", "=1+1")]).save("book.xlsx")
    assert 'formula in cell "C2"' in refusal("book.xlsx")
    workbook(Edges=[("from", "to", "weight"), (), ("a", "b", 0)]).save("book.xlsx")
    assert 'sheet "Edges", line 3' in refusal("book.xlsx", *LENGTHS)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["f2", "f4", "f8", ">f8", "i1", ">i4", "i8", "u2", "?"])
def test_a_dense_array_of_any_type(read, kind, order):
    matrix = matrix_of(sample(True)).astype(kind, order=order)
    np.save("net.npy", matrix)
    graph = nx.from_numpy_array(matrix.astype(float), create_using=nx.DiGraph)
    assert read("net.npy", *LENGTHS) == summary(graph)


def test_an_array_follows_the_rules_of_matrices(read, refusal):
    matrix = matrix_of(sample())
    gaps = np.where(matrix == 0, np.nan, matrix)
    np.fill_diagonal(gaps, np.inf)
    for same in (np.triu(matrix), gaps, np.where(matrix == 0, np.inf, matrix)):
        np.save("net.npy", same)
        assert read("net.npy", *LENGTHS) == summary(sample())
    assert "infinite" in refusal("net.npy", "--weights", "strength")

    np.save("net.npy", -matrix)
    assert "--negative" in refusal("net.npy")
    assert read("net.npy", "--negative", "absolute", *LENGTHS) == summary(sample())
    np.save("net.npy", np.eye(4, 5, dtype=int))
    assert len(read("net.npy")[0]) == 9


def test_an_array_of_edges(read, refusal):
    graph = nx.Graph(sample().edges(data=True))
    rows = np.array(list(graph.edges(data="weight")))
    np.save("net.npy", rows)
    assert read("net.npy", *LENGTHS) == summary(graph)
    for ends in (rows[:, :2], rows[:, :2].T.astype(int)):
        np.save("net.npy", ends)
        assert read("net.npy") == summary(graph, None)
    named = nx.Graph(sample(names=[*NAMES, "🙂"]).edges)
    np.save("net.npy", np.array(named.edges))
    assert read("net.npy") == summary(named)

    np.save("net.npy", [[0, 1, 2], [1, 2, 4], [0, 2, 1]])
    assert "--format matrix or --format edge_list" in refusal("net.npy")
    assert sorted(read("net.npy", "--format", "edge_list", *LENGTHS)[1].values()) == [1, 2, 4]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones((2, 5, 5)), "shape (2, 5, 5)"),
        (np.ones(6), "shape (6)"),
        (np.ones((5, 5), complex), "<c16"),
        (np.zeros((2, 2), [("u", int)]), "named fields"),
        (np.full((20, 5), 0.5), "--format matrix"),
        (np.array({"a": "b"}), "pickled"),
    ],
)
def test_an_array_that_is_no_network(refusal, array, cause):
    np.save("net.npy", array)
    np.savez("net.npz", array)
    assert cause in refusal("net.npy")
    assert cause in refusal("net.npz")


def test_one_array_is_chosen(read, refusal):
    matrix = matrix_of(sample())
    np.savez_compressed("net.npz", ages=np.arange(12), notes=np.array({}), fibres=matrix)
    assert read("net.npz", *LENGTHS) == summary(sample())
    np.savez("net.npz", before=np.eye(5), after=matrix)
    assert '--sheet among "before", "after"' in refusal("net.npz")
    assert read("net.npz", "--sheet", "after", *LENGTHS) == summary(sample())


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "dia", "bsr"])
def test_a_sparse_matrix_in_each_layout(read, layout, directed):
    matrix = scipy.sparse.csr_array(matrix_of(sample(directed)))
    matrix = matrix.tobsr((2, 3)) if layout == "bsr" else matrix.asformat(layout)
    scipy.sparse.save_npz("net.npz", matrix, compressed=directed)
    assert read("net.npz", *LENGTHS) == summary(sample(directed))


def test_sparse_entries_add_up_and_zeros_are_no_edges(read):
    matrix = scipy.sparse.coo_array(([1, 2, 0], ([0, 0, 1], [1, 1, 2])), shape=(3, 3))
    scipy.sparse.save_npz("net.npz", matrix)
    assert read("net.npz", "--weights", "strength") == ({"0", "1", "2"}, {frozenset("01"): 3})


def npy_header(shape):
    header = io.BytesIO()
    fields = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    return header.getvalue()


def test_a_header_cannot_claim_memory(netfray, refusal):
    for shape in ((10**6, 10**6), (2**32, 2**32)):
        (netfray.folder / "net.npy").write_bytes(npy_header(shape) + bytes(8))
        assert "cut short" in refusal("net.npy")
    scipy.sparse.save_npz("net.npz", scipy.sparse.coo_array((10**9, 10**9)))
    assert "limit" in refusal("net.npz")
    parts = {"format": "csr", "shape": [2, 2], "data": [1], "indptr": [0, 1, 1]}
    np.savez("net.npz", indices=[2], **parts)
    assert "do not fit" in refusal("net.npz")


def rewritten(file, member, change):
    with zipfile.ZipFile(file) as old:
        members = {name: old.read(name) for name in old.namelist()}
    members[member] = change(members[member])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in members.items():
            new.writestr(name, content)


def test_what_unpacks_beyond_the_limit_is_refused(netfray, refusal):
    (netfray.folder / "net.gz").write_bytes(gzip.compress(b"\n" * 2**20) * 1000)
    assert "unpacks to more than the limit" in refusal("net.gz")

    book = workbook(Edges=[("from", "to"), ("a", "b")])
    book.save("book.xlsx")
    rewritten("book.xlsx", "xl/worksheets/sheet2.xml", lambda xml: xml + b" " * 2**26)
    assert "unpacks to more than the limit" in refusal("book.xlsx")

    for row in range(1, 5000):
        book["Edges"].cell(row, 2**14, 1)
    book.save("book.xlsx")
    assert "unpacks to more than the limit" in refusal("book.xlsx")


def test_a_damaged_or_foreign_archive_is_refused(netfray, refusal):
    np.savez("net.npz", matrix_of(sample()))
    file = netfray.folder / "net.npz"
    whole = file.read_bytes()
    size = whole.rindex(b"PK\1\2") + 24  # where the directory states it

    def with_size(claimed):
        return whole[:size] + struct.pack("<I", claimed) + whole[size + 4 :]

    for damaged, cause in [
        (whole[:-30], "cut short"),
        (whole[:600] + b"\x55" + whole[601:], "corrupt"),
        (with_size(200), "corrupt"),
        (pickle.dumps(np.eye(5)), "not plain text"),
    ]:
        file.write_bytes(damaged)
        assert cause in refusal("net.npz")
    with zipfile.ZipFile("net.zip", "w") as archive:
        archive.writestr("net.csv", "a,b\n")
    assert "unpack it" in refusal("net.zip")


def test_a_binary_file_may_be_gzipped_or_piped(netfray, read):
    np.save("net.npy", matrix_of(sample()))
    file = netfray.folder / "net.npy"
    (netfray.folder / "net.npy.gz").write_bytes(gzip.compress(file.read_bytes()))
    assert read("net.npy.gz", *LENGTHS) == summary(sample())
    pd.DataFrame({"from": ["a"], "to": ["b"]}).to_excel("book.xlsx", index=False)
    with open("book.xlsx", "rb") as piped:
        assert "2 nodes, 1 edges" in netfray("convert", "-", "--out", "o.txt", stdin=piped).stdout
