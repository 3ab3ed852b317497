"""Thresholds, null models and groups of subjects, against bctpy and pandas."""

import json
import re

import bct
import numpy as np
import pandas as pd
import pytest

CPU = ("--backend", "cpu")
FOUR = ["global_efficiency", "local_efficiency", "clustering", "path_length"]
DENSITIES = ("--density", "0.2:0.4:0.1")


def connectome(seed, nodes=24, directed=False):
    rng = np.random.default_rng(seed)
    places = rng.random((nodes, 2))
    matrix = np.exp(-4 * np.linalg.norm(places[:, None] - places, axis=2)) * rng.lognormal(
        0, 0.3, (nodes, nodes)
    )
    np.fill_diagonal(matrix, 0)
    return matrix if directed else matrix + matrix.T


def save(netfray, name, matrix):
    (netfray.folder / name).parent.mkdir(exist_ok=True, parents=True)
    np.savetxt(netfray.folder / name, matrix, delimiter=",")


@pytest.fixture
def cohort(netfray):
    """Six subjects, as files and as one array."""
    matrices = [connectome(seed) for seed in range(6)]
    for i, matrix in enumerate(matrices):
        save(netfray, f"data/sub-0{i + 1}_rest.csv", matrix)
    np.save(netfray.folder / "all.npy", matrices)
    rows = [f"sub-0{i + 1}\t{30 + i}\t{'ab'[i % 2]}\n" for i in range(6)]
    netfray.write("people.tsv", "participant_id\tage\tGroup\n" + "".join(rows))
    return matrices


def measured(netfray, *words, out="out"):
    done = netfray("measure", *words, "--out", out, "--no-report", *CPU)
    return netfray.table("measure", out), done.stderr


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_thresholds_are_those_of_the_toolbox(netfray, seed, directed):
    matrix = connectome(seed, 21 + seed, directed)
    save(netfray, "m.csv", matrix)
    clustering = bct.clustering_coef_wd if directed else bct.clustering_coef_wu
    cuts = [("density", x, bct.threshold_proportional) for x in (0.125, 0.25, 0.5)]
    for key, value, threshold in [*cuts, ("min-weight", matrix[0, 1], bct.threshold_absolute)]:
        kept = threshold(matrix, value)
        ours = netfray.json("measure", "m.csv", f"--{key}", value, "--weights", "strength", *CPU)
        assert ours["edges"] * (1 if directed else 2) == np.count_nonzero(kept)
        assert ours["weighted_clustering"] == pytest.approx(
            clustering(kept / kept.max()).mean(), rel=1e-9
        )
        plain = netfray.json("measure", "m.csv", f"--{key}", value, *CPU)
        assert plain["global_efficiency"] == pytest.approx(bct.efficiency_bin(kept > 0), rel=1e-12)
        assert "weighted_clustering" not in plain


def test_halves_round_up_and_ties_go_by_name(netfray):
    netfray.write("g.csv", "source,target,weight\nd,c,1\nb,a,1\nc,a,1\nb,e,2\n")
    done = netfray("convert", "g.csv", "--density", 0.25, "--out", "kept.txt")
    assert "weights tie at the cut" in done.stderr
    assert (netfray.folder / "kept.txt").read_text().endswith("# isolated: d\na b\na c\nb e\n")
    netfray("convert", "g.csv", "--density", 0.3, "--weights", "length", "--out", "short.txt")
    assert (netfray.folder / "short.txt").read_text().endswith("a b 1\na c 1\nc d 1\n")
    assert "too few links" in netfray("measure", "g.csv", "--density", 0.9).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("m.csv --density 15", "from 0 to 1"),
        ("m.csv --min-weight 1 --weights length", "is for strengths"),
        ("plain.txt --density 0.5", "there are no weights"),
        ("signed.csv --density 0.5", "--negative drop"),
        ("m.csv --metrics small_worldness", "--nulls"),
        ("odd.npy", "square matrices"),
    ],
)
def test_bad_thresholds(netfray, words, cause):
    save(netfray, "m.csv", connectome(1))
    save(netfray, "signed.csv", np.corrcoef(connectome(1)))
    np.save(netfray.folder / "odd.npy", np.ones((2, 3, 4)))
    netfray.write("plain.txt", "a b\nb c\n")
    assert cause in netfray.refusal("measure", *words.split())


def test_null_values_are_the_toolboxs_within_sampling_error(netfray):
    matrix = connectome(7, 40)
    save(netfray, "m.csv", matrix)
    words = ["--density", 0.2, "--nulls", 400, "--per-node", "nodes.csv"]
    ours = netfray.json("measure", "m.csv", *words, *CPU)
    kept = bct.binarize(bct.threshold_proportional(matrix, 0.2))
    nulls = [bct.randmio_und(kept, 10, seed)[0] for seed in range(30)]
    toolbox = {
        "global_efficiency": bct.efficiency_bin,
        "local_efficiency": lambda m: bct.efficiency_bin(m, local=True).mean(),
        "clustering": lambda m: bct.clustering_coef_bu(m).mean(),
        "path_length": lambda m: bct.charpath(bct.distance_bin(m), include_infinite=False)[0],
    }
    for name, metric in toolbox.items():
        values = list(map(metric, nulls))
        error = np.std(values, ddof=1) * np.sqrt(1 / 30 + 1 / 400)
        assert abs(ours[f"{name}_null"] - np.mean(values)) < 4 * error
        assert ours[f"{name}_normalized"] == ours[name] / ours[f"{name}_null"]
    assert ours["clustering_normalized"] > 1.5
    assert ours["small_worldness"] == ours["clustering_normalized"] / ours["path_length_normalized"]
    assert ours["max_degree_normalized"] == 1
    nodes = pd.read_csv(netfray.folder / "nodes.csv")
    assert nodes.clustering_null.mean() == pytest.approx(ours["clustering_null"], rel=1e-12)
    assert list(nodes.clustering_normalized) == pytest.approx(
        list(nodes.clustering / nodes.clustering_null), nan_ok=True
    )


def test_weighted_nulls_move_the_weights(netfray):
    save(netfray, "m.csv", connectome(2))
    ours = netfray.json("measure", "m.csv", "--density", 0.3, "--weights", "strength", "--nulls", 5)
    assert ours["weighted_clustering_normalized"] > 1
    assert (
        ours["weighted_small_worldness"]
        == ours["weighted_clustering_normalized"] / ours["weighted_path_length_normalized"]
    )


@pytest.mark.parametrize(("name", "keys"), [("measure", []), ("per_node", ["node"])])
def test_groups_are_pooled_and_areas_found(netfray, cohort, name, keys):
    words = [
        "data/*.csv",
        *DENSITIES,
        "--subjects",
        "people.tsv",
        "--nulls",
        3,
        "--realizations",
        2,
    ]
    measured(netfray, *words, "--per-node", "nodes.csv")
    table = netfray.table(name)
    assert list(table.columns[:6]) == [
        "network",
        "subject",
        "group",
        "age",
        "density",
        "realization",
    ]
    assert list(table.groupby("subject").age.first()) == list(range(30, 36))
    for column in ("clustering", "local_efficiency_normalized"):
        subjects = table.groupby(["group", "subject", *keys, "density"])[column].mean()
        pooled = (
            netfray.table(f"{name}_summary").set_index(["group", *keys, "density"]).sort_index()
        )
        expected = subjects.groupby(["group", *keys, "density"]).agg(["mean", "std", "count"])
        np.testing.assert_allclose(
            pooled[[f"{column}_{x}" for x in ("mean", "sd", "count")]],
            expected,
            rtol=1e-9,
            atol=1e-12,
        )
        areas = subjects.groupby(["group", "subject", *keys]).agg(lambda y: np.trapezoid(y, dx=0.1))
        ours = netfray.table(f"{name}_auc").set_index(["group", "subject", *keys]).sort_index()
        np.testing.assert_allclose(ours[f"{column}_auc"], areas, rtol=1e-12)
        groups = netfray.table(f"{name}_auc_summary").set_index(["group", *keys]).sort_index()
        np.testing.assert_allclose(
            groups[f"{column}_auc_mean"], areas.groupby(["group", *keys]).mean(), rtol=1e-12
        )
    listed = json.loads((netfray.folder / "out/manifest.json").read_text())["tables"]
    assert listed == sorted(netfray.tables("out"), key=lambda file: file[:-4])


def test_every_form_of_a_cohort_gives_the_same_rows(netfray, cohort):
    np.save(netfray.folder / "matlab.npy", np.stack(cohort, axis=-1))
    for i, matrix in enumerate(cohort):
        save(netfray, f"folders/sub-0{i + 1}/matrix.csv", matrix)
    files = sorted(f"data/{file.name}" for file in (netfray.folder / "data").iterdir())
    nested = [f"folders/sub-0{i + 1}/matrix.csv" for i in range(6)]
    forms = [["data/*.csv"], files, ["folders/*/matrix.csv"], nested, ["all.npy"], ["matlab.npy"]]
    options = [*DENSITIES, "--subjects", "people.tsv", "--nulls", 2]
    tables = [measured(netfray, *form, *options, out=f"out{i}")[0] for i, form in enumerate(forms)]
    assert [table.subject[3] for table in tables] == ["sub-02_rest"] * 2 + ["sub-02"] * 4
    for table in tables[1:]:
        pd.testing.assert_frame_equal(table.iloc[:, 2:], tables[0].iloc[:, 2:], check_exact=True)
    assert "holds 6 matrices" in netfray.refusal("convert", "all.npy", "--out", "g.txt")


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("id;diagnosis\n" + "".join(f"{6 - i};{'xy'[i < 2]}\n" for i in range(6)), "xxxxyy"),
        (
            ",subject,group\n"
            + "".join(f"{i},sub-0{i + 1}_rest.csv,{'xy'[i < 2]}\n" for i in range(7)),
            "yyxxxx",
        ),
    ],
)
def test_tables_of_subjects_as_saved(netfray, cohort, text, groups):
    netfray.write("other.csv", text)
    table, _ = measured(netfray, "data/*.csv", "--subjects", "other.csv")
    assert "".join(table.group) == groups


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("data/*.csv", "subject,group\nsub-01,a\n", 'no row has the subject "sub-02_rest"'),
        ("data/*.csv", "subject,group\nsub-01,a\nsub-01,b\n", "already on line 2"),
        ("all.npy", "subject,group\nsub-01,a\n", "there are 6 matrices"),
    ],
)
def test_bad_tables_of_subjects(netfray, cohort, file, text, cause):
    netfray.write("bad.csv", text)
    assert cause in netfray.refusal("measure", file, "--subjects", "bad.csv")


def test_a_note_on_many_files_is_told_once(netfray, cohort):
    for i, matrix in enumerate(cohort):
        save(netfray, f"signed/{i}.csv", np.corrcoef(matrix))
    _, told = measured(netfray, "signed/*.csv", "--negative", "drop", "--density", "0.1,0.9")
    assert told.count("negative values dropped") == told.count("too few links") == 1
    assert "6 networks: too few links" in told
    assert told.count("\n") < 9


def test_a_subjects_group_is_told_from_a_group_of_nodes(netfray, cohort):
    netfray.write("atlas.csv", "node,lobe\n" + "".join(f"{v},L{v % 3}\n" for v in range(1, 25)))
    words = [
        "--density",
        0.3,
        "--subjects",
        "people.tsv",
        "--node-table",
        "atlas.csv",
        "--group-by",
        "lobe",
    ]
    netfray("vulnerability", "data/*.csv", *words, "--out", "out")
    pooled = netfray.table("vulnerability_summary")
    assert sorted(pooled.subject_group + pooled.group) == [
        g + f"L{i}" for g in "ab" for i in range(3)
    ]
    assert set(pooled.efficiency_drop_count) == {3}


def test_the_report_pools_the_subjects(netfray, root):
    netfray("run", root / "configs/cohort.json", "--out", "out", *CPU)
    page = (netfray.folder / "out/report.html").read_text()
    assert len(re.findall("<h3[^>]*>The most critical", page)) == 1
    drops = netfray.table("vulnerability").groupby("node").efficiency_drop.mean()
    assert f">{drops.max():.4g}<" in page
    drawn = pd.read_csv(netfray.folder / "out/figures/metrics-against-density.csv")
    pooled = netfray.table("measure_summary").set_index("group")
    assert set(drawn.curve) == {"controls", "patients"}
    assert np.isclose(drawn.y, pooled.clustering_mean["patients"].iloc[0]).any()
    assert (netfray.folder / "out/figures/against-null-models-by-density.svg").exists()
    # What the config's description says.
    controls, patients = (
        pooled.loc[[group]].to_dict("series") for group in ("controls", "patients")
    )
    assert (patients["clustering_mean"].values > controls["clustering_mean"].values).all()
    assert (
        patients["global_efficiency_mean"].values < controls["global_efficiency_mean"].values
    ).all()


def test_the_connectome_model_follows_its_rule(netfray):
    netfray(
        "generate", "connectome", "--nodes", 200, "--range", 0.5, "--noise", 0, "--out", "a.csv"
    )
    netfray(
        "generate", "connectome", "--nodes", 200, "--range", 0.5, "--noise", 2, "--out", "b.csv"
    )
    exact, noisy = (
        np.log(pd.read_csv(netfray.folder / name).weight) for name in ("a.csv", "b.csv")
    )
    assert len(exact) == 200 * 199 // 2
    assert -exact.mean() * 0.5 == pytest.approx(4 / 3, rel=0.01)  # the mean chord of a sphere
    assert abs((noisy - exact).mean()) < 4 * 2 / np.sqrt(len(exact))
    assert (noisy - exact).std() == pytest.approx(2, abs=4 * 2 / np.sqrt(2 * len(exact)))


@pytest.mark.gpu
@pytest.mark.parametrize("weights", [[], ["--weights", "strength"]], ids=["hops", "strengths"])
def test_subjects_densities_and_nulls_share_launches(netfray, profile, weights):
    metrics = [f"weighted_{name}" for name in FOUR] if weights else FOUR

    def cost(subjects, densities, nulls):
        np.save(netfray.folder / "all.npy", [connectome(seed, 16) for seed in range(subjects)])
        words = [
            "measure",
            "all.npy",
            *weights,
            "--density",
            densities,
            "--nulls",
            nulls,
            "--metrics",
            ",".join(metrics),
        ]
        counts = profile(*words, "--backend", "gpu")
        assert counts["stdout"] == netfray(*words, *CPU).stdout
        return counts

    few, more = cost(2, "0.15", 2), cost(8, "0.1,0.13,0.15", 7)  # 6 graphs, and 192
    assert more["warps"] > few["warps"] + 186
    assert more["host_waits"] - few["host_waits"] < 30
    assert more["launches"] - few["launches"] < 100
