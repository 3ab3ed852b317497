"""Turns each kind of graph in memory into nodes, edges and weights."""

import logging
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from . import _frames
from ._engine import InputError, Listing

# The engine's own business.
ENGINE_KEYS = (
    "directed",
    "weights",
    "duplicates",
    "negative",
    "node_table",
    "positions",
    "demand",
    "coordinates",
)

_TWO_WAY = ["undirected", "mutual"]
_KINDS = (
    "a NetworkX or igraph graph, a matrix, an array, list or table of edges, a path, or a model "
    'such as {"model": "ba", "nodes": 1000}'
)


@dataclass
class Edges:
    nodes: Sequence[Hashable]
    ends: Any  # positions among the nodes, two for each edge
    weights: Any = None  # one for each edge, as the user has them
    listing: Listing = Listing.PLAIN
    attributes: dict[str, dict[int, str]] = field(default_factory=dict)  # by position, as text


def edges_of(graph: Any, options: Mapping[str, Any]) -> Edges:
    """The options are those for reading a file, where they have a meaning."""
    if _is_a(graph, "networkx", "Graph"):
        _allow(options, "a NetworkX graph", "weight_column")
        return _from_networkx(graph, options.get("weight_column", "weight"))
    if _is_a(graph, "igraph", "Graph"):
        _allow(options, "an igraph graph", "weight_column")
        return _from_igraph(graph, options.get("weight_column", "weight"))
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(graph):
        return _from_sparse(graph, options)

    form = options.get("format")
    if form not in (None, "matrix", "edge_list"):
        raise InputError(f'format is {form!r}, but in memory must be "matrix" or "edge_list"')
    table = _as_table(graph)
    labelled = table is graph
    if form != "edge_list" and "columns" not in options:
        matrix = _frames.labelled_matrix(table) if labelled else None
        if matrix is not None:
            return _from_dense(matrix, options, labelled)
        if (form == "matrix" and table.shape[1] != 3) or _is_matrix(graph, table, form):
            return _from_dense(table, options, labelled)
    return _from_table(table, options)


def is_cohort(graph: Any) -> bool:
    """An array of three axes with the subjects first, or a list of matrices or graphs."""

    def is_network(item: object) -> bool:
        return (
            getattr(item, "ndim", 0) == 2
            or _is_a(item, "networkx", "Graph")
            or _is_a(item, "igraph", "Graph")
        )

    if isinstance(graph, np.ndarray) and graph.ndim == 3:
        if graph.shape[1] != graph.shape[2] or len(graph) == 0:
            raise InputError(
                f"the array has the shape {graph.shape}, but must be subjects by nodes by nodes; "
                "np.moveaxis(array, -1, 0) brings the last axis to the front"
            )
        return True
    return isinstance(graph, list | tuple) and len(graph) > 0 and all(map(is_network, graph))


def _is_a(graph: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(graph, getattr(sys.modules[module], name))


def _allow(options: Mapping[str, Any], kind: str, *keys: str) -> None:
    for key in options:
        if key not in (*ENGINE_KEYS, *keys):
            raise InputError(f"{key} has no meaning for {kind}; leave it out")


def _listing(graph: Any) -> Listing:
    return Listing.ARCS if graph.is_directed() else Listing.EDGES


def _attributes(nodes: Iterable[Mapping[Any, Any]]) -> dict[str, dict[int, str]]:
    """Numbers and text. A pair called pos is x and y."""

    def text(value: object) -> str:
        return str(value).encode(errors="replace").decode()

    found: dict[str, dict[int, str]] = {}
    for i, values in enumerate(nodes):
        place = values.get("pos")
        if isinstance(place, tuple | list | np.ndarray) and len(place) == 2:
            values = {"x": place[0], "y": place[1], **values}
        for name, value in values.items():
            if isinstance(value, str | Real | np.bool_) and value == value:
                found.setdefault(text(name), {})[i] = text(value)
    return found


def _from_networkx(graph: Any, attribute: Hashable) -> Edges:
    place = {node: i for i, node in enumerate(graph)}
    ends = []
    weights = []
    for u, v, weight in graph.edges(data=attribute):
        ends += [place[u], place[v]]
        weights.append(weight)
    weighted = any(w is not None for w in weights)
    return Edges(
        list(place),
        ends,
        weights if weighted else None,
        _listing(graph),
        _attributes(graph.nodes.values()),
    )


def _from_igraph(graph: Any, attribute: str) -> Edges:
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    nodes = names if len(set(names)) == graph.vcount() else range(graph.vcount())
    weights = graph.es[attribute] if attribute in graph.es.attributes() else None
    return Edges(
        nodes,
        graph.get_edgelist(),
        weights,
        _listing(graph),
        _attributes(v.attributes() for v in graph.vs),
    )


def _as_table(graph: Any) -> pd.DataFrame:
    if isinstance(graph, pd.DataFrame):
        return graph
    if isinstance(graph, np.ndarray):
        if graph.ndim != 2:
            raise InputError(f"the array has the shape {graph.shape}, but must have two axes")
        table = pd.DataFrame(np.asarray(graph))
    elif isinstance(graph, Iterable) and not isinstance(graph, str | bytes | dict):
        rows = list(graph)
        for row in rows:
            if not isinstance(row, tuple | list | np.ndarray):
                raise InputError(f"{row!r:.80} is no edge; give pairs of nodes, such as (0, 1)")
        if not rows:
            raise InputError("there are no nodes")
        width = max(map(len, rows))
        table = pd.DataFrame([[*row, *[None] * (width - len(row))] for row in rows], dtype=object)
    else:
        raise TypeError(f"a network is {_KINDS}, not a {type(graph).__name__}")
    table.columns += 1  # as a file's are numbered
    return table


def _is_matrix(graph: Any, table: pd.DataFrame, form: str | None) -> bool:
    rows, columns = table.shape
    if rows != columns:
        return False
    if form == "matrix":
        return all(map(pd.api.types.is_numeric_dtype, table.infer_objects().dtypes))
    titled = table is graph and not isinstance(table.columns, pd.RangeIndex)
    if titled and set(map(str, table.index)) == set(map(str, table.columns)):
        return True
    if rows not in (2, 3):
        if _frames.named_ends(table):
            return False
        if not titled or not isinstance(table.index, pd.RangeIndex):
            return True
    elif titled:
        return False
    if isinstance(graph, Iterable) and not isinstance(graph, np.ndarray | pd.DataFrame | list):
        return False
    if isinstance(graph, list) and isinstance(graph[0], tuple):
        return False
    cells = table.infer_objects().to_numpy()
    if cells.dtype.kind not in "biuf":
        return False
    if (cells == cells.T).all() and not cells.diagonal().any():
        return True
    raise InputError(
        f"{rows} rows of {rows} numbers may be a matrix or {rows} edges; "
        'say which with format="matrix" or format="edge_list"'
    )


def _from_dense(table: pd.DataFrame, options: Mapping[str, Any], labelled: bool) -> Edges:
    _check_square(table.shape)
    nodes = table.index.tolist()
    if labelled and not isinstance(table.columns, pd.RangeIndex):
        titles = list(map(str, table.columns))
        if isinstance(table.index, pd.RangeIndex) and set(titles) != set(map(str, nodes)):
            nodes = table.columns.tolist()
        elif sorted(titles) == sorted(map(str, nodes)):
            table = table.set_axis(titles, axis=1)[list(map(str, nodes))]
        else:
            raise InputError(
                "the matrix's rows and columns have different labels; make them the same, or give "
                'format="edge_list" if each row is an edge'
            )
    if len(set(nodes)) < len(nodes):
        raise InputError("two of the matrix's rows have the same label")
    try:
        cells = table.to_numpy(dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(
            f'a matrix must hold numbers ({error}); if each row is an edge, give format="edge_list"'
        ) from None
    rows, columns = np.nonzero(cells)
    return _from_entries(nodes, rows, columns, cells[rows, columns], options, Listing.FULL_MATRIX)


def _from_sparse(matrix: Any, options: Mapping[str, Any]) -> Edges:
    _check_square(matrix.shape)
    compressed = matrix.tocsr(copy=True)
    compressed.sum_duplicates()
    compressed.eliminate_zeros()
    entries = compressed.tocoo()
    values = entries.data.astype(float)
    return _from_entries(
        range(matrix.shape[0]), entries.row, entries.col, values, options, Listing.MATRIX
    )


def _check_square(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"the matrix has the shape {shape}, but must be square")


def _from_entries(
    nodes: Sequence[Hashable],
    rows: Any,
    columns: Any,
    values: Any,
    options: Mapping[str, Any],
    listing: Listing,
) -> Edges:
    """The entries are those that are not zero."""
    _allow(options, "a matrix", "format")
    if options.get("weights") == "strength":
        for i in np.flatnonzero((values == np.inf) & (rows != columns))[:1]:
            raise InputError(
                f"the matrix has inf at [{rows[i]}, {columns[i]}], which is no edge as a length, "
                'but has no meaning as a strength; put 0 for no edge, or give weights="length"'
            )
    known = np.isfinite(values)
    if missing := np.count_nonzero(~known & (rows != columns)):
        if not (known & (rows != columns)).any():
            raise InputError("no edge is left: the matrix's values are all 0, NaN or infinite")
        _frames.tell("missing or infinite values read as no edge: %d", missing)
    rows, columns, values = rows[known], columns[known], values[known]

    plain = not {"weights", "negative"} & set(options) and (values == 1).all()
    return Edges(nodes, np.column_stack([rows, columns]), None if plain else values, listing)


def edges_hash(ends: pd.DataFrame) -> int:
    """Of two columns, whatever the order of their rows."""
    return int(pd.util.hash_pandas_object(ends, index=False).sum())


def _isolated_nodes(table: pd.DataFrame, titles: list[Hashable]) -> list[Hashable]:
    """pandas hands attrs on to every table made from this one, though they may no longer hold."""
    nodes: list[Hashable] = table.attrs.get("isolated_nodes", [])
    if nodes and table.attrs.get("edges_hash") not in (None, edges_hash(table[titles])):
        logging.getLogger("netfray").warning(
            "the edges have changed since generate(), so its %d isolated nodes are left out",
            len(nodes),
        )
        return []
    return nodes


def _from_table(table: pd.DataFrame, options: Mapping[str, Any]) -> Edges:
    _allow(options, "a table of edges", "format", "columns", "weight_column")
    if table.columns.has_duplicates:
        raise InputError("two of the table's columns have the same title; rename one")
    titles = _frames.end_titles(table, options)
    u, v = (table[title] for title in titles)
    if u.dtype != v.dtype:  # a common type could round a large integer
        u, v = u.astype(object), v.astype(object)
    places, distinct = pd.factorize(pd.concat([u, v]))
    ends = places.reshape(2, -1).T
    weight_title = _frames.weight_title(table, titles, options)
    kept = _frames.edge_rows(table, ends, weight_title, options)

    # One column of weights makes a whole array real, and with it the nodes.
    nodes = [int(n) if isinstance(n, float) and n.is_integer() else n for n in distinct.tolist()]
    nodes = list(dict.fromkeys([*nodes, *_isolated_nodes(table, titles)]))

    table, ends = (table, ends) if kept.all() else (table[kept], ends[kept])
    types = _types(table, [title for title in table.columns if title not in titles])
    if weight_title is None:
        return _by_type(Edges(nodes, ends), types, options)
    # G.edges(data=True) has a dict in this place.
    weights = table[weight_title].to_numpy()
    if len(weights) > 0 and isinstance(weights[0], dict):
        weights = [attributes.get("weight") for attributes in weights]
    return _by_type(Edges(nodes, ends, weights), types, options)


def _types(table: pd.DataFrame, titles: list[Any]) -> pd.Series | None:
    """Gephi's column that calls each edge directed or undirected."""
    for title in titles:
        if str(title).lower() == "type":
            types: pd.Series = table[title].astype(str).str.strip().str.lower()
            if types.isin(["directed", *_TWO_WAY]).any():
                return types
    return None


def _by_type(edges: Edges, types: pd.Series | None, options: Mapping[str, Any]) -> Edges:
    if types is None:
        return edges
    two_way = types.isin(_TWO_WAY).to_numpy()
    if not options.get("directed", (types == "directed").any()):
        return edges
    weights = edges.weights
    if weights is not None:
        weights = np.concatenate([weights, np.asarray(weights)[two_way]])
    ends = np.concatenate([edges.ends, edges.ends[two_way, ::-1]])
    return Edges(edges.nodes, ends, weights, Listing.ARCS)
