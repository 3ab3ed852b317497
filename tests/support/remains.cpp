#include "support/remains.hpp"

#include <algorithm>
#include <numeric>

namespace netfray::test {

Remains::Remains(const Graph& graph, bool links)
    : edges_(graph.edges),
      links_(links),
      arcs_(graph.nodes),
      gone_(links ? graph.edges.size() : graph.nodes) {
  for (Count e = 0; e < edges_.size(); ++e) {
    arcs_[edges_[e].u].push_back({edges_[e].v, e});
    arcs_[edges_[e].v].push_back({edges_[e].u, e});
  }
}

void Remains::remove(Count item) {
  gone_[item] = true;
  for (Node v = 0; v < arcs_.size(); ++v) {
    std::erase_if(arcs_[v],
                  [&](Arc arc) { return links_ ? arc.edge == item : v == item || arc.to == item; });
  }
}

std::vector<int> Remains::distances(Node source) const {
  std::vector<int> distance(arcs_.size(), -1);
  distance[source] = 0;
  std::vector<Node> queue{source};
  for (Count i = 0; i < queue.size(); ++i) {
    for (const Arc arc : arcs_[queue[i]]) {
      if (distance[arc.to] >= 0) continue;
      distance[arc.to] = distance[queue[i]] + 1;
      queue.push_back(arc.to);
    }
  }
  return distance;
}

std::vector<double> Remains::degrees() const {
  std::vector<double> degree(items());
  for (Node v = 0; v < items(); ++v) degree[v] = arcs_[v].size();
  return degree;
}

std::vector<double> Remains::core_degrees() const {
  Remains core = *this;
  for (Node v = 0; v < items();) {
    if (core.arcs_[v].size() == 1) {
      core.remove(v);
      v = 0;
    } else {
      ++v;
    }
  }
  return core.degrees();
}

std::vector<double> Remains::influences(unsigned radius) const {
  const std::vector<double> degree = degrees();
  std::vector<double> influence(items());
  for (Node v = 0; v < items(); ++v) {
    const std::vector<int> distance = distances(v);
    for (Node u = 0; u < items(); ++u) {
      if (distance[u] == static_cast<int>(radius))
        influence[v] += (degree[v] - 1) * (degree[u] - 1);
    }
  }
  return influence;
}

std::vector<double> Remains::component_sizes() const {
  std::vector<double> sizes(items());
  for (Count item = 0; item < items(); ++item) {
    if (gone_[item]) continue;
    const std::vector<int> distance = distances(links_ ? edges_[item].u : item);
    sizes[item] = std::ranges::count_if(distance, [](int d) { return d >= 0; });
  }
  return sizes;
}

Node Remains::giant_nodes() const {
  double largest = links_ && !arcs_.empty() ? 1 : 0;
  for (const double size : component_sizes()) largest = std::max(largest, size);
  return largest;
}

std::vector<double> Remains::betweenness() const {
  std::vector<Node> all(arcs_.size());
  std::iota(all.begin(), all.end(), 0);
  return betweenness_from(all);
}

// A long double counts up to 10^4932 paths.
std::vector<double> Remains::betweenness_from(const std::vector<Node>& sources) const {
  std::vector<long double> score(items());
  for (const Node source : sources) {
    const std::vector<int> distance = distances(source);
    std::vector<Node> nearest_first(arcs_.size());
    std::iota(nearest_first.begin(), nearest_first.end(), 0);
    std::erase_if(nearest_first, [&](Node v) { return distance[v] <= 0; });
    std::ranges::sort(nearest_first, {}, [&](Node v) { return distance[v]; });
    std::vector<long double> paths(arcs_.size());
    paths[source] = 1;
    for (const Node v : nearest_first) {
      for (const Arc arc : arcs_[v]) paths[v] += distance[arc.to] < distance[v] ? paths[arc.to] : 0;
    }
    std::ranges::reverse(nearest_first);
    std::vector<long double> dependency(arcs_.size());
    for (const Node v : nearest_first) {
      if (!links_) score[v] += dependency[v] / 2;
      for (const Arc arc : arcs_[v]) {
        if (distance[arc.to] >= distance[v]) continue;
        const long double share = paths[arc.to] / paths[v] * (1 + dependency[v]);
        dependency[arc.to] += share;
        if (links_) score[arc.edge] += share / 2;
      }
    }
  }
  return {score.begin(), score.end()};
}

long double Remains::closeness() const {
  long double sum = 0;
  for (Node v = 0; v < arcs_.size(); ++v) {
    for (const int d : distances(v)) sum += d > 0 ? 1.0L / d : 0;
  }
  return sum;
}

std::vector<double> Remains::efficiency_drops() const {
  const long double intact = closeness();
  const double pairs = std::max(arcs_.size() * (arcs_.size() - 1.0), 1.0);
  std::vector<double> drops(items());
  for (Count item = 0; item < items(); ++item) {
    if (gone_[item]) continue;
    Remains without = *this;
    without.remove(item);
    drops[item] = (intact - without.closeness()) / pairs;
  }
  return drops;
}

}  // namespace netfray::test
