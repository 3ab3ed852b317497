"""bench/gpu, in a copy of only what docs/performance.md lists, with only bash and coreutils."""

import getpass
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

COREUTILS = """cat cut date dirname env head id ln mkdir mktemp realpath rm sha256sum sleep sort
    tail tee timeout uniq wc"""

TELLTALE = f"""
echo "{getpass.getuser()}@{socket.gethostname()}: /opt/private/source.cpp:7: $PWD $HOME $TMPDIR/x"
exit 1
"""

# Writes one table and one order for each run, and does nothing for any other command.
AGREEABLE = """
[[ $1 == run ]] || exit 0
mkdir -p "$6/orders"
echo 1 | tee "$6/measure.csv" "$6/manifest.json" "$6/orders/first.csv"
"""


class Kit:
    def __init__(self, root, folder):
        self.folder = folder / "a kit"
        self.tools = folder / "tools"
        for part in ("bench", "configs", "tests/release"):
            shutil.copytree(root / part, self.folder / part, ignore=shutil.ignore_patterns("data"))
        (self.folder / "build-test/tests").mkdir(parents=True)
        self.tools.mkdir()
        for tool in ["bash", *COREUTILS.split()]:
            (self.tools / tool).symlink_to(shutil.which(tool))

    def fake(self, program, script):
        file = self.folder / "build-test" / program
        file.write_text(f"#!/usr/bin/env bash\n{script}\n")
        file.chmod(0o755)

    def run(self, *options, status):
        """Gives each stage's outcome by its title, and keeps the file's text."""
        command = [self.folder / "bench/gpu", *map(str, options)]
        environment = {**os.environ, "PATH": str(self.tools)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        (file,) = (self.folder / "results").iterdir()
        self.text = file.read_text()
        summary = self.text.split("## Summary\n")[1]
        return dict(re.findall(r"^(.+): ([a-z0-9 ]+), .+$", summary, re.M))


@pytest.fixture
def kit(root, tmp_path):
    return Kit(root, tmp_path)


def not_passed(outcomes):
    del outcomes["GPU against CPU: configs/serrano2008_real.json"]  # its networks are downloads
    return {title: outcome for title, outcome in outcomes.items() if outcome != "passed"}


@pytest.mark.gpu
def test_every_stage_runs_and_a_failure_is_reported(kit, netfray, root, gpu):
    build = Path(netfray.path).parent
    for program in [build / "netfray", *build.glob("tests/test_*")]:
        shutil.copy(program, kit.folder / "build-test" / program.relative_to(build))
    assert sum(file.stat().st_size for file in kit.folder.rglob("*")) < 64e6
    kit.fake("tests/test_broken", TELLTALE)

    outcomes = kit.run("--shrink", "--seconds", 9000, status=1)
    for config in {*root.glob("configs/*.json")} - {root / "configs/schema.json"}:
        assert any(f"GPU against CPU: configs/{config.name}" in title for title in outcomes)
    assert outcomes["Tests: test_counts"] == "passed"
    others = {title: end for title, end in not_passed(outcomes).items() if end != "nothing to run"}
    assert others == {"Tests: test_broken": "failed with status 1"}, kit.text

    assert gpu["name"] in kit.text
    assert '"draw_seconds"' in kit.text
    works = re.search(r"--work .*?a list of: (.*?)--", netfray("bench", "-h").stdout, re.S)[1]
    assert {*re.findall(r"^ +(\w+) .* gpu +\d", kit.text, re.M)} == {*re.findall(r"\w+", works)}
    assert not re.search(r"(?<![\w.])/\w", kit.text)


@pytest.mark.parametrize(
    ("when", "deed", "title", "outcome", "status"),
    [
        ("devices --check", "exit 1", "The self-check", "failed with status 1", 1),
        ("scaling.json --backend gpu", "exit 2", "configs/scaling.json", "refused", 1),
        ("large.json", "exit 2", "10^8 nodes", "refused", 0),
        ("s1_pairs", "kill -KILL $$", "pairs", "failed with status 137", 1),
        ("s1_pairs", "trap '' TERM; sleep 900", "pairs", "timed out", 0),
    ],
)
def test_a_stage_ends_badly_and_the_rest_go_on(kit, when, deed, title, outcome, status):
    kit.fake("netfray", f'if [[ $* == *"{when}"* ]]; then {deed}; fi\n{AGREEABLE}')
    kit.fake("tests/test_sound", "exit 0")
    ((stage, end),) = not_passed(kit.run("--seconds", 120, status=status)).items()
    assert title in stage
    assert end == outcome


@pytest.mark.parametrize("file", ["measure.csv", "orders/first.csv", "extra.csv"])
def test_tables_that_differ_are_named(kit, file):
    spoil = f'[[ $2:$4 != *strategies.json:gpu ]] || echo 2 >"$6/{file}"'
    kit.fake("netfray", AGREEABLE + spoil)
    kit.fake("tests/test_sound", "exit 0")
    assert [*not_passed(kit.run(status=1))] == ["GPU against CPU: configs/strategies.json"]
    assert f"these differ:\n    {file}\n" in kit.text


def test_it_ends_though_every_program_hangs(kit):
    kit.fake("netfray", "sleep 900")
    kit.fake("tests/test_stuck", "sleep 900")
    assert {*kit.run("--seconds", 2, status=1).values()} == {"timed out", "not run"}


def test_missing_tests_are_a_failure(kit):
    kit.fake("netfray", AGREEABLE)
    assert not_passed(kit.run(status=1)) == {"Tests: test_*": "failed with status 127"}


def test_the_file_names_no_user_host_or_folder(kit):
    kit.fake("netfray", AGREEABLE)
    kit.fake("tests/test_broken", TELLTALE)
    kit.run(status=1)
    (line,) = (line for line in kit.text.splitlines() if "source.cpp" in line)
    assert line.startswith("    ***@***: source.cpp:7: . ")
    assert not re.search(r"(?<![\w.])/|kit|private", line)
