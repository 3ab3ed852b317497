#include "backend/paths/trees.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backend/betweenness.hpp"
#include "backend/paths/length_unit.hpp"
#include "backend/paths/shape.hpp"
#include "compute/rounds.hpp"
#include "compute/tree_graph.hpp"
#include "cpu/cpu.hpp"

namespace netfray::paths {
namespace {

// Every item is wanted, unless that is changed.
struct TreeQuestion {
  TreeQuestion(const Graph& graph, TreeSum asked, bool of_links, double cost)
      : sum(asked),
        seconds(cost),
        sources(all_sources(graph)),
        links(of_links),
        leaves(graph.nodes),
        wanted(item_count(graph, of_links), 1) {}

  TreeSum sum;
  double seconds;
  std::vector<TreeSource> sources;
  bool links;
  std::vector<Node> leaves;
  std::vector<char> wanted;
};

std::vector<double> sum_by_item(const Backend& backend, const Graph& graph, const LengthUnit& unit,
                                TreeQuestion question, const Journal& journal) {
  const TreeRows rows(graph, unit.lengths(graph));
  TreeGraph view = rows.view(question.sum, question.links);
  question.leaves.resize(view.nodes);
  question.wanted.resize(view.items);
  view.leaves = question.leaves.data();
  view.wanted = question.wanted.data();
  std::vector<double> sums =
      sum_trees(backend, rows, view, std::move(question.sources), question.seconds, journal);
  if (question.links || !graph.demand) return sums;
  for (const Node zone : graph.demand->zones) sums[zone] += sums[rows.exit(zone)];
  sums.resize(graph.nodes);
  return sums;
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
std::vector<TreeSource> sampled_sources(std::span<const TreeSource> all,
                                        const std::vector<Node>& names,
                                        const BetweennessOptions& options) {
  std::vector<Node> named;
  for (const TreeSource source : all) named.push_back(names[source.node]);
  std::vector<TreeSource> sources;
  for (const Node name : sample_of(named, options.sources, options.stream)) {
    sources.push_back({static_cast<Node>(std::ranges::lower_bound(names, name) - names.begin()),
                       static_cast<double>(all.size()) / options.sources});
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

std::vector<TreeSource> all_sources(const Graph& graph) {
  std::vector<TreeSource> sources;
  if (!graph.demand) {
    for (Node v = 0; v < graph.nodes; ++v) sources.push_back({v, 1});
    return sources;
  }
  for (const Trip& trip : graph.demand->trips) {
    if (sources.empty() || sources.back().node != trip.origin) sources.push_back({trip.origin, 1});
  }
  return sources;
}

std::vector<double> sum_trees(const Backend& backend, const TreeRows& rows, const TreeGraph& view,
                              std::vector<TreeSource> sources, double seconds,
                              const Journal& journal) {
  for (TreeSource& source : sources) source.node = rows.exit(source.node);
  std::vector<double> sums(view.items);
  static_assert(Rounds::kSourcesOnCpu % kSourcesPerSum == 0);
  Rounds{sources.size(), seconds, Rounds::filling(backend, Work::trees)}.run(
      journal,
      [&](Count begin, Count end) {
        return add_trees(backend, {view, std::span(sources).subspan(begin, end - begin), sums});
      },
      [&](std::vector<double> so_far) { sums = std::move(so_far); });
  return sums;
}

std::vector<double> tree_betweenness(const Backend& backend, const Graph& graph,
                                     const BetweennessOptions& options, const Journal& journal) {
  std::vector<double> scores(item_count(graph, options.links));
  std::vector<Component> components = components_without(graph, options.links, {}, backend.workers);
  double done = 0;
  for (Component& component : components) {
    backend.workers.throw_if_stopped();
    const double share = 1.0 * component.items.size() / scores.size();
    const Backend chosen = components.size() == 1 ? backend : backend_for(component, backend);
    Graph& own = component.graph;
    TreeQuestion question(own, TreeSum::betweenness, options.links,
                          tree_betweenness_seconds(outline_of(own), options.sources));
    if (options.sources > 0 && options.sources < question.sources.size()) {
      question.sources =
          sampled_sources(question.sources, names_in(graph, component, options.links), options);
    } else if (!options.links && !graph.demand) {
      own = fold_leaves(own, question);
    }
    const std::vector<double> sums = sum_by_item(chosen, own, LengthUnit(own), std::move(question),
                                                 part_of(journal, done, done + share));
    done += share;
    for (Count i = 0; i < sums.size(); ++i)
      scores[component.items[i]] = sums[i] / (graph.directed || graph.demand ? 1 : 2);
  }
  return scores;
}

std::vector<double> tree_losses(const Backend& backend, const Graph& graph, bool links,
                                std::span<const Count> items, double pairs,
                                const Journal& journal) {
  TreeQuestion question(graph, TreeSum::losses, links, tree_loss_seconds(measured_outline(graph)));
  std::ranges::fill(question.wanted, 0);
  for (const Count item : items) question.wanted[item] = 1;
  const LengthUnit unit(graph);
  const std::vector<double> sums = sum_by_item(backend, graph, unit, std::move(question), journal);
  std::vector<double> lost(items.size());
  std::ranges::transform(items, lost.begin(),
                         [&](Count item) { return unit.efficiency(sums[item] / pairs); });
  return lost;
}

std::vector<Wide> hop_losses(const Workers& workers, const Graph& graph, bool links,
                             const Journal& journal) {
  return cpu::hop_losses(workers, graph, links, tree_loss_seconds(measured_outline(graph)),
                         journal);
}

double tree_betweenness_seconds(const Outline& outline, Node sources) {
  return (sources == 0 ? outline.sources() : std::min(outline.sources(), sources)) *
         (5e-8 * outline.nodes + 6e-9 * static_cast<double>(outline.edges));
}

// A node is worked on again for each of its dominators. In a thin network it has many, unless paths
// tie as they do on the hops of a grid.
double tree_loss_seconds(const Outline& outline) {
  const double n = outline.nodes;
  const double meshing = outline.meshing();
  if (!outline.plain())
    return 4 * tree_betweenness_seconds(outline, 0) +
           (5e-9 + 15e-9 * meshing) * outline.depth * n * outline.sources();
  if (!outline.thin()) return 3e-8 * n * (n + static_cast<double>(outline.edges));
  return (1e-8 + 2e-9 * std::clamp(1.3 * (1 - meshing), 0.1, 1.0) * outline.depth) * n * n;
}

}  // namespace netfray::paths
