#include "analyses/twins.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/placement.hpp"
#include "netfray/metrics.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

constexpr Count kMostTwins = 20;
constexpr Count kNodesOfTwins = 40'000;

// 1, 2, 3, 4, 6, 8, 12 and so on start a bin each.
Count bin_start(Node degree) {
  const int spare = std::max(static_cast<int>(std::bit_width(degree)) - 2, 0);
  return degree >> spare << spare;
}

void add_degree_rows(Table& table, const char* whose, std::span<const StepCounts> graphs) {
  struct Bin {
    double nodes = 0;
    double clustering = 0;
    double neighbour_degree = 0;
  };
  std::map<Count, Bin> bins;
  for (const StepCounts& graph : graphs) {
    for (const DegreeClass& nodes : graph.degrees) {
      if (nodes.degree == 0) continue;
      Bin& bin = bins[bin_start(nodes.degree)];
      bin.nodes += nodes.nodes;
      bin.clustering += summed_clustering(nodes);
      bin.neighbour_degree += static_cast<double>(nodes.neighbour_degrees) / nodes.degree;
    }
  }
  const auto all = static_cast<double>(graphs.size() * graphs.front().nodes);
  for (const auto& [start, bin] : bins) {
    const Count width = std::max<Count>(std::bit_floor(start) / 2, 1);
    table.rows.push_back({whose, std::sqrt(static_cast<double>(start * (start + width - 1))),
                          bin.nodes / all / static_cast<double>(width),
                          start > 1 ? Cell(bin.clustering / bin.nodes) : Cell(),
                          bin.neighbour_degree / bin.nodes});
  }
}

double mean_clustering(std::span<const StepCounts> graphs) {
  const Metric& metric = find_metric("clustering_degree_ge2");
  double sum = 0;
  for (const StepCounts& graph : graphs) sum += number(metric.read({0, graph}).value).value_or(0);
  return sum / static_cast<double>(graphs.size());
}

// The octaves of x from 1/16 to 64. As pairs thin out with x, those are counted in linear time.
struct Octaves {
  static constexpr int kFirst = -4;
  static constexpr int kCount = 10;
  static constexpr double kEnd = 64;

  std::array<double, kCount> pairs{};
  std::array<double, kCount> links{};
  std::array<double, kCount> expected{};

  static int of(double x) { return std::max(std::ilogb(x), kFirst) - kFirst; }
};

}  // namespace

TableSchema twins_schema() {
  return {
      .name = "twins", .keys = {"graph", "degree"}, .texts = {"graph"}, .plot = [](const Values&) {
        return Plot{
            .x = "degree",
            .variants = {"graph"},
            .y = {"probability", "clustering", "neighbour_degree"},
            .log = "both",
            .words = {{"degree", "degree k"},
                      {"probability", "P(k)"},
                      {"clustering", "clustering c(k)"}},
            .figures = {Values{
                {"title", "The network and its twins"},
                {"caption",
                 "Twins are drawn from the fitted coordinates. Only the degrees and the mean "
                 "clustering were fitted, so the rest tests the model."}}}};
      }};
}

TableSchema connection_schema() {
  return {.name = "connection", .keys = {"distance"}, .plot = [](const Values&) {
            return Plot{
                .x = "distance",
                .y = {"probability"},
                .log = "both",
                .words = {{"distance", "rescaled distance x"},
                          {"probability", "share of pairs linked"}},
                .theory = "The theory is the fitted probability 1 / (1 + x^β).",
                .figures = {Values{{"title", "Links against distance"},
                                   {"caption", "x is the distance along the circle, over μκκ′."}}}};
          }};
}

Twins compare_with_twins(const Network& network, Seed seed, const Backend& backend) {
  std::vector<Job> jobs{{GraphHandle::borrow(network.graph)}};
  while (jobs.size() <= std::min(kNodesOfTwins / network.graph.nodes + 1, kMostTwins)) {
    --seed.network;  // the fit drew upward
    jobs.push_back({hold_links(*network.hidden, Sampler::linear, seed, backend)});
  }
  std::vector<StepCounts> all;
  for (std::vector<StepCounts>& steps : count(backend, jobs, {.triangles = true}))
    all.push_back(std::move(steps.front()));
  const auto own = std::span(all).first(1);
  const auto twins = std::span(all).subspan(1);
  Table table{{"graph", "degree", "probability", "clustering", "neighbour_degree"}};
  add_degree_rows(table, "network", own);
  add_degree_rows(table, "twins", twins);
  return {table, mean_clustering(own), mean_clustering(twins)};
}

Table connection_table(const Network& network, const Workers& workers) {
  const Adjacency rows = adjacency(network.graph);
  const std::vector<circle::Spot> spots = circle::spots_of(*network.hidden);
  circle::FieldMaker maker(rows, network.hidden->connection.exponent);
  const circle::Field field = maker.field(spots);
  Octaves sums;
  for (Node v = 0; v < rows.nodes(); ++v) {
    workers.throw_if_stopped();
    --sums.pairs[0], sums.expected[0] -= field.chance(0);  // it meets itself
    field.for_each_near(spots[v], Octaves::kEnd, [&](double x) {
      ++sums.pairs[Octaves::of(x)];
      sums.expected[Octaves::of(x)] += field.chance(x);
    });
    for (const Node u : rows.neighbours(v)) {
      if (const double x = field.x(spots[v], spots[u]); x < Octaves::kEnd)
        ++sums.links[Octaves::of(x)];
    }
  }
  Table table{{"distance", "pairs", "links", "probability", "probability_theory"}};
  for (int i = 0; i < Octaves::kCount; ++i) {
    if (sums.pairs[i] < 1) continue;
    table.rows.push_back({std::ldexp(1.5, i + Octaves::kFirst),
                          whole(std::llround(sums.pairs[i] / 2)),
                          whole(std::llround(sums.links[i] / 2)), sums.links[i] / sums.pairs[i],
                          sums.expected[i] / sums.pairs[i]});
  }
  return table;
}

}  // namespace netfray
