"""Installs and packs the build that holds $NETFRAY, and uses the results outside the tree."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NETFRAY", ROOT / "build" / "netfray")).resolve().parent


@pytest.fixture
def call(tmp_path):
    return lambda *words: subprocess.check_output(words, cwd=tmp_path, text=True)


def test_the_examples_build_against_the_installed_library(call, tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved")
    for example in ("first", "curve"):
        shutil.copytree(prefix / "share/doc/netfray/examples" / example, tmp_path / example)
        call("cmake", "-S", example, "-B", f"{example}/build", f"-DCMAKE_PREFIX_PATH={prefix}")
        call("cmake", "--build", f"{example}/build")

    assert (ROOT / "examples/first/first.cpp").read_text() in (ROOT / "docs/library.md").read_text()
    nx.write_gml(nx.path_graph(3), tmp_path / "grid.gml")
    efficiency, *curve = call("first/build/first").splitlines()
    assert float(efficiency) == pytest.approx(5 / 6, rel=1e-5)
    assert {(row["removed"], row["edges"]) for row in csv.DictReader(curve)} == {
        ("0", "2"),
        ("1", "0"),
        ("2", "0"),
        ("3", "0"),
    }

    (tmp_path / "paw.txt").write_text("0 1\n1 2\n2 0\n0 3\n")
    rows = csv.DictReader(call("curve/build/curve", "paw.txt").splitlines())
    assert [float(row["global_efficiency"]) for row in rows] == pytest.approx([5 / 6, 1 / 3, 0])


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not Debian or Ubuntu")
def test_the_deb_names_its_needs_and_runs_a_bundled_experiment(call, tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake")
    (deb,) = tmp_path.glob("netfray_*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends")
    assert "libc6" in depends
    assert not re.search("libcsv|libfmt|libpugixml|libssl|zip|zlib|gnuplot", depends)
    assert "-dev" not in depends

    call("dpkg-deb", "--extract", deb, "root")
    assert (tmp_path / "root/usr/include/netfray/experiment.hpp").exists()
    assert (tmp_path / "root/usr/share/doc/netfray/CHANGELOG.md").exists()
    for file in (
        "man/man1/netfray.1",
        "bash-completion/completions/netfray",
        "zsh/vendor-completions/_netfray",
    ):
        assert "hold" in (tmp_path / "root/usr/share" / file).read_text()
    runs_with_nothing_on_the_path(tmp_path / "root/usr/bin/netfray", tmp_path)


def runs_with_nothing_on_the_path(program, folder):
    command = [program, "run", "quickstart", "--out=results", "--realizations=1"]
    subprocess.run(command, cwd=folder, env={"PATH": ""}, check=True)
    assert "<svg" in (folder / "results/report.html").read_text()
    for ending in ("svg", "pdf"):
        assert (folder / f"results/figures/removal-of-nodes.{ending}").stat().st_size > 10_000


def test_the_wheel_needs_only_the_runtimes(call, tmp_path):
    """scripts/test has installed it beside this Python. Only a simulator's CUDA is not static."""
    program = Path(sys.executable).with_name("netfray")
    module = call(sys.executable, "-c", "import netfray._engine as e; print(e.__file__)").strip()
    for binary in (program, module):
        needed = set(re.findall(r"NEEDED.*\[([\w+-]+)", call("readelf", "-d", binary)))
        assert "libc" in needed
        runtimes = {"libc", "libm", "libstdc++", "libgcc_s", "libcudart"}
        assert not {name for name in needed - runtimes if not name.startswith("ld-")}
    runs_with_nothing_on_the_path(program, tmp_path)
