"""Configs, their tables, and the refusals of bad ones."""

import hashlib
import json
import os
import pty
import subprocess

import jsonschema
import pytest

BA = {"model": "ba", "nodes": 50}
MEASURE = {"kind": "measure"}


def config(network=None, analysis=None, **settings):
    return {"networks": [network or BA], "analyses": [analysis or MEASURE], **settings}


def attack(**keys):
    return config(analysis={"kind": "attack", "by": "random", **keys})


def test_threads_vectors_and_saving_change_no_digit(netfray, study):
    netfray.run(study, "one", "--threads", 1, "--backend", "cpu")
    netfray.run(study, "many", "--threads", 5, "--backend", "cpu")
    netfray.run(study, "pieces", "--save-every", 1e-6, "--backend", "cpu")
    netfray.run(study, "portable", env={**os.environ, "NETFRAY_VECTORS": "portable"})
    for out in ["many", "pieces", "portable"]:
        assert netfray.tables(out) == netfray.tables("one"), out
    netfray.run(study, "other", "--seed", 2**64 - 1)
    assert netfray.tables("other")["measure.csv"] != netfray.tables("one")["measure.csv"]


@pytest.mark.gpu
def test_the_gpu_changes_no_digit(netfray, study, gpu):
    netfray.run(study, "cpu", "--backend", "cpu")
    assert gpu["name"] in netfray.run(study, "gpu", "--backend", "gpu").stderr
    assert netfray.tables("gpu") == netfray.tables("cpu")


def test_sweeps_become_columns_and_summaries_are_right(netfray):
    sweep = {"name": "S1", "model": "s1", "nodes": [1e2, 2e2], "gamma": [2.2, 3]}
    netfray.run(
        config(sweep, {"kind": "attack", "by": "random", "removed": [0, 9]}, realizations=3)
    )
    curve, summary = netfray.table("attack"), netfray.table("attack_summary")
    assert len(curve) == 2 * 2 * 3 * 2
    assert set(curve.model_nodes - curve.removed - curve.nodes) == {0}
    theirs = curve.groupby(["model_nodes", "gamma", "removed"]).global_efficiency
    assert list(summary.global_efficiency_mean) == pytest.approx(list(theirs.mean()))
    assert list(summary.global_efficiency_sd) == pytest.approx(list(theirs.std()))
    assert set(summary.global_efficiency_count) == {3}


def test_a_network_does_not_depend_on_its_neighbours_in_the_config(netfray):
    netfray.run({"networks": [{**BA, "nodes": [40, 50]}], "analyses": [MEASURE]})
    netfray("generate", "ba", "--nodes", 50, "--out", "g.txt")
    alone = netfray.json("measure", "g.txt")
    assert alone["path_length"] == netfray.table("measure").path_length[1]


def test_a_file_is_measured_once_where_nothing_is_random(netfray):
    netfray("generate", "ba", "--nodes", 50, "--out", "g.txt")
    networks = [{"file": "g.txt"}, {"name": "rewired", "file": "g.txt", "randomize": True}]
    analyses = [MEASURE, {"kind": "attack", "by": "random", "removed": 5}]
    netfray.run({"realizations": 3, "networks": networks, "analyses": analyses})
    assert list(netfray.table("measure").network) == ["g.txt", *["rewired"] * 3]
    assert len(netfray.table("attack")) == 6


def test_a_wildcard_runs_a_cohort_relative_to_the_config(netfray):
    for name, weight in [("b", 2), ("a", 4)]:
        netfray.write(f"study [1]/{name}.csv", f"source,target,weight\nx,y,{weight}\n")
    netfray.write("study [1]/c.json", config({"file": "*.csv", "weights": "length"}))
    netfray("run", "study [1]/c.json", "--out", "out", "--no-report")
    table = netfray.table("measure")
    assert list(table.network) == ["a.csv", "b.csv"]
    assert list(table.weighted_global_efficiency) == [0.25, 0.5]


def test_the_manifest_holds_a_config_that_runs_and_the_inputs(netfray, study):
    file = netfray.write("g.txt", "a b\nb a\nb b\n")
    study["networks"].append({"file": "g.txt"})
    study["analyses"] = study["analyses"][:2]
    netfray.run(study)
    manifest = json.loads((netfray.folder / "out" / "manifest.json").read_text())
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    assert manifest["inputs"] == [{"file": "../g.txt", "sha256": digest}]
    assert any("loop" in note for note in manifest["networks"][-1]["notes"])
    netfray("run", netfray.write("out/c.json", manifest["config"]), "--out", "again", "--no-report")
    assert netfray.tables("again") == netfray.tables("out")


def test_names_stay_text_in_tables(netfray):
    netfray.run(config({**BA, "name": '=1+1, "a"'}))
    assert list(netfray.table("measure").network) == ['\'=1+1, "a"']


def test_a_config_as_people_save_it(netfray):
    netfray.run(attack(fractions={"to": 0.5}), "clean")
    typed = config(
        {"model": "BA", "nodes": "5e1"},
        {"kind": " Attack", "by": "Random", "fractions": {"to": "0.5"}},
    )
    netfray.run("\ufeff// a comment\r\n" + json.dumps(typed, indent=1))
    assert netfray.tables("out") == netfray.tables("clean")


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (config(realisations=2), ["config.json", '"realisations"', '"realizations"']),
        (config({**BA, "link": 2}), ["networks[0]", '"link"', '"links"']),
        (config({"modle": "ba"}), ['"modle"', '"model"']),
        (config({"model": "barabasi"}), ["barabasi", "ba, "]),
        (config({**BA, "nodes": 2.5}), ["nodes", "2.5", "whole number"]),
        (config({**BA, "nodes": [50, -1]}), ["nodes", "-1"]),
        (config({**BA, "nodes": [50, 50]}), ["twice"]),
        (config({**BA, "nodes": None}), ["nodes", "null"]),
        (config({**BA, "file": "g.txt"}), ["not both"]),
        (config({"model": "s1", "nodes": 50, "gamma": 2}), ["gamma", "above 2"]),
        (config({"model": "ba", "nodes": 2e9, "links": 40}), ["GB", "memory"]),
        (config({"file": "absent.txt"}), ["absent.txt"]),
        (config({"file": "*.absent"}), ["no file matches"]),
        (config(analysis={"kind": "mesure"}), ["analyses[0]", '"measure"']),
        (config(analysis={**MEASURE, "metrics": ["efficiency"]}), ["global_efficiency"]),
        (config(analysis={**MEASURE, "metrics": "weighted_global_efficiency"}), ["--weights"]),
        (config(analysis={**MEASURE, "networks": ["BA"]}), ['"BA"', '"ba"']),
        (config(analysis={**MEASURE, "sources": 9, "error": 0.1}), ["only one"]),
        (config(analysis={"kind": "renormalize", "on": "kappa"}), ["s1"]),
        (config(seed=-1), ["seed", "-1"]),
        (attack(by="degree"), ["degree_initial"]),
        (attack(fractions=[5]), ["fractions", "0 to 1"]),
        (attack(fractions={"to": 0.5, "step": 0}), ["step above 0"]),
        (attack(fractions={"step": 1e-12}), ["limit"]),
        (attack(fractions={"stop": 0.5}), ['"stop"']),
        (attack(removed=[51]), ["removed", "0 to 50"]),
        (attack(removed=[1], fractions=[0.1]), ["only one"]),
        (attack(by="order"), ["order"]),
        (attack(by="order", order="absent.txt"), ["absent.txt"]),
        ({"networks": [BA]}, ["analyses"]),
        ({"networks": [{**BA, "name": "x"}] * 2, "analyses": [MEASURE]}, ["two networks"]),
        ('{"seed": 1,\n"seed": 2}', ['"seed"', "twice"]),
        ('{"networks": [\n{},\n]}', ["line 3"]),
        ("[" * 10000, ["limit"]),
        ("", ["config.json"]),
    ],
)
def test_a_bad_config_is_refused_before_any_work(netfray, bad, words):
    message = netfray.run(bad, status=2).stderr
    assert all(word in message for word in words), message
    assert not (netfray.folder / "out").exists()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("measure g.txt --thread 2", ["--threads"]),
        ("measure g.txt --threads 0", ["threads", "from 1"]),
        ("measure g.txt --per-node g.txt", ["also the input"]),
        ("measure g*.txt --per-node g.txt", ["also the input"]),
        ("generate s1 --nodes 10 --out h.txt --coordinates-out ./h.txt", ["of its own"]),
        ("measure", ["FILE"]),
        ("mesure g.txt", ['"measure"']),
        ("attack g.txt", ['"by"', "random"]),
        ("attack g.txt --by order --order order.txt", ["order.txt", "zebra"]),
        ("attack g.txt --by random --order order.txt", ["--by order"]),
        ("convert g.txt --out g.txt", ["also the input"]),
        ("generate ba --nodes 10", ["--out"]),
        ("generate ba --nodes 10 --out nowhere/g.txt", ["nowhere"]),
        ("generate bb --nodes 10 --out h.txt", ['"ba"']),
    ],
)
def test_a_bad_call_is_refused(netfray, call, words):
    netfray.write("g.txt", "a b\n")
    netfray.write("order.txt", "a\nzebra\n")
    message = netfray.refusal(*call.split())
    assert all(word in message for word in words), message
    assert (netfray.folder / "g.txt").read_text() == "a b\n"


def test_an_order_for_a_model_is_checked_before_any_work(netfray):
    netfray.write("order.txt", "49\n50\n")
    assert "line 2" in netfray.run(attack(by="order", order="order.txt"), status=2).stderr
    assert not (netfray.folder / "out").exists()


def test_a_ranking_is_an_order_whatever_the_names(netfray):
    netfray.write("g.csv", "from,to\nnode,source\nsource,target\n")
    for remove, items in [("nodes", 3), ("links", 2)]:
        netfray.write("order.txt", netfray("vulnerability", "g.csv", "--remove", remove).stdout)
        order = ["--by", "order", "--order", "order.txt", "--remove", remove]
        assert netfray.csv("attack", "g.csv", *order).removed.max() == items


def test_an_output_keeps_its_link_and_permissions(netfray):
    netfray.write("g.txt", "a b\n")
    private = netfray.write("private.csv", "old")
    private.chmod(0o600)
    (netfray.folder / "link.csv").symlink_to(private)
    netfray("convert", "g.txt", "--out", "link.csv")
    assert (netfray.folder / "link.csv").is_symlink()
    assert "a,b" in private.read_text()
    assert private.stat().st_mode & 0o777 == 0o600


def test_an_output_may_be_a_stream_or_lie_among_the_results(netfray):
    netfray.write("g.txt", "a b\n")
    netfray("measure", "g.txt", "--out", "new", "--no-report", "--per-node", "new/nodes.csv")
    table = (netfray.folder / "new" / "nodes.csv").read_text()
    assert netfray("measure", "g.txt", "--per-node", "-").stdout.startswith(table)
    os.mkfifo(netfray.folder / "pipe")
    pipe = os.open(netfray.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    netfray("measure", "g.txt", "--per-node", "pipe")
    assert os.read(pipe, 10000).decode() == table


def test_what_is_left_out_is_said(netfray):
    netfray.write("g.txt", "a b 2\nb c 3\n")
    for command in [["vulnerability"], ["attack", "--by", "betweenness_initial"]]:
        assert "unused" in netfray(*command, "g.txt").stderr
        assert "unused" not in netfray(*command, "g.txt", "--weights", "length").stderr
    large = config({"model": "er", "nodes": 30000, "edges": 9}, attack(removed=[1])["analyses"][0])
    assert "removed_to_half_efficiency not computed" in netfray.run(large).stderr


def test_the_json_of_several_realizations_has_means_and_spreads(netfray):
    netfray("generate", "ba", "--nodes", 50, "--out", "g.txt")
    ours = netfray.json("measure", "g.txt", "--sources", 5, "--realizations", 2)
    first, second = (row["path_length"] for row in ours["measure"])
    assert ours["path_length"] == pytest.approx((first + second) / 2)
    assert ours["path_length_sd"] == pytest.approx(abs(first - second) / 2**0.5)
    assert "path_length_low" not in ours
    assert repr(ours["nodes"]) == "50"


def test_asking_for_an_absent_gpu_is_an_error(netfray):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert "no usable GPU" in netfray.run(config(backend="gpu"), env=hidden, status=2).stderr
    assert "back end: CPU" in netfray.run(config(), env=hidden).stderr


def test_a_long_job_says_so_and_a_terminal_shows_progress(netfray):
    netfray.write("long.json", config({"model": "ba", "nodes": 2e6}, backend="cpu", threads=1))
    screen, terminal = pty.openpty()
    command = [netfray.path, "run", "long.json", "--out", "out"]
    with subprocess.Popen(command, cwd=netfray.folder, stderr=terminal) as job:
        os.close(terminal)
        shown = ""
        try:
            while "remaining" not in shown:
                shown += os.read(screen, 1000).decode()
        finally:
            job.kill()
    assert "this will take long" in shown
    assert "--sources" in shown


def test_the_schema_is_current_and_admits_the_bundled_configs(netfray, root, study):
    schema = json.loads(netfray("schema").stdout)
    assert schema == json.loads((root / "configs" / "schema.json").read_text())
    jsonschema.validate(study, schema)
    for file in (root / "configs").glob("*.json"):
        if file.name != "schema.json":
            jsonschema.validate(json.loads(file.read_text()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config({**BA, "link": 2}), schema)
