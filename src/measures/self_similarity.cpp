#include "measures/self_similarity.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "compute/strata.hpp"
#include "core/moments.hpp"
#include "netfray/metrics.hpp"

namespace netfray {
namespace {

constexpr double kWeaklySelfSimilar = 0.8;

std::string_view verdict(double ratio) {
  if (ratio < 0.35) return "self-similar";
  return ratio <= kWeaklySelfSimilar ? "weakly self-similar" : "not self-similar";
}

int bit_width(Wide x) {
  const auto high = static_cast<Count>(x >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high)
                                    : std::bit_width(static_cast<Count>(x)));
}

// floor(2 log2 z), in integers, since z is often exactly a power of two.
int half_octave(Node degree, const StepCounts& level) {
  const Wide above = Wide{degree} * level.nodes * degree * level.nodes;
  const Wide below = Wide{4} * level.edges * level.edges;
  const int guess = bit_width(above) - bit_width(below);
  const bool reached = guess >= 0 ? above >= below << guess : above << -guess >= below;
  return reached ? guess : guess - 1;
}

struct Bin {
  double nodes = 0;
  double degrees = 0;
  double clustered_nodes = 0;  // of degree 2 or more
  double clustering = 0;
  double neighbour_degrees = 0;

  void add(const DegreeClass& added) {
    nodes += added.nodes;
    degrees += static_cast<double>(Count{added.nodes} * added.degree);
    clustered_nodes += added.degree < 2 ? 0 : added.nodes;
    clustering += summed_clustering(added);
    neighbour_degrees += static_cast<double>(added.neighbour_degrees) / added.degree;
  }
};

// A level's part in one octave of z: its share w of the level's nodes, and their mean clustering c.
struct Point {
  double w;
  double c;
};

void add_points(const StepCounts& level, std::map<int, std::vector<Point>>& octaves) {
  std::map<int, Bin> bins;
  double nodes = 0;
  for (const DegreeClass& added : level.degrees) {
    if (added.degree < 2) continue;
    bins[half_octave(added.degree, level) >> 1].add(added);
    nodes += added.nodes;
  }
  for (const auto& [octave, bin] : bins)
    octaves[octave].push_back({bin.nodes / nodes, bin.clustering / bin.nodes});
}

}  // namespace

Table rescaled_observables(const StepCounts& level) {
  std::map<int, Bin> bins;
  double squares = 0;
  for (const DegreeClass& nodes : level.degrees) {
    if (nodes.degree > 0) bins[half_octave(nodes.degree, level)].add(nodes);
    squares += static_cast<double>(nodes.nodes) * nodes.degree * nodes.degree;
  }
  const double ends = 2 * static_cast<double>(level.edges);

  Table table{{"bin", "z", "count", "cumulative", "clustering", "neighbour_degree"}};
  auto passed = level.degrees.begin();
  Node at_least = level.nodes;
  for (const auto& [number, bin] : bins) {
    const double degree = bin.degrees / bin.nodes;
    for (; passed->degree < degree; ++passed) at_least -= passed->nodes;
    table.rows.push_back(
        {std::int64_t{number}, degree * level.nodes / ends, static_cast<std::int64_t>(bin.nodes),
         static_cast<double>(at_least) / level.nodes,
         bin.clustered_nodes > 0 ? Cell(bin.clustering / bin.clustered_nodes) : Cell(),
         bin.neighbour_degrees / bin.nodes * ends / squares});
  }
  return table;
}

Collapse collapse(std::span<const StepCounts> levels) {
  std::map<int, std::vector<Point>> octaves;
  int distinct = 0;
  for (std::size_t t = 0; t < levels.size(); ++t) {
    if (t > 0 && levels[t].nodes == levels[t - 1].nodes) continue;
    add_points(levels[t], octaves);
    ++distinct;
  }

  double scatter = 0;
  double clustering = 0;
  for (const auto& [octave, points] : octaves) {
    double weight = 0;
    double sum = 0;
    for (const auto [w, c] : points) weight += w, sum += w * c;
    for (const auto [w, c] : points) scatter += w * std::abs(c - sum / weight);
    clustering += sum;
  }

  Collapse result;
  if (!levels.empty()) {
    for (const DegreeClass& nodes : levels.front().degrees)
      result.clustering += summed_clustering(nodes);
  }
  if (clustering > 0) result.score = scatter / clustering;
  if (distinct < 3) {
    result.obstacle = "fewer than three different levels keep 100 nodes";
  } else if (!result.score) {
    result.obstacle = "the network has no triangles";
  } else if (2 * levels.back().edges < levels.back().nodes) {
    result.obstacle = "the last level falls apart: its mean degree is below 1";
  }
  return result;
}

SelfSimilarity judge(const Collapse& own, std::span<const Collapse> randomized) {
  Moments score;
  Moments clustering;
  for (const Collapse& copy : randomized) {
    score.add(copy.score);
    clustering.add(copy.clustering);
  }
  SelfSimilarity result{.obstacle = own.obstacle};
  if (score.count > 0) result.randomized = score.mean;
  if (!own.score || score.count < 2 || score.mean == 0) {
    if (result.obstacle.empty())
      result.obstacle = "the randomized networks have no score to compare with";
    return result;
  }
  const auto copies = static_cast<double>(score.count);
  const double margin = student_quantile(copies - 1, 0.995) * score.sd() / std::sqrt(copies);
  result.ratio = *own.score / score.mean;
  result.low = *own.score / (score.mean + margin);
  if (margin < score.mean) result.high = *own.score / (score.mean - margin);
  if (!result.obstacle.empty()) return result;

  // A chance triangle adds about 1 at most to the sum, whose variance is so at most about its mean.
  const bool beyond_chance =
      own.clustering > 1.25 * clustering.mean + 4 * std::sqrt(clustering.mean);
  const std::string_view at_low = verdict(*result.low);
  const std::string_view at_high = verdict(result.high.value_or(INFINITY));
  if (!beyond_chance && *result.low <= kWeaklySelfSimilar) {
    result.obstacle =
        "it is no more clustered than its randomized copies, so a low ratio may be chance";
  } else {
    result.verdict = at_low == at_high ? at_low : kUndecided;
  }
  return result;
}

}  // namespace netfray
