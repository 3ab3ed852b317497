"""The one-network functions, each a short way to write a config with one analysis."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

import pandas as pd

from . import _engine
from ._config import given, network_entry
from ._experiments import Outcome, execute

Steps = Iterable[float] | Mapping[str, float] | str | float
Words = Iterable[str] | str


def _analyze(kind: str, network: Any, options: Mapping[str, Any]) -> Outcome:
    entry = network_entry(network)
    settings: dict[str, Any] = {}
    analysis = {"kind": kind}
    call: dict[str, Any] = {}
    homes: dict[str, dict[str, Any]] = {
        **dict.fromkeys(set(_engine.keys(kind)) - {"kind", "networks"}, analysis),
        **dict.fromkeys(_engine.keys("settings"), settings),
        **dict.fromkeys([*_engine.keys("network"), *_engine.keys("reading"), "subjects"], entry),
        **dict.fromkeys(["out", "progress"], call),
    }
    for key, value in given(options).items():
        if key not in homes:
            _engine.refuse_unknown("keyword", key, sorted(homes))
        homes[key][key] = value
    config = {**settings, "networks": [entry], "analyses": [analysis]}
    return execute(config, "", {}, call.get("out"), call.get("progress"))


def _with_findings(outcome: Outcome, name: str, findings: str) -> pd.DataFrame:
    table = outcome.table(name)
    if findings in outcome.tables:
        table.attrs[findings] = outcome.records(findings)
    return table


def _plain(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say whose rows they are, where all are one draw's."""
    owner = table.loc[:, "network":"realization"]
    return table if owner.nunique().max() > 1 else table.drop(columns=owner.columns)


def _with_summaries(outcome: Outcome, name: str) -> pd.DataFrame:
    table = _plain(outcome.table(name))
    for ending in ("summary", "auc", "auc_summary"):
        if f"{name}_{ending}" in outcome.tables:
            table.attrs[ending] = outcome.records(f"{name}_{ending}")
    return table


@overload
def measure(
    network: Any, *, metrics: Words | None = ..., per_node: Literal[False] = ..., **options: Any
) -> Any: ...
@overload
def measure(
    network: Any, *, metrics: Words | None = ..., per_node: Literal[True], **options: Any
) -> pd.DataFrame: ...
def measure(
    network: Any, *, metrics: Words | None = None, per_node: bool = False, **options: Any
) -> dict[str, Any] | pd.DataFrame:
    """The metrics of one network, or of a cohort.

    Args:
        network: A NetworkX or igraph graph, a SciPy or NumPy matrix, an array or list of edges, a
            pandas edge table, a file's path, or a model such as ``{"model": "ba", "nodes": 1000}``.
            A cohort is a list of matrices, graphs or files, an array of three axes, or a pattern.
        metrics: Compute only these, such as "global_efficiency". By default, all.
        per_node: Give each node's own values instead.
        **options: Any key of the analysis, the network or the settings of a config. Among them:
            directed, weights ("length" or "strength"), weight_column, negative, columns, sources
            or error for an estimate, node_table, positions, demand, randomize, realizations, seed,
            density, nulls, subjects, embed, coordinates, backend and threads. `out` and `progress`
            are those of `run`.

    Returns:
        A dict of nodes, edges, the metrics and paths, with None for an undefined one. Over several
        realizations x is the mean, and x_sd its standard deviation. With `per_node`, a table.
        A cohort or a sweep gives a table too. Its ``attrs`` have "summary", and over densities
        "auc" and "auc_summary", each as a list of dicts.

    Raises:
        InputError: The network or an argument is wrong.
    """
    outcome = _analyze("measure", network, {"metrics": metrics, "per_node": per_node, **options})
    if per_node or len(outcome.manifest["networks"]) > 1:
        return _with_summaries(outcome, "per_node" if per_node else "measure")
    rows = outcome.records("measure")
    titles = list(rows[0])
    titles = titles[titles.index("realization") + 1 :]
    values = {title: rows[0][title] for title in titles}
    if len(rows) > 1:
        (summary,) = outcome.records("measure_summary")
        for title in titles:
            if title.endswith(("_low", "_high")):
                del values[title]  # each realization has its own
            elif f"{title}_mean" in summary:
                values[title] = summary[f"{title}_mean"]
                values[f"{title}_sd"] = summary[f"{title}_sd"]
    return values


def attack(
    network: Any,
    by: Words | None = None,
    *,
    fractions: Steps | None = None,
    removed: Steps | None = None,
    order: Iterable[Any] | os.PathLike[str] | None = None,
    metrics: Words | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Metrics as nodes, or with ``remove="links"`` links, are removed.

    Args:
        network: As for `measure`.
        by: One or more strategies, such as "random", "degree_recalculated" or "core_hd".
        fractions: The steps, as fractions removed. By default, 0 to 1 by 0.01.
        removed: The steps, as numbers removed.
        order: Your own order, which implies ``by="order"``: nodes, pairs of nodes, a table
            from `vulnerability`, or a file.
        metrics: By default the efficiencies, path length, clustering and the largest component.
        **options: As for `measure`, and the strategies' keys, such as within and reinsert.

    Returns:
        A row for each strategy, realization and step, which `plot` draws. ``attrs["robustness"]``
        has a dict of figures for each curve.
    """
    own = {"by": by, "fractions": fractions, "removed": removed, "order": order, "metrics": metrics}
    return _with_findings(_analyze("attack", network, _by(own | options)), "attack", "robustness")


def renormalize(
    network: Any, *, thresholds: Steps | None = None, metrics: Words | None = None, **options: Any
) -> pd.DataFrame:
    """Metrics of the subgraphs of the nodes whose degree is above each threshold.

    Args:
        network: As for `measure`.
        thresholds: By default 0, 1, 2, 4 and so on, while 100 nodes remain.
        metrics: By default, clustering and mean degree.
        **options: As for `measure`, and baseline and on. With ``on="geometry"``, the rows are
            layers in which `block` neighbours on the hidden circle merge.

    Returns:
        A row for each realization and threshold, which `plot` draws. ``attrs["self_similarity"]``
        has a dict with the verdict for each realization.
    """
    own = {"thresholds": thresholds, "metrics": metrics}
    outcome = _analyze("renormalize", network, own | options)
    return _with_findings(outcome, "renormalize", "self_similarity")


def vulnerability(
    network: Any, *, remove: Literal["nodes", "links"] = "nodes", **options: Any
) -> pd.DataFrame:
    """Nodes, links or regions, ranked by the efficiency lost with each.

    Args:
        network: As for `measure`.
        remove: What to rank.
        **options: As for `measure`. With group_by, an attribute's name, or disk, a radius, whole
            regions are ranked.

    Returns:
        The columns node, group, or source and target; efficiency_drop; and paths. The largest is
        first.
    """
    outcome = _analyze("vulnerability", network, {"remove": remove, **options})
    return _with_summaries(outcome, "vulnerability")


def _by(options: Mapping[str, Any]) -> dict[str, Any]:
    """An order of the user's own implies the strategy that reads it."""
    implied = options.get("by") is None and options.get("order") is not None
    return {**options, "by": "order"} if implied else dict(options)


def cascade(network: Any, tolerance: Steps | None = None, **options: Any) -> pd.DataFrame:
    """How far overloads spread from one failure.

    Args:
        network: As for `measure`.
        tolerance: By what share a capacity exceeds the intact load. By default 0.1, 0.2, 0.5 and 1.
        **options: As for `attack`, and model, rounds and every. The trigger is the first `removed`
            of `by` or `order`: by default, the node of highest betweenness.

    Returns:
        A row for each trigger and tolerance, which `plot` draws. ``attrs["cascade_failures"]`` has
        a dict for each failure, with its round.
    """
    outcome = _analyze("cascade", network, _by({"tolerance": tolerance, **options}))
    return _with_findings(outcome, "cascade", "cascade_failures")


def repair(
    network: Any,
    by: Words | None = None,
    removed: int | None = None,
    *,
    repair_by: Words | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Metrics as what an attack removed is put back.

    Args:
        network: As for `measure`.
        by: The strategies that do the damage.
        removed: How many nodes, or links, they remove.
        repair_by: "efficiency_greedy", the default, "degree", "betweenness", "random" or "order".
        **options: As for `attack`, and repair_order.

    Returns:
        A row for each step, with what returned, which `plot` draws. ``attrs["recovery"]`` has a
        dict for each curve.
    """
    own = {"by": by, "removed": removed, "repair_by": repair_by}
    return _with_findings(_analyze("repair", network, _by(own | options)), "repair", "recovery")


def reinforce(network: Any, add: int = 1, **options: Any) -> pd.DataFrame:
    """The new links that raise efficiency most, one after another.

    Args:
        network: As for `measure`.
        add: How many.
        **options: As for `measure`, and max_length, save and candidate_links: a file, a table, or
            pairs of nodes with perhaps a weight.

    Returns:
        A row for each link, with source, target and efficiency_gain, which `plot` draws.
    """
    return _analyze("reinforce", network, {"add": add, **options}).table("reinforce")


def embed(
    network: Any, *, beta: float | None = None, hold_out: float | None = None, **options: Any
) -> pd.DataFrame:
    """The hidden geometry that fits the largest component best.

    Args:
        network: As for `measure`.
        beta: Fix it. By default, twins get the network's clustering.
        hold_out: Hide this share of the links first, and see how well they are predicted.
        **options: As for `measure`, and coordinates_out, a file in Mercator's layout.

    Returns:
        Each node's kappa, theta and radius, which any function takes as ``coordinates``. Its
        ``attrs`` have beta, mu, log_likelihood, greedy_success and so on. With several networks or
        realizations, ``attrs["embed"]`` has a dict of those for each.
    """
    outcome = _analyze("embed", network, {"beta": beta, "hold_out": hold_out, **options})
    table = _plain(outcome.table("coordinates"))
    fits = outcome.records("embed")
    table.attrs.update(fits[0] if len(fits) == 1 else {"embed": fits})
    return table
