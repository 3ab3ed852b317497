from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

_Path: TypeAlias = str | PathLike[str]
_Watch: TypeAlias = Callable[[list[str], float], None]

__version__: str

class InputError(ValueError): ...

class Listing(Enum):
    """How a source lists its links."""

    PLAIN = 0
    EDGES = 1
    ARCS = 2
    MATRIX = 3
    FULL_MATRIX = 4

class Config:
    def set_network(
        self,
        entry: int,
        names: Sequence[str],
        ends: Any,
        weights: Any,
        options: Mapping[str, bool | str | Sequence[str]],
        listing: Listing,
        attributes: Mapping[str, Mapping[int, str]] = ...,
        as_subject: bool = ...,
    ) -> None:
        """`ends` is a buffer of uint32, two for each edge; `weights` one of float64, or None."""

    def override(self, other: Config, /) -> None:
        """Takes the other's settings."""

def parse_config(text: str, origin: str, /) -> Config: ...
def read_config(file: _Path, /) -> Config: ...
def run(
    config: Config, out: _Path | None, watch: _Watch
) -> tuple[dict[str, dict[str, list[Any]]], dict[str, str], str, Path | None]:
    """The tables by column, the removal orders as CSV, the manifest as JSON, and the report."""

def generate(
    config: Config, out: _Path | None, coordinates_out: _Path | None, watch: _Watch
) -> tuple[int, list[str], bytes, bytes, str]:
    """How many nodes, any names, the ends as uint32, any weights, and the parameters as JSON."""

def betweenness(config: Config, watch: _Watch, /) -> list[float]: ...
def triangles(config: Config, watch: _Watch, /) -> list[tuple[int, float]]:
    """Each node's triangles, and its clustering coefficient."""

def keys(section: str, /) -> list[str]:
    """Of "settings", "network", "reading", "metrics" or a kind of analysis."""

def refuse_unknown(what: str, name: str, known: Sequence[str], /) -> NoReturn: ...
def csv_field(text: str, /) -> str: ...
def unguarded(field: str, /) -> str: ...
