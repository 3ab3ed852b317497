import ast
import io
import json
import pickle
import subprocess
from pathlib import Path

import netfray
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from netfray import _engine


def assert_same(table, other):
    pd.testing.assert_frame_equal(table, other, check_dtype=False, check_exact=True)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("attack", {"by": "random,degree_recalculated", "realizations": 2, "seed": 2**64 - 1}),
        ("renormalize", {"thresholds": "0,2,50"}),
        ("vulnerability", {"remove": "links"}),
    ],
)
def test_a_graph_gives_the_digits_of_its_file(command, kind, options):
    graph = nx.les_miserables_graph()
    nx.write_edgelist(graph, "network", data=False)
    words = [f"--{key}={value}" for key, value in options.items()]
    expected = pd.read_csv(io.StringIO(command(kind, "network", *words)))
    assert_same(getattr(netfray, kind)(graph, **options), expected)


def test_generate_gives_the_network_of_the_command(command):
    command("generate", "er", "--nodes=100", "--edges=60", "--seed=3", "--out=theirs.txt")
    edges = netfray.generate("er", nodes=1e2, edges=np.int64(60), seed=3, out=Path("ours.txt"))
    assert Path("ours.txt").read_text() == Path("theirs.txt").read_text()
    assert edges.attrs["isolated_nodes"]
    assert edges.attrs["parameters"]["edges"] == 60

    found = netfray.measure(edges)
    assert found["nodes"] == 100
    assert found == netfray.measure({"model": "er", "nodes": 100, "edges": 60}, seed=3)
    assert found.items() <= json.loads(command("measure", "theirs.txt", "--json")).items()


def test_coordinates_go_out_and_in():
    netfray.generate("s1", nodes=200, beta=2.5, coordinates_out="s1.inf_coord")
    assert netfray.measure(netfray.generate("s1", coordinates="s1.inf_coord"))["nodes"] == 200


def test_measure_averages_realizations(graph):
    rows = netfray.run(
        {"networks": [{"graph": graph, "randomize": True}], "analyses": [{"kind": "measure"}]},
        realizations=4,
    )["measure"]
    found = netfray.measure(graph, randomize=True, realizations=4)
    assert found["clustering"] == pytest.approx(rows.clustering.mean())
    assert found["clustering_sd"] == pytest.approx(rows.clustering.std()) != 0


def test_undefined_values():
    assert netfray.measure(nx.empty_graph(2))["path_length"] is None
    assert np.isnan(netfray.attack([(0, 1)], "random", fractions=1).path_length).all()


def test_numpy_steps_are_decimal():
    curve = netfray.attack(nx.path_graph(5), "random", fractions=np.linspace(0, 1, 11))
    assert curve.fraction.tolist() == [i / 10 for i in range(11)]


def test_findings_stay_with_a_table(graph):
    curves = pickle.loads(pickle.dumps(netfray.attack(graph, ["random", "degree_initial"])))
    failure, attack = curves.attrs["robustness"]
    assert failure["robustness"] > attack["robustness"] > 0
    assert netfray.renormalize(graph).attrs["self_similarity"][0]["reason"]


def test_each_graph_of_a_run_keeps_its_nodes():
    Path("file.txt").write_text("5 6\n6 7\n")
    networks = [{"graph": [("0", "1"), ("1", "2")]}, "file.txt", [((), 1)]]
    config = {"networks": networks, "analyses": [{"kind": "vulnerability"}]}
    ranked = netfray.run(config)["vulnerability"].groupby("network", sort=False).node.agg(set)
    assert ranked.tolist() == [{"0", "1", "2"}, {5, 6, 7}, {(), 1}]
    assert "graph" in networks[0]


def test_a_bundled_experiment_from_python_and_the_command(command):
    results = netfray.run("quickstart", "ours", realizations=1)
    command("run", "quickstart", "--out=theirs", "--realizations=1", "--no-report")
    for name in results["manifest"]["tables"]:
        assert Path("ours", name).read_bytes() == Path("theirs", name).read_bytes()
        assert_same(results[name.removesuffix(".csv")], pd.read_csv(Path("ours", name)))
    assert results["report"] == Path("ours/report.html")
    assert "<svg" in results["report"].read_text()


def test_no_report_where_none_is_wanted(graph):
    netfray.measure(graph, out="saved", report=False)
    assert Path("saved/measure.csv").exists()
    assert not Path("saved/report.html").exists()


def test_an_unknown_bundled_experiment(program):
    with pytest.raises(netfray.InputError, match='did you mean "quickstart"'):
        netfray.run("quikstart")
    done = subprocess.run([program, "run", "quikstart", "--out=x"], capture_output=True, text=True)
    assert done.returncode == 2
    assert 'did you mean "quickstart"' in done.stderr


def test_plot_draws_the_mean_of_each_curve(graph):
    curves = netfray.attack(graph, ["random", "core_hd"], realizations=3, fractions=[0, 0.2, 0.5])
    figure = netfray.plot(curves)
    assert len(figure.axes) == 7
    panel = figure.axes[0]
    assert panel.get_ylabel() == "global efficiency"
    assert [text.get_text() for text in panel.get_legend().get_texts()] == ["random", "core_hd"]
    means = curves[curves.strategy == "random"].groupby("fraction").global_efficiency.mean()
    np.testing.assert_allclose(panel.lines[0].get_xydata(), means.reset_index())
    assert len(panel.collections) == 2


def test_plot_keeps_a_sweep_apart_and_names_as_text():
    networks = [{"name": "_$^$", "model": "ba", "nodes": [50, 60]}, {"graph": nx.path_graph(9)}]
    analyses = [{"kind": "renormalize", "thresholds": [0, 1]}]
    figure, panel = pyplot.subplots()
    netfray.plot(netfray.run({"networks": networks, "analyses": analyses}), "clustering", ax=panel)
    assert len(panel.get_legend().get_texts()) == 3
    figure.savefig("curves.svg")


def test_the_stub_names_what_the_module_has():
    stub = ast.parse(Path(netfray.__file__).with_name("_engine.pyi").read_text())
    named = {node.name for node in stub.body if hasattr(node, "name")}
    assert named == {name for name in dir(_engine) if not name.startswith("_")}
    assert all(getattr(netfray, name).__doc__ for name in netfray.__all__)


def test_the_wheel_needs_no_mpi(program):
    for binary in (program, _engine.__file__):
        libraries = subprocess.check_output(["ldd", binary], text=True)
        assert "libstdc++" in libraries
        assert "libmpi" not in libraries
