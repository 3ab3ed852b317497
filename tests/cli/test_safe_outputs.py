"""No output replaces what it should not, tells where it was made, or is lost half way."""

import gzip
import hashlib
import json
import os
import re
import resource
import shutil
import subprocess

import pytest

NETWORK = "source,target\na,b\nb,c\nc,a\nc,d\n"
S1 = ["generate", "s1", "--nodes", 40]
ATTACK = ["attack", "g.csv", "--by", "random", "--fractions", "0,0.5"]


@pytest.fixture(autouse=True)
def files(netfray):
    netfray.write("g.csv", NETWORK)
    netfray.write("other.csv", "source,target\nx,y\n")
    netfray.write("notes.txt", "mine\n")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def refusal_that_keeps_all(netfray, *call, **more):
    before = contents(netfray.folder)
    message = netfray(*call, status=2, **more).stderr
    assert contents(netfray.folder) == before
    return message


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("measure --per-node other.csv g.csv", "is not a table of each node's values"),
        ("measure g.csv --per-node notes.txt", "is not a table"),
        ("measure g.csv --per-node s1.txt", "is not a table"),
        ("measure g.csv --per-node k.graphml", "end its name in .csv"),
        ("measure g.csv --per-node k.CSV.GZ", "end its name in .csv"),
        ("measure g.csv --per-node soft.csv", "also the input"),
        ("measure soft.csv --per-node hard.csv", "also the input"),
        ("measure nodes.csv --per-node nodes.csv", "also the input"),
        ("measure g.csv --out r --per-node r/measure.csv", "results folder"),
        ("measure g.csv --out r/ --per-node r/../r/per_node.csv", "results folder"),
        ("measure g.csv --out r --per-node r/units/x.csv", "results folder"),
        ("measure g.csv --out r --per-node r", "results folder"),
        ("measure g.csv --out r --per-node dangling.csv", "results folder"),
        ("measure g.csv --per-node done/per_node.csv", "results folder"),
        ("convert g.csv --out done/measure.csv", "results folder"),
        ("convert g.csv --out done/networks/n1-r1-picture-edges.csv", "results folder"),
        ("convert g.csv --out nodes.csv", "is not a network"),
        ("convert g.csv --out soft.csv", "also the input"),
        ("generate ba --nodes 9 --out s1.txt", "is not a network"),
        ("generate s1 --nodes 9 --out h.txt --coordinates-out notes.txt", "is not a coordinates"),
        ("generate s1 --nodes 9 --out h.txt --coordinates-out edges.txt", "is not a coordinates"),
        ("generate s1 --nodes 9 --out h.txt --coordinates-out c.graphml", ".inf_coord"),
        ("generate s1 --coordinates s1.txt --out h.txt --coordinates-out s1.txt", "also the input"),
        ("generate s1 --coordinates s1.txt --out s1.txt", "also the input"),
        ("bench bench.csv --out .", "also the input"),
        ("bench g.csv --out .", "not from a benchmark"),
    ],
)
def test_an_output_replaces_only_its_own_kind(netfray, call, words):
    netfray(*S1, "--out", "edges.txt", "--coordinates-out", "s1.txt")
    netfray("measure", "g.csv", "--per-node", "nodes.csv", "--out", "done", "--no-report")
    netfray.write("bench.csv", NETWORK)
    (netfray.folder / "soft.csv").symlink_to("g.csv")
    (netfray.folder / "dangling.csv").symlink_to("r/measure.csv")
    os.link(netfray.folder / "g.csv", netfray.folder / "hard.csv")
    assert words in refusal_that_keeps_all(netfray, *call.split())


def test_an_output_does_replace_its_own_kind_or_an_empty_file(netfray):
    nodes = netfray.write("nodes.csv", "")
    for networks, rows in [(["g.csv"], 4), (["g.csv", "other.csv"], 6), (["other.csv"], 2)]:
        netfray("measure", *networks, "--per-node", nodes)
        assert len(nodes.read_text().splitlines()) == 1 + rows
    for count in (30, 20):
        netfray("generate", "s1", "--nodes", count, "--out", "h.txt", "--coordinates-out", "c")
        assert f"vertices: {count}" in (netfray.folder / "c").read_text()


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_no_output_replaces_standard_input(netfray, name):
    for call in (["convert", name, "--out", "g.csv"], ["measure", name, "--per-node", "g.csv"]):
        with (netfray.folder / "g.csv").open() as file:
            assert "also the input" in refusal_that_keeps_all(netfray, *call, stdin=file)
        assert "g.csv" in refusal_that_keeps_all(netfray, *call, input=NETWORK)


def test_no_run_writes_over_an_input_in_its_folder(netfray):
    call = ["attack", "g.csv", "--by", "order", "--out", "r", "--no-report", "--order"]
    netfray(*call, netfray.write("order.txt", "a\nb\n"))
    for name in ("r/robustness.csv", "r/figures/removal-of-nodes.csv"):
        netfray.write(name, "a\nb\n")
        assert "where the results go" in refusal_that_keeps_all(netfray, *call, name)
    (netfray.folder / "r" / "attack.csv").unlink()
    (netfray.folder / "r" / "attack.csv").symlink_to("../g.csv")
    assert "where the results go" in refusal_that_keeps_all(netfray, *call, "order.txt")


@pytest.mark.parametrize(
    ("project", "out"),
    [
        ("home/zelda/study [1]", "home/zelda/study [1]/r"),
        ("home/zelda/study", "elsewhere/r"),
        ("scratch/zelda/study", "home/zelda/r"),
        ("scratch/zelda/study", "link/r"),
    ],
)
def test_a_folder_names_no_path_or_user_and_its_config_runs(netfray, monkeypatch, project, out):
    top = netfray.folder
    monkeypatch.setenv("HOME", str(top / "home/zelda"))
    monkeypatch.setenv("USER", "zelda")
    for name in (project, "far/below"):
        (top / name).mkdir(parents=True)
    (top / "link").symlink_to("far/below")
    for name in ("g.csv", "a1/g.csv", "a2/g.csv"):
        netfray.write(f"{project}/{name}", NETWORK)
    netfray(*S1, "--out", "h.txt", "--coordinates-out", f"{project}/c.inf_coord")
    order = netfray.write(f"{project}/order.txt", "a\nb\n")
    networks = [{"file": "g.csv"}, {"model": "s1", "coordinates": "c.inf_coord"}]
    networks += [{"file": "a*/g.csv"}]
    by_order = {"kind": "attack", "networks": "g.csv", "by": "order", "order": str(order)}
    config = {"networks": networks, "analyses": [{"kind": "measure"}, by_order]}
    netfray("run", netfray.write(f"{project}/config.json", config), "--out", top / out)

    for file, content in contents(top / out).items():
        for private in (str(top), "zelda"):
            assert private.encode() not in content, file
    assert "order: order.txt" in (top / out / "report.html").read_text()
    saved = json.loads((top / out / "manifest.json").read_text())["config"]
    for again, file in enumerate([f"{out}/manifest.json", netfray.write(f"{out}/c.json", saved)]):
        netfray("run", file, "--out", again, "--no-report")
        assert netfray.tables(str(again)) == netfray.tables(out)


def test_a_cohort_is_not_named_by_absolute_paths(netfray):
    for name in ("a1/g.csv", "a2/g.csv"):
        netfray.write(name, NETWORK)
    call = ["measure", netfray.folder / "a*/g.csv", "--out", "out", "--no-report"]
    netfray(*call)
    assert list(netfray.table("measure").network) == ["a1/g.csv", "a2/g.csv"]
    # Release 0.1.0 stored the whole path as the name.
    claim = netfray.folder / "out/units/experiment.json"
    claim.write_text(claim.read_text().replace('"name": "', f'"name": "{netfray.folder}/'))
    assert "resuming: 4 of 4" in netfray(*call).stderr
    assert str(netfray.folder) not in claim.read_text()


def test_a_benchmark_names_no_path_and_may_be_repeated(netfray):
    for _ in range(2):
        netfray("bench", netfray.folder / "g.csv", "--work", "distances", "--out", "timings")
    saved = contents(netfray.folder / "timings")
    assert len(saved) == 5
    assert not any(str(netfray.folder).encode() in content for content in saved.values())


def test_a_full_disk_keeps_the_old_report(netfray):
    netfray(*ATTACK, "--out", "r")
    before = contents(netfray.folder / "r")
    page = (netfray.folder / "r" / "report.html").stat().st_size
    for room in (100, 20_000, page - 1):

        def limit(room=room):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        netfray("report", "r", status=1, preexec_fn=limit)
        assert contents(netfray.folder / "r") == before


@pytest.mark.parametrize("call", [ATTACK, ["measure", "g.csv", "--json", "--per-node", "-"]])
def test_a_reader_that_leaves_does_not_stop_the_folder(netfray, call):
    reader, pipe = os.pipe()
    os.close(reader)
    command = [netfray.path, *call, "--out", "r"]
    assert subprocess.run(command, cwd=netfray.folder, stdout=pipe, stderr=pipe).returncode == 0
    os.close(pipe)
    assert "<svg" in (netfray.folder / "r" / "report.html").read_text()


def test_a_full_standard_output_is_an_error_but_the_folder_is_finished(netfray):
    full = ["sh", "-c", 'exec "$@" >/dev/full', "sh"]
    assert "standard output" in netfray(*ATTACK, "--out", "r", launcher=full, status=1).stderr
    assert (netfray.folder / "r" / "report.html").exists()


def test_a_list_option_may_be_given_again(netfray):
    again = "--by random --removed 0,1 --by degree_initial --metrics clustering --removed 2"
    once = "--by random,degree_initial --removed 0,1,2 --metrics clustering"
    table = netfray.csv("attack", *again.split(), "g.csv")
    assert len(table) == 6
    assert table.equals(netfray.csv("attack", "g.csv", *once.split()))
    assert "--seed" in netfray.refusal("measure", "g.csv", "--seed", 1, "--seed", 2)


@pytest.mark.parametrize(
    ("call", "offered"),
    [
        ("generate ba --nodes 9 --out h.txt --directed", []),
        ("attack g.csv --by random --frobnicate", []),
        ("attack g.csv --by random --realisations=2", ["--realizations"]),
        ("attack g.csv --by random --output r", ["--out"]),
        ("attack g.csv --by randon", ["random"]),
        ("measure g.csv --metrics modularity", []),
    ],
)
def test_only_what_is_close_is_offered(netfray, call, offered):
    message = netfray.refusal(*call.split())
    assert re.findall(r'"([^"]+)"', message.partition("did you mean")[2]) == offered
    assert message.count(",") < 12


@pytest.fixture(params=[[], ["--dimension", 2]])
def coordinates(netfray, request):
    """The comments and the rows of a file that netfray wrote."""
    netfray(*S1, *request.param, "--out", "h.txt", "--coordinates-out", "c.txt")
    lines = (netfray.folder / "c.txt").read_text().splitlines()
    return [line for line in lines if line[0] == "#"], [line for line in lines if line[0] != "#"]


def graph_from(netfray, lines, end="\n", pack=bytes):
    (netfray.folder / "saved").write_bytes(pack((end.join(lines) + end).encode()))
    netfray("generate", "s1", "--coordinates", "saved", "--out", "h.txt")
    return (netfray.folder / "h.txt").read_text()


def test_coordinates_seed_by_their_values(netfray, coordinates):
    head, rows = coordinates
    graph = graph_from(netfray, head + rows)
    assert graph_from(netfray, head + rows[::-1]) == graph
    assert graph_from(netfray, head + rows, pack=gzip.compress) == graph
    assert graph_from(netfray, ["# a remark", *head, *rows], "\r\n") == graph
    assert graph_from(netfray, head + [row.replace("\t", "  ") for row in rows]) == graph
    name, kappa, rest = rows[0].split("\t", 2)
    changed = f"{name}\t{float(kappa) + 1e-9}\t{rest}"
    assert graph_from(netfray, [*head, changed, *rows[1:]]) != graph


def test_units_that_were_seeded_by_a_files_bytes_are_done_again(netfray, coordinates):
    head, rows = coordinates
    config = {
        "networks": [{"model": "s1", "coordinates": "c.txt"}],
        "analyses": [{"kind": "measure"}],
    }
    netfray.run(config)
    assert "resuming: 2 of 2" in netfray.run(config).stderr
    # Such units have no revision. Give them to a file that is not in netfray's own layout.
    old = hashlib.sha256((netfray.folder / "c.txt").read_bytes()).hexdigest()
    new = hashlib.sha256(netfray.write("c.txt", "\n".join(head + rows[::-1])).read_bytes())
    claim = netfray.folder / "out/units/experiment.json"
    claim.write_text(claim.read_text().replace(old, new.hexdigest()))
    assert "2 saved units follow the definitions of an earlier" in netfray.run(config).stderr
    assert netfray.tables("out") == netfray.tables("out/superseded")


def test_a_total_does_not_become_a_node(netfray, coordinates):
    head, rows = coordinates
    uncounted = [line for line in head if "vertices" not in line]
    total = "Total\t" + rows[0].split("\t", 1)[1]
    for lines in ([*head, *rows, total], [*uncounted, *rows, total], [*uncounted, total, *rows]):
        netfray.write("saved", "\n".join(lines))
        message = netfray.refusal("generate", "s1", "--coordinates", "saved", "--out", "h.txt")
        assert f"line {lines.index(total) + 1}" in message
    advice = message[message.index("# nb.") :].strip()
    assert "Total" in graph_from(netfray, [advice, *lines])


@pytest.mark.parametrize(
    ("keys", "cited"),
    [
        ({}, {"raw": "Latora"}),
        ({"local_form": "bct"}, {"bct": "Wang"}),
        ({"local_form": "bct_original"}, {"bct_original": "Rubinov"}),
        ({"metrics": "weighted_global_efficiency"}, {}),
    ],
)
def test_weighted_local_efficiency_is_cited_by_its_form(netfray, keys, cited):
    netfray.write("w.txt", "a b 1\nb c 2\nc a 3\n")
    analyses = [{"kind": "measure", **keys}, {"kind": "measure", "metrics": "clustering"}]
    netfray.run({"networks": [{"file": "w.txt", "weights": "strength"}], "analyses": analyses})
    shutil.rmtree(netfray.folder / "out" / "networks")
    netfray("report", "out")
    page = (netfray.folder / "out" / "report.html").read_text()
    assert dict(re.findall(r"in the form (\w+)\.</b> \w\. (\w+).* doi:10\.", page)) == cited
    assert ("Rubinov" in page) == ("bct_original" in cited)


def test_a_network_replaces_no_config_and_no_saved_table(netfray):
    netfray.write("g.txt", "a b\n")
    netfray.write("study.json", {"networks": [{"model": "ba", "nodes": 9}]})
    netfray.write("numbers.json", netfray("measure", "g.txt", "--json").stdout)
    netfray.write("ranking.csv", netfray("vulnerability", "g.txt").stdout)
    for name in ("study.json", "numbers.json", "ranking.csv"):
        assert "is not a network" in netfray.refusal("convert", "g.txt", "--out", name)
    for _ in range(2):
        netfray("convert", "g.txt", "--out", "g.json")
