"""How a GPU is chosen, and what happens when it fails. tests/faults/ injects the faults."""

import fcntl
import json
import os
import re
from pathlib import Path

import pytest

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("simulator")]

STUDY = {
    "realizations": 3,
    "networks": [{"model": "s1", "nodes": 100}],
    "analyses": [{"kind": "measure"}, {"kind": "attack", "by": "random", "fractions": [0, 0.3]}],
}
# By its size this looks like seconds of work, but a tree's betweenness takes none.
LONG = {
    "networks": [{"model": "ba", "nodes": 20_001, "links": 1}],
    "analyses": [{"kind": "attack", "by": "betweenness_initial", "metrics": "giant_nodes"}],
}
MANY_STEPS = {
    "networks": [{"model": "ba", "nodes": 2000}],
    "analyses": [
        {"kind": "attack", "by": "random", "metrics": "giant_nodes", "robustness": "none"}
    ],
}
WORKS = ("distances", "triangles", "betweenness", "weighted", "sampling", "trees")


@pytest.fixture
def faulty(netfray):
    """faulty(ERROR_FROM_WAIT=3) is an environment in which the GPU fails so."""
    library = Path(netfray.path).parent / "tests" / "libfaults.so"
    assert library.exists()

    def environment(**faults):
        asked = {f"FAULT_{name}": str(value) for name, value in faults.items()}
        return {**os.environ, "LD_PRELOAD": str(library), **asked}

    return environment


@pytest.fixture
def timings(netfray):
    """timings(*works) stores timings by which the CPU is very slow, and the GPU wins only those."""
    netfray("devices", "--check")
    (file,) = Path(os.environ["XDG_CACHE_HOME"]).glob("netfray/*")

    def store(*works, start_seconds=0.1):
        rates = {work: {"thread": 1e-6, "gpu": 1 if work in works else 1e-9} for work in WORKS}
        file.write_text(json.dumps({"start_seconds": start_seconds, "rates": rates}))
        return file

    return store


@pytest.fixture
def start_waits(profile):
    """The waits of the self-check, which are all that a model drawn on the host causes."""
    return profile("generate", "ba", "--nodes", 9, "--out", "ba.txt", "--backend", "gpu")[
        "host_waits"
    ]


@pytest.fixture
def expected(netfray):
    netfray.run(STUDY, "cpu", "--backend", "cpu")
    return netfray.tables("cpu")


def backends(netfray, out="out"):
    manifest = json.loads((netfray.folder / out / "manifest.json").read_text())
    return {unit["backend"] for unit in manifest["timings"]["units"]}


def test_the_check_passes_and_times_every_kind_of_work(netfray):
    (gpu,) = netfray.json("devices", "--check")["gpus"]
    assert gpu["check"] == "passed"
    assert all(gpu["worth_threads"][work] > 0 for work in WORKS)


def test_a_wrong_bit_at_any_stage_fails_the_check(netfray, faulty, start_waits):
    """No wrong download may crash the program, either."""
    for wait in range(1, start_waits + 1):
        done = netfray("devices", "--check", env=faulty(WRONG_FROM_WAIT=wait), status=1)
        assert "failed its self-check" in done.stdout, wait


def test_an_error_within_a_sort_or_a_scan_is_a_fault_too(netfray, faulty):
    for peek in range(1, 30):
        done = netfray("devices", "--check", env=faulty(ERROR_FROM_PEEK=peek), status=1)
        assert "failed its self-check" in done.stdout, peek


def test_auto_leaves_a_gpu_that_fails_its_check(netfray, timings, faulty, expected):
    timings(*WORKS)
    assert "self-check" in netfray.run(STUDY, env=faulty(WRONG_FROM_WAIT=1)).stderr
    assert netfray.tables("out") == expected
    assert backends(netfray) == {"cpu"}


@pytest.mark.parametrize("fault", ["ERROR_FROM_WAIT", "WRONG_FROM_WAIT"])
def test_auto_finishes_on_the_cpu_whenever_the_gpu_fails(
    netfray, timings, faulty, profile, start_waits, expected, fault
):
    timings(*WORKS)
    waits = profile("run", "config.json", "--out", "sound", "--no-report")["host_waits"]
    assert backends(netfray, "sound") == {"gpu"}
    seen = []
    for wait in range(start_waits + 1, waits - 2, 3):
        out = f"from{wait}"
        assert "GPU 0 failed: " in netfray.run(STUDY, out, env=faulty(**{fault: wait})).stderr, wait
        assert netfray.tables(out) == expected, wait
        seen.append(backends(netfray, out))
    assert {"cpu"} in seen
    assert {"cpu", "gpu"} in seen


def test_gpu_stops_at_a_fault_and_the_run_resumes(netfray, faulty, start_waits, expected):
    env = faulty(ERROR_FROM_WAIT=start_waits + 4)
    done = netfray.run(STUDY, "out", "--backend", "gpu", env=env, status=1)
    assert "GPU 0 failed: CUDA: an illegal memory access" in done.stderr
    netfray.run(STUDY, "out", "--backend", "gpu")
    assert netfray.tables("out") == expected


def test_generate_falls_back_too(netfray, timings, faulty, start_waits):
    timings(*WORKS)
    command = ["generate", "s1", "--nodes", 200]
    done = netfray(*command, "--out", "auto.txt", env=faulty(ERROR_FROM_WAIT=start_waits + 1))
    assert "GPU 0 failed" in done.stderr
    netfray(*command, "--out", "cpu.txt", "--backend", "cpu")
    assert (netfray.folder / "auto.txt").read_text() == (netfray.folder / "cpu.txt").read_text()


def test_ranks_give_up_their_gpus_together(netfray, timings, faulty, start_waits, mpirun):
    timings(*WORKS)
    config = {"networks": [{"model": "ba", "nodes": 3100}], "analyses": [{"kind": "measure"}]}
    netfray.run(config, "cpu", "--backend", "cpu")
    second_fails = (
        '[ "$PMI_RANK$OMPI_COMM_WORLD_RANK" = 1 ] || unset FAULT_ERROR_FROM_WAIT; exec "$@"'
    )
    launcher = [*mpirun(2), "sh", "-c", second_fails, "sh"]
    done = netfray.run(config, launcher=launcher, env=faulty(ERROR_FROM_WAIT=start_waits + 1))
    assert "on rank 1" in done.stderr
    assert netfray.tables("out") == netfray.tables("cpu")


@pytest.mark.parametrize("megabytes", [4096 + 1, 81_920])
def test_a_card_of_more_than_32_bits_is_planned_for_in_full(
    netfray, profile, monkeypatch, megabytes
):
    netfray.run(MANY_STEPS, "cpu", "--backend", "cpu")
    command = ["run", "config.json", "--no-report", "--backend", "gpu", "--out"]
    monkeypatch.setenv("CUDASIM_MEMORY_MB", "2048")
    roomy = profile(*command, "roomy")
    monkeypatch.setenv("CUDASIM_MEMORY_MB", str(megabytes))
    assert profile(*command, "out")["launches"] == roomy["launches"]
    assert netfray.tables("out") == netfray.tables("cpu")


def test_processes_divide_a_card_and_give_it_back(netfray, faulty):
    def held(out):
        env = {**faulty(TELL_MEMORY=1), "CUDASIM_MEMORY_MB": "128"}
        message = netfray.run(MANY_STEPS, out, "--backend", "gpu", env=env).stderr
        most, left = map(int, re.search(r"held (\d+), holds (\d+)", message).groups())
        assert left == 0
        return most

    share = (128 << 20) / 32
    assert held("alone") > share
    (users,) = Path(os.environ["TMPDIR"]).glob("netfray-*-gpu-*")
    with users.open("w") as file:
        fcntl.lockf(file, fcntl.LOCK_EX, 31)  # as 31 other processes would
        assert held("shared") <= share
        two = {**os.environ, "CUDASIM_DEVICES": "2"}
        assert "GPU 1 (" in netfray.run(STUDY, "other", "--backend", "gpu", env=two).stderr
    assert netfray.tables("shared") == netfray.tables("alone")


def test_a_refused_allocation_is_tried_again_smaller(netfray, faulty):
    netfray.run(MANY_STEPS, "cpu", "--backend", "cpu")
    done = netfray.run(MANY_STEPS, "out", "--backend", "gpu", env=faulty(LARGEST_BLOCK=1 << 20))
    assert "refused an allocation" in done.stderr
    assert netfray.tables("out") == netfray.tables("cpu")


@pytest.mark.parametrize("full", [0, 1])
def test_the_card_with_room_is_taken(netfray, faulty, full):
    env = {**faulty(FULL_DEVICE=full), "CUDASIM_DEVICES": "2"}
    assert f"GPU {1 - full} (" in netfray.run(STUDY, "out", "--backend", "gpu", env=env).stderr


@pytest.mark.parametrize(
    ("version", "words"), [(0, "no NVIDIA driver"), (12020, "too old: it runs CUDA 12.2")]
)
def test_an_old_driver_is_told_from_none(netfray, faulty, version, words):
    assert words in netfray("devices", env=faulty(DRIVER_VERSION=version)).stdout


def test_each_kind_of_work_goes_where_it_was_faster(netfray, timings, profile, expected):
    def launches(counts, name):
        return sum(kernel["launches"] for kernel in counts["kernels"] if name in kernel["name"])

    runs = {}
    for work in ("distances", "sampling"):
        timings(work)
        runs[work] = profile("run", "config.json", "--out", work, "--no-report")
        assert netfray.tables(work) == expected
    assert (
        "and the CPU for triangles, betweenness, weighted, sampling" in runs["distances"]["stderr"]
    )
    assert launches(runs["distances"], "search_words") > launches(runs["sampling"], "search_words")
    assert launches(runs["distances"], "link_near") < launches(runs["sampling"], "link_near")


@pytest.mark.parametrize(("works", "start_seconds"), [((), 0.1), (WORKS, 1e9)])
def test_a_gpu_that_would_be_slower_is_not_started(netfray, timings, profile, works, start_seconds):
    timings(*works, start_seconds=start_seconds)
    netfray.write("config.json", LONG)
    counts = profile("run", "config.json", "--out", "out", "--no-report", "--threads", 1)
    assert "would be slower" in counts["stderr"]
    assert counts["launches"] == 0


def test_a_long_job_takes_timings_where_there_are_none(netfray, timings):
    file = timings()
    file.write_text('{"start_seconds": 1, "rates": {"distances": 2}}')
    assert "would be slower" in netfray.run(LONG, "out", "--threads", 1).stderr
    assert {*json.loads(file.read_text())["rates"]} == {*WORKS}
