#include "geometry/temperature.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/portable_math.hpp"
#include "netfray/metrics.hpp"
#include "netfray/s1.hpp"

namespace netfray::circle {
namespace {

// The mean of the probability from 0 to x.
std::vector<double> mean_chances(double beta) {
  const std::vector<double> chance =
      tabulated([&](double x) { return 1 / (1 + portable::pow(x, beta)); });
  std::vector<double> means(chance.size(), 1);
  double area = Lookup::kLeast;
  for (Count point = 1; point < means.size(); ++point) {
    area +=
        (chance[point - 1] + chance[point]) / 2 * (Lookup::x_at(point) - Lookup::x_at(point - 1));
    means[point] = area / Lookup::x_at(point);
  }
  return means;
}

}  // namespace

std::vector<double> reaches_for(const Adjacency& rows, double beta) {
  constexpr int kSteps = 40;
  struct Class {
    double degree;
    double nodes;
    double reach;
  };
  std::map<Node, Count> places;
  for (Node v = 0; v < rows.nodes(); ++v) ++places[rows.degree(v)];
  std::vector<Class> classes;
  const double unit = 1 / std::sqrt(2.0 * static_cast<double>(rows.targets.size()) / rows.nodes());
  for (auto& [degree, count] : places) {
    classes.push_back({1.0 * degree, static_cast<double>(count), unit * degree});
    count = classes.size() - 1;
  }
  const std::vector<double> means = mean_chances(beta);
  const Lookup mean{means.data()};
  const double half = rows.nodes() / 2.0;
  for (int step = 0; step < kSteps; ++step) {
    const std::vector<Class> before = classes;
    for (Class& own : classes) {
      double expected = -mean(half / (own.reach * own.reach));
      for (const Class& other : before)
        expected += other.nodes * mean(half / (own.reach * other.reach));
      own.reach *= std::sqrt(own.degree / expected);
    }
  }
  std::vector<double> reaches(rows.nodes());
  for (Node v = 0; v < rows.nodes(); ++v) reaches[v] = classes[places[rows.degree(v)]].reach;
  return reaches;
}

double clustering_of(const Backend& backend, std::span<const GraphHandle> graphs) {
  std::vector<Job> jobs;
  for (const GraphHandle& graph : graphs) jobs.push_back({graph});
  double sum = 0;
  for (std::vector<StepCounts>& steps : count(backend, jobs, {.triangles = true}))
    sum += number(find_metric("clustering_degree_ge2").read({0, std::move(steps.front())}).value)
               .value_or(0);
  return sum / static_cast<double>(graphs.size());
}

double drawn_clustering(const Backend& backend, std::span<const Spot> spots, double beta,
                        Seed seed) {
  constexpr Count kNodesDrawn = 4000;
  constexpr Count kMostDraws = 8;
  const HiddenSpace space = space_of(spots, beta, 1);
  std::vector<GraphHandle> graphs(std::min<Count>(kNodesDrawn / spots.size() + 1, kMostDraws));
  for (GraphHandle& graph : graphs) {
    ++seed.network;
    graph = hold_links(space, Sampler::linear, seed, backend);
  }
  return clustering_of(backend, graphs);
}

// Clustering is nearly linear in 1 / beta, so a few secant steps do. They keep within what is known
// to hold the answer, since the function is noisy.
double solve_for_beta(const std::function<double(double)>& clustering, double wanted,
                      double guess) {
  constexpr int kMostSteps = 8;
  constexpr double kNear = 0.003;
  double low = 1 / kMostBeta;
  double high = 1 / kLeastBeta;
  double slope = -0.8;
  double at = 1 / guess;
  double last_at = 0;
  double last_excess = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const double excess = clustering(1 / at) - wanted;
    (excess > 0 ? low : high) = at;
    if (step > 0) slope = std::clamp((excess - last_excess) / (at - last_at), -1.5, -0.1);
    last_at = std::exchange(at, std::clamp(at - excess / slope, low, high));
    last_excess = excess;
    if (std::abs(excess) < kNear || at == last_at) break;
  }
  return 1 / at;
}

}  // namespace netfray::circle
