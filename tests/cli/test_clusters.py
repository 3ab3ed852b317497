"""Launchers, ranks, and the memory of many realizations."""

import json
import os
import shutil
import sys

import numpy as np
import pytest

# A child starts with its parent's peak, so the parent must be small.
PEAK = """import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
os.write(2, b"peak %d\\n" % usage.ru_maxrss)  # in one piece, as ranks share the stream
sys.exit(status != 0)"""


def two_ranks(netfray, mpirun, first, second, status):
    launcher = [*mpirun(1), "-wdir", netfray.folder / "a", netfray.path, *first.split()]
    launcher += [":", "-n", "1", "-wdir", netfray.folder / "b"]
    return netfray(*second.split(), launcher=launcher, status=status)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("measure g.txt", "measure g.txt", "/networks/0/file"),
        ("measure same.txt", "measure same.txt --seed 2", "/seed"),
        ("measure same.txt", "measure same.txt --metrics diameter", "/analyses/0/metrics"),
        ("measure same.txt --out r", "measure same.txt --out r", "/out"),
        ("attack same.txt --by order --order o.txt", None, "/analyses/0/order"),
        ("measure same.txt", "devices", "different commands"),
    ],
)
def test_ranks_with_different_work_refuse_to_run(netfray, mpirun, first, second, words):
    for folder, last in [("a", "x"), ("b", "y")]:
        netfray.write(f"{folder}/g.txt", f"x y\ny z\nw {last}\n")
        netfray.write(f"{folder}/same.txt", "x y\ny z\n")
        netfray.write(f"{folder}/o.txt", last)
    assert words in two_ranks(netfray, mpirun, first, second or first, status=2).stderr
    assert not list(netfray.folder.glob("*/r"))


def test_ranks_may_have_their_own_copies_and_threads(netfray, mpirun):
    for folder in "ab":
        netfray.write(f"{folder}/g.txt", "x y\ny z\n")
    call = "measure g.txt --sources 2 --realizations 4 --json"
    done = two_ranks(netfray, mpirun, call, call + " --threads 3", status=0)
    assert len(json.loads(done.stdout)["measure"]) == 4


STEP = {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
SHELL = {**STEP, "SLURM_PTY_PORT": "1", "PMI_SIZE": "4", "PMI_RANK": "0"}


@pytest.mark.parametrize("variables", [STEP, SHELL])
def test_every_command_runs_in_a_shell_from_srun(netfray, variables):
    for call in (
        "devices",
        "schema",
        "generate ba --nodes 9 --out g.txt",
        "convert g.txt --out g.csv",
        "measure g.csv --out r --no-report",
        "run r/manifest.json --out again",
        "report r",
    ):
        assert netfray(*call.split(), env={**os.environ, **variables}).stdout


def test_mpirun_still_works_in_that_shell(netfray, mpirun):
    netfray.write("g.txt", "x y\n")
    done = netfray("measure", "g.txt", launcher=mpirun(2), env={**os.environ, **STEP})
    assert "2 ranks" in done.stderr


def test_tasks_that_cannot_reach_each_other_say_what_srun_needs(netfray):
    task = {**os.environ, **STEP, "SLURM_PROCID": "1"}
    assert "--mpi=" in netfray("devices", env=task, status=2).stderr
    # The first task differs from a shell's command only in who started it.
    daemon = shutil.copy("/bin/sh", netfray.folder / "slurmstepd")
    launcher = [daemon, "-c", '"$@"; exit', "sh"]
    first = {"env": {**os.environ, **STEP}, "start_new_session": True}
    assert "--mpi=" in netfray("devices", launcher=launcher, status=2, **first).stderr


def test_a_rank_that_open_mpi_bound_to_one_core_says_so(netfray, need):
    need(netfray.json("devices")["threads"] > 1, "second core")
    netfray.write("g.txt", "x y\n")
    rank = {"env": {**os.environ, "OMPI_COMM_WORLD_SIZE": "1", "OMPI_COMM_WORLD_LOCAL_SIZE": "1"}}
    bound = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    assert "--bind-to none" in netfray("measure", "g.txt", **rank, **bound).stderr
    assert "bind" not in netfray("measure", "g.txt", "--threads", 1, **rank, **bound).stderr
    assert "bind" not in netfray("measure", "g.txt", **rank).stderr
    assert "bind" not in netfray("measure", "g.txt", **bound).stderr


def peak(netfray, *call, launcher=()):
    """In KiB, of the greediest rank."""
    measured = [*launcher, sys.executable, "-S", "-c", PEAK]
    lines = netfray(*call, "--threads", 1, "--backend", "cpu", launcher=measured).stderr
    return max(int(line[5:]) for line in lines.splitlines() if line.startswith("peak "))


# Keeping the rows of 900 more realizations would take ten times this, or more.
SLACK = 1024
ATTACK = "attack g.txt --by random --fractions 0:1:0.05"


@pytest.mark.parametrize(
    ("call", "ranks"),
    [
        (ATTACK, 1),
        (ATTACK + " --json", 1),
        (ATTACK + " --out r{} --no-report", 2),
        ("measure g.txt --randomize --per-node nodes.csv", 1),
    ],
)
def test_ten_times_the_realizations_take_no_more_memory(netfray, request, call, ranks):
    netfray("generate", "ba", "--nodes", 30, "--out", "g.txt")
    launcher = request.getfixturevalue("mpirun")(ranks) if ranks > 1 else ()
    few, many = (
        peak(netfray, *call.format(n).split(), "--realizations", n, launcher=launcher)
        for n in (100, 1000)
    )
    assert many < few + SLACK


def test_nor_does_saving_resuming_or_reporting_them(netfray):
    netfray("generate", "ba", "--nodes", 30, "--out", "g.txt")
    call = ATTACK.split()
    for _ in ("run", "resume"):
        few, many = (peak(netfray, *call, "--realizations", n, "--out", n) for n in (100, 1000))
        assert many < few + SLACK
    assert '<td class="short">1000</td>' in (netfray.folder / "1000" / "report.html").read_text()


def test_rows_keep_their_order_past_a_thousand_realizations(netfray):
    networks = [{"model": "er", "nodes": 6, "edges": [4, 9]}]
    analysis = {"kind": "measure", "metrics": "clustering"}
    netfray.run({"realizations": 1100, "networks": networks, "analyses": [analysis]})
    table = netfray.table("measure")
    assert list(table.realization) == [*range(1, 1101)] * 2
    theirs, summary = table.groupby("edges").clustering, netfray.table("measure_summary")
    np.testing.assert_allclose(
        summary[["clustering_mean", "clustering_sd"]].T, [theirs.mean(), theirs.std()]
    )


def test_rows_need_no_temporary_folder_and_leave_nothing_in_one(netfray):
    netfray.write("g.txt", "x y\ny z\n")
    (netfray.folder / "scratch").mkdir()
    call = ["attack", "g.txt", "--by", "random", "--realizations", 3]
    printed = {
        netfray(*call, env={**os.environ, "TMPDIR": name}).stdout for name in ("scratch", "absent")
    }
    netfray(*call, "--out", "out", "--no-report")
    assert printed == {(netfray.folder / "out" / "attack.csv").read_text()}
    assert not list((netfray.folder / "scratch").iterdir())
