"""The shape of the source, as docs/architecture.md draws it."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# From the bottom up, each with its public headers. A file may include its own layer and lower ones.
LAYERS = {
    "core": "error journal parameters seed table table_stream team version workers",
    "graph": "declaration graph hidden_space network sequence",
    "io": "io",
    "compute": "backend betweenness counts graph_handle held_network weighted",
    "cpu": "",
    "kernels": "",
    "backend": "",
    "models": "models s1",
    "measures": "metrics",
    "geometry": "",
    "transforms": "",
    "scores": "scores vulnerability",
    "processes": "orders",
    "results": "analyses",
    "analyses": "",
    "experiment": "config experiment outputs",
    "report": "report",
    "bench": "bench",
    "api": "netfray",
    "cli": "",
    "python": "",
}
FRONT_ENDS = ("cli", "python")
HEIGHT = {layer: height for height, layer in enumerate(LAYERS)}
PUBLIC = {header: layer for layer, headers in LAYERS.items() for header in headers.split()}


def sources():
    """The text of each, by the name that includes it."""
    found = {}
    for folder, top in (("include", "include"), ("src", "src"), ("kernels", ""), ("python", "")):
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in {".hpp", ".cpp", ".cuh", ".cu"}:
                found[str(file.relative_to(ROOT / top))] = file.read_text()
    assert len(found) > 100
    return found


def layer_of(name):
    folder = name.split("/")[0]
    return PUBLIC[Path(name).stem] if folder == "netfray" else folder


def is_allowed(user, used):
    own, other = layer_of(user), layer_of(used)
    if user.startswith("netfray/") or (own in FRONT_ENDS and own != other):
        return used.startswith("netfray/") and HEIGHT[other] <= HEIGHT[own]
    if other in ("cpu", "kernels"):
        return own in (other, "backend")
    return HEIGHT[other] <= HEIGHT[own]


def test_the_rule_tells_right_from_wrong():
    assert is_allowed("analyses/attack.cpp", "netfray/orders.hpp")
    assert not is_allowed("cpu/betweenness.cpp", "netfray/orders.hpp")
    assert not is_allowed("kernels/counts.hpp", "cpu/counts.hpp")
    assert not is_allowed("scores/degree.cpp", "cpu/counts.hpp")
    assert not is_allowed("netfray/io.hpp", "core/files.hpp")
    assert not is_allowed("cli/run.cpp", "core/files.hpp")


def test_includes_point_one_way():
    includes = [
        (name, used)
        for name, text in sources().items()
        for used in re.findall(r'^#include "(.+)"', text, re.M)
    ]
    assert len(includes) > 300
    assert [pair for pair in includes if not is_allowed(*pair)] == []


def test_a_shared_type_has_a_name_of_its_own():
    """Two in one namespace would break the one-definition rule, and no compiler need say so."""
    homes = defaultdict(list)
    for name, text in sources().items():
        shared = re.sub(r"^namespace \{$.*?^\}  // namespace$", "", text, flags=re.M | re.S)
        for found in re.findall(r"^(?:struct|class|enum class) (\w+) (?:\{|: )", shared, re.M):
            homes[found].append(name)
    assert "Graph" in homes
    del homes["Layout"]  # each back end has one, for the same job
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_the_manual_lists_the_same_layers():
    page = (ROOT / "docs/architecture.md").read_text()
    assert re.findall(r"^\| `(?:src/)?(\w+)/` \|", page, re.M) == [*LAYERS]
