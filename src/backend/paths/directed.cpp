// The counts of a directed graph. The host finds each step's components and cuts out its
// neighbourhoods; a back end searches them, and finds the triangles.

#include "backend/paths/directed.hpp"

#include <algorithm>
#include <map>

#include "backend/paths/neighbourhoods.hpp"
#include "backend/paths/shape.hpp"
#include "compute/betweenness.hpp"
#include "core/sort.hpp"
#include "graph/hops.hpp"

namespace netfray::paths {
namespace {

constexpr Count kItemsAtOnce = 1 << 21;  // nodes and arcs of the graphs that go in one call
constexpr Count kRunItems = 1 << 13;     // of the neighbourhoods that make one graph
constexpr Node kCloseSources = 512;      // those that a share takes together, and a search

// By node: its walks of a few arcs into the giant.
std::vector<float> short_walks(const Digraph& graph) {
  std::vector<float> walks(graph.in_giant.begin(), graph.in_giant.end());
  for (int length = 0; length < 3; ++length) {
    const std::vector<float> shorter = walks;
    for (Node v = 0; v < walks.size(); ++v) {
      for (const Node u : graph.rows.neighbours(v)) walks[v] += shorter[u];
    }
  }
  return walks;
}

// A batch is quick if its sources reach a node at few different levels. In a small world they do if
// they spread equally fast, and elsewhere if they lie close together. The giant's come first.
void order_sources(Digraph& graph) {
  if (graph.sources.empty()) return;
  Adjacency in = reversed(graph.rows);
  const Node hub = std::ranges::max(
      graph.sources, {}, [&](Node v) { return std::pair(graph.in_giant[v], in.degree(v)); });
  const std::vector<Node> hops = hops_from(in, hub);
  const auto is_far = [&](Node v) {
    return hops[v] != kUnreached && hops[v] > 2 * std::bit_width(hops.size());
  };
  std::vector<Node> rank(hops.size());
  if (std::ranges::any_of(graph.sources, is_far)) {
    rank = cluster_ranks(std::move(in), kCloseSources, hub);
  } else {  // floats that are not negative are in the order of their bits
    std::ranges::transform(short_walks(graph), rank.begin(),
                           [](float walks) { return std::bit_cast<Node>(walks); });
  }
  sort_by_key(
      graph.sources,
      [&](Node v) { return rank[v] + (graph.in_giant[v] != 0 ? 0 : Count{1} << 32); }, Workers(1));
}

class DirectedStep {
 public:
  DirectedStep(const Subgraphs& subgraphs, Step step, const Request& request, Stream stream,
               const Workers& workers)
      : subgraphs_(subgraphs),
        step_(step),
        request_(request),
        rows_(subgraphs.rows(step)),
        nodes_(request.degrees ? rows_.nodes() : 0),
        directions_(nodes_.size()) {
    for (Node v = 0; v < rows_.nodes(); ++v) counts_.nodes += subgraphs.has(v, step) ? 1 : 0;
    counts_.edges = rows_.targets.size();
    if (request.degrees) ties = subgraphs.ties(step, [](double) { return 1.0; });
    if (request.components)
      shape_.emplace(subgraphs, step, rows_, request.sources, stream, workers);
  }

  // With this share's sources.
  Digraph to_search() const {
    Digraph graph{rows_, shape_->exact, shape_->in_giant,
                  shape_->samples.empty() && !request_.per_node};
    for (const Stratum& stratum : shape_->samples)
      graph.sources.insert(graph.sources.end(), stratum.sources.begin(), stratum.sources.end());
    order_sources(graph);
    std::vector<Node> own;
    for (Node i = 0; i < graph.sources.size(); ++i) {
      if (i / kCloseSources % request_.share.parts == request_.share.part)
        own.push_back(graph.sources[i]);
    }
    graph.sources = std::move(own);
    return graph;
  }

  void take_distances(std::span<const Node> sources, std::span<const SourceSums> sums) {
    std::vector<SourceSums> by_node(rows_.nodes());
    for (Node i = 0; i < sources.size(); ++i) by_node[sources[i]] = sums[i];
    SourceSums& exact = counts_.arcs.exact;
    for (const Node v : shape_->exact) {
      exact.closeness += by_node[v].closeness;
      if (request_.per_node) nodes_[v].closeness = by_node[v].closeness;
      if (shape_->in_giant[v] == 0) continue;
      exact.distances += by_node[v].distances;
      exact.eccentricity = std::max(exact.eccentricity, by_node[v].eccentricity);
    }
    for (const auto& [first_node, nodes, chosen] : shape_->samples) {
      ComponentSample& sample = counts_.samples.emplace_back(ComponentSample{first_node, nodes});
      for (const Node v : chosen) sample.sources.push_back(by_node[v]);
    }
  }

  void take_triangles(std::span<const TieTriangles> on_ties) {
    const std::vector<NodeTriangles> found = triangles_at_nodes(ties, on_ties, true);
    for (Node v = 0; v < found.size(); ++v) {
      nodes_[v].triangles = found[v].count;
      directions_[v].clustering = found[v].clustering;
    }
  }

  Neighbourhoods neighbourhoods() const { return {subgraphs_, step_, rows_, ties}; }
  NodeCounts& node(Node v) { return nodes_[v]; }

  StepCounts finish() && {
    if (request_.degrees) classify_nodes();
    if (!shape_) return std::move(counts_);
    counts_.components = shape_->components;
    counts_.giant_nodes = shape_->giant_nodes;
    counts_.giant_first_node = shape_->giant_first_node;
    counts_.arcs.weak_giant_nodes = shape_->weak_giant_nodes;
    if (!request_.per_node) return std::move(counts_);
    for (Node v = 0; v < nodes_.size(); ++v)
      nodes_[v].component = subgraphs_.has(v, step_) ? shape_->component[v] : 0;
    counts_.per_node = std::move(nodes_);
    counts_.arcs.per_node = std::move(directions_);
    return std::move(counts_);
  }

  Ties ties;

 private:
  void classify_nodes() {
    for (const Node v : rows_.targets) ++directions_[v].in_degree;
    for (Node v = 0; v < nodes_.size(); ++v) {
      nodes_[v].degree = directions_[v].in_degree + rows_.degree(v);
      directions_[v].neighbours = ties.degree(v);
    }
    std::map<Node, std::pair<DegreeClass, double>> by_arcs;
    std::map<Node, DegreeClass> by_neighbours;
    for (Node v = 0; v < nodes_.size(); ++v) {
      if (!subgraphs_.has(v, step_)) continue;
      auto& [own, clustering] = by_arcs[nodes_[v].degree];
      DegreeClass& linked = by_neighbours[ties.degree(v)];
      own.degree = nodes_[v].degree, ++own.nodes;
      linked.degree = ties.degree(v), ++linked.nodes;
      clustering += directions_[v].clustering;
      linked.triangles += nodes_[v].triangles;
      linked.neighbour_closeness += nodes_[v].neighbour_closeness;
      for (Count place = ties.offsets[v]; place < ties.offsets[v + 1]; ++place) {
        const Node u = ties.targets[place];
        own.neighbour_degrees += static_cast<Count>(ties.strengths[place]) * nodes_[u].degree;
        linked.neighbour_degrees += ties.degree(u);
      }
    }
    for (const auto& [degree, sums] : by_arcs) {
      counts_.degrees.push_back(sums.first);
      counts_.arcs.clustering.push_back(sums.second);
    }
    for (const auto& [degree, sums] : by_neighbours) counts_.arcs.skeleton.push_back(sums);
    counts_.arcs.links = ties.targets.size() / 2;
  }

  const Subgraphs& subgraphs_;
  Step step_;
  const Request& request_;
  Arcs rows_;
  std::optional<Shape> shape_;
  std::vector<NodeCounts> nodes_;
  std::vector<DirectedNode> directions_;
  StepCounts counts_{.directed = true};
};

using Steps = std::span<std::optional<DirectedStep>>;

void count_distances(const Backend& backend, Steps steps,
                     const std::function<void(double)>& progress) {
  std::vector<Digraph> graphs(steps.size());
  backend.workers.for_each(steps.size(), [&](std::size_t s) { graphs[s] = steps[s]->to_search(); });
  const auto sums = reach(backend, graphs, progress);
  for (std::size_t s = 0; s < steps.size(); ++s)
    steps[s]->take_distances(graphs[s].sources, sums[s]);
}

void count_triangles(const Backend& backend, Steps steps) {
  std::vector<Ties> graphs(steps.size());
  for (std::size_t s = 0; s < steps.size(); ++s) std::swap(graphs[s], steps[s]->ties);
  const auto found = triangles_on_ties(backend, graphs);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    std::swap(graphs[s], steps[s]->ties);
    steps[s]->take_triangles(found[s]);
  }
}

// Searches neighbourhoods side by side, as many at a time as fill a call.
class NeighbourhoodSearch {
 public:
  explicit NeighbourhoodSearch(const Backend& backend) : backend_(backend) {}

  void add(const Adjacency& inside, NodeCounts& centre) {
    if (graphs_.empty() || items_of(graphs_.back().rows) >= kRunItems) graphs_.emplace_back();
    Digraph& graph = graphs_.back();
    const Node first = graph.rows.nodes();
    for (Node v = 0; v < inside.nodes(); ++v) {
      for (const Node u : inside.neighbours(v)) graph.rows.targets.push_back(first + u);
      graph.rows.offsets.push_back(graph.rows.targets.size());
      if (inside.degree(v) > 0) graph.sources.push_back(first + v), centres_.push_back(&centre);
    }
    graph.in_giant.resize(graph.rows.nodes());
    items_ += items_of(inside);
    if (items_ >= kItemsAtOnce) flush();
  }

  void flush() {
    auto centre = centres_.begin();
    for (const std::vector<SourceSums>& sums : reach(backend_, graphs_, {})) {
      for (const SourceSums& source : sums) (*centre++)->neighbour_closeness += source.closeness;
    }
    graphs_.clear();
    centres_.clear();
    items_ = 0;
  }

 private:
  static Count items_of(const Adjacency& rows) { return rows.nodes() + rows.targets.size(); }

  const Backend& backend_;
  std::vector<Digraph> graphs_;
  std::vector<NodeCounts*> centres_;  ///< by source
  Count items_ = 0;
};

void count_neighbourhoods(const Backend& backend, Steps steps) {
  NeighbourhoodSearch search(backend);
  for (std::optional<DirectedStep>& step : steps) {
    const Neighbourhoods all = step->neighbourhoods();
    Cutter cutter(all);
    for (Node v = 0; v < all.rows.nodes(); ++v) {
      if (step->node(v).triangles > 0) search.add(cutter.around(v), step->node(v));
    }
  }
  search.flush();
}

}  // namespace

std::vector<StepCounts> count_directed(const Backend& backend, const Job& job,
                                       const Request& request) {
  const Graph& graph = *job.graph.on_host();
  const Subgraphs subgraphs(graph, job.sequence, {}, backend.workers);
  const Count at_once = kItemsAtOnce / (graph.nodes + graph.edges.size() + 1) + 1;
  std::vector<StepCounts> counts;
  while (counts.size() < job.sequence.steps) {
    const Count first = counts.size();
    std::vector<std::optional<DirectedStep>> steps(std::min(at_once, job.sequence.steps - first));
    const auto progress = [&](double part) {
      if (request.progress) request.progress((first + part * steps.size()) / job.sequence.steps);
    };
    backend.workers.for_each(steps.size(), [&](std::size_t s) {
      steps[s].emplace(subgraphs, first + s, request, job.sources, backend.workers);
    });
    if (request.triangles) count_triangles(backend, steps);
    if (request.neighbourhoods) count_neighbourhoods(backend, steps);
    if (request.distances) count_distances(backend, steps, progress);
    for (std::optional<DirectedStep>& step : steps) counts.push_back(std::move(*step).finish());
    progress(1);
  }
  return counts;
}

}  // namespace netfray::paths
