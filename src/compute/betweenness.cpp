#include "compute/betweenness.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/random.hpp"

namespace netfray {
namespace {

constexpr Node kNone = ~Node{0};

// Some nodes, and how many of them are sampled sources.
struct Crowd {
  Node nodes = 0;
  Node sampled = 0;
  void operator+=(Crowd other) { nodes += other.nodes, sampled += other.sampled; }
  Crowd operator-(Crowd other) const { return {nodes - other.nodes, sampled - other.sampled}; }
};

// A depth-first forest (Hopcroft and Tarjan 1973). A node that is not a root belongs to the block
// of the link to its parent. A block also holds its head, the parent of its first node.
struct Forest {
  struct Entry {
    Node place = kNone;  // in preorder
    Node low = kNone;    // the earliest place that the subtree has a link to
    Node parent = kNone;
    Node root = 0;
    Node block = kNone;  // named by its first node
    Crowd subtree{.nodes = 1};
    Crowd behind{.nodes = 1};
  };
  std::vector<Entry> at;
  std::vector<Node> preorder;

  Forest(const Graph& graph, const BetweennessOptions& options, const Workers& workers)
      : at(graph.nodes) {
    const Adjacency rows = adjacency(graph);
    std::vector<Count> next = rows.offsets;
    for (Node root = 0; root < graph.nodes; ++root) {
      if (at[root].place != kNone) continue;
      search(rows, root, next, workers);
      if (options.sources > 0) sample(std::span(preorder).subspan(at[root].place), options);
    }
    for (Node i = graph.nodes; i-- > 0;) {
      Entry& child = at[preorder[i]];
      if (child.parent == kNone) continue;
      Entry& parent = at[child.parent];
      parent.low = std::min(parent.low, child.low);
      parent.subtree += child.subtree;
      if (child.low < parent.place) continue;
      child.block = preorder[i];
      parent.behind += child.subtree;
    }
    for (const Node v : preorder) {
      if (at[v].block == kNone && at[v].parent != kNone) at[v].block = at[at[v].parent].block;
    }
  }

  Crowd component(Node v) const { return at[at[v].root].subtree; }

  void search(const Adjacency& rows, Node root, std::vector<Count>& next, const Workers& workers) {
    const auto enter = [&](Node v, Node parent) {
      at[v] = {.place = static_cast<Node>(preorder.size()), .parent = parent, .root = root};
      preorder.push_back(v);
      return v;
    };
    for (Node v = enter(root, kNone); v != kNone;) {
      if (next[v] == rows.offsets[v + 1]) {
        workers.throw_if_stopped();
        v = at[v].parent;
      } else if (const Node u = rows.targets[next[v]++]; at[u].place == kNone) {
        v = enter(u, v);
      } else {
        at[v].low = std::min(at[v].low, at[u].place);
      }
    }
  }

  void sample(std::span<const Node> members, const BetweennessOptions& options) {
    if (members.size() <= options.sources) return;
    std::vector<std::pair<Count, Node>> keyed;
    keyed.reserve(members.size());
    for (const Node v : members) keyed.emplace_back(random_key(options.stream, v), v);
    std::ranges::nth_element(keyed, keyed.begin() + options.sources);
    keyed.resize(options.sources);
    for (const auto& [key, v] : keyed) at[v].subtree.sampled = at[v].behind.sampled = 1;
  }
};

// Lists a block's copies so that each run of them lies close together. Such sources reach a
// node at few different levels, and each level costs a visit.
class Clusters {
 public:
  explicit Clusters(Adjacency rows, Node run = kBatchLanes)
      : rows_(std::move(rows)), run_(run), found_(rows_.nodes()), listed_(rows_.nodes()) {}

  bool is_listed(Node v) const { return listed_[v]; }

  std::vector<Node> of_block(Node head) {
    std::vector<Node> seeds;
    grow(seeds, head, found_, kNone);
    std::vector<Node> list;
    list.reserve(seeds.size());
    for (const Node seed : seeds) {
      if (!listed_[seed]) grow(list, seed, listed_, (list.size() / run_ + 1) * run_);
    }
    return list;
  }

 private:
  void grow(std::vector<Node>& list, Node seed, std::vector<bool>& taken, Count limit) const {
    taken[seed] = true;
    list.push_back(seed);
    for (Count i = list.size() - 1; i < list.size(); ++i) {
      for (const Node u : rows_.neighbours(list[i])) {
        if (list.size() == limit) return;
        if (taken[u]) continue;
        taken[u] = true;
        list.push_back(u);
      }
    }
  }

  Adjacency rows_;
  Node run_;
  std::vector<bool> found_;
  std::vector<bool> listed_;
};

// All pairs of other nodes in the component, less those on one side of the node.
std::vector<Count> pairs_across_nodes(const Forest& forest) {
  const auto square = [](Count x) { return x * x; };
  std::vector<Count> pairs(forest.at.size());
  for (const Node v : forest.preorder) {
    const Forest::Entry& entry = forest.at[v];
    const Node nodes = forest.component(v).nodes;
    pairs[v] = square(nodes - 1) - square(nodes - entry.behind.nodes);
    if (entry.block == v) pairs[entry.parent] -= square(entry.subtree.nodes);
  }
  return pairs;
}

void add_source(Blocks& blocks, Node first, Node copies, Node source, double weight) {
  std::vector<BlockSources>& batches = blocks.batches;
  if (batches.empty() || batches.back().first != first || batches.back().lanes == kBatchLanes)
    batches.push_back({.first = first, .copies = copies});
  BlockSources& batch = batches.back();
  batch.source[batch.lanes] = source;
  batch.weight[batch.lanes++] = weight;
}

}  // namespace

std::vector<Node> cluster_ranks(Adjacency rows, Node run, Node first) {
  std::vector<Node> ranks(rows.nodes());
  Clusters clusters(std::move(rows), run);
  Node next = 0;
  for (Count i = 0; i < ranks.size(); ++i) {
    const Node v = (first + i) % ranks.size();
    if (clusters.is_listed(v)) continue;
    for (const Node u : clusters.of_block(v)) ranks[u] = next++;
  }
  return ranks;
}

void Blocks::append(const Blocks& other) {
  const Node first = rows.nodes();
  for (Node v = 1; v <= other.rows.nodes(); ++v)
    rows.offsets.push_back(rows.targets.size() + other.rows.offsets[v]);
  for (const Node target : other.rows.targets) rows.targets.push_back(first + target);
  behind.insert(behind.end(), other.behind.begin(), other.behind.end());
  item_at.insert(item_at.end(), other.item_at.begin(), other.item_at.end());
  for (BlockSources batch : other.batches) {
    batch.first += first;
    for (Node& source : batch.source) source += first;
    batches.push_back(batch);
  }
  largest = std::max(largest, other.largest);
}

Blocks find_blocks(const Graph& graph, const BetweennessOptions& options, const Workers& workers) {
  const Forest forest(graph, options, workers);
  const Node n = graph.nodes;
  Blocks blocks{.links = options.links};
  blocks.separated =
      options.links ? std::vector<Count>(graph.edges.size()) : pairs_across_nodes(forest);

  // At first a node's copy in its own block has its number, and the head of block b is n + b.
  Graph copies{.nodes = 2 * n};
  std::vector<Count> origin;  // of the copies' edges
  std::vector<bool> has_cycle(n);
  for (Count e = 0; e < graph.edges.size(); ++e) {
    auto [upper, lower] = graph.edges[e];
    if (forest.at[upper].place > forest.at[lower].place) std::swap(upper, lower);
    const Forest::Entry& below = forest.at[lower];
    if (below.block == lower && below.subtree.nodes == below.behind.nodes) {  // a bridge
      const Count across = forest.component(lower).nodes - below.subtree.nodes;
      if (options.links) blocks.separated[e] = 2 * across * below.subtree.nodes;
      continue;
    }
    has_cycle[below.block] = true;
    copies.edges.push_back(
        {forest.at[upper].block == below.block ? upper : n + below.block, lower});
    if (options.links) origin.push_back(e);
  }

  Clusters clusters(adjacency(copies));
  std::vector<Node> renamed(copies.nodes);
  for (Node b = 0; b < n; ++b) {
    if (!has_cycle[b]) continue;
    workers.throw_if_stopped();
    const std::vector<Node> members = clusters.of_block(n + b);
    const Crowd all = forest.component(b);
    const bool exact = options.sources == 0 || members.size() <= options.sources;
    const Node first = blocks.behind.size();
    blocks.largest = std::max<Node>(blocks.largest, members.size());
    for (const Node copy : members) {
      const Crowd behind = copy < n ? forest.at[copy].behind : all - forest.at[b].subtree;
      renamed[copy] = blocks.behind.size();
      blocks.behind.push_back(behind.nodes);
      if (!options.links) blocks.item_at.push_back(copy < n ? copy : forest.at[b].parent);
      const double weight =
          exact ? behind.nodes : static_cast<double>(behind.sampled) * all.nodes / all.sampled;
      if (weight > 0) add_source(blocks, first, members.size(), renamed[copy], weight);
    }
  }

  copies.nodes = blocks.behind.size();
  for (Edge& edge : copies.edges) edge = {renamed[edge.u], renamed[edge.v]};
  blocks.rows = adjacency(copies);
  if (options.links) {  // adjacency() fills each row in the order of the edges
    blocks.item_at.resize(blocks.rows.targets.size());
    std::vector<Count> next = blocks.rows.offsets;
    for (Count e = 0; e < origin.size(); ++e) {
      blocks.item_at[next[copies.edges[e].u]++] = origin[e];
      blocks.item_at[next[copies.edges[e].v]++] = origin[e];
    }
  }
  return blocks;
}

}  // namespace netfray
