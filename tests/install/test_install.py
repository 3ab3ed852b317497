"""Installs and packs the build that holds $NETFRAY, and uses the results outside the tree."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NETFRAY", ROOT / "build" / "netfray")).resolve().parent


@pytest.fixture
def call(tmp_path):
    return lambda *words: subprocess.check_output(words, cwd=tmp_path, text=True)


def test_an_example_builds_against_the_installed_library(call, tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    shutil.copytree(prefix / "share/doc/netfray/examples/curve", tmp_path / "curve")
    call("cmake", "-S", "curve", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "build")

    (tmp_path / "paw.txt").write_text("0 1\n1 2\n2 0\n0 3\n")
    rows = csv.DictReader(call("build/curve", "paw.txt").splitlines())
    assert [float(row["global_efficiency"]) for row in rows] == pytest.approx([5 / 6, 1 / 3, 0])


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not Debian or Ubuntu")
def test_the_deb_names_its_needs_and_runs_a_bundled_experiment(call, tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake")
    (deb,) = tmp_path.glob("netfray_*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends")
    for package in ("libc6", "libcsv", "libfmt", "libpugixml", "libssl", "zlib1g", "gnuplot"):
        assert package in depends
    assert "-dev" not in depends

    call("dpkg-deb", "--extract", deb, "root")
    assert (tmp_path / "root/usr/include/netfray/experiment.hpp").exists()
    assert (tmp_path / "root/usr/share/doc/netfray/CHANGELOG.md").exists()
    call("root/usr/bin/netfray", "run", "quickstart", "--out=results", "--realizations=1")
    assert "data:image/svg" in (tmp_path / "results/report.html").read_text()
