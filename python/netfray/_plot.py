"""Curves with matplotlib."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import _engine
from ._engine import InputError

_AXES = {
    "fraction": "fraction removed",
    "removed": "number removed",
    "threshold": "threshold",
    "layer": "layer",
    "tolerance": "tolerance",
    "repaired": "number repaired",
    "added": "links added",
    "density": "density",
}
_CURVES = ("attack", "renormalize", "cascade", "repair", "reinforce", "measure")
_NAMED = ("network", "analysis", "strategy", "repair_by")
_DASHES = ["-", "--", ":", "-."]


def plot(
    curves: pd.DataFrame | Mapping[str, Any],
    metrics: Iterable[str] | str | None = None,
    *,
    ax: Axes | None = None,
) -> Figure:
    """Draws a panel for each metric, with a line for each network and strategy.

    A line is the mean over realizations, in a band of one standard deviation. For one realization
    of an estimate, the band is its 95% interval.

    Args:
        curves: A table from `attack`, `cascade` and the like, or what `run` returned.
        metrics: By default, all in the table.
        ax: Draw here, and not in a new figure. It takes one metric: by default, the first.
    """
    table: Any = curves
    if isinstance(curves, dict):
        table = next((curves[name] for name in _CURVES if name in curves), None)
    if not isinstance(table, pd.DataFrame) or not (
        "realization" in table and _AXES.keys() & set(table)
    ):
        raise InputError(f"there are no curves; give a table from one of: {', '.join(_CURVES)}")
    if metrics is None:
        names = [
            title
            for title in table
            if title in (*_engine.keys("metrics"), "efficiency_gain", "efficiency")
        ]
        names = names[:1] if ax else names
    else:
        names = [metrics] if isinstance(metrics, str) else list(metrics)
    for name in names:
        if name not in table:
            _engine.refuse_unknown("column", name, list(table))
    if not names or (ax and len(names) > 1):
        raise InputError("each panel takes one metric; name at least one, or with ax exactly one")

    panels = [ax] if ax else _new_panels(len(names))
    for panel, name in zip(panels, names, strict=True):
        _draw(panel, table, name)
    panels[0].legend()
    return panels[0].figure.figure  # the second step leaves a subfigure


def _new_panels(count: int) -> list[Axes]:
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = pyplot.figure(figsize=(4.5 * columns, 3.5 * rows), layout="constrained")
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _draw(panel: Axes, table: pd.DataFrame, metric: str) -> None:
    x = next(title for title in _AXES if title in table)
    owners = [*table.columns[: table.columns.get_loc("realization")], *_NAMED[1:]]
    if "subject" in table:  # a group has one line
        owners = ["group", "density", "min_weight", *_NAMED[1:]]
        table = table.assign(realization=table.groupby(["network", "realization"]).ngroup())
        table = table if "group" in table else table.assign(group="all")
    owners = [title for title in owners if title in table and title != x]
    telling = [title for title in owners if table[title].nunique(dropna=False) > 1] or owners[-1:]

    for i, (key, rows) in enumerate(table.groupby(telling, sort=False, dropna=False)):
        label = ", ".join(
            str(value) if title in (*_NAMED, "group") else f"{title} {value}"
            for title, value in zip(telling, key, strict=True)
            if pd.notna(value)
        )
        # Where a model's links vary in number, equal removals are different fractions.
        repeats = rows["realization"].nunique()
        shared = x != "fraction" or rows[x].nunique() * repeats <= len(rows)
        steps = rows.groupby(x if shared or "removed" not in rows else "removed")
        at, mean = steps[x].mean(), steps[metric].mean()
        (line,) = panel.plot(at, mean, _DASHES[i // 10 % 4], label=_literal(label))
        if repeats > 1:
            low, high = mean - steps[metric].std(), mean + steps[metric].std()
        elif f"{metric}_low" in rows:
            low, high = steps[f"{metric}_low"].mean(), steps[f"{metric}_high"].mean()
        else:
            continue
        panel.fill_between(at, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    panel.set(xlabel=_AXES[x], ylabel=metric.replace("_", " "))


def _literal(label: str) -> str:
    """matplotlib reads $ as mathematics, and hides a label that begins with an underscore."""
    return (" " if label.startswith("_") else "") + label.replace("$", r"\$")
