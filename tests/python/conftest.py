"""These tests use the installed package, and the program that came with it."""

import os
import subprocess
import sysconfig
from pathlib import Path

import networkx as nx
import pytest

os.environ["MPLBACKEND"] = "agg"


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a GPU, real or simulated")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads the user's timings of a GPU, or leaves any behind."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def program():
    return Path(sysconfig.get_path("scripts")) / "netfray"


@pytest.fixture
def command(program):
    """Runs the program, and gives its standard output."""
    return lambda *words: subprocess.check_output([program, *words], text=True)


@pytest.fixture
def graph():
    """The karate club, with its weights, and one member who knows nobody."""
    club = nx.karate_club_graph()
    club.add_node(34)
    return club
