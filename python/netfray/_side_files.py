"""Python's orders, links, trips and node tables, as the CSV files that the engine reads."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from . import _engine, _frames
from ._engine import InputError

NodesByName = dict[str, Hashable]

_UNKNOWN_SHOWN = 20


class Speller:
    """Spells the nodes of the graphs in memory as the engine knows them, or those of a file."""

    def __init__(self, graphs: list[NodesByName], what: str) -> None:
        self.what = what
        self.names = {node: name for nodes in graphs for name, node in nodes.items()}
        if any(self.names[node] != name for nodes in graphs for name, node in nodes.items()):
            raise InputError(f"one {what} cannot serve these graphs; give each a run of its own")

    def name(self, node: Hashable) -> str:
        return self.names.get(node, str(node))

    def csv(self, titles: list[str], ends: int, rows: list[tuple[Any, ...]]) -> str:
        """The first `ends` cells of each row are nodes."""
        unknown = {v: None for row in rows for v in row[:ends] if v not in self.names}
        if self.names and unknown:
            shown = ", ".join(f"{node!r:.80}" for node in list(unknown)[:_UNKNOWN_SHOWN])
            count = f" ({len(unknown)} unknown in all)" if len(unknown) > 1 else ""
            raise InputError(
                f"the {self.what} holds {shown}, but the network has no such node{count}"
            )
        return _csv([titles, *([*map(self.name, row[:ends]), *row[ends:]] for row in rows)])


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    def field(cell: Any) -> str:
        return "" if pd.isna(cell) is True else _engine.csv_field(str(cell))

    return "".join(",".join(map(field, row)) + "\n" for row in rows)


def _tuples(
    items: Iterable[Any], sizes: tuple[int, ...], what: str, shape: str
) -> list[tuple[Any, ...]]:
    rows = list(items)
    for row in rows:
        if not (isinstance(row, tuple | list | np.ndarray) and len(row) in sizes):
            raise InputError(f"the {what} holds {row!r:.80}, but {shape}")
    return list(map(tuple, rows))


def order_csv(order: Any, links: bool, graphs: list[NodesByName]) -> str:
    titles = ["source", "target"] if links else ["node"]
    if isinstance(order, pd.DataFrame):
        if not set(titles) <= set(order):
            raise InputError(f"a table that gives an order needs the columns {titles}")
        order = order.dropna(subset=titles)  # as in the first row of a repair
        order = zip(order.source, order.target, strict=True) if links else order.node
    rows = (
        _tuples(order, (2,), "order", "a link is a pair of nodes")
        if links
        else [(v,) for v in order]
    )
    seen = set()
    for row in rows:
        if row in seen:
            raise InputError(f"the order holds {row if links else row[0]!r} twice; list each once")
        seen.add(row)
    return Speller(graphs, "order").csv(titles, len(titles), rows)


def _pairs_csv(pairs: Any, speller: Speller, number: str) -> str:
    if isinstance(pairs, pd.DataFrame):
        ends = _frames.named_ends(pairs) or list(pairs.columns[:2])
        others = [title for title in pairs.columns if title not in ends]
        titles = [title if isinstance(title, str) else number for title in others]
        rows = list(zip(*(pairs[title] for title in [*ends, *others]), strict=True))
    else:
        titles = [number]
        rows = _tuples(pairs, (2, 3), speller.what, f"a row is two nodes and their {number}")
    return speller.csv(["source", "target", *titles], 2, rows)


def links_csv(links: Any, graphs: list[NodesByName]) -> str:
    return _pairs_csv(links, Speller(graphs, "list of new links"), "weight")


def demand_csv(demand: Any, graphs: list[NodesByName]) -> str:
    """An array is a matrix in the order of the graph's nodes."""
    if hasattr(demand, "toarray"):
        demand = demand.toarray()
    if isinstance(demand, np.ndarray):
        nodes = list(graphs[0].values()) if graphs else []
        if demand.shape != (len(nodes), len(nodes)):
            raise InputError(
                "an array of trips needs a graph in memory, with a node for each row and column; "
                "or give a DataFrame, labelled or with the columns origin, destination and trips"
            )
        labels = pd.Index(nodes, tupleize_cols=False)
        demand = _cells(pd.DataFrame(demand, labels, labels))
    elif isinstance(demand, pd.DataFrame) and _is_matrix(demand):
        demand = _cells(demand)
    elif isinstance(demand, Mapping | pd.Series):
        pairs = _tuples(demand.keys(), (2,), "demand", "a key is an origin and a destination")
        demand = [(*pair, demand[pair]) for pair in pairs]
    return _pairs_csv(demand, Speller(graphs, "demand"), "trips")


def _is_matrix(table: pd.DataFrame) -> bool:
    if _frames.named_ends(table):
        return False
    if not isinstance(table.index, pd.RangeIndex) and table.shape[1] != 3:
        return True
    return set(map(str, table.index)) == set(map(str, table.columns))


def _cells(matrix: pd.DataFrame) -> list[tuple[Any, ...]]:
    # A trip through a CSV file makes text of the columns' labels, but not of the rows'.
    origins = {str(node): node for node in matrix.index}
    ends = [origins.get(str(node), node) for node in matrix.columns]
    amounts = matrix.to_numpy()
    cells = zip(*np.nonzero(amounts != 0), strict=True)
    trips = ((matrix.index[i], ends[j], amounts[i, j]) for i, j in cells)
    return [trip for trip in trips if trip[0] != trip[1]]


def node_table_csv(table: Any, graphs: list[NodesByName]) -> str:
    """The nodes are a column called node, or else the index, unless that only counts the rows."""
    if isinstance(table, Mapping):
        table = pd.DataFrame(
            list(table.values()), pd.Index(list(table), name="node", tupleize_cols=False)
        )
    if not isinstance(table, pd.DataFrame):
        raise InputError("a node table is a file, a DataFrame, or a dict of each node's attributes")
    if "node" not in table and not (
        isinstance(table.index, pd.RangeIndex) and table.index.name is None
    ):
        table = table.assign(node=table.index.to_flat_index())
    if "node" in table:
        table = table.assign(node=list(map(Speller(graphs, "node table").name, table["node"])))
    return _csv([table.columns, *table.itertuples(index=False)])


def subjects_csv(subjects: Any) -> str:
    """A list has each subject's group. A table without names numbers its rows."""
    if not isinstance(subjects, pd.DataFrame):
        subjects = pd.DataFrame({"group": subjects})
    if "subject" not in subjects and "participant_id" not in subjects:
        subjects = subjects.assign(subject=subjects.index)
    return _csv([subjects.columns, *subjects.itertuples(index=False)])


def coordinates_csv(table: Any, graphs: list[NodesByName]) -> str:
    columns = ["node", "kappa", "theta"]
    if not (
        isinstance(table, pd.DataFrame)
        and {*columns} <= {*table}
        and {"beta", "mu"} <= {*table.attrs}
    ):
        raise InputError(
            "coordinates are a file, or one table from embed: node, kappa and theta, with beta "
            "and mu in its attrs"
        )
    heading = (
        f"# nb. vertices: {len(table)}\n# beta: {table.attrs['beta']}\n# mu: {table.attrs['mu']}\n"
    )
    rows = list(table[columns].itertuples(index=False))
    return heading + Speller(graphs, "table of coordinates").csv(columns, 1, rows)
