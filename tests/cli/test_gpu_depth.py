"""What searches of large components cost on a GPU, by the counts in a simulator's profile."""

import pytest

pytestmark = pytest.mark.gpu

LEVEL_KERNELS = ("spread_arrivals", "make_lists", "advance<")
SWEPT_NODES = 5600  # too many for shared memory
ORDERED_NODES = 8200  # enough to have their sources ordered


def ring(nodes, reach=8):
    return [(v, (v + ahead) % nodes) for v in range(nodes) for ahead in range(1, reach + 1)]


def two_hubs(nodes):
    return [(hub, v) for hub in (0, 1) for v in range(2, nodes)]


def copies(edges, count):
    nodes = 1 + max(map(max, edges))
    return [(u + i * nodes, v + i * nodes) for i in range(count) for u, v in edges]


@pytest.fixture
def cost(netfray, profile):
    """cost(edges, *options) checks the GPU's efficiency, and gives the counts of its levels."""

    def measure(edges, *options):
        netfray.write("edges.txt", "".join(f"{u} {v}\n" for u, v in edges))
        command = ["measure", "edges.txt", "--metrics", "global_efficiency", *options, "--backend"]
        counts = profile(*command, "gpu")
        assert counts["stdout"] == netfray(*command, "cpu").stdout
        levels = [k for k in counts["kernels"] if any(n in k["name"] for n in LEVEL_KERNELS)]
        assert levels
        sums = {key: sum(k[key] for k in levels) for key in ("launches", "warp_instructions")}
        return {**sums, "waits": counts["host_waits"]}

    return measure


def test_deep_components_share_their_launches_and_waits(cost):
    two, five = (cost(copies(ring(SWEPT_NODES), count), "--sources", 4) for count in (2, 5))
    assert five["launches"] == cost(ring(SWEPT_NODES), "--sources", 4)["launches"]
    assert five["waits"] == two["waits"]


def test_components_have_their_sources_ordered_together(cost):
    one, two = (cost(copies(two_hubs(ORDERED_NODES), count)) for count in (1, 2))
    assert two["launches"] == one["launches"]
    assert two["waits"] == one["waits"]


def test_a_level_costs_its_frontier(cost):
    """Twice the length has twice the levels, so scanning all nodes would cost four times."""
    short, long = (cost(ring(nodes), "--sources", 4) for nodes in (SWEPT_NODES, 2 * SWEPT_NODES))
    assert long["warp_instructions"] < 2.3 * short["warp_instructions"]
    assert long["waits"] <= short["waits"] + 2
