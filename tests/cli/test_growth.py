"""A results folder takes more of its experiment, and nothing else."""

import copy
import json
import shutil

import numpy as np
import pytest


@pytest.fixture
def config(netfray):
    for name in "bd":
        add_subject(netfray, name)
    netfray.write("groups.csv", "subject,group\nb,x\nd,y\n")
    return {
        "realizations": 2,
        "networks": [
            {"file": "data/*.csv", "density": [0.2, 0.4], "subjects": "groups.csv"},
            {"model": "ba", "nodes": 40},
        ],
        "analyses": [
            {"kind": "attack", "by": ["random"], "fractions": [0, 0.5]},
            {"kind": "measure", "nulls": 2},
        ],
    }


def add_subject(netfray, name):
    half = np.triu(np.random.default_rng(ord(name)).random((12, 12)), 1)
    (netfray.folder / "data").mkdir(exist_ok=True)
    np.savetxt(netfray.folder / f"data/{name}.csv", half + half.T, delimiter=",")


def more_subjects(netfray, _):
    for name in "ace":
        add_subject(netfray, name)
    netfray.write("groups.csv", "subject,group,age\na,x,1\nb,x,2\nc,z,3\nd,y,4\ne,y,5\n")


GROWTH = {
    "realizations": lambda _, c: c.update(realizations=3),
    "strategies": lambda _, c: c["analyses"][0].update(
        by=["collective_influence", "random"], radius=1
    ),
    "a last analysis": lambda _, c: c["analyses"].append({"kind": "vulnerability"}),
    "a first analysis": lambda _, c: c["analyses"].insert(
        0, {"kind": "attack", "by": ["random", "core_hd"], "fractions": [0, 0.5]}
    ),
    "subjects": more_subjects,
    "densities": lambda _, c: c["networks"][0].update(density=[0.2, 0.3, 0.4]),
    "a sweep": lambda _, c: c["networks"][1].update(nodes=[30, 40]),
}


def units(netfray, out="out"):
    """How long each took, which a unit that is done again does not repeat."""
    logs = json.loads((netfray.folder / out / "manifest.json").read_text())["timings"]["units"]
    return {(log["task"], log["seconds"]) for log in logs if log["task"] != "picture"}


def everything(folder):
    return {
        file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


@pytest.mark.parametrize("ways", [*([way] for way in GROWTH), list(GROWTH)], ids=[*GROWTH, "all"])
def test_a_grown_folder_is_that_of_a_fresh_run(netfray, config, ways):
    netfray.run(config)
    before = units(netfray)
    for way in ways:
        GROWTH[way](netfray, config)
    netfray.run(config)
    netfray.run(config, "fresh")
    assert before < units(netfray)
    assert netfray.tables("out") == netfray.tables("fresh")
    assert everything(netfray.folder / "out").keys() == everything(netfray.folder / "fresh").keys()
    netfray("report", "out")


def other_matrix(netfray, _):
    shutil.copy(netfray.folder / "data/b.csv", netfray.folder / "data/d.csv")


CHANGES = {
    "/seed": lambda _, c: c.update(seed=2),
    "/networks/0/realizations": lambda _, c: c.update(realizations=1),
    "/networks/2/file": other_matrix,
    "/networks/2": lambda netfray, _: (netfray.folder / "data/d.csv").unlink(),
    "/networks/2/labels": lambda netfray, _: netfray.write(
        "groups.csv", "subject,group\nb,x\nd,x\n"
    ),
    "/networks/1/density": lambda _, c: c["networks"][0].update(density=[0.2, 0.5]),
    "/networks/4/links": lambda _, c: c["networks"][1].update(links=3),
    "/analyses/0/by": lambda _, c: c["analyses"][0].update(by=["core_hd"]),
    "/analyses/0/fractions": lambda _, c: c["analyses"][0].update(
        by=["random", "core_hd"], fractions=[0]
    ),
    "/analyses/0/reinsert": lambda _, c: c["analyses"][0].update(reinsert=True),
    "/analyses/1/nulls": lambda _, c: c["analyses"][1].update(nulls=3),
    "/analyses/1": lambda _, c: c["analyses"].pop(),
}


@pytest.mark.parametrize("place", CHANGES)
def test_a_change_is_refused_with_nothing_lost(netfray, config, place):
    netfray.run(config)
    before = everything(netfray.folder / "out")
    CHANGES[place](netfray, config)
    assert f'first at "{place}"' in netfray.run(config, status=2).stderr
    assert everything(netfray.folder / "out") == before


def test_a_renumbering_that_was_cut_short_is_finished(netfray, config):
    netfray.run(config)
    before, tables = units(netfray), netfray.tables("out")
    grown = copy.deepcopy(config)
    grown["networks"].reverse()
    shutil.copytree(netfray.folder / "out", netfray.folder / "other")
    netfray.run(grown, "other")
    # What a crash leaves between staging the units and putting them in place.
    for name in ("units", "orders", "networks"):
        shutil.copytree(
            netfray.folder / "other" / name, netfray.folder / "out/units/renumbered" / name
        )
    next((netfray.folder / "out/units").glob("*.unit")).unlink()
    netfray.run({**grown, "seed": 5}, status=2)
    assert netfray.tables("out/before-growing") == tables
    netfray.run(grown)
    assert units(netfray) == before
    assert netfray.tables("out") == netfray.tables("other")
    assert not (netfray.folder / "out/before-growing").exists()


def test_growth_overwrites_no_file_of_the_users(netfray, config):
    netfray.run(config)
    netfray.write("out/vulnerability.csv", "mine")
    config["analyses"].append({"kind": "vulnerability"})
    assert "could be overwritten" in netfray.run(config, status=2).stderr
