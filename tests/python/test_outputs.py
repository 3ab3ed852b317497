"""The package guards its outputs as the program does."""

import json
from pathlib import Path

import netfray
import pytest


@pytest.mark.parametrize(
    ("outputs", "words"),
    [
        ({"out": "c.txt"}, "also the input"),
        ({"coordinates_out": "c.txt"}, "also the input"),
        ({"coordinates_out": "edges.txt"}, "is not a coordinates file"),
        ({"out": "new.txt", "coordinates_out": "./new.txt"}, "of its own"),
    ],
)
def test_generate_replaces_no_input_and_no_other_kind(outputs, words):
    netfray.generate("s1", nodes=30, out="edges.txt", coordinates_out="c.txt")
    before = {file: file.read_bytes() for file in Path().glob("*.txt")}
    with pytest.raises(netfray.InputError, match=words):
        netfray.generate("s1", coordinates="c.txt", **outputs)
    assert {file: file.read_bytes() for file in Path().glob("*.txt")} == before


def test_the_saved_config_and_the_returned_one_both_run():
    Path("g.txt").write_text("a b\nb c\n")
    config = {"networks": ["g.txt"], "analyses": [{"kind": "attack", "by": "random"}]}
    results = netfray.run(config, out="r", realizations=3, report=False)
    saved = json.loads(Path("r/manifest.json").read_text())
    assert saved["config"]["networks"][0]["file"] == "../g.txt"
    for again in ("r/manifest.json", results["manifest"]["config"]):
        assert netfray.run(again)["attack"].equals(results["attack"])
