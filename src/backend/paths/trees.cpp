#include "backend/paths/trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backend/betweenness.hpp"
#include "backend/paths/length_unit.hpp"
#include "backend/paths/shape.hpp"
#include "compute/trees.hpp"
#include "core/packing.hpp"

namespace netfray::paths {
namespace {

// The arcs out of each node, or into it. Each row is in the order of the edges.
struct OwnedRows {
  OwnedRows(const Graph& graph, const std::vector<double>& lengths, bool out)
      : offsets(Count{graph.nodes} + 2) {
    const auto for_each_arc = [&](const auto& visit) {
      for (Node e = 0; e < graph.edges.size(); ++e) {
        const auto [u, v] = graph.edges[e];
        const double length = lengths.empty() ? 1 : lengths[e];
        if (out || !graph.directed) visit(u, Arc{length, v, e});
        if (!out || !graph.directed) visit(v, Arc{length, u, e});
      }
    };
    // Counts start two places up, so that filling the rows leaves each offset where it belongs.
    for_each_arc([&](Node row, Arc) { ++offsets[row + 2]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    arcs.resize(offsets.back());
    for_each_arc([&](Node row, Arc arc) { arcs[offsets[row + 1]++] = arc; });
  }

  ArcRows view() const { return {offsets.data(), arcs.data()}; }

  std::vector<Count> offsets;
  std::vector<Arc> arcs;
};

// About every node as a source, and every item, unless that is changed.
struct TreeQuestion {
  TreeQuestion(const Graph& graph, TreeSum asked, bool of_links, double cost)
      : sum(asked),
        links(of_links),
        seconds(cost),
        leaves(graph.nodes),
        wanted(item_count(graph, of_links), 1) {
    for (Node v = 0; v < graph.nodes; ++v) sources.push_back({v, 1});
  }

  TreeSum sum;
  bool links;
  double seconds;
  std::vector<TreeSource> sources;
  std::vector<Node> leaves;
  std::vector<char> wanted;
};

// How far the sum over the sources has come.
struct PartSum {
  Count sources = 0;
  std::vector<double> sums{};
};

template <class Visit>
void visit_fields(PartSum& part, Visit& visit) {
  visit(part.sources, part.sums);
}

std::vector<double> sum_trees(const Backend& backend, const Graph& graph, const LengthUnit& unit,
                              const TreeQuestion& question, const Journal& journal) {
  if (graph.edges.size() >= std::numeric_limits<Node>::max())
    refuse("with lengths or directions, this is limited to {} links",
           std::numeric_limits<Node>::max() - 1);
  const std::vector<double> lengths = unit.lengths(graph);
  const OwnedRows out(graph, lengths, true);
  std::optional<OwnedRows> in;
  if (graph.directed) in.emplace(graph, lengths, false);
  const ArcRows arcs_in = (in ? *in : out).view();
  std::vector<double> shortest_in(graph.nodes, kFar);
  for (const Arc& arc : out.arcs)
    shortest_in[arc.node] = std::min(shortest_in[arc.node], arc.length);
  const TreeGraph view{
      question.sum, graph.nodes,        question.wanted.size(), question.links,        out.view(),
      arcs_in,      shortest_in.data(), question.leaves.data(), question.wanted.data()};

  // A round is some seconds' work, or fills a GPU, but each one's entry is as large as the result.
  const std::span sources = question.sources;
  const Count least =
      kSourcesPerSum * (backend.gpu_for(Work::trees) ? 1024 : 8 * backend.workers.threads());
  const auto rounds = static_cast<Count>(std::clamp(question.seconds / 4, 1.0, 256.0));
  const Count round = (sources.size() / rounds / least + 1) * least;
  PartSum done{0, std::vector<double>(view.items)};
  const auto carry_on = [&] {
    const Count more = std::min(round, sources.size() - done.sources);
    add_trees(backend, view, sources.subspan(done.sources, more), done.sums);
    return PartSum{done.sources + more, std::move(done.sums)};
  };
  while (done.sources < sources.size()) {
    done = rounds > 1 ? journaled(journal, carry_on) : carry_on();
    journal.progress(static_cast<double>(done.sources) / sources.size());
  }
  return std::move(done.sums);
}

// A leaf has one neighbour, both ways, and so that neighbour's paths. Gives the graph without them.
Graph fold_leaves(const Graph& graph, TreeQuestion& question) {
  const Adjacency rows = adjacency(graph);
  const Node ends = graph.directed ? 2 : 1;
  const auto is_leaf = [&](Node v) {
    const auto row = rows.neighbours(v);
    return row.size() == ends && row.front() == row.back() && rows.degree(row.front()) > ends;
  };
  for (Node v = 0; v < graph.nodes; ++v) {
    if (is_leaf(v)) ++question.leaves[rows.neighbours(v).front()];
  }
  std::erase_if(question.sources, [&](TreeSource source) { return is_leaf(source.node); });
  for (TreeSource& source : question.sources) source.weight += question.leaves[source.node];
  Graph rest{.nodes = graph.nodes, .weight_kind = graph.weight_kind, .directed = graph.directed};
  for (Count e = 0; e < graph.edges.size(); ++e) {
    if (is_leaf(graph.edges[e].u) || is_leaf(graph.edges[e].v)) continue;
    rest.edges.push_back(graph.edges[e]);
    if (graph.weighted()) rest.weights.push_back(graph.weights[e]);
  }
  return rest;
}

// `names` are the component's nodes in the whole graph, whose keys decide.
std::vector<TreeSource> sampled_sources(const std::vector<Node>& names,
                                        const BetweennessOptions& options) {
  std::vector<TreeSource> sources;
  for (const Node name : sample_of(names, options.sources, options.stream)) {
    sources.push_back({static_cast<Node>(std::ranges::lower_bound(names, name) - names.begin()),
                       static_cast<double>(names.size()) / options.sources});
  }
  return sources;
}

std::vector<Node> names_in(const Graph& graph, const Component& component, bool links) {
  if (!links) return {component.items.begin(), component.items.end()};
  std::vector<Node> names(component.graph.nodes);
  for (Count e = 0; e < component.items.size(); ++e) {
    names[component.graph.edges[e].u] = graph.edges[component.items[e]].u;
    names[component.graph.edges[e].v] = graph.edges[component.items[e]].v;
  }
  return names;
}

}  // namespace

std::vector<double> tree_betweenness(const Backend& backend, const Graph& graph,
                                     const BetweennessOptions& options) {
  std::vector<double> scores(item_count(graph, options.links));
  std::vector<Component> components = components_without(graph, options.links, {}, backend.workers);
  for (Component& component : components) {
    backend.workers.throw_if_stopped();
    const Backend chosen = components.size() == 1 ? backend : backend_for(component, backend);
    Graph& own = component.graph;
    TreeQuestion question(own, TreeSum::betweenness, options.links,
                          tree_betweenness_seconds(own.nodes, own.edges.size(), options.sources));
    if (options.sources > 0 && options.sources < own.nodes) {
      question.sources = sampled_sources(names_in(graph, component, options.links), options);
    } else if (!options.links) {
      own = fold_leaves(own, question);
    }
    const std::vector<double> sums = sum_trees(chosen, own, LengthUnit(own), question, {});
    for (Count i = 0; i < sums.size(); ++i)
      scores[component.items[i]] = sums[i] / (graph.directed ? 1 : 2);
  }
  return scores;
}

std::vector<double> tree_losses(const Backend& backend, const Graph& graph, bool links,
                                std::span<const Count> items, double pairs,
                                const Journal& journal) {
  TreeQuestion question(graph, TreeSum::losses, links,
                        tree_loss_seconds(graph.nodes, graph.edges.size()));
  std::ranges::fill(question.wanted, 0);
  for (const Count item : items) question.wanted[item] = 1;
  const LengthUnit unit(graph);
  const std::vector<double> sums = sum_trees(backend, graph, unit, question, journal);
  std::vector<double> lost(items.size());
  std::ranges::transform(items, lost.begin(),
                         [&](Count item) { return unit.efficiency(sums[item] / pairs); });
  return lost;
}

double tree_betweenness_seconds(Node nodes, Count edges, Node sources) {
  return (sources == 0 ? nodes : std::min(nodes, sources)) *
         (5e-8 * nodes + 6e-9 * static_cast<double>(edges));
}

// A node is searched again for each of its dominators. In a network as sparse as roads, it has
// many.
double tree_loss_seconds(Node nodes, Count edges) {
  const double dominators = edges < 3.5 * nodes ? std::sqrt(nodes) / 3 : 0;
  return (4 + dominators) * tree_betweenness_seconds(nodes, edges, 0);
}

}  // namespace netfray::paths
