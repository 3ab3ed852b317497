"""Scores as columns of the per-node table, against NetworkX."""

from fractions import Fraction

import networkx as nx
import pandas as pd
import pytest


def test_named_scores_become_columns(netfray, backend):
    graph = nx.karate_club_graph()
    nx.write_weighted_edgelist(graph, netfray.folder / "g.txt")
    options = ["--weights", "strength", "--metrics", "degree,strength,betweenness", *backend]
    netfray("measure", "g.txt", *options, "--per-node", "nodes.csv")
    nodes = pd.read_csv(netfray.folder / "nodes.csv").set_index("node")
    assert [*nodes.columns[-3:]] == ["strength", "betweenness", "paths"]
    assert nodes.strength.to_dict() == dict(graph.degree(weight="weight"))
    for *_, link in graph.edges(data=True):
        link["length"] = Fraction(1, link["weight"])
    assert nodes.betweenness.to_dict() == pytest.approx(
        nx.betweenness_centrality(graph, normalized=False, weight="length")
    )


def test_a_score_is_refused_where_it_cannot_be_had(netfray):
    netfray.write("g.txt", "a b\n")
    assert "--per-node" in netfray.refusal("measure", "g.txt", "--metrics", "betweenness")
    options = ["--metrics", "strength", "--per-node", "nodes.csv"]
    assert "needs weights" in netfray.refusal("measure", "g.txt", *options)


def test_the_report_names_and_cites_what_was_run(netfray):
    netfray.write("g.txt", "a b\nb c\n")
    netfray(
        "attack", "g.txt", "--by", "efficiency_drop_initial", "--robustness", "none", "--out", "out"
    )
    page = (netfray.folder / "out/report.html").read_text()
    assert "Latora, M. Marchiori, Phys. Rev. E 71" in page
    assert "Schneider" not in page
    assert {*netfray.table("figures/removal-of-nodes").curve} == {"initial efficiency drop"}
