"""Nothing is lost or mixed: kills, full disks, changed inputs, and several ranks."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

SMALL = {"networks": [{"file": "g.txt"}], "analyses": [{"kind": "measure"}]}
SAMPLED = {"by": "betweenness_recalculated", "betweenness_sources": 64}


def start(netfray, config, *options, launcher=()):
    netfray.write("config.json", config)
    command = [*launcher, netfray.path, "run", "config.json", "--out", "out", "--no-report"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([*command, *map(str, options)], cwd=netfray.folder, **quiet)


def saved(netfray, pattern="*.unit"):
    """The files by inode, which changes if one is made again."""
    files = (netfray.folder / "out" / "units").glob(pattern)
    return {file.name: file.stat().st_ino for file in files if file.suffix != ".draft"}


def wait_until(condition, job):
    while not condition():
        assert job.poll() is None, "the run ended too soon"
        time.sleep(0.001)


def test_twenty_kills_lose_no_unit_and_change_no_digit(netfray, study):
    study["realizations"] = 40
    study["analyses"] = study["analyses"][:2]
    netfray.run(study, "calm")
    chance = random.Random(1)
    kept = {}
    for _ in range(20):
        job = start(netfray, study, "--threads", 2)
        wanted = len(kept) + chance.randint(1, 12)
        wait_until(lambda: len(saved(netfray)) >= wanted, job)  # noqa: B023
        time.sleep(chance.uniform(0, 0.004))
        sent = chance.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        job.send_signal(sent)
        assert job.wait() == -sent
        assert kept.items() <= saved(netfray).items()
        kept = saved(netfray)
    assert "resuming" in netfray.run(study).stderr
    assert kept.items() <= saved(netfray).items()
    assert netfray.tables("out") == netfray.tables("calm")
    assert not list((netfray.folder / "out").rglob("*.draft"))


@pytest.mark.parametrize(
    ("nodes", "analysis", "pattern"),
    [
        (12000, {"kind": "attack", "by": "random", "fractions": {"step": 0.05}}, "*/counts*"),
        (2000, {"kind": "attack", **SAMPLED}, "*/order-from*"),
        (
            1500,
            {"kind": "attack", **SAMPLED, "by": "efficiency_greedy", "candidates": 3},
            "*/order-from*",
        ),
    ],
)
def test_a_long_unit_saves_as_it_goes(netfray, nodes, analysis, pattern):
    config = {"networks": [{"model": "ba", "nodes": nodes}], "analyses": [analysis]}
    netfray.run(config, "calm")
    options = ["--save-every", 0.002, "--threads", 1, "--backend", "cpu"]
    pieces = {}
    for _ in range(2):
        job = start(netfray, config, *options)
        wanted = len(pieces) + 3
        wait_until(lambda: len(saved(netfray, pattern)) >= wanted, job)  # noqa: B023
        job.kill()
        job.wait()
        assert pieces.items() <= saved(netfray, pattern).items()
        pieces = saved(netfray, pattern)
    netfray.run(config, "out", *options)
    assert netfray.tables("out") == netfray.tables("calm")
    assert not saved(netfray, pattern)


def test_short_counts_of_a_long_unit_are_saved(netfray):
    """Each probe for the halving of efficiency ends long before save_every."""
    rings = [f"{ring}-{v} {ring}-{(v + 1) % 10}" for ring in range(20_000) for v in range(10)]
    netfray.write("g.txt", "\n".join(rings))
    attack = {"kind": "attack", "by": "random", "fractions": [0], "robustness": "full"}
    config = {"networks": [{"file": "g.txt"}], "analyses": [attack]}
    with start(netfray, config, "--save-every", 4, "--threads", 1, "--backend", "cpu") as job:
        wait_until(lambda: saved(netfray, "*/counts*"), job)
        job.kill()


@pytest.mark.parametrize(
    ("analysis", "pattern"),
    [
        ({"kind": "vulnerability"}, "*/drops*"),
        ({"kind": "attack", "by": "efficiency_drop_initial", "removed": [0]}, "*/scores*"),
        ({"kind": "measure", "metrics": "efficiency_drop", "per_node": True}, "*/efficiency_drop*"),
    ],
)
def test_a_ranking_of_nodes_resumes(netfray, analysis, pattern):
    rings = [
        f"{ring}-{v} {ring}-{(v + 1) % 300}" for ring in range(40) for v in range(300 - ring % 2)
    ]
    netfray.write("g.txt", "\n".join(rings))
    config = {"networks": [{"file": "g.txt"}], "analyses": [analysis]}
    netfray.run(config, "calm")
    with start(netfray, config, "--save-every", 0.002, "--backend", "cpu") as job:
        wait_until(lambda: len(saved(netfray, pattern)) >= 2, job)
        job.kill()
    netfray.run(config, "out", "--backend", "cpu")
    assert netfray.tables("out") == netfray.tables("calm")


@pytest.mark.parametrize(
    ("nodes", "weights", "analysis", "pattern"),
    [
        (60_000, "length", {"metrics": "weighted_global_efficiency"}, "*/weighted*"),
        (30_000, None, {"by": "betweenness_initial"}, "*/scores*"),
        (14_000, "length", {"by": "betweenness_initial"}, "*/scores*"),
    ],
)
def test_one_long_pass_is_saved_part_way(netfray, nodes, weights, analysis, pattern):
    ladder = [(v, (v + 2) % nodes) for v in range(nodes)] + [(v, v + 1) for v in range(0, nodes, 2)]
    netfray.write("g.txt", "\n".join(f"{u} {v} {1.5 + u * v % 7}" for u, v in ladder))
    attack = {"kind": "attack", "by": "random", "removed": [1], "metrics": "nodes", **analysis}
    network = {"file": "g.txt", "weights": weights} if weights else {"file": "g.txt"}
    config = {"networks": [network], "analyses": [{**attack, "robustness": "none"}]}
    netfray.run(config, "calm", "--backend", "cpu")
    with start(netfray, config, "--save-every", 0.002, "--threads", 1, "--backend", "cpu") as job:
        wait_until(lambda: saved(netfray, pattern), job)
        job.kill()
    assert len(saved(netfray, pattern)) == 1
    assert not saved(netfray)
    netfray.run(config, "out", "--backend", "cpu")
    assert netfray.tables("out") == netfray.tables("calm")


def test_a_damaged_piece_is_made_again_on_other_threads(netfray):
    pairs = [(u, v) for u in range(700) for v in range(u)]
    netfray.write("g.txt", "\n".join(f"{u} {v} {1 + u * v % 1009}" for u, v in pairs))
    measure = {"kind": "measure", "metrics": "weighted_local_efficiency"}
    config = {"networks": [{"file": "g.txt", "weights": "length"}], "analyses": [measure]}
    netfray.run(config, "calm", "--backend", "cpu")
    with start(netfray, config, "--save-every", 0.002, "--threads", 1, "--backend", "cpu") as job:
        wait_until(lambda: saved(netfray, "*/weighted*-from-1"), job)
        job.kill()
    (first,) = (netfray.folder / "out/units").glob("*/weighted*-from-0")
    first.write_bytes(first.read_bytes()[:100])
    netfray.run(config, "out", "--threads", 5, "--backend", "cpu")
    assert netfray.tables("out") == netfray.tables("calm")


@pytest.mark.parametrize("room", [3000, 20000, 100000])
def test_a_full_disk_leaves_no_half_table(netfray, study, room):
    netfray.run(study, "calm")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert "cannot write" in netfray.run(study, status=1, preexec_fn=limit).stderr
    for file in (netfray.folder / "out").glob("*.csv"):
        assert file.read_bytes() == netfray.tables("calm")[file.name]
    netfray.run(study)
    assert netfray.tables("out") == netfray.tables("calm")


def test_damaged_or_missing_files_are_made_again(netfray, study):
    netfray.run(study)
    whole = netfray.tables("out")
    unit = netfray.folder / "out" / "units" / "n1-r1-a1-measure.unit"
    unit.write_bytes(unit.read_bytes().replace(b"nodes", b"modes"))
    cut, lost, *_ = (netfray.folder / "out" / "orders").iterdir()
    cut.write_text("node\n")
    lost.unlink()
    netfray.run(study)
    assert netfray.tables("out") == whole


def test_another_experiment_is_never_overwritten(netfray):
    netfray.write("g.txt", "a b\nb c\n")
    netfray.run(SMALL)
    before = netfray.tables("out")
    assert "/seed" in netfray.run({**SMALL, "seed": 2}, status=2).stderr
    netfray.write("g.txt", "a b\n")
    assert "/networks/0/file" in netfray.run(SMALL, status=2).stderr
    shutil.rmtree(netfray.folder / "out" / "units")
    assert "not from this experiment" in netfray.run(SMALL, status=2).stderr
    assert netfray.tables("out") == before


def test_a_folder_of_other_files_may_take_results(netfray):
    netfray.write("g.txt", "a b\n")
    netfray.write("notes.1.draft", "mine")
    for _ in range(2):
        netfray.run(SMALL, ".")
    assert (netfray.folder / "notes.1.draft").read_text() == "mine"


def test_two_runs_in_one_folder_are_refused(netfray, study):
    study["realizations"] = 500
    with start(netfray, study) as job:
        try:
            wait_until(lambda: saved(netfray), job)
            job.send_signal(signal.SIGSTOP)
            assert "another netfray run" in netfray.run(study, status=2).stderr
        finally:
            job.kill()


def test_ranks_share_out_units(netfray, study, mpirun):
    netfray.run(study, "alone")
    assert "3 ranks" in netfray.run(study, launcher=mpirun(3)).stderr
    assert netfray.tables("out") == netfray.tables("alone")


def test_ranks_refuse_standard_input(netfray, mpirun):
    done = netfray("measure", "-", launcher=mpirun(2), input="a b\n", status=2)
    assert "only one rank" in done.stderr


@pytest.mark.parametrize("keys", [{"per_node": True}, {"error": 0.004}])
def test_ranks_share_out_the_sources_of_one_graph(netfray, mpirun, keys):
    config = {
        "networks": [{"model": "s1", "nodes": 5000}],
        "analyses": [{"kind": "measure", **keys}],
    }
    netfray.run(config, "alone")
    netfray.run(config, launcher=mpirun(3))
    assert netfray.tables("out") == netfray.tables("alone")


@pytest.mark.gpu
@pytest.mark.usefixtures("gpu")
def test_each_rank_takes_its_own_gpu(netfray, mpirun):
    two = {**os.environ, "CUDASIM_DEVICES": "2"}
    config = {"networks": [{"model": "s1", "nodes": 2500}], "analyses": [{"kind": "measure"}]}
    netfray.run(config, "alone", "--backend", "cpu")
    message = netfray.run(config, "out", "--backend", "gpu", launcher=mpirun(2), env=two).stderr
    assert netfray.tables("out") == netfray.tables("alone")
    if netfray("devices", env=two).stdout.count("\ngpu ") > 1:
        assert "GPU 0" in message
        assert "GPU 1" in message


def descendants(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = int(stat.read_text().rsplit(")", 1)[1].split()[1])
        except OSError:
            continue
        if parent == pid:
            found += [int(stat.parent.name), *descendants(int(stat.parent.name))]
    return found


def test_a_dead_rank_ends_the_job_and_a_rerun_resumes(netfray, study, mpirun):
    study["realizations"] = 20
    study["analyses"] = study["analyses"][:2]
    netfray.run(study, "alone")
    job = start(netfray, study, launcher=mpirun(2))
    wait_until(lambda: saved(netfray), job)
    os.kill(descendants(job.pid)[-1], signal.SIGKILL)
    assert job.wait(timeout=60) != 0
    assert "resuming" in netfray.run(study, launcher=mpirun(3)).stderr
    assert netfray.tables("out") == netfray.tables("alone")
