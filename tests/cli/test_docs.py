"""Each page's sh, python and json blocks are run in order, in an empty folder.

A json block is a config, which is saved as experiment.json. A csv block is saved as edges.csv.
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
    return re.findall(r"^```(sh|python|json|csv)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_snippets_run(netfray, page):
    (netfray.folder / "configs").symlink_to(ROOT / "configs")
    path = f"{Path(netfray.path).parent}:{os.environ['PATH']}"
    where = {"cwd": netfray.folder, "env": {**os.environ, "PATH": path}, "check": True}
    python = ""
    for number, (language, text) in enumerate(blocks(page)):
        if language == "sh":
            subprocess.run(["bash", "-euo", "pipefail", "-c", text], **where)
        elif language == "csv":
            netfray.write("edges.csv", text)
        elif language == "json":
            netfray.write("experiment.json", text)
            netfray("run", "experiment.json", "--out", f"json-{number}", "--no-report")
        else:
            python += text
    subprocess.run([sys.executable, "-c", python], **where)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
