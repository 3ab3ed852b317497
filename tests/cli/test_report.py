import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from browser import Browser
from scipy.stats import linregress

HOSTILE = [
    "<script>alert(1)</script>",
    "`touch ran` @x",
    "''it's \"so\"; !touch ran #\\",
    "../../up",
    "=1+1",
    "&#x; ]]> {{name}} a_b^c %s \\n",
]


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.rows, self.text = [], [], ""
        self.images = re.findall("<svg .*?</svg>", file.read_text(encoding="utf-8"), re.S)
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.text += data
        if self.lasttag in ("td", "th") and data.strip():
            self.rows[-1].append(data)


def words_in(svg):
    """Fails unless the drawing is well-formed XML."""
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip().replace("\u2060", "") for text in texts]


def report(netfray, config):
    netfray.run(config)
    done = netfray("report", "out")
    assert done.stdout == "report: out/report.html\n"
    assert done.stderr == ""
    return Page(netfray.folder / "out" / "report.html")


def drawn(netfray, figure, curve, panel=1):
    data = netfray.table(f"figures/{figure}")
    rows = data[(data.panel == panel) & (data.curve == curve)]
    assert len(rows) > 0
    return rows


def attack(*networks, realizations=3, **more):
    analysis = {"kind": "attack", "by": ["random", "degree_initial"], "fractions": [0, 0.1, 0.3]}
    return {"realizations": realizations, "networks": networks, "analyses": [analysis], **more}


BA = {"name": "BA", "model": "ba", "nodes": 200}


def test_a_run_ends_with_a_page_that_holds_every_figure(netfray, study):
    netfray.write("config.json", study)
    assert netfray("run", "config.json", "--out", "out").stdout.endswith("out/report.html\n")
    figures = netfray.folder / "out" / "figures"
    page = Page(netfray.folder / "out" / "report.html")
    names = {script.stem for script in figures.glob("*.gp")}
    assert names == {
        "removal-of-nodes",
        "removal-of-links",
        "metrics-against-links",
        "clustering-under-thresholding",
        "degree-distribution-under-thresholding",
        "neighbour-degree-under-thresholding",
        "means-under-thresholding",
        "degrees",
        "link-lengths-in-the-hidden-space",
        "networks",
        *(name for name in names if name.startswith("step-by-step-")),
    }
    files = [(figures / f"{name}.svg").read_bytes() for name in names]
    assert sorted(map(words_in, page.images)) == sorted(map(words_in, files))
    for name in names:
        assert words_in((figures / f"{name}.svg").read_bytes())
        assert (figures / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    assert "Klemm" in page.text and "Morone" not in page.text

    ranking = netfray.table("vulnerability").query("realization == 1").head(10)
    first = page.rows.index(["rank", "node", "efficiency lost"]) + 1
    assert [row[1] for row in page.rows[first:] if row[0].isdigit()] == list(ranking.node.map(str))

    lengths = netfray.table("link_lengths").query("network == 'linear' and `from` > 0")
    density = (lengths.links / (lengths.to - lengths["from"])).groupby(lengths["from"]).mean()
    shown = drawn(netfray, "link-lengths-in-the-hidden-space", "linear")
    np.testing.assert_allclose(shown.y, density[density > 0])

    levels = netfray.table("renormalize_randomized").query("network == 'ke'")
    shown = drawn(netfray, "means-under-thresholding", "ke", panel=6)
    np.testing.assert_allclose(shown.y, levels.groupby("threshold").mean_degree.mean())


def test_curves_are_means_in_bands_and_can_be_drawn_again_elsewhere(netfray):
    page = report(netfray, attack(BA))
    steps = netfray.table("attack").query("strategy == 'random'").groupby("fraction")
    mean, sd = steps.global_efficiency.mean(), steps.global_efficiency.std()
    shown = drawn(netfray, "removal-of-nodes", "random")
    np.testing.assert_allclose(
        shown[["x", "y", "low", "high"]].T, [mean.index, mean, mean - sd, mean + sd]
    )
    assert [row[1] for row in page.rows[1:3]] == ["initial degree", "random"]

    moved = (netfray.folder / "out").rename(netfray.folder / "moved")
    before = (moved / "report.html").read_bytes()
    shutil.rmtree(moved / "units")
    shutil.rmtree(moved / "figures")
    netfray("report", moved)
    assert (moved / "report.html").read_bytes() == before
    for script in (moved / "figures").glob("*.gp"):
        by_hand = subprocess.run(["gnuplot", script.name], cwd=script.parent, capture_output=True)
        assert (by_hand.returncode, by_hand.stderr) == (0, b"")
        ours = words_in(script.with_suffix(".svg").read_bytes())
        assert set(ours) == set(words_in(by_hand.stdout)) - {""}
        printed = subprocess.check_output(
            ["pdftotext", "-raw", script.with_suffix(".pdf"), "-"], text=True
        )
        assert all("".join(words.split()) in "".join(printed.split()) for words in ours)


def test_binned_degrees_keep_the_distribution(netfray):
    network = {"name": "S1", "model": "s1", "nodes": 4000, "mu": "formula"}
    figure = {"title": "P", "table": "degrees", "y": "probability"}
    analysis = {"kind": "measure", "metrics": "mean_degree"}
    config = {"realizations": 4, "networks": [network], "analyses": [analysis], "figures": [figure]}
    report(netfray, config)
    degrees = netfray.table("degrees")
    probability = degrees.groupby("degree").probability.sum() / 4
    start = 1
    for x, y in drawn(netfray, "p", "S1")[["x", "y"]].head(14).to_numpy():
        end = round(x * x / start)  # x is the geometric mean of the bin's first and last degree
        assert y * (end - start + 1) == pytest.approx(probability.loc[start:end].sum())
        start = end + 1
    assert start > 30
    assert drawn(netfray, "p", "theory").y.iloc[0] == pytest.approx(0.12770, abs=1e-5)


def test_a_logarithmic_axis_has_its_numbers_in_the_right_places(netfray):
    network = {"model": "er", "nodes": [10, 100, 10000], "edges": 20}
    figure = {"title": "N", "table": "measure", "y": "mean_degree", "log": "x"}
    analysis = {"kind": "measure", "metrics": "mean_degree"}
    report(netfray, {"networks": [network], "analyses": [analysis], "figures": [figure]})
    svg = (netfray.folder / "out" / "figures" / "n.svg").read_text()
    (line,) = re.findall(r'stroke-width="15" d="m(\d+) \d+ (\d+) -?\d+ (\d+) -?\d+"', svg)
    powers = re.findall(r'<text x="(\d+)"[^>]*>10[¹²³⁴]<', svg)
    assert len(powers) == 4
    np.testing.assert_allclose(np.float64(line).cumsum(), np.float64(powers)[[0, 1, 3]], atol=1)


def test_a_sweep_over_n_has_slopes_and_costs(netfray):
    network = {"model": "ws", "nodes": [50, 100, 200, 400], "rewire": [0, 0.2]}
    analysis = {"kind": "measure", "metrics": ["path_length", "assortativity"]}
    report(netfray, {"realizations": 2, "networks": [network], "analyses": [analysis]})
    slopes = netfray.table("figures/slopes").query("metric == 'path_length'")
    for (_, rows), ours in zip(
        netfray.table("measure").groupby("rewire"), slopes.itertuples(), strict=True
    ):
        means = rows.groupby("nodes").path_length.mean()
        fit = linregress(np.log(means.index), np.log(means))
        assert (ours.slope, ours.standard_error) == pytest.approx((fit.slope, fit.stderr))
    assert len(drawn(netfray, "metrics-against-n", "ws, rewire = 0.2", panel=2)) == 4
    assert list(drawn(netfray, "metrics-against-rewire", "ws, N = 50").x) == [0, 0.2]
    memory = drawn(netfray, "time-and-memory-against-n", "the whole process", panel=2)
    assert list(memory.x) == [50, 100, 200, 400] and memory.y.min() > 1


def test_a_lone_estimate_shows_its_interval(netfray):
    config = attack(BA, realizations=1)
    config["analyses"][0].update(by="random", sources=20, metrics="global_efficiency")
    report(netfray, config)
    bounds = netfray.table("attack")[["global_efficiency_low", "global_efficiency_high"]]
    shown = drawn(netfray, "removal-of-nodes", "random")[["low", "high"]]
    np.testing.assert_array_equal(shown, bounds)


def test_cohorts_are_pooled(netfray):
    random = np.random.default_rng(1)
    for n in range(200):
        edges = "".join(f"{u} {v}\n" for u, v in random.integers(12, size=(25, 2)))
        netfray.write(f"{'ab'[n % 2]}/{n}.txt", edges)
    cohorts = [{"name": "ill", "file": "a/*.txt"}, {"name": "well", "file": "b/*.txt"}]
    config = attack(*cohorts, realizations=1)
    config["analyses"][0].update(by="degree_initial", metrics="global_efficiency")
    page = report(netfray, config)
    ill = netfray.table("attack").query("network.str.startswith('ill')")
    shown = drawn(netfray, "removal-of-nodes", "ill, initial degree")
    np.testing.assert_allclose(shown.y, ill.groupby("fraction").global_efficiency.mean())
    assert ["well", "initial degree"] in [row[:2] for row in page.rows]
    assert len(page.rows) < 140


def test_too_many_curves_and_points_are_thinned(netfray):
    config = attack({"name": "ER", "model": "er", "nodes": 400, "edges": 8000}, realizations=1)
    config["analyses"][0].update(by="random", fractions="0:1:0.0001", metrics="mean_degree")
    config["analyses"].append({"kind": "renormalize", "thresholds": "0:30:1", "baseline": False})
    config["figures"] = [{"title": table, "table": table} for table in ("attack", "rescaled")]
    report(netfray, config)
    assert len(drawn(netfray, "attack", "random")) == 1001
    curves = list(netfray.table("figures/rescaled").curve.unique())
    assert (len(curves), curves[0], curves[-1]) == (12, "k > 0", "k > 30")


def test_published_values_get_a_verdict(netfray):
    netfray.write("paw.txt", "0 1\n0 2\n1 2\n0 3\n")
    efficiency = {"network": "paw", "metric": "global_efficiency"}  # 5/6
    cases = [
        ({"value": 0.83, "uncertainty": 0.005}, "agrees"),
        ({"value": 0.83}, "close"),
        ({"value": 0.9}, "differs"),
        ({"value": 0.9, "bound": "below"}, "agrees"),
        ({"value": 0.9, "bound": "above"}, "differs"),
        ({"value": 1 / 3, "strategy": "degree_initial", "fraction": 0.3}, "agrees"),
        ({"value": 1 / 3, "strategy": "degree_initial"}, "not measured"),
        ({"value": 0.5, "strategy": "degree_initial", "fraction": 0.2}, "not measured"),
        (
            {"value": 1 + 3 / np.log(2 * 2 * 3 / 1.5**3), "metric": "tail_exponent", "k_min": 2},
            "agrees",
        ),
    ]
    config = attack({"name": "paw", "file": "paw.txt"})
    config["analyses"].append({"kind": "measure"})
    netfray.run({**config, "published": [{**efficiency, **case} for case, _ in cases]})
    assert re.findall(r"published\[(\d)]", netfray("report", "out").stderr) == ["6", "7"]
    assert list(netfray.table("figures/published").verdict) == [verdict for _, verdict in cases]
    row = ["paw", "global efficiency", "0.9", "0.8333", "-7.4%", "differs"]
    assert row in Page(netfray.folder / "out" / "report.html").rows


def test_a_configs_figures_replace_the_usual_ones(netfray):
    report(netfray, attack(BA))
    figures = netfray.folder / "out" / "figures"
    shutil.copy(figures / "removal-of-nodes.gp", figures / "mine.gp")
    own = {"title": "Own", "table": "attack", "strategies": "random", "to": 0.1}
    empty = {"title": "Empty", "table": "rescaled"}
    netfray.run(attack(BA, figures=[{**own, "y": "clustering"}, {**own, "y": "edges"}, empty]))
    assert 'no data for the figure "Empty"' in netfray("report", "out").stderr
    assert {file.stem for file in figures.iterdir()} == {"own", "networks", "mine"}
    data = netfray.table("figures/own")
    assert list(data.panel) == [1, 1, 2, 2] and list(data.x) == [0, 0.1, 0, 0.1]


@pytest.mark.parametrize(
    "wrong, message",
    [
        ({"y": "clusterin"}, 'did you mean "clustering"'),
        ({"networks": "AB"}, 'unknown network "AB"'),
        ({"analyses": "second"}, 'unknown analysis "second"'),
    ],
)
def test_a_wrong_figure_is_refused_before_any_work(netfray, wrong, message):
    config = attack(BA, figures=[{"title": "T", "table": "attack", **wrong}])
    assert message in netfray.run(config, status=2).stderr
    assert not (netfray.folder / "out").exists()


@pytest.fixture
def hostile(netfray):
    """A report in which every name that a user can give is an attack on some reader of it."""
    star = "".join(f'hub,"{name.replace(chr(34), 2 * chr(34))}"\n' for name in HOSTILE)
    for name in (b"caf\xe9.csv", b"caf\xe8.csv"):
        (netfray.folder / os.fsdecode(name)).write_bytes(
            f"from,to\n{star}".encode() + name + b",hub\n"
        )
    networks = [{"name": name, "model": "ba", "nodes": 20} for name in HOSTILE]
    figures = [{"title": name, "caption": name, "table": "attack"} for name in HOSTILE[:4]]
    config = {
        "name": HOSTILE[0],
        "description": HOSTILE[0] + "\u0000\n\u001b",
        "networks": [*networks, {"file": "caf*.csv"}],
        "analyses": [
            {"kind": "attack", "by": "random", "removed": [0, 2], "metrics": "global_efficiency"},
            {"kind": "vulnerability", "name": HOSTILE[0]},
        ],
        "figures": figures,
        "published": [
            {"network": "=1+1", "metric": "nodes", "strategy": "random", "fraction": 0, "value": 20}
        ],
    }
    netfray.run(config)
    netfray("report", "out")
    return netfray.folder / "out"


def test_names_stay_text(netfray, hostile):
    page = Page(hostile / "report.html")
    assert page.tags.count("script") == 1
    for name in [*HOSTILE, "caf\ufffd.csv"]:
        assert name in [row[0] for row in page.rows]
        assert name in [row[1] for row in page.rows if row[0].isdigit()]
        assert f"{name}, random" in words_in(page.images[0])
        assert any(words.endswith(name) for words in words_in(page.images[-1]))
    assert not list(netfray.folder.rglob("ran"))
    files = [file.name for file in (hostile / "figures").iterdir()]
    assert len(files) == 5 * 4 + 1
    assert all(re.fullmatch(r"[a-z0-9-]+\.(svg|pdf|csv|gp)", file) for file in files)
    curves = pd.read_csv(hostile / "figures" / "up.csv").curve
    assert "'=1+1, random" in set(curves)
    assert list(pd.read_csv(hostile / "figures" / "published.csv").network) == ["'=1+1"]


@pytest.fixture
def browser(netfray, need):
    browser = Browser(need(shutil.which("chromium"), "chromium"), netfray.folder / "profile")
    with browser.process:
        yield browser


def test_the_page_loads_with_no_errors_and_no_requests(netfray, hostile, browser):
    page = hostile / "report.html"
    assert browser.load(page) == ([page.as_uri()], [])
    assert browser.shown("svg") == 5
    assert browser.point_at("figure .curve[data-tips] path").split("\n")[0].removesuffix(
        ", random"
    ) in [*HOSTILE, "caf\ufffd.csv"]
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        width=360,
        height=700,
        deviceScaleFactor=1,
        mobile=True,
    )
    assert browser.value("document.documentElement.scrollWidth") == 360
    assert not browser.errors()
    requests, errors = browser.load(netfray.write("bad.html", '<img src="gone.png">'))
    assert len(requests) == 2 and errors


@pytest.fixture
def street(netfray):
    """Six places in a row, of which the third is the most critical."""
    names = [name.replace('"', '""') for name in HOSTILE]
    netfray.write(
        "g.csv",
        "from,to\n"
        + "".join(f'"{u}","{v}"\n' for u, v in pairwise(names))
        + f'"{names[0]}","{names[2]}"\n',
    )
    netfray.write(
        "n.csv", "node,x,y\n" + "".join(f'"{v}",{i},{i % 2}\n' for i, v in enumerate(names))
    )
    analyses = [
        {"kind": "attack", "by": "degree_initial", "removed": "all", "metrics": "giant_fraction"},
        {"kind": "vulnerability"},
        {"kind": "repair", "by": "degree_initial", "removed": 2},
        {"kind": "reinforce"},
    ]
    network = {"name": "street", "file": "g.csv", "node_table": "n.csv"}
    return report(netfray, {"networks": [network], "analyses": analyses})


def test_the_page_opens_with_its_answer(netfray, street):
    worst = netfray.table("vulnerability").iloc[0]
    sentence = f"node is {worst.node}, without which the efficiency falls by "
    sentence += f"{worst.efficiency_drop:.3g}."
    assert "once 16.7% of the nodes are removed by initial degree" in street.text
    assert (
        street.text.index(sentence)
        < street.text.index("Removal of nodes")
        < street.text.index("Contents")
    )
    assert street.tags.index("svg") < street.tags.index("nav") < street.tags.index("table")
    html = (netfray.folder / "out/report.html").read_text()
    assert set(re.findall('href="#(.*?)"', html)) <= set(re.findall(' id="(.*?)"', html))


def test_maps_follow_the_positions(netfray, street):
    for figure, curve, place in [
        ("critical-places", "loss ≥", [-0.2, -0.2]),
        ("order-of-repair", "repair 1", [-0.2, -0.2]),
    ]:
        points = netfray.table(f"figures/{figure}-street").dropna()
        assert (
            place in points[points.curve == points.curve.iloc[-1]][["x", "y"]].to_numpy().tolist()
        )
        assert points.curve.iloc[-1].startswith(curve)
    assert len(drawn(netfray, "new-links-street", "link 1").dropna()) == 2


def test_tips_legends_and_sliders_work(netfray, street, browser):
    page = netfray.folder / "out/report.html"
    assert browser.load(page)[1] == []
    tip = browser.point_at("#removal-of-nodes .curve[data-tips] path").split("\n")
    assert tip[0] == "initial degree" and tip[2] == "largest component / N: 1"
    tips = {browser.point_at("#order-of-repair-street .nodes path", i) for i in range(3)}
    assert all(tip.split("\n")[0] in HOSTILE for tip in tips) and len(tips) == 3

    assert browser.shown("#removal-of-nodes .curve") == 1
    browser.press("#removal-of-nodes .key", "Enter", 13)
    assert browser.shown("#removal-of-nodes .curve") == 0

    gone = "document.querySelectorAll('#step-by-step-street .nodes .gone').length"
    assert browser.value(gone) == 0
    browser.press("#step-by-step-street input", "ArrowRight", 39)
    assert browser.value(gone) == 1
    assert (
        browser.value("document.querySelector('output').textContent")
        == "1 removed: largest component / N 0.5"
    )
    assert not browser.errors()

    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    browser.load(page)
    assert browser.shown("svg") == len(street.images) and browser.shown("input") == 0


def test_a_legend_names_a_curve_once_and_no_spike_stretches_an_axis(netfray):
    config = attack({"model": "ws", "nodes": 100, "rewire": 0}, realizations=20)
    metrics = ["global_efficiency", "path_length"]
    config["analyses"][0].update(
        by=["random", "degree_recalculated"], metrics=metrics, fractions="0:1:0.01"
    )
    page = report(netfray, config)
    assert words_in(page.images[0]).count("recalculated degree") == 1
    netfray.write("g.txt", "".join(f"{v} {v + 1}\n" for v in range(99)))
    netfray.write("order.txt", "".join(f"{v}\n" for v in range(100)))
    analysis = {
        "kind": "attack",
        "by": "order",
        "order": "order.txt",
        "removed": [0, 97, 98, 99],
        "metrics": metrics[0],
    }
    shutil.rmtree(netfray.folder / "out")
    page = report(netfray, {"networks": [{"file": "g.txt"}], "analyses": [analysis]})
    assert list(netfray.table("figures/removal-of-nodes").x) == [0, 0.99]
    assert "under ten nodes" in page.text


def test_a_map_of_ten_thousand_nodes_is_small(netfray):
    cells = [(x, y) for x in range(100) for y in range(100)]
    netfray.write(
        "g.txt",
        "".join(
            f"n{x}_{y} n{x + a}_{y + 1 - a}\n"
            for x, y in cells
            for a in (0, 1)
            if max(x + a, y + 1 - a) < 100
        ),
    )
    netfray.write(
        "n.csv",
        "node,lon,lat\n"
        + "".join(f"n{x}_{y},{(355 + x / 10) % 360 - 180},{y / 10}\n" for x, y in cells),
    )
    cheap = {"by": "random", "metrics": "giant_fraction"}
    analyses = [
        {"kind": "attack", **cheap},
        {"kind": "repair", "removed": 5, "repair_by": "random", **cheap},
    ]
    page = report(
        netfray, {"networks": [{"file": "g.txt", "node_table": "n.csv"}], "analyses": analyses}
    )
    assert len(page.images) == 5
    assert (netfray.folder / "out/report.html").stat().st_size < 5e6
    across = netfray.table("figures/networks").x.dropna().unique()
    assert np.diff(np.sort(across)).max() < 0.03  # the date line does not cut it


@pytest.mark.parametrize("edges", ["a a\n", "a b\n"])
def test_a_network_with_next_to_nothing_has_a_report(netfray, edges):
    netfray.write("tiny.txt", edges)
    analyses = [{"kind": kind} for kind in ("measure", "renormalize", "vulnerability")]
    config = attack({"file": "tiny.txt"})
    page = report(netfray, {**config, "analyses": config["analyses"] + analyses})
    assert page.images and all(words_in(image) is not None for image in page.images)
    assert not re.search(r"\b(nan|inf)\b", page.text)


def test_a_wide_sweep_is_logarithmic_and_a_sampled_diameter_a_bound(netfray):
    ring = {"model": "ws", "nodes": 200, "rewire": [0.001, 0.03, 1]}
    analysis = {"kind": "measure", "metrics": "diameter", "sources": 8}
    report(netfray, {"networks": [ring], "analyses": [analysis]})
    script = (netfray.folder / "out" / "figures" / "metrics-against-rewire.gp").read_text()
    assert "lower bound" in script
    assert "set logscale x" in script


def test_the_report_can_be_turned_off(netfray):
    netfray.write("config.json", attack(BA, report=False))
    assert netfray("run", "config.json", "--out", "out").stdout.endswith("results: out\n")
    assert not (netfray.folder / "out" / "figures").exists()


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        ("manifest.json", '"format": 1', '"format": 2', "later netfray"),
        ("manifest.json", '"hardware"', '"other"', "damaged"),
        ("manifest.json", "}", "", "damaged"),
        ("attack.csv", "BA,2,", "BA,", "does not match its header"),
        ("attack.csv", "BA,2,", "AB,2,", '"AB"'),
        ("networks/n1-r1-picture-edges.csv", "\n0,", "\n999,", "damaged"),
    ],
)
def test_results_that_cannot_be_read_are_refused(netfray, file, old, new, message):
    assert "no manifest.json" in netfray.refusal("report", "out")
    netfray.run(attack(BA))
    path = netfray.folder / "out" / file
    path.write_text(path.read_text().replace(old, new))
    assert message in netfray.refusal("report", "out")
