#include <map>
#include <numeric>

#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"
#include "s1_reference.hpp"

namespace netfray::test {
namespace {

std::vector<Sampler> samplers_for(const HiddenSpace& space) {
  if (space.connection.dimension > 1) return {Sampler::pairs};
  return {Sampler::pairs, Sampler::linear};
}

// Classes of pairs: by octave of distance, by eighth of the way to the far side, by the octaves of
// both hidden degrees, and all together.
struct Census {
  std::map<std::array<int, 3>, Tally> tallies;

  std::array<Tally*, 4> of(const HiddenSpace& space, Node i, Node j, double angle) {
    const auto octave = [&](Node v) { return std::ilogb(space.kappa[v] / space.kappa0); };
    return {&tallies[{0, std::ilogb(angle), 0}],
            &tallies[{1, static_cast<int>(8 * angle / kPi), 0}],
            &tallies[{2, std::min(octave(i), octave(j)), std::max(octave(i), octave(j))}],
            &tallies[{3, 0, 0}]};
  }
};

void check_against_probabilities(const HiddenSpace& space, std::uint32_t draws) {
  Census expected;
  each_pair(space, [&](Node i, Node j, double angle, double p) {
    for (Tally* tally : expected.of(space, i, j, angle)) tally->expect(p, draws);
  });
  for (const Sampler sampler : samplers_for(space)) {
    Census census = expected;
    for (std::uint32_t r = 0; r < draws; ++r) {
      const Graph graph = link_nodes(space, sampler, {.realization = r}, {Workers(1)});
      REQUIRE(well_formed(graph));
      for (const auto [u, v] : graph.edges) {
        for (Tally* tally : census.of(space, u, v, radians(space, u, v))) ++tally->seen;
      }
    }
    for (const auto& entry : census.tallies) {
      INFO("sampler ", static_cast<int>(sampler), ", class ", entry.first[0], " ", entry.first[1],
           " ", entry.first[2], ": ", entry.second.seen, " against ", entry.second.mean);
      CHECK(entry.second.fits());
    }
  }
}

// Few nodes, in no order, some on top of or exactly opposite each other.
HiddenSpace awkward_space(double mu) {
  constexpr Count kQuarter = Count{1} << 62;
  return {.kappa0 = 1,
          .kappa = {1, 9, 1.5, 1, 2, 40, 3.9, 1, 2.5, 1.2, 9, 1},
          .angle = {0, 0, 2 * kQuarter, 0, 2 * kQuarter, kQuarter, 3 * kQuarter, ~Count{0}, 1,
                    3 * kQuarter, 2 * kQuarter, kQuarter},
          .connection = {1, Falloff::power, 1.5, mu}};
}

TEST_CASE("S1 links by distance and by hidden degree match the summed probabilities") {
  for (Values values : std::vector<Values>{{{"alpha", 5.0}},
                                           {{"alpha", 1.2}, {"gamma", 2.1}},
                                           {{"beta", 1.5}, {"mean_degree", 20.0}},
                                           {{"beta", 200.0}, {"gamma", 3.5}},
                                           {{"beta", 2.5}, {"dimension", 2.0}},
                                           {{"alpha", 4.0}, {"dimension", 3.0}}}) {
    values["nodes"] = 1100.0;
    check_against_probabilities(hidden_space(values), 40);
  }
}

TEST_CASE("S1 gives each single pair its probability, coinciding and opposite ones too") {
  constexpr std::uint32_t kDraws = 1500;
  const HiddenSpace space = awkward_space(0.4);
  for (const Sampler sampler : samplers_for(space)) {
    std::map<Edge, Tally> tallies;
    each_pair(space, [&](Node i, Node j, double, double p) { tallies[{i, j}].expect(p, kDraws); });
    for (std::uint32_t r = 0; r < kDraws; ++r) {
      for (const Edge edge : link_nodes(space, sampler, {.realization = r}, {Workers(1)}).edges)
        ++tallies[edge].seen;
    }
    for (const auto& [edge, tally] : tallies) CHECK(tally.fits());
  }
}

// What only independent links give: the triangles, and the nodes of each small degree.
struct Shape {
  static constexpr int kDegrees = 12;
  double triangles = 0;
  std::array<double, kDegrees> nodes_of_degree{};
};

Shape expected_shape(const HiddenSpace& space) {
  const Node nodes = space.kappa.size();
  std::vector p(nodes, std::vector<double>(nodes));
  each_pair(space, [&](Node i, Node j, double, double odds) { p[i][j] = p[j][i] = odds; });
  Shape shape;
  for (Node i = 0; i < nodes; ++i) {
    std::array<double, Shape::kDegrees> law{1};
    for (Node j = 0; j < nodes; ++j) {
      for (int k = Shape::kDegrees - 1; k >= 0; --k)
        law[k] += p[i][j] * ((k > 0 ? law[k - 1] : 0) - law[k]);
      for (Node h = 0; j < i && h < j; ++h) shape.triangles += p[i][j] * p[i][h] * p[j][h];
    }
    for (int k = 0; k < Shape::kDegrees; ++k) shape.nodes_of_degree[k] += law[k];
  }
  return shape;
}

TEST_CASE("S1 has the triangles and the degree distribution of independent links") {
  for (Values values : std::vector<Values>{{{"alpha", 2.0}},
                                           {{"beta", 1.5}},
                                           {{"alpha", 3.0}, {"dimension", 2.0}},
                                           {{"beta", 4.0}, {"dimension", 3.0}}}) {
    values["nodes"] = 300.0;
    const HiddenSpace space = hidden_space(values);
    const Shape expected = expected_shape(space);
    for (const Sampler sampler : samplers_for(space)) {
      Sample triangles;
      std::array<Sample, Shape::kDegrees> nodes_of_degree;
      for (std::uint32_t r = 0; r < 200; ++r) {
        const Graph graph = link_nodes(space, sampler, {.realization = r}, {Workers(1)});
        const std::vector<double> corners = triangles_at_nodes(graph);
        triangles.add(std::accumulate(corners.begin(), corners.end(), 0.0) / 3);
        const std::vector<Node> degree = degrees(graph);
        for (Node k = 0; k < Shape::kDegrees; ++k)
          nodes_of_degree[k].add(std::ranges::count(degree, k));
      }
      CHECK(triangles.has_mean(expected.triangles));
      CHECK_FALSE(triangles.has_mean(1.05 * expected.triangles));
      for (int k = 0; k < Shape::kDegrees; ++k)
        CHECK(nodes_of_degree[k].has_mean(expected.nodes_of_degree[k]));
    }
  }
}

TEST_CASE("both S1 samplers give the same clustering") {
  const HiddenSpace space = hidden_space({{"nodes", 3000.0}, {"alpha", 2.0}});
  Sample difference;
  for (std::uint32_t r = 0; r < 40; ++r) {
    difference.add(clustering(link_nodes(space, Sampler::pairs, {.realization = r}, {})) -
                   clustering(link_nodes(space, Sampler::linear, {.realization = r}, {})));
  }
  CHECK(difference.has_mean(0));
}

TEST_CASE("a large S1 network has the long links that its tail calls for") {
  for (const char* sampler : {"pairs", "linear"}) {
    const double nodes = sampler[0] == 'p' ? 40'000 : 300'000;
    const Network network =
        draw("s1",
             {{"nodes", nodes}, {"alpha", 1.8}, {"gamma", 6.0}, {"sampler", std::string(sampler)}});
    const std::vector<LinkLengthBin> bins = link_lengths(network, {Workers(2)});
    Count links = 0;
    for (const LinkLengthBin& bin : bins) {
      CHECK(Tally{static_cast<double>(bin.links), bin.expected, bin.expected}.fits());
      links += bin.links;
    }
    CHECK(links == network.graph.edges.size());
    CHECK(bins.front().to == 1.0 / 64);
    CHECK(bins.back().to == nodes / 2);
    CHECK(bins[bins.size() - 2].links > 10);
  }
}

TEST_SUITE("backend") {
  TEST_CASE("S1 gives one graph on every back end") {
    const double large = simulated() ? 2100 : 70'000;
    for (const Values& values :
         std::vector<Values>{{{"nodes", 2.0}, {"mean_degree", 0.9}},
                             {{"nodes", 33.0}, {"mu", 1e-20}},
                             {{"nodes", 257.0}, {"beta", 1.1}, {"mean_degree", 100.0}},
                             {{"nodes", 1024.0}, {"alpha", 1.5}, {"gamma", 2.05}},
                             {{"nodes", 1025.0}, {"beta", 3.0}, {"dimension", 2.0}},
                             {{"nodes", 700.0}, {"dimension", 3.0}},
                             {{"nodes", large}}}) {
      const HiddenSpace space = hidden_space(values);
      for (const Sampler sampler : samplers_for(space)) {
        const Graph graph = link_nodes(space, sampler, {}, backend());
        CHECK(well_formed(graph));
        CHECK(graph == link_nodes(space, sampler, {}, {Workers(1)}));
      }
    }
  }

  TEST_CASE("S1 misses no pair of a complete graph, and drops no unexpected edge") {
    HiddenSpace crowded = hidden_space({{"nodes", 300.0}});
    std::ranges::fill(crowded.angle, 7);  // far more links than uniform angles would give
    for (const HiddenSpace& space : {crowded, awkward_space(1e30)}) {
      const Count nodes = space.kappa.size();
      for (const Sampler sampler : samplers_for(space)) {
        const Graph graph = link_nodes(space, sampler, {}, backend());
        CHECK(well_formed(graph));
        CHECK(graph.edges.size() == nodes * (nodes - 1) / 2);
      }
    }
  }

  TEST_CASE("a GPU with little room takes the edges of S1 in turns") {
    const HiddenSpace space = hidden_space({{"nodes", 400.0}, {"mean_degree", 20.0}});
    const Backend where = backend();
    const auto check = [&](const auto& setup) {
      std::vector<Edge> edges = cpu::s1_edges(where.workers, setup);
      CHECK(edges.size() > 3500);
      if constexpr (gpu::kBuilt) {
        if (!where.gpu) return;
        const std::vector twice(2, gpu::S1Draw<std::decay_t<decltype(setup)>>{&setup, 0});
        for (const GraphHandle& graph : gpu::s1_graphs(*where.gpu, where.workers, twice, 900))
          CHECK(edges == graph.host(where).edges);
      }
    };
    check(s1::PairSetup(space, {1}, where.workers));
    check(s1::LinearSetup(space, {1}, where.workers));
  }

  TEST_CASE("S1 with a sharp step links just the pairs within it") {
    for (const double dimension : {1.0, 2.0, 3.0}) {
      const HiddenSpace space =
          hidden_space({{"nodes", 600.0}, {"beta", 1000.0}, {"dimension", dimension}});
      for (const Sampler sampler : samplers_for(space)) {
        const Graph graph = link_nodes(space, sampler, {}, backend());
        Count wrong = 0;
        each_pair(space, [&](Node i, Node j, double, double p) {
          const bool linked = std::ranges::binary_search(graph.edges, Edge{i, j});
          wrong += (linked ? p : 1 - p) < 1e-6 ? 1 : 0;
        });
        CHECK(wrong == 0);
      }
    }
  }
}

}  // namespace
}  // namespace netfray::test
