"""What the benchmarks report. No test here looks at how long anything took."""

import json
import subprocess
import sys

import pytest

WORKS = """s1_pairs s1_linear s1_whole distances ensemble triangles local_efficiency
    attack_distances attack betweenness betweenness_attack vulnerability link_vulnerability"""


def test_every_work_is_timed_on_one_thread_and_all(netfray):
    options = ["--nodes", 100, "--threads", 3, "--repeats", 2, "--limit", 100, "--backend", "cpu"]
    bench = netfray.json("bench", *options, "--out", "timings")
    timed = [(row["work"], row["backend"], row["runs"]) for row in bench["results"]]
    assert timed == [(work, cpu, 2) for work in WORKS.split() for cpu in ["cpu 1", "cpu 3"]]
    assert all(0 < row["fastest"] <= row["seconds"] <= row["slowest"] for row in bench["results"])
    assert json.loads((netfray.folder / "timings" / "bench.json").read_text()) == bench
    assert "betweenness_attack" in (netfray.folder / "timings" / "bench.svg").read_text()


def test_work_past_the_limit_is_left_out_and_named(netfray):
    netfray.write("g.txt", "a b\nb c\n")
    done = netfray("bench", "g.txt", "--nodes", "2e4", "--work", "triangles,vulnerability")
    assert "left out vulnerability on S1" in done.stderr
    assert "g.txt" in done.stdout
    assert "gpu: " in done.stdout


@pytest.mark.gpu
def test_the_gpu_has_its_start_up_and_transfers_apart(netfray, gpu):
    bench = netfray.json("bench", "--nodes", 100, "--work", "s1_pairs,attack", "--repeats", 1)
    assert bench["hardware"]["gpu"] == gpu["name"]
    assert bench["hardware"]["gpu_start_seconds"] > 0
    rows = [row for row in bench["results"] if row["backend"] == "gpu"]
    assert len(rows) == 2
    for row in rows:
        assert row["transfers"] > 0
        assert row["transfers"] + row["compute"] == pytest.approx(row["seconds"])


def test_the_comparison_with_peers_runs(netfray, root):
    script = [sys.executable, root / "bench" / "compare.py", "--netfray", netfray.path]
    options = ["--graphs", "ba_5000", "--work", "distances", "triangles", "full_matrix"]
    quick = ["--limit", "0.01", "--skip", "cpu", "gpu", "cupy", "--folder", netfray.folder]
    subprocess.run([*script, *options, *quick], check=True)
    results = json.loads((netfray.folder / "compare.json").read_text())["results"]
    assert {"netfray cpu 1", "networkx", "scipy"} <= {row["program"] for row in results}


@pytest.mark.gpu
@pytest.mark.usefixtures("gpu")
def test_the_gpu_does_named_work_that_is_past_the_limit(netfray):
    options = ["bench", "--nodes", 50, "--work", "distances", "--limit", 1e-12]
    assert not netfray.json(*options)["results"]
    assert [row["backend"] for row in netfray.json(*options, "--backend", "gpu")["results"]] == [
        "gpu"
    ]
