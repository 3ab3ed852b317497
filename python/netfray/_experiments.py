"""Whole experiments, and single draws of a model."""

import csv
import io
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from . import _engine
from ._config import FileName, expanded, given, parse, prepare
from ._graphs import edges_hash
from ._names import nodes_of
from ._side_files import NodesByName
from ._watch import Progress, Watch

Columns = dict[str, list[Any]]

_NODE_COLUMNS = ("node", "source", "target", "trigger", "trigger_source", "trigger_target")


@dataclass
class Outcome:
    """What the engine gave."""

    tables: dict[str, Columns]
    orders: dict[str, str]
    manifest: dict[str, Any]
    nodes: dict[str, NodesByName]  # of each network that was in memory
    report: Path | None

    def table(self, name: str) -> pd.DataFrame:
        columns = self._with_nodes(name)
        nodes = [node for title in _NODE_COLUMNS for node in columns.get(title, [])]
        uniform = set(map(type, nodes)) in ({int}, {str})
        series = {}
        for title, cells in columns.items():
            empty = all(cell is None for cell in cells)
            mixed = title in _NODE_COLUMNS and not uniform
            series[title] = pd.Series(cells, dtype=object if mixed else float if empty else None)
        return pd.DataFrame(series)

    def _with_nodes(self, name: str) -> Columns:
        columns = self.tables[name]
        # Both ends of links are restored together, so that a node has the same type at either.
        titles = [title for title in _NODE_COLUMNS if title in columns]
        names = [name for title in titles for name in columns[title]]
        nodes = self._restored(names, columns["network"] * len(titles))
        rows = len(columns["network"])
        return columns | {title: nodes[i * rows : (i + 1) * rows] for i, title in enumerate(titles)}

    def records(self, name: str) -> list[dict[str, Any]]:
        columns = self._with_nodes(name)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def order(self, file: str, network: str) -> list[Any]:
        header, *rows = csv.reader(io.StringIO(self.orders[file], newline=""))
        names = [_engine.unguarded(field) for row in rows for field in row]
        nodes = self._restored(names, [network] * len(names))
        return nodes if len(header) == 1 else list(zip(nodes[::2], nodes[1::2], strict=True))

    def _restored(self, names: list[Any], networks: list[str]) -> list[Any]:
        nodes = list(names)
        others = []
        for i, (name, network) in enumerate(zip(names, networks, strict=True)):
            if network in self.nodes:
                nodes[i] = self.nodes[network].get(name)
            elif name is not None:
                others.append(i)
        for i, node in zip(others, nodes_of([names[i] for i in others]), strict=True):
            nodes[i] = node
        return nodes


def execute(
    config: Mapping[str, Any] | FileName,
    origin: str,
    settings: Mapping[str, Any],
    out: FileName | None,
    progress: Progress,
) -> Outcome:
    with TemporaryDirectory() as scratch, Watch(progress) as watch:
        if isinstance(config, Mapping):
            parsed, nodes = prepare(config, origin, Path(scratch))
        else:
            parsed, nodes = _engine.read_config(_config_file(config)), {}
        parsed.override(parse(settings))
        tables, orders, text, report = _engine.run(parsed, expanded(out), watch)
    manifest = json.loads(text)
    in_memory = {
        network[key]: nodes[network["entry"]]
        for network in manifest["networks"]
        for key in ("name", "cohort")
        if key in network and network["entry"] in nodes
    }
    return Outcome(tables, orders, manifest, in_memory, report)


def configs() -> dict[str, Path]:
    """The files of the bundled experiments, by the names that `run` takes."""
    files = sorted((Path(_engine.__file__).parent / "configs").glob("*.json"))
    return {file.stem: file for file in files if file.stem != "schema"}


def _config_file(name: FileName) -> Path:
    file = Path(name).expanduser()
    if file.stem != os.fspath(name) or file.is_file():
        return file
    if file.stem not in configs():
        _engine.refuse_unknown("file or bundled config", file.stem, list(configs()))
    return configs()[file.stem]


def run(
    config: Mapping[str, Any] | FileName,
    out: FileName | None = None,
    *,
    progress: Progress = None,
    **settings: Any,
) -> dict[str, Any]:
    """Runs a whole experiment.

    Args:
        config: A dict, a JSON file, or the name of one of the `configs`, such as "quickstart". In
            a dict, a network may be a graph, or ``{"name": "mine", "graph": G}``.
        out: A folder for the tables and the report. The same call continues a stopped run.
        progress: Whether to show progress, or a function that takes the fraction done. By default
            it shows in a terminal or a notebook.
        **settings: seed, realizations, backend, threads or report, in place of the config's.

    Returns:
        A table for each CSV file of a results folder, as "attack" and "attack_summary", and the
        "manifest". With `out`, "report" is the page's path. Without, "orders" has the removal
        orders, by the order_file of the table "robustness".

    Raises:
        InputError: The config or a network is wrong.
    """
    for key in settings.keys() - _engine.keys("settings"):
        _engine.refuse_unknown("keyword", key, _engine.keys("settings"))
    outcome = execute(config, "config", settings, out, progress)
    results: dict[str, Any] = {name: outcome.table(name) for name in outcome.tables}
    results["manifest"] = outcome.manifest
    if outcome.report:
        results["report"] = outcome.report
    if outcome.orders:
        results["orders"] = {
            row["order_file"]: outcome.order(row["order_file"], row["network"])
            for row in outcome.records("robustness")
        }
    return results


def generate(
    model: str,
    *,
    out: FileName | None = None,
    coordinates_out: FileName | None = None,
    progress: Progress = None,
    **parameters: Any,
) -> pd.DataFrame:
    """Draws one network: the first realization of that model in an experiment with that seed.

    Args:
        model: "ba", "ke", "er", "ws", "s1" or "connectome".
        out: Also write the network to this file, in the format that its extension names.
        coordinates_out: For "s1", write the hidden coordinates to this file.
        progress: As for `run`.
        **parameters: The model's, such as nodes and mean_degree; and seed, backend and threads.

    Returns:
        A table of edges, with source, target and any weight. ``attrs["isolated_nodes"]`` lists
        the nodes without one, which netfray's functions count too while the edges are
        unchanged. ``attrs["parameters"]`` has the parameters used.
    """
    settings = {key: parameters.pop(key, None) for key in ("seed", "backend", "threads")}
    config = parse({**settings, "networks": [{**given(parameters), "model": model}]})
    with Watch(progress) as watch:
        count, names, packed, weights, facts = _engine.generate(
            config, expanded(out), expanded(coordinates_out), watch
        )
    ends = np.frombuffer(packed, dtype=np.uint32).reshape(-1, 2)
    nodes = pd.Index(nodes_of(names)).to_numpy() if names else np.arange(count)
    table = pd.DataFrame({"source": nodes[ends[:, 0]], "target": nodes[ends[:, 1]]})
    if weights:
        table["weight"] = np.frombuffer(weights)
    isolated = np.ones(count, dtype=bool)
    isolated[ends] = False
    table.attrs = {"isolated_nodes": nodes[isolated].tolist(), "parameters": json.loads(facts)}
    table.attrs["edges_hash"] = edges_hash(table[["source", "target"]])
    return table
