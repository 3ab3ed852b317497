"""Each page's sh, python and json blocks are run in order, in an empty folder.

A json block is a config, which is saved as experiment.json. A csv block is saved as edges.csv.
A text block is all that the block before it prints, messages included; … stands for anything.
What cannot run in a test, such as a cluster's script, is fenced as another language.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python|json|csv|text)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_snippets_run(netfray, page):
    (netfray.folder / "configs").symlink_to(ROOT / "configs")
    path = f"{Path(netfray.path).parent}:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "COLUMNS": "100"}

    def output(*command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, cwd=netfray.folder, env=env, **pipes)
        assert done.returncode == 0, done.stdout
        return done.stdout

    python, printed = "", None
    listed = blocks(page)
    for number, (language, text) in enumerate(listed):
        if language == "sh":
            printed = output("bash", "-euo", "pipefail", "-c", text)
        elif language == "csv":
            netfray.write("edges.csv", text)
        elif language == "json":
            netfray.write("experiment.json", text)
            netfray("run", "experiment.json", "--out", f"json-{number}", "--no-report")
        elif language == "python":
            python += f"print('\\f', end='', flush=True)\n{text}"
        else:
            if listed[number - 1][0] == "python":
                printed = output(sys.executable, "-c", python).split("\f")[-1]
            assert shows(text, printed), printed
    output(sys.executable, "-c", python)


def shows(shown, printed):
    pattern = ".*".join(map(re.escape, shown.strip().split("…")))
    return re.fullmatch(pattern, re.sub(" +$", "", printed, flags=re.M).strip(), re.S)


def test_shown_output_is_compared():
    assert shows("a …\nc\n", "a b \nc\n")
    assert not shows("a …\nc\n", "a b\nd\n")


@pytest.mark.parametrize("page", ["README.md", "docs/walkthrough.md"])
def test_the_first_pages_show_what_their_commands_print(page):
    languages = [language for language, _ in blocks(ROOT / page)]
    assert languages.count("text") >= languages.count("sh") > 0


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name != "CHANGELOG.md"], ids=lambda page: page.name
)
def test_pages_are_short_and_the_readme_leads_to_each(page):
    assert len(re.findall(r"\S*\w\S*", page.read_text())) <= 1200
    assert page.name == "README.md" or f"docs/{page.name}" in (ROOT / "README.md").read_text()
