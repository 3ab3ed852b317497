"""What release 0.1.0 drew, computed and stored stays as it was.

That release made everything in tests/release, so never make it again with a later program.
edges.txt and tables.txt hold the start of a SHA-256, then what it is the hash of. A table is
hashed without what the changelog lists as new or changed since.
"""

import csv
import hashlib
import io
import json
import re
import shutil
from pathlib import Path

import pytest

RELEASE = Path(__file__).resolve().parents[1] / "release"
STORED = RELEASE / "stored"


NEW_COLUMNS = re.compile(
    r"paths|strength|tail_exponent.*|removed_to_half_efficiency.*"
    r"|weighted_(global_efficiency_original_n|path_length|diameter|clustering).*"
    r"|(global_efficiency(_original_n)?|path_length)_(low|high).*"
    r"|(collapse_score_randomized|ratio|baselines).*"
)


def unchanged_part(file):
    header, *rows = csv.reader(io.StringIO(file.read_text()))
    if file.name == "vulnerability.csv":
        rows = [row for row in rows if row[0] != "lengths"]
    new_default = file.name.startswith("attack")
    kept = [
        i
        for i, name in enumerate(header)
        if not NEW_COLUMNS.fullmatch(name) and not (new_default and "original_n" in name)
    ]
    return "".join(",".join(row[i] for i in kept) + "\n" for row in [header, *rows]).encode()


def pinned(name):
    lines = (RELEASE / name).read_text().splitlines()
    return {subject: hashed for hashed, subject in (line.split(" ", 1) for line in lines)}


def digest(pieces):
    return hashlib.sha256(b"".join(pieces)).hexdigest()[:16]


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(("model", "expected"), pinned("edges.txt").items())
def test_a_seed_draws_the_same_edges(netfray, backend, model, expected):
    netfray("generate", *model.split(), "--out", "drawn.txt", *backend)
    lines = (netfray.folder / "drawn.txt").read_bytes().splitlines(keepends=True)
    assert digest(line for line in lines if not line.startswith(b"#")) == expected


def test_every_analysis_gives_the_same_tables(netfray, backend):
    netfray("run", "everything.json", "--out", "out", "--no-report", *backend)
    expected = pinned("tables.txt")
    out = netfray.folder / "out"
    assert {
        pattern: digest(map(unchanged_part, sorted(out.glob(pattern)))) for pattern in expected
    } == expected


def test_stored_results_give_a_report(netfray):
    netfray("report", "stored")
    page = (netfray.folder / "stored" / "report.html").read_text()
    assert "Stored results" in page
    assert "<svg" in page
    assert "halve global efficiency over the nodes that are left" in page
    assert "directions ignored" in page
    assert netfray.tables("stored") == netfray.tables(STORED)


@pytest.mark.parametrize(("within", "status"), [("all", 0), ("giant", 2)])
def test_a_key_that_the_folder_never_knew_may_have_its_default(netfray, within, status):
    claim = netfray.folder / "stored/units/experiment.json"
    identity = json.loads(claim.read_text())
    del identity["analyses"][1]["within"], identity["networks"][0]["randomize"]
    claim.write_text(json.dumps(identity))
    config = json.loads((netfray.folder / "stored.json").read_text())
    config["analyses"][1]["within"] = within
    message = netfray.run(config, "stored", status=status).stderr
    assert ("resuming" if status == 0 else "/analyses/1/within") in message


def unit_logs(folder):
    units = json.loads((folder / "manifest.json").read_text())["timings"]["units"]
    return {unit["id"]: unit for unit in units}


@pytest.mark.parametrize("lost", ["none", "n1-r2-*", "*-a2-*", "*-picture"])
def test_stored_results_resume(netfray, backend, lost):
    folder = netfray.folder / "stored"
    for file in [*folder.glob(f"units/{lost}.unit"), *folder.glob("*.csv")]:
        file.unlink()
    # Halving, the baselines, and all that follows lengths have another meaning now, and a default
    # measurement has another column.
    outdated = re.compile(r".*-a2-.*|.*-self_similarity|.*-measure|n2-r1-a4-.*")
    kept = {file.stem for file in folder.glob("units/*.unit") if not outdated.fullmatch(file.stem)}
    before = unit_logs(STORED)

    message = netfray("run", "stored.json", "--out", "stored", "--no-report", *backend).stderr
    assert f"resuming: {len(kept)} of {len(before)} units" in message
    netfray("run", "stored.json", "--out", "fresh", "--no-report")
    assert netfray.tables("stored") == netfray.tables("fresh")
    # A unit that is made again never takes the same time to the nanosecond.
    after = unit_logs(folder)
    assert {unit for unit in before if after[unit]["seconds"] == before[unit]["seconds"]} == kept


def test_a_unit_of_a_file_that_now_reads_otherwise_is_done_again(netfray):
    """Only the size in a unit's log tells which network an earlier reader made of its file."""
    unit = netfray.folder / "stored/units/n2-r1-picture.unit"
    body = unit.read_bytes()[:-64]
    assert body.count(b'"edges": 17') == 1
    body = body.replace(b'"edges": 17', b'"edges": 18')
    unit.write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    netfray("run", "stored.json", "--out", "stored", "--no-report")
    assert unit_logs(netfray.folder / "stored")["n2-r1-picture"]["edges"] == 17


def test_results_of_another_meaning_are_set_aside_once_and_whole(netfray):
    assert "stored/superseded" in netfray("run", "stored.json", "--out", "stored").stderr
    assert "over the original N" in (netfray.folder / "stored/report.html").read_text()
    assert netfray.tables("stored/superseded") == netfray.tables(STORED)
    netfray("report", "stored/superseded")
    units = len(unit_logs(STORED))
    assert f"{units} of {units}" in netfray("run", "stored.json", "--out", "stored").stderr
    assert len([*netfray.folder.glob("stored/superseded*")]) == 1
