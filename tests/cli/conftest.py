"""These tests run the program that $NETFRAY names, as a user would."""

import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a GPU, real or simulated")


def missing(what):
    if os.environ.get("NETFRAY_STRICT") == "ON":
        pytest.fail(f"no {what}")
    pytest.skip(f"no {what}")


class Program:
    def __init__(self, folder):
        self.path = os.environ.get("NETFRAY", str(ROOT / "build" / "netfray"))
        self.folder = folder

    def __call__(self, *arguments, status=0, launcher=(), **more):
        command = [*launcher, self.path, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=600, **more
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def csv(self, *arguments):
        return pd.read_csv(io.StringIO(self(*arguments).stdout))

    def refusal(self, *arguments):
        return self(*arguments, status=2).stderr

    def write(self, name, content):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        return file

    def run(self, config, out="out", *options, **more):
        self.write("config.json", config)
        return self("run", "config.json", "--out", out, "--no-report", *options, **more)

    def table(self, name, out="out"):
        return pd.read_csv(self.folder / out / f"{name}.csv")

    def tables(self, out):
        """The bytes of every table and removal order."""
        folder = self.folder / out
        files = [*folder.glob("*.csv"), *folder.glob("orders/*.csv")]
        assert files
        return {str(file.relative_to(folder)): file.read_bytes() for file in files}


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads the user's timings of a GPU, or leaves any behind."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def netfray(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def need():
    """need(found, what) skips the test unless it was found."""
    return lambda found, what: found or missing(what)


@pytest.fixture
def gpu(netfray, need):
    return need(netfray.json("devices")["gpus"], "GPU")[0]


@pytest.fixture
def simulator(gpu, tmp_path_factory, monkeypatch):
    """A simulated GPU, which the programs of other tests do not share."""
    if gpu["name"] != "cudasim":
        pytest.skip("the GPU is a real one")
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("locks")))


@pytest.fixture
def profile(netfray, simulator):
    """profile(*arguments, **variables) runs the program, and gives the simulator's counts."""

    def run(*arguments, **variables):
        file = netfray.folder / "profile.json"
        done = netfray(*arguments, env={**os.environ, "CUDASIM_PROFILE": str(file), **variables})
        return {**json.loads(file.read_text()), "stdout": done.stdout, "stderr": done.stderr}

    return run


@pytest.fixture
def mpirun(need, monkeypatch):
    need(shutil.which("mpirun"), "MPI")
    # Open MPI otherwise refuses root, and more ranks than cores.
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
    monkeypatch.setenv("OMPI_MCA_rmaps_base_oversubscribe", "1")
    monkeypatch.setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
    return lambda ranks: ["mpirun", "-n", str(ranks)]


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def backend(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return ["--backend", request.param]


@pytest.fixture
def networks(need):
    folder = Path(os.environ.get("NETFRAY_SHARED", ROOT.parent / "shared")) / "data" / "networks"
    need(folder.exists(), "reference data")
    return folder


@pytest.fixture
def study():
    """A small experiment with something of everything."""
    return {
        "seed": 7,
        "realizations": 2,
        "networks": [
            {"model": "ba", "nodes": 300, "links": [1, 3]},
            {"model": "ke", "nodes": 200},
            {"model": "er", "nodes": 200, "edges": 300},
            {"name": "pairs", "model": "s1", "nodes": 400, "sampler": "pairs"},
            {"name": "linear", "model": "s1", "nodes": 400, "beta": 2, "sampler": "linear"},
        ],
        "analyses": [
            {"kind": "measure", "per_node": True},
            {
                "kind": "attack",
                "by": ["random", "degree_recalculated"],
                "fractions": [0, 0.05, 0.3, 1],
            },
            {
                "kind": "attack",
                "by": "random",
                "remove": "links",
                "removed": [0, 50],
                "sources": 40,
            },
            {"kind": "attack", "networks": "ke", "by": "betweenness_initial", "removed": [5]},
            {"kind": "renormalize"},
            {"kind": "vulnerability", "networks": "ke"},
        ],
    }
