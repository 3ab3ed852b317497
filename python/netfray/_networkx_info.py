"""What NetworkX asks of each backend whenever it is imported."""

from typing import Any

FUNCTIONS = (
    "average_clustering",
    "average_shortest_path_length",
    "betweenness_centrality",
    "clustering",
    "diameter",
    "global_efficiency",
    "harmonic_diameter",
    "local_efficiency",
    "transitivity",
    "triangles",
)


def info() -> dict[str, Any]:
    return {
        "backend_name": "netfray",
        "project": "netfray",
        "package": "netfray",
        "short_summary": "Efficiency, distances and clustering on all cores or a GPU.",
        "functions": {
            name: {
                "additional_docs": "Weights must be positive. Paths within a relative 1e-10 tie."
            }
            for name in FUNCTIONS
        },
        "default_config": {"backend": "auto", "threads": None},
    }
