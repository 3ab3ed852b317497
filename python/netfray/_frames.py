"""What the columns and rows of a DataFrame are, by the rules for the same table in a file."""

import logging
import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from ._engine import InputError

_END_NAMES = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "trg"),
    ("src", "tgt"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("ego", "alter"),
    ("pre", "post"),
    ("presynaptic", "postsynaptic"),
    ("citing", "cited"),
    ("u", "v"),
    ("i", "j"),
    ("tail", "head"),
    ("level0", "level1"),
]
_INDEX = re.compile(r"unnamed: \d+|index|", re.IGNORECASE)
_WEIGHT = re.compile(r"w|weights?|length|strength|distance|value", re.IGNORECASE)
_TOTAL = re.compile(r"(.* )?totals?|sums?|all", re.IGNORECASE)
_TIMES = ("time", "timestamp", "year")


def tell(message: str, *values: object) -> None:
    logging.getLogger("netfray").warning("netfray: " + message, *values)


def _plain_name(title: Hashable) -> str:
    """Source Node, source_id and SOURCE are all source."""
    name = re.sub(r"[ _.#:-]", "", str(title).lower())
    return re.sub(r"(?<=.)(vertex)?(node)?(name)?(id)?$|^node(?=..)", "", name)


def named_ends(table: pd.DataFrame) -> list[Hashable] | None:
    titles = [title for title in reversed(table.columns) if isinstance(title, str)]
    for spell in (str.lower, _plain_name):
        names = {spell(title): title for title in titles}
        for ends in _END_NAMES:
            if all(end in names for end in ends):
                return [names[end] for end in ends]
    # gene1 and gene2, or protein_a and protein_b; but V1, V2, V3 merely number the columns.
    pairs: list[list[Hashable]] = [
        [title, names[name[:-1] + second]]
        for name, title in names.items()
        for first, second, third in ("123", "abc")
        if len(name) > 1
        and name[-1] == first
        and name[:-1] + second in names
        and name[:-1] + third not in names
    ]
    return pairs[0] if len(pairs) == 1 else None


def _title(table: pd.DataFrame, wanted: Any) -> Any:
    if wanted in table.columns:
        return wanted
    for title in table.columns:
        if str(title).lower() == str(wanted).lower():
            return title
    if str(wanted).isdigit() and 1 <= int(wanted) <= table.shape[1]:
        return table.columns[int(wanted) - 1]
    raise InputError(f"there is no column {wanted!r}; the table has {table.columns.tolist()}")


def _data_titles(table: pd.DataFrame) -> list[Hashable]:
    """Without the index that a trip through a CSV file leaves behind."""
    return [title for title in table.columns if not _INDEX.fullmatch(str(title))]


def end_titles(table: pd.DataFrame, options: Mapping[str, Any]) -> list[Hashable]:
    if "columns" in options:
        wanted = options["columns"]
        wanted = wanted.split(",") if isinstance(wanted, str) else list(wanted)
        if len(wanted) != 2:
            raise InputError(f"columns is {wanted}, but must name the two with an edge's ends")
        return [_title(table, title) for title in wanted]
    if named := named_ends(table):
        return named
    titles = [title for title in _data_titles(table) if not _WEIGHT.fullmatch(str(title))]
    numeric = [is_numeric_dtype(table[title]) for title in titles]
    untitled = not any(isinstance(title, str) for title in titles)
    if len(titles) == 2 or (len(titles) == 3 and (untitled or numeric == [False, False, True])):
        return titles[:2]
    if numeric[:2] == [False, False] and table[titles[0]].isin(table[titles[1]]).any():
        return titles[:2]
    raise InputError(
        f"{table.shape[0]} rows of {table.shape[1]} columns are neither a square matrix nor "
        "plain edges; give each edge a row, and name its two ends with columns=(a, b)"
    )


def _holds_numbers(column: pd.Series) -> bool:
    """One odd cell does not change what a column is for."""
    if is_numeric_dtype(column):
        return not is_bool_dtype(column) and bool(column.notna().any())
    sample = column.head(2000).dropna().astype(str)
    return bool(2 * pd.to_numeric(sample, errors="coerce").count() > len(sample))


def weight_title(table: pd.DataFrame, ends: list[Hashable], options: Mapping[str, Any]) -> Any:
    """That with the best name, else the only column of numbers; None if there is none."""
    if "weight_column" in options:
        return _title(table, options["weight_column"])
    others = [title for title in _data_titles(table) if title not in ends]
    if len(others) == 1 and not isinstance(others[0], str):
        return others[0]
    names = {title: str(title).lower() for title in others}
    for best in (("weight", "weights", "edge weight"), (options.get("weights"),), ("value",)):
        for title in others:
            if names[title] in best:
                return title
    numeric = [t for t in others if names[t] not in ("id", "key") and _holds_numbers(table[t])]
    found = [title for title in numeric if names[title] not in _TIMES]
    found = found or (numeric if "weights" in options else [])
    if len(found) > 1 and {"weights", "negative"} & set(options):
        raise InputError(f"the weights may be any of {found}; choose with weight_column")
    return found[0] if found else None


def _lists_every_pair(ends: Any) -> bool:
    left, right = (np.unique(end) for end in ends.T)
    shared = len(np.intersect1d(left, right))
    pairs = np.unique(np.sort(ends[ends[:, 0] != ends[:, 1]], axis=1), axis=0)
    return (
        min(len(left), len(right), len(ends) - 1) > 1
        and len(pairs) == len(left) * len(right) - shared * (shared + 1) // 2
        and len(np.unique(ends, axis=0)) == len(ends)
    )


def edge_rows(table: pd.DataFrame, ends: Any, weight: Any, options: Mapping[str, Any]) -> Any:
    """Which rows are edges. `ends` has -1 for a missing one."""
    kept = (ends >= 0).all(axis=1)
    if not kept.all():
        tell("rows that lack an end are no edges: %d", np.count_nonzero(~kept))
    form, name = options.get("format"), str(weight).lower()
    if weight is not None and form != "edge_list" and name not in _TIMES:
        gaps = (table[weight].isna() | table[weight].isin([0])).to_numpy() & kept
        if (gaps & (ends[:, 0] != ends[:, 1])).any() and _lists_every_pair(ends[kept]):
            if not (form or name in ("value", "freq") or options.get("weights") == "strength"):
                raise InputError(
                    "every pair has a row, and some have the value 0; give "
                    'format="matrix" if those are no edges, or else format="edge_list"'
                )
            tell("a melted matrix; rows of 0 or no value are no edges: %d", gaps.sum())
            kept &= ~gaps
    if len(kept) > 0 and not kept.any():
        raise InputError("no edge is left: each row lacks an end or a value")
    return kept


def labelled_matrix(table: pd.DataFrame) -> pd.DataFrame | None:
    """The matrix in a table whose rows are labelled like its columns, less remarks and totals."""
    if len(table) > table.shape[1] + 1 or table.columns.has_duplicates:
        return None
    if isinstance(table.columns, pd.RangeIndex) or named_ends(table):
        return None
    titles = {str(title) for title in table.columns}
    text = [title for title in table.columns if table[title].map(type).eq(str).any()]
    for labels in (table.index, *(pd.Index(table[title]) for title in text)):
        if not isinstance(labels, pd.RangeIndex) and labels.astype(str).isin(titles).sum() > 1:
            matrix = _without_totals(_without_totals(table.drop(columns=text).set_axis(labels)).T).T
            if set(map(str, matrix.index)) != set(map(str, matrix.columns)):
                raise InputError(
                    "only some labels of the matrix's rows and columns agree; remove what is no "
                    "node, and reindex both by all the nodes"
                )
            return matrix
    return None


def _without_totals(matrix: pd.DataFrame) -> pd.DataFrame:
    if len(matrix) < 3 or not _TOTAL.fullmatch(str(matrix.index[-1])):
        return matrix
    cells = np.nan_to_num(matrix.to_numpy(dtype=float))
    if not np.allclose(cells[-1, :-1], cells[:-1, :-1].sum(axis=0), rtol=0.02):
        return matrix
    tell("the totals under %r skipped", matrix.index[-1])
    return matrix.iloc[:-1]
