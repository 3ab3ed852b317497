"""Robustness and hidden geometry of networks.

    >>> import netfray
    >>> edges = netfray.generate("ba", nodes=1000, links=2)
    >>> curves = netfray.attack(edges, by=["random", "degree_initial"])
    >>> figure = netfray.plot(curves)

A network is a NetworkX or igraph graph, a SciPy or NumPy matrix, an array or list of edges, a
pandas edge table, a file's path, or a model such as ``{"model": "ba", "nodes": 1000}``. Keywords
are the keys of a config, so the option ``--mean-degree`` is ``mean_degree``.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Every `import networkx` imports this file, so each name loads its module when first used.
_HOMES = {
    "InputError": "_engine",
    "attack": "_analyses",
    "configs": "_experiments",
    "embed": "_analyses",
    "generate": "_experiments",
    "measure": "_analyses",
    "plot": "_plot",
    "renormalize": "_analyses",
    "cascade": "_analyses",
    "reinforce": "_analyses",
    "repair": "_analyses",
    "run": "_experiments",
    "vulnerability": "_analyses",
    "__version__": "_engine",
}

if TYPE_CHECKING:
    from ._analyses import attack as attack
    from ._analyses import cascade as cascade
    from ._analyses import embed as embed
    from ._analyses import measure as measure
    from ._analyses import reinforce as reinforce
    from ._analyses import renormalize as renormalize
    from ._analyses import repair as repair
    from ._analyses import vulnerability as vulnerability
    from ._engine import InputError as InputError
    from ._engine import __version__ as __version__
    from ._experiments import configs as configs
    from ._experiments import generate as generate
    from ._experiments import run as run
    from ._plot import plot as plot
else:
    __all__ = [name for name in _HOMES if not name.startswith("_")]

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'netfray' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__():
        return [*globals(), *_HOMES]
