"""Node tables, positions and demand, as people save them."""

import json
import math
from itertools import permutations

import networkx as nx
import openpyxl
import pandas as pd
import pytest

PLACES = {"Bern": (7.45, 46.95, "CH"), "Graz": (15.44, 47.07, "AT"), "Wien": (16.37, 48.21, "AT")}
TABLE = "node,longitude,latitude,land\n" + "".join(
    f"{name},{x},{y},{land}\n" for name, (x, y, land) in PLACES.items()
)


@pytest.fixture(autouse=True)
def towns(netfray):
    netfray.write("g.csv", "source,target\nBern,Graz\nGraz,Wien\n")
    netfray.write("nodes.csv", TABLE)


def haversine(a, b):
    (x1, y1), (x2, y2) = (map(math.radians, PLACES[name][:2]) for name in (a, b))
    h = math.sin((y2 - y1) / 2) ** 2 + math.cos(y1) * math.cos(y2) * math.sin((x2 - x1) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(h))


def by_land(netfray, *words):
    return netfray("vulnerability", *words, "--weights", "distance", "--group-by", "land").stdout


def test_lengths_are_great_circles(netfray):
    words = ["g.csv", "--node-table", "nodes.csv", "--weights", "distance"]
    west, east = haversine("Bern", "Graz"), haversine("Graz", "Wien")
    straight = sum(1 / haversine(a, b) for a, b in permutations(PLACES, 2))
    found = netfray.json("measure", *words)
    assert found["weighted_diameter"] == pytest.approx(west + east, rel=1e-12)
    ratio = 2 * (1 / west + 1 / east + 1 / (west + east)) / straight
    assert found["efficiency_ratio"] == pytest.approx(ratio, rel=1e-12)
    curve = netfray.csv(
        "attack",
        *words,
        "--by",
        "nearest",
        "--start",
        "Wien",
        "--removed",
        "all",
        "--metrics",
        "efficiency_ratio",
    )
    assert list(curve.efficiency_ratio[:2]) == pytest.approx([ratio, 1], rel=1e-12)
    assert curve.efficiency_ratio[2:].isna().all()


def test_a_disk_reaches_across_the_date_line(netfray):
    netfray.write("far.csv", "node,lat,lng\nBern,0,179.9\nGraz,0,-179.9\nWien,0,180.2\n")
    table = netfray.csv("vulnerability", "g.csv", "--node-table", "far.csv", "--disk", 23)
    assert dict(zip(table.node, table.removed, strict=True)) == {"Bern": 2, "Graz": 3, "Wien": 2}


FRAME = pd.DataFrame(PLACES, index=["Longitude", "Latitude", "land"]).T
SPELLINGS = {
    "pandas index": FRAME.to_csv(),
    "pandas counter": FRAME.rename_axis("town").reset_index().to_csv(),
    "excel": "\ufeff"
    + FRAME.astype({"Longitude": float, "Latitude": float}).to_csv(
        sep=";", decimal=",", lineterminator="\r\n"
    ),
    "R": FRAME.to_csv(sep=" ", index_label=False, quoting=2),
    "title": "Towns of the Alps\n\n" + TABLE.replace(",", "\t"),
    "comment": "# " + TABLE.replace(",", " "),
    "ids first": "id,name,lon,lat,land\n"
    + "".join(f"{i},{row}\n" for i, row in enumerate(TABLE.split()[1:])),
    "more rows": TABLE + "Linz,14.29,48.31,AT\nWien,16.37,48.21,AT\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_node_tables_as_saved(netfray, spelling):
    netfray.write("other.txt", SPELLINGS[spelling])
    assert by_land(netfray, "g.csv", "--node-table", "other.txt") == by_land(
        netfray, "g.csv", "--node-table", "nodes.csv"
    )


def test_a_space_that_does_not_break_parts_no_group(netfray):
    netfray.write("other.csv", "node,land\nWien,east side\nGraz,east\u00a0side\nBern,west\n")
    found = netfray.csv("vulnerability", "g.csv", "--node-table", "other.csv", "--group-by", "land")
    assert dict(zip(found.group, found.removed, strict=True)) == {"east side": 2, "west": 1}


def test_a_node_table_in_a_workbook(netfray):
    book = openpyxl.Workbook()
    for row in [("node", "lon", "lat", "land"), *((name, *rest) for name, rest in PLACES.items())]:
        book.active.append(row)
    book.save(netfray.folder / "nodes.xlsx")
    assert by_land(netfray, "g.csv", "--node-table", "nodes.xlsx") == by_land(
        netfray, "g.csv", "--node-table", "nodes.csv"
    )


def test_what_does_not_match_is_counted(netfray):
    netfray.write("some.csv", "node,land\nBern,CH\nLinz,AT\nLyon,FR\n")
    assert (
        "2 nodes with no row, 2 rows with no node"
        in netfray("measure", "g.csv", "--node-table", "some.csv").stderr
    )


@pytest.mark.parametrize(("value", "groups"), [("AT", {"AT", "NA"}), ("Austria", {"Austria"})])
def test_na_is_a_group_only_among_codes(netfray, value, groups):
    netfray.write("some.csv", f"node,land\nBern,NA\nGraz,{value}\n")
    printed = netfray("vulnerability", "g.csv", "--node-table", "some.csv", "--group-by", "land")
    assert {line.split(",")[0] for line in printed.stdout.splitlines()[1:]} == groups


@pytest.mark.parametrize(
    ("table", "words", "cause"),
    [
        ("node,land\nLinz,AT\n", "measure", "no row matches a node"),
        ("Bern,CH\nGraz,AT\n", "measure", "needs a header"),
        ("node,land\nBern,CH\nBern,AT\n", "measure", "other values on line 2"),
        ("node,land\nBern,CH,1\nGraz,AT\n", "measure", "more cells than the header"),
        (TABLE.replace("46.95", "146.95"), "measure", "must be from -90 to 90"),
        (TABLE.replace("7.45", "east"), "measure", "must be a number"),
        (TABLE, "measure --positions lon,latitude", 'did you mean "longitude"'),
        (TABLE.replace("7.45", ""), "measure --weights distance", '"Bern" has none'),
        (TABLE.replace("7.45,46.95", "15.44,47.07"), "measure --weights distance", "in one place"),
        ("node,land\nBern,CH\n", "vulnerability --disk 5", "needs positions"),
        (TABLE, "vulnerability --group-by lands", 'did you mean "land"'),
        (TABLE, "vulnerability --disk 5 --remove links", "one of nodes"),
        (TABLE, "attack --by nearest --start Linz", 'no node "Linz"'),
        (TABLE, "attack --by random --start Bern", "applies to none"),
        (TABLE, "attack --by attribute --attribute land", "must be a number"),
        (TABLE, "attack --by attribute", "--attribute COLUMN"),
        (TABLE, "measure --metrics demand_served", "--demand FILE"),
    ],
)
def test_bad_node_tables(netfray, table, words, cause):
    netfray.write("bad.csv", table)
    command, *options = words.split()
    message = netfray.refusal(command, "g.csv", "--node-table", "bad.csv", *options)
    assert cause in message
    assert "back end" not in message


@pytest.mark.parametrize(
    ("words", "order"),
    [
        ("attribute --attribute size", ["Wien", "Bern", "Graz"]),
        ("nearest --start Wien", ["Wien", "Bern", "Graz"]),
        ("localized --start Wien --directed", ["Wien", "Graz", "Bern"]),
    ],
)
def test_orders_by_what_is_known(netfray, words, order):
    netfray.write("sizes.csv", "node,size,x,y\nBern,-3,1,1\nGraz,NA,,\nWien,-2.5,0,0\n")
    netfray(
        "attack",
        "g.csv",
        "--node-table",
        "sizes.csv",
        "--by",
        *words.split(),
        "--out",
        "out",
        "--no-report",
    )
    assert (
        list(pd.read_csv(netfray.folder / "out" / netfray.table("robustness").order_file[0]).node)
        == order
    )


def read_json(file):
    return nx.node_link_graph(json.loads(file.read_text()), edges="edges")


PEERS = {
    "graphml": (nx.write_graphml, nx.read_graphml),
    "gexf": (nx.write_gexf, nx.read_gexf),
    "json": (
        lambda g, file: file.write_text(json.dumps(nx.node_link_data(g, edges="edges"))),
        read_json,
    ),
    "gml": (nx.write_gml, None),
}


@pytest.mark.parametrize("extension", PEERS)
def test_attributes_pass_through_files(netfray, extension):
    graph = nx.Graph([("Bern", "Graz"), ("Graz", "Wien")])
    for name, (x, y, land) in PLACES.items():
        graph.add_node(name, longitude=x, latitude=y, land=land, code="007", remark='<a> & "b"')
    write, read = PEERS[extension]
    write(graph, netfray.folder / f"theirs.{extension}")
    assert by_land(netfray, f"theirs.{extension}") == by_land(
        netfray, "g.csv", "--node-table", "nodes.csv"
    )
    if read:
        netfray("convert", f"theirs.{extension}", "--out", f"ours.{extension}")
        back = read(netfray.folder / f"ours.{extension}")
        assert all(graph.nodes[v].items() <= back.nodes[v].items() for v in graph)
    assert (
        "attributes are not in this file"
        in netfray("convert", f"theirs.{extension}", "--out", "plain.csv").stderr
    )


@pytest.mark.parametrize("extension", ["graphml", "gexf", "json"])
def test_an_attribute_called_name_renames_no_node(netfray, extension):
    netfray.write("numbers.txt", "1 2\n")
    netfray.write("names.csv", "node,name\n1,Bern\n2,Graz\n")
    netfray("convert", "numbers.txt", "--node-table", "names.csv", "--out", f"g.{extension}")
    assert set(netfray.csv("vulnerability", f"g.{extension}").node) == {1, 2}
    assert set(netfray.csv("vulnerability", f"g.{extension}", "--group-by", "name").group) == {
        "Bern",
        "Graz",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.net", '*Vertices 2\n1 "a b" 0.1 0.1 0.5\n2 c 0.4 0.5\n*Edges\n1 2\n'),
        (
            "a.gml",
            "graph [ node [ id 1 graphics [ x 0 y 0 ] ] "
            "node [ id 2 graphics [ x .3 y .4 ] ] edge [ source 1 target 2 ] ]",
        ),
        (
            "a.json",
            '{"nodes": [{"id": 1, "pos": [0, 0]}, {"id": 2, "pos": [0.3, 0.4]}], '
            '"links": [{"source": 1, "target": 2}]}',
        ),
    ],
)
def test_drawn_places_are_positions(netfray, name, text):
    netfray.write(name, text)
    assert netfray.json("measure", name, "--weights", "distance")[
        "weighted_diameter"
    ] == pytest.approx(0.5)


TRIPS = {
    "rows": "Bern,Wien,1200.5\nWien,Graz,30\n",
    "header": "trips;to;from\n1200,5;Wien;Bern\n30;Graz;Wien\n",
    "title": "Morning trips,,\n\norigin,destination,trips\nBern,Wien,1200.5\nWien,Graz,30\n",
    "sep": "sep=;\norigin;destination;trips\nBern;Wien;1200,5\nWien;Graz;30\n",
    "titled matrix": "Trips\n,Graz,Wien\nBern,0,1200.5\nWien,30,0\n",
    "pandas": ",O,D,n\n0,Bern,Wien,1200.5\n1,Wien,Graz,30.0\n",
    "repeats": "origin,destination,hour,flow\nBern,Wien,7,1200\nBern,Wien,8,0.5\n"
    "Wien,Graz,7,30\nWien,Wien,7,5\nGraz,Bern,7,0\n",
    "thousands": 'a,b,c\nBern,Wien,"1,200.5"\nWien,Graz,30\n',
    "matrix": ",Bern,Graz,Wien\nBern,-,0,1200.5\nGraz,,,\nWien,0,30,9\n",
    "corner": "from/to\tWien\tBern\tGraz\nWien\t0\t0\t30\nBern\t1200.5\t0\t0\n",
    "R": '"Bern" "Graz" "Wien"\n"Bern" 0 0 1200.5\n"Graz" 0 0 0\n"Wien" 0 30 0\n',
    "homes and works": ",Graz,Wien\nBern,0,1200.5\nWien,30,0\n",
    "tntp": "<NUMBER OF ZONES> 3\n<END OF METADATA>\n\n"
    "Origin Bern\n Wien : 1200.5; Linz : 0.0;\nOrigin Wien\n Graz:30\n",
}


@pytest.mark.parametrize("spelling", TRIPS)
def test_trips_as_saved(netfray, spelling):
    netfray.write("trips.txt", TRIPS[spelling])
    found = netfray.json("measure", "g.csv", "--demand", "trips.txt")
    assert found["demand_efficiency"] == (1200.5 / 2 + 30) / 1230.5
    assert (found["demand_served"], found["paths"]) == (1, "undirected trip hops")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bern,Wien,5\nBern,Linz,5\n", 'line 2: the network has no node "Linz"'),
        ("Linz,Wien,5\nBern,Wien,5\n", 'line 1: the network has no node "Linz"'),
        ("Bern,Wien,-5\n", "0 or more"),
        ("Bern,Wien,5\nWien,Bern,\n", "the amount is missing"),
        ("Bern,Wien\nWien,Bern,5\n", "the amount is missing"),
        ("origin,destination\nBern,Wien\n", "the amount is missing"),
        (",Bern,Graz,Wien\nBern,0,NA,1\n", 'the amount is "NA"'),
        (",Bern,Graz,Linz\nBern,0,1,1\n", 'no node "Linz"'),
        ("from,to,cars,bikes\nBern,Wien,1,2\n", "several columns"),
        ("Bern\tWien\t1,200\n", "two ways"),
        ("Bern,Bern,5\n", "no trips between different nodes"),
        ("", "no rows"),
    ],
)
def test_bad_trips(netfray, text, cause):
    netfray.write("trips.txt", text)
    assert cause in netfray.refusal("measure", "g.csv", "--demand", "trips.txt")


def test_side_files_go_by_the_config_and_their_content(netfray):
    netfray.write("study/trips.txt", TRIPS["rows"])
    network = {"file": "../g.csv", "demand": "trips.txt"}
    netfray.write("study/c.json", {"networks": [network], "analyses": [{"kind": "measure"}]})
    words = ["run", "study/c.json", "--out", "out", "--no-report"]
    netfray(*words)
    netfray("run", "out/manifest.json", "--out", "again", "--no-report")
    assert netfray.tables("out") == netfray.tables("again")
    netfray.write("study/trips.txt", "Bern,Wien,1\n")
    assert "demand" in netfray.refusal(*words)
