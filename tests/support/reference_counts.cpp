#include "support/reference_counts.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/random.hpp"

namespace netfray::test {
namespace {

using Lists = std::vector<std::vector<Node>>;

struct Reached {
  Node node;
  Node distance;
};

// Every node that the source reaches, itself first.
std::vector<Reached> search(const Lists& lists, Node source) {
  std::vector<char> seen(lists.size());
  std::vector<Reached> queue{{source, 0}};
  seen[source] = 1;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const Reached from = queue[head];
    for (const Node v : lists[from.node])
      if (std::exchange(seen[v], 1) == 0) queue.push_back({v, from.distance + 1});
  }
  return queue;
}

SourceSums sums_from(const Lists& lists, Node source) {
  SourceSums sums;
  for (const auto [node, distance] : search(lists, source)) {
    if (node == source) continue;
    sums.closeness += fixed_inverse(distance);
    sums.distances += distance;
    sums.eccentricity = std::max(sums.eccentricity, distance);
  }
  return sums;
}

Lists neighbourhood(const Lists& lists, Node centre) {
  const std::vector<Node>& members = lists[centre];
  Lists inner(members.size());
  for (Node i = 0; i < members.size(); ++i) {
    for (const Node v : lists[members[i]]) {
      const auto place = std::ranges::lower_bound(members, v);
      if (place != members.end() && *place == v) inner[i].push_back(place - members.begin());
    }
  }
  return inner;
}

NodeCounts local_counts(const Lists& lists, Node v, const Request& request) {
  NodeCounts counts{.degree = static_cast<Node>(lists[v].size())};
  if (!request.triangles) return counts;
  const Lists inner = neighbourhood(lists, v);
  for (Node i = 0; i < inner.size(); ++i) {
    counts.triangles += inner[i].size();
    if (request.neighbourhoods) counts.neighbour_closeness += sums_from(inner, i).closeness;
  }
  counts.triangles /= 2;
  return counts;
}

void count_degrees(const Lists& lists, const std::vector<Node>& present, const Request& request,
                   StepCounts& counts) {
  std::map<Node, DegreeClass> classes;
  for (const Node v : present) {
    const NodeCounts own = local_counts(lists, v, request);
    DegreeClass& sums = classes[own.degree];
    sums.degree = own.degree;
    sums.nodes += 1;
    for (const Node u : lists[v]) sums.neighbour_degrees += lists[u].size();
    sums.triangles += own.triangles;
    sums.neighbour_closeness += own.neighbour_closeness;
    if (request.per_node) counts.per_node[v] = own;
  }
  for (const auto& [degree, sums] : classes) counts.degrees.push_back(sums);
}

// Each starts with its smallest node, and they ascend by it.
Lists find_components(const Lists& lists, const std::vector<Node>& present) {
  Lists components;
  std::vector<char> placed(lists.size());
  for (const Node v : present) {
    if (placed[v] != 0) continue;
    components.emplace_back();
    for (const Reached& reached : search(lists, v)) {
      placed[reached.node] = 1;
      components.back().push_back(reached.node);
    }
  }
  return components;
}

ComponentSample sample(const Lists& lists, std::vector<Node> members, Stream stream, Node sources) {
  ComponentSample result{.first_node = members[0], .nodes = static_cast<Node>(members.size())};
  std::ranges::sort(members, {}, [&](Node v) { return std::pair(random_key(stream, v), v); });
  for (Node i = 0; i < sources; ++i) result.sources.push_back(sums_from(lists, members[i]));
  return result;
}

void add_pairs(const Lists& lists, const std::vector<Node>& members, std::vector<Count>& pairs) {
  for (const Node source : members) {
    for (const auto [node, distance] : search(lists, source)) {
      if (node == source) continue;
      if (pairs.size() <= distance) pairs.resize(distance + 1);
      pairs[distance] += 1;
    }
  }
}

void count_components(const Lists& lists, const std::vector<Node>& present, Stream stream,
                      const Request& request, StepCounts& counts) {
  const Lists components = find_components(lists, present);
  counts.components = components.size();
  for (const std::vector<Node>& members : components) {
    if (members.size() <= counts.giant_nodes) continue;
    counts.giant_nodes = members.size();
    counts.giant_first_node = members[0];
  }
  if (!request.distances) return;
  for (const std::vector<Node>& members : components) {
    const bool giant = members[0] == counts.giant_first_node;
    if (request.sources != 0 && members.size() > request.sources) {
      counts.samples.push_back(sample(lists, members, stream, request.sources));
    } else {
      add_pairs(lists, members, giant ? counts.giant_pairs : counts.other_pairs);
    }
    if (!request.per_node) continue;
    for (const Node v : members) {
      counts.per_node[v].component = members[0];
      counts.per_node[v].closeness = sums_from(lists, v).closeness;
    }
  }
}

StepCounts count_step(const Job& job, Step step, const Request& request) {
  const Graph& graph = *job.graph.on_host();
  const auto lives = [&](const std::vector<Step>& life, Count i) {
    return life.empty() || step < life[i];
  };
  StepCounts counts;
  std::vector<Node> present;
  for (Node v = 0; v < graph.nodes; ++v)
    if (lives(job.sequence.node_life, v)) present.push_back(v);
  counts.nodes = present.size();

  Lists lists(graph.nodes);  // ascending, as the edges are
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    if (!lives(job.sequence.node_life, u) || !lives(job.sequence.node_life, v)) continue;
    if (!lives(job.sequence.edge_life, e)) continue;
    lists[u].push_back(v);
    lists[v].push_back(u);
    counts.edges += 1;
  }
  if (request.per_node) counts.per_node.resize(graph.nodes);
  if (request.degrees) count_degrees(lists, present, request, counts);
  if (request.components) count_components(lists, present, job.sources, request, counts);
  return counts;
}

}  // namespace

std::vector<StepCounts> reference_counts(const Job& job, const Request& request) {
  const bool all = request.per_node;
  const Request full{
      .degrees = all || request.degrees || request.triangles || request.neighbourhoods,
      .triangles = all || request.triangles || request.neighbourhoods,
      .neighbourhoods = all || request.neighbourhoods,
      .components = all || request.components || request.distances,
      .distances = all || request.distances,
      .per_node = all,
      .sources = all ? 0 : request.sources};
  std::vector<StepCounts> steps;
  steps.reserve(job.sequence.steps);
  for (Step step = 0; step < job.sequence.steps; ++step)
    steps.push_back(count_step(job, step, full));
  return steps;
}

}  // namespace netfray::test
