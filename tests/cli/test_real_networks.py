"""Published networks, against the answers of other libraries."""

import csv
import json

import pandas as pd
import pytest

OPTIONS = {"routes.dat.gz": ["--columns", "3,5"], "cal.cedge": ["--columns", "2,3"]}
WITH_CURVES = ["PGPgiantcompo.graph", "as-caida20071105.txt.gz", "routes.dat.gz", "power.gml"]
METRICS = """nodes edges max_degree components giant_nodes triangles clustering transitivity
    global_efficiency local_efficiency path_length diameter assortativity mean_degree
    nodes_degree_ge2 clustering_degree_ge2""".split()  # noqa: SIM905


@pytest.fixture
def expected(networks):
    return json.loads((networks / "expected.json").read_text())


def reading(name):
    """The answers are those of the undirected skeletons."""
    return ["--no-directed", *OPTIONS.get(name, [])]


def compare(ours, theirs):
    keys = [key for key in METRICS if key in theirs]
    assert len(keys) > 4
    assert any(theirs[key] is not None for key in keys)
    for key in keys:
        if theirs[key] is None:
            assert pd.isna(ours[key]), key
        elif isinstance(theirs[key], int):
            assert ours[key] == theirs[key], key
        else:
            assert ours[key] == pytest.approx(theirs[key], rel=1e-9), key


def test_every_file(netfray, networks, expected):
    names = [name for name in expected if not name.endswith(".inf_coord")]
    assert {*WITH_CURVES} < {*names}
    for name in names:
        ours = netfray.json("measure", networks / name, *reading(name))
        compare(ours, expected[name])


def test_weights(netfray, networks, expected):
    weighted = {name: theirs for name, theirs in expected.items() if "weights" in theirs}
    assert weighted
    for name, theirs in weighted.items():
        options = ["--weights", theirs["weights"]["used_as"], *reading(name)]
        if theirs["weights"]["duplicates_with_different_weights"]:
            assert "--duplicates" in netfray.refusal("measure", networks / name, *options)
            options += ["--duplicates", theirs["weights"]["duplicates"]]
        if name == "cal.cedge":
            options += ["--weight-column", "4"]
        metric = "weighted_global_efficiency"
        ours = netfray.json("measure", networks / name, "--metrics", metric, *options)
        assert ours[metric] == pytest.approx(theirs[metric], rel=1e-9), name


@pytest.mark.parametrize("name", WITH_CURVES)
def test_measure_attack_and_thresholds(netfray, networks, expected, backend, name):
    theirs = expected[name]
    assert min(len(theirs["attack"]), len(theirs["degree_threshold"])) > 1
    network = [networks / name, *reading(name), *backend]
    compare(netfray.json("measure", *network), theirs)

    fractions = ",".join(str(row["p"]) for row in theirs["attack"])
    order = ["--by", "order", "--order", networks / theirs["attack_order"], "--robustness", "none"]
    curve = netfray.csv("attack", *network, *order, "--fractions", fractions)
    for ours, row in zip(curve.to_dict("records"), theirs["attack"], strict=True):
        assert ours["removed"] == row["removed"]
        compare(ours, row)

    thresholds = ",".join(str(row["k_T"]) for row in theirs["degree_threshold"])
    levels = netfray.csv("renormalize", *network, "--thresholds", thresholds, "--no-baseline")
    for ours, row in zip(levels.to_dict("records"), theirs["degree_threshold"], strict=True):
        compare(ours, row)


@pytest.mark.parametrize(
    "topics",
    [("directed", "weights"), ("demand", "groups", "cascade", "repair", "reinforce", "cohort")],
)
def test_resilience_studies(netfray, networks, backend, topics, request):
    on_gpu = "gpu" in backend
    if "groups" in topics and on_gpu and request.getfixturevalue("gpu")["name"] == "cudasim":
        pytest.skip("too large to simulate; test_resilience.py runs these kernels on small graphs")
    data = networks.parent
    entries = json.loads((data / "resilience/expected.json").read_text())
    entries = [entry for entry in entries if entry["topic"] in topics]
    assert {entry["topic"] for entry in entries} == set(topics)
    for entry in entries:
        words = [data / word if "/" in word else word for word in entry["command"].split()]
        printed = netfray(*words, *backend).stdout
        if "object" in entry:
            assert holds(json.loads(printed), entry["object"]), entry["command"]
            continue
        ours = list(csv.DictReader(printed.splitlines()))
        for place, row in enumerate(entry["first_rows"]):
            numbers = {key: value for key, value in row.items() if not isinstance(value, str)}
            assert holds(ours[place], numbers), entry["command"]
            # Rows with equal values may come in either order, as may the ends of a link.
            named = [row]
            if "source" in row and "--directed" not in words:
                named.append({**row, "source": row["target"], "target": row["source"]})
            assert any(holds(own, one) for own in ours for one in named), entry["command"]


def holds(ours, expected):
    return all(
        ours[key] == value
        if isinstance(value, str)
        else float(ours[key]) == pytest.approx(value, rel=1e-9)
        for key, value in expected.items()
    )


def test_ties_spread_a_degree_attack_about_the_known_range(netfray, networks):
    options = ["--by", "degree_recalculated", "--removed", 0, "--realizations", 21]
    rows = netfray.json("attack", networks / "power.gml", *options)["robustness"]
    removals = pd.DataFrame(rows).removed_to_giant_1
    assert 670 <= removals.quantile(0.25) < removals.quantile(0.75) <= 835


def test_two_seeds_give_no_opposite_verdicts(netfray, networks):
    rows = []
    for seed in (1, 3):
        out = ["--out", seed, "--no-report"]
        netfray("renormalize", networks / "c_elegans_bin.txt", "--seed", seed, *out)
        rows.append(netfray.table("self_similarity", str(seed)).iloc[0])
    assert len({row.verdict for row in rows} - {"undecided"}) == 1
    assert max(row.ratio_low for row in rows) < min(row.ratio_high for row in rows)


def test_repeated_arcs_of_a_gml_file_are_counted(netfray, networks):
    done = netfray("measure", networks / "celegansneural.gml", "--metrics", "edges")
    assert "14 repeats" in done.stderr


def test_verdicts_on_self_similarity(netfray, networks):
    netfray.run(
        {
            "realizations": 3,
            "networks": [
                {"name": "PGP", "file": str(networks / "PGPgiantcompo.graph")},
                {"name": "air", "file": str(networks / "routes.dat.gz"), "columns": [3, 5]},
                {"name": "AS", "file": str(networks / "as-caida20071105.txt.gz")},
                {"name": "S1", "model": "s1", "nodes": 1e5, "mu": "formula"},
                {"name": "BA", "model": "ba", "nodes": 30000, "links": 3},
                {"name": "KE", "model": "ke", "nodes": 5000},
            ],
            "analyses": [{"kind": "renormalize"}],
        }
    )
    summary = netfray.table("self_similarity_summary").set_index("network")
    assert summary.verdict.dropna().to_dict() == {
        "PGP": "self-similar",
        "air": "self-similar",
        "AS": "weakly self-similar",
        "S1": "self-similar",
        "BA": "not self-similar",
    }
    assert "falls apart" in summary.reason["KE"]
    assert summary.collapse_score_mean["PGP"] == pytest.approx(0.135, abs=0.0005)
