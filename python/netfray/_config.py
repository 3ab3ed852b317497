"""Writes a config for the engine from Python's values, among them graphs and removal orders."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _engine
from ._engine import InputError, Listing
from ._graphs import ENGINE_KEYS, Edges, edges_of, is_cohort
from ._names import names_of
from ._side_files import (
    NodesByName,
    Speller,
    coordinates_csv,
    demand_csv,
    links_csv,
    node_table_csv,
    order_csv,
    subjects_csv,
)

FileName = str | os.PathLike[str]


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def expanded(path: FileName | None) -> str | None:
    return None if path is None else os.path.expanduser(path)


def network_entry(network: Any) -> dict[str, Any]:
    if network is None:
        raise TypeError("the network is None")
    if isinstance(network, str | os.PathLike):
        return {"file": expanded(network)}
    if (
        isinstance(network, list)
        and network
        and all(isinstance(x, os.PathLike | str) for x in network)
    ):
        return {"file": list(map(expanded, network))}
    # G.edges is a mapping too, and so is a dict of neighbours.
    if isinstance(network, Mapping) and any(
        isinstance(key, str) and (key == "graph" or not isinstance(value, Mapping | list | set))
        for key, value in network.items()
    ):
        return _in_decimal(given(network))
    return {"graph": network}


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a config cannot hold a {type(value).__name__}")


def parse(config: Mapping[str, Any], origin: str = "") -> _engine.Config:
    try:
        text = json.dumps(given(config), default=_plain, allow_nan=False)
    except ValueError as error:
        raise InputError(f"a config's numbers must be finite ({error})") from None
    return _engine.parse_config(text, origin)


def prepare(
    config: Mapping[str, Any], origin: str, scratch: Path
) -> tuple[_engine.Config, dict[int, NodesByName]]:
    """Also gives the nodes of each entry in memory. Tables that name nodes go to `scratch`."""
    config = dict(config)

    def to_file(entry: dict[str, Any], key: str, csv: Callable[..., str], *more: Any) -> None:
        if key in entry and not isinstance(entry[key], str | os.PathLike):
            file = scratch / f"{key}{len(list(scratch.iterdir()))}.csv"
            file.write_text(csv(entry[key], *more), encoding="utf-8")
            entry[key] = file

    graphs: list[tuple[int, Edges, dict[str, Any], bool]] = []
    by_entry: dict[int, NodesByName] = {}
    for i, entry in _entries(config, "networks", network_entry):
        reading = entry
        if "graph" in entry and "file" not in entry:  # of a file, it picks one of several
            graph = entry.pop("graph")
            reading = {key: entry.pop(key) for key in _engine.keys("reading") if key in entry}
            if {"density", "min_weight"} & set(entry) and "weights" not in reading:
                reading["weights"], entry["binarize"] = "strength", True
            cohort = is_cohort(graph)
            for one in graph if cohort else [graph]:
                edges = edges_of(one, reading)
                graphs.append((i, edges, reading, cohort))
                by_entry.setdefault(i, {}).update(
                    zip(names_of(edges.nodes), edges.nodes, strict=True)
                )
        own = [by_entry[i]] if i in by_entry else []
        to_file(reading, "node_table", node_table_csv, own)
        to_file(reading, "demand", demand_csv, own)
        to_file(reading, "coordinates", coordinates_csv, own)
        if "model" not in entry:
            to_file(entry, "subjects", subjects_csv)
    nodes = list(by_entry.values())

    for _, entry in _entries(config, "analyses", _analysis_entry):
        for key in ("order", "repair_order"):
            to_file(entry, key, order_csv, entry.get("remove") == "links", nodes)
        to_file(entry, "candidate_links", links_csv, nodes)
        if "start" in entry:
            entry["start"] = Speller(nodes, "start").name(entry["start"])

    parsed = parse(config, origin)
    for i, edges, reading, cohort in graphs:
        ends = np.ascontiguousarray(edges.ends, dtype=np.uint32).ravel()
        options = {key: _option(key, reading[key]) for key in ENGINE_KEYS if key in reading}
        weights = _weights(edges, ends, reading)
        names = names_of(edges.nodes)
        parsed.set_network(
            i, names, ends, weights, options, edges.listing, edges.attributes, cohort
        )
    return parsed, by_entry


def _option(key: str, value: Any) -> bool | str | list[str]:
    if isinstance(value, list | tuple):
        return list(map(str, value))
    if key in ("node_table", "demand", "coordinates"):
        return os.path.expanduser(str(value))
    return bool(value) if isinstance(value, bool | np.bool_) else str(value)


def _entries(
    config: dict[str, Any], section: str, copy: Callable[[Any], dict[str, Any]]
) -> Iterable[tuple[int, dict[str, Any]]]:
    """Puts copies in the config, which may be changed. The engine refuses what is no list."""
    if not isinstance(config.get(section), list | tuple):
        return []
    config[section] = list(map(copy, config[section]))
    return enumerate(config[section])


def _analysis_entry(analysis: Any) -> dict[str, Any]:
    if not isinstance(analysis, Mapping):
        raise InputError(f'an analysis is a dict such as {{"kind": "measure"}}, not {analysis!r}')
    return _in_decimal(given(analysis))


def _in_decimal(entry: dict[str, Any]) -> dict[str, Any]:
    """np.linspace gives 0.35000000000000003 for 0.35, and steps are taken in decimal."""
    for key in ("fractions", "tolerance", "density", "min_weight"):
        if isinstance(entry.get(key), np.ndarray | pd.Series | list | tuple):
            entry[key] = [
                f"{float(str(step)):.15g}" if isinstance(step, float | np.floating) else step
                for step in entry[key]
            ]
    return entry


def _weights(edges: Edges, ends: Any, reading: Mapping[str, Any]) -> Any:
    if reading.get("weights", "distance") == "distance" and "negative" not in reading:
        if "weight_column" in reading:
            raise InputError('weight_column needs weights="length" or "strength"')
        if edges.weights is not None and edges.listing in (Listing.MATRIX, Listing.FULL_MATRIX):
            return np.ascontiguousarray(edges.weights)  # their signs matter
        return None if edges.weights is None else np.ones(len(ends) // 2)  # to be noted as unused
    if edges.weights is None:
        if len(ends) == 0:
            return None
        raise InputError(
            f"the edges have no {reading.get('weight_column', 'weight')!r}; name their weights "
            f"with weight_column, or leave out {'weights' if 'weights' in reading else 'negative'}"
        )
    try:
        weights = np.ascontiguousarray(edges.weights, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"weights must be numbers ({error})") from None
    for i in np.flatnonzero(np.isnan(weights) & (ends[::2] != ends[1::2]))[:1]:
        u, v = (edges.nodes[end] for end in ends[2 * i : 2 * i + 2])
        raise InputError(f"the edge between {u!r} and {v!r} has no weight")
    return weights
