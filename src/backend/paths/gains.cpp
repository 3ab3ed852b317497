#include "backend/paths/gains.hpp"

#include <algorithm>
#include <numeric>

#include "backend/paths/length_unit.hpp"
#include "backend/paths/subgraphs.hpp"
#include "backend/paths/trees.hpp"
#include "compute/rounds.hpp"
#include "graph/hops.hpp"

namespace netfray::paths {
namespace {

// Heads whose trees do not fit together take another pass over the sources.
constexpr Count kMostTreeNodes = 1 << 24;

Count heads_at_once(Node nodes) { return std::max<Count>(kMostTreeNodes / nodes, 1); }

// Lays out the tree of shortest paths from one root after another.
class TreeLister {
 public:
  explicit TreeLister(const TreeGraph& graph)
      : memory_(TreeScratch::bytes(graph.nodes, PathTree::kBytesPerNode)),
        scratch_(memory_.data(), graph.nodes),
        tree_(graph, scratch_),
        at_(graph.nodes) {}

  void list(Node root, Beyond* out) {
    tree_.grow(root);
    for (Node i = 0; i < tree_.size(); ++i) at_[tree_[i]] = {root, 1, 0};
    for (Node i = tree_.size(); --i > 0;) {
      Listed& own = at_[tree_[i]];
      tree_.for_each_parent(tree_[i], [&](Node parent, Node) { own.parent = parent; });
      own.place = at_[own.parent].size;  // counted from its parent's, for now
      at_[own.parent].size += own.size;
    }
    for (Node i = 0; i < tree_.size(); ++i) {
      Listed& own = at_[tree_[i]];
      own.place += at_[own.parent].place;
      out[own.place] = {tree_.distance(tree_[i]), tree_[i], own.size};
    }
  }

 private:
  struct Listed {
    Node parent;
    Node size;
    Node place;
  };

  std::vector<std::byte> memory_;
  TreeScratch scratch_;
  PathTree tree_;
  std::vector<Listed> at_;
};

std::vector<Beyond> trees_from(const TreeGraph& graph, std::span<const Node> roots,
                               const Workers& workers) {
  std::vector<Beyond> trees(roots.size() * graph.nodes);
  workers.for_each_with(roots.size(), [&]() -> Workers::Task {
    return [&, lister = std::make_shared<TreeLister>(graph)](std::size_t r) {
      lister->list(roots[r], &trees[r * graph.nodes]);
    };
  });
  return trees;
}

struct Way {
  Node head;
  Node tail;
  Count link;
  auto operator<=>(const Way&) const = default;
};

}  // namespace

std::vector<double> link_gains(const Backend& backend, const Graph& graph,
                               std::span<const NewLink> links, const Journal& journal) {
  // No pair gains by both ways along a link. Without a demand, both ways gain alike.
  const bool both_ways = !graph.directed && graph.demand;
  const double pairs = all_pairs(graph) / (graph.directed || both_ways ? 1 : 2);
  std::vector<Way> ways;
  for (Count l = 0; l < links.size(); ++l) {
    const auto [u, v] = links[l].ends;
    ways.push_back({v, u, l});
    if (both_ways) ways.push_back({u, v, l});
  }
  std::ranges::sort(ways);

  const LengthUnit unit(graph);
  const TreeRows rows(graph, unit.lengths(graph));
  TreeGraph view = rows.view(TreeSum::gains, false);
  std::vector<double> gains(links.size());
  for (Count first = 0; first < ways.size(); first += view.items) {
    std::vector<Node> heads;
    std::vector<NewArc> arcs;
    for (const auto [head, tail, link] : std::span(ways).subspan(first)) {
      if (heads.empty() || heads.back() != head) {
        if (heads.size() == heads_at_once(view.nodes)) break;
        heads.push_back(head);
      }
      arcs.push_back({graph.weighted() ? unit.length(links[link].weight) : 1,
                      (heads.size() - 1) * view.nodes, rows.exit(tail)});
    }
    const std::vector<Beyond> trees = trees_from(view, heads, backend.workers);
    view.items = arcs.size();
    view.new_arcs = arcs.data();
    view.beyond = trees;
    const std::vector<double> sums = sum_trees(
        backend, rows, view, all_sources(graph),
        link_gain_seconds(outline_of(graph), static_cast<double>(arcs.size())),
        part_of(journal, 1.0 * first / ways.size(), 1.0 * (first + arcs.size()) / ways.size()));
    for (Count a = 0; a < sums.size(); ++a) gains[ways[first + a].link] += sums[a];
  }
  for (double& gain : gains) gain = unit.efficiency(gain / pairs);
  return gains;
}

// A link brings about one pair in thirty closer.
double link_gain_seconds(const Outline& outline, double links) {
  const double heads = std::min<double>(links, outline.nodes);
  const double passes = std::ceil(heads / static_cast<double>(heads_at_once(outline.nodes)));
  const double search = tree_betweenness_seconds(outline, 1);
  return heads * search +
         outline.sources() * (passes * search + links * (5e-9 + 1.5e-10 * outline.nodes));
}

Count link_gain_bytes(const Outline& outline) {
  return sizeof(Beyond) * outline.nodes *
         std::min<Count>(outline.nodes, heads_at_once(outline.nodes));
}

AllHopGains::AllHopGains(const Backend& backend, const Graph& graph)
    : per_pair_((graph.directed ? 1 : 2) / all_pairs(graph)) {
  constexpr Hops kNoPath = kLargestHopTable;
  const Sequence whole;
  const Arcs rows = Subgraphs(graph, whole, {}, backend.workers).rows(0);
  table_.nodes = graph.nodes;
  tiles_.resize(table_.place(0, table_.tile_count()));  // the targets past the last are at 0
  backend.workers.for_each(graph.nodes, [&](std::size_t source) {
    const std::vector<Node> hops = hops_from(rows, source);
    for (Node t = 0; t < graph.nodes; ++t) {
      tiles_[table_.place(source, t / kTileTargets) + t % kTileTargets] =
          std::min<Node>(hops[t], kNoPath);
    }
  });
  for (const Hops hops : tiles_)
    table_.none = std::max<Node>(table_.none, hops == kNoPath ? 0 : hops + 1);
  table_.joined = std::ranges::count(tiles_, kNoPath) == 0;
  std::ranges::replace(tiles_, kNoPath, static_cast<Hops>(table_.none));
  steps_.resize(2 * Count{table_.none} + 1);
  for (Count x = 1; x < steps_.size(); ++x) steps_[x] = 1 / static_cast<double>(x * (x + 1));
  table_.tiles = tiles_.data();
  table_.steps = steps_.data();
  gains_ = hop_gains(backend, table_);
}

std::vector<double> AllHopGains::from(std::span<const std::span<const Node>> sets) const {
  const Node nodes = table_.nodes;
  std::vector<Node> sources(sets.size() * nodes);
  std::vector<Node> starts;
  for (Count i = 0; i < sets.size(); ++i) {
    std::vector<Node> hops(nodes, table_.none);
    for (const Node member : sets[i]) {
      const Hops* const column =
          &tiles_[table_.place(0, member / kTileTargets) + member % kTileTargets];
      for (Node s = 0; s < nodes; ++s) hops[s] = std::min<Node>(hops[s], column[s * kTileTargets]);
    }
    std::vector<Node> next(table_.none + 2);
    for (const Node d : hops) ++next[d + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    starts.insert(starts.end(), next.begin(), next.end() - 1);
    for (Node s = 0; s < nodes; ++s) sources[i * nodes + next[hops[s]]++] = s;
  }
  std::vector<double> gains = gains_({sources, starts});
  for (double& gain : gains) gain *= per_pair_;
  return gains;
}

double AllHopGains::seconds(const Outline& outline) {
  return 1e-9 * outline.nodes * (outline.nodes + 0.5 * outline.depth * outline.depth);
}

}  // namespace netfray::paths
