#include "compute/elimination.hpp"

#include <algorithm>
#include <ranges>

namespace netfray::paths {
namespace {

// A grid of a million nodes ends with about 45.
constexpr Count kMostLinksPerNode = 64;

// Of equal degrees, the node that has been left alone for longest goes first. That spreads the
// eliminations over the graph, and keeps the trees low.
class DegreeQueue {
 public:
  explicit DegreeQueue(Node nodes) : tickets_(nodes) {}

  void put(Node v, Count degree) {
    if (buckets_.size() <= degree) buckets_.resize(degree + 1);
    buckets_[degree].entries.push_back({v, ++tickets_[v]});
    least_ = std::min(least_, degree);
  }

  Node take() {
    for (;; ++least_) {
      for (auto& [entries, next] = buckets_[least_]; next < entries.size();) {
        const auto [v, ticket] = entries[next++];
        if (ticket == tickets_[v]) return v;
      }
    }
  }

 private:
  struct Bucket {
    std::vector<std::pair<Node, Node>> entries;  // a node, and its ticket at the time
    Count next = 0;
  };

  std::vector<Bucket> buckets_;
  std::vector<Node> tickets_;
  Count least_ = 0;
};

using Rows = std::vector<std::vector<Node>>;

// The nodes in the order in which they go. Each row is left as it was then.
std::optional<std::vector<Node>> by_least_degree(Rows& rows, double effort,
                                                 const Workers& workers) {
  DegreeQueue queue(rows.size());
  Count left = 0;
  Count held = 0;
  for (Node v = 0; v < rows.size(); ++v) {
    if (rows[v].empty()) continue;
    queue.put(v, rows[v].size());
    ++left;
    held += rows[v].size();
  }
  const Count most_held = kMostLinksPerNode * left;
  std::vector<Node> order;
  std::vector<Node> joined_by(rows.size(), kMaxNodes);
  for (; left > 0; --left) {
    workers.throw_if_stopped();
    const Node v = order.emplace_back(queue.take());
    const std::vector<Node>& clique = rows[v];
    // No other node has fewer neighbours, so few will cost much less.
    if (held > most_held || static_cast<double>(left) * clique.size() * clique.size() / 2 > effort)
      return {};
    joined_by[v] = v;
    for (const Node a : clique) joined_by[a] = v;
    for (const Node& a : clique) {
      std::vector<Node>& row = rows[a];
      const Count before = row.size();
      Count kept = 0;
      for (const Node b : row) {
        row[kept] = b;
        kept += joined_by[b] != v ? 1 : 0;
      }
      row.resize(kept + clique.size() - 1);
      std::copy(&a + 1, clique.data() + clique.size(),
                std::copy(clique.data(), &a, row.data() + kept));
      queue.put(a, row.size());
      held = held + row.size() - before;
      effort -= static_cast<double>(before + clique.size());
    }
  }
  return order;
}

Elimination in_preorder(const Rows& rows, const std::vector<Node>& order) {
  std::vector<Node> turn(rows.size());
  for (Node i = 0; i < order.size(); ++i) turn[order[i]] = i;
  std::vector<Node> parent(rows.size());
  std::vector<Node> size(rows.size(), 1);
  Elimination forest{.names = order, .numbers = std::vector<Node>(rows.size())};
  std::vector<Node>& numbers = forest.numbers;
  for (const Node v : order) {
    if (rows[v].empty()) continue;
    parent[v] = std::ranges::min(rows[v], {}, [&](Node a) { return turn[a]; });
    numbers[v] = size[parent[v]];  // counted from its parent's, for now
    size[parent[v]] += size[v];
  }
  forest.at.resize(order.size());
  for (const Node v : order | std::views::reverse) {
    const bool is_root = rows[v].empty();
    numbers[v] += is_root ? forest.starts.back() : numbers[parent[v]];
    const Node depth = is_root ? 0 : forest.at[numbers[parent[v]]].depth + 1;
    forest.at[numbers[v]] = {depth, numbers[v] + size[v]};
    forest.names[numbers[v]] = v;
    forest.height = std::max(forest.height, depth + 1);
    if (is_root) forest.starts.push_back(numbers[v] + size[v]);
  }
  auto& [offsets, targets] = forest.remaining;
  for (const Node v : forest.names) {
    for (const Node a : rows[v]) targets.push_back(numbers[a]);
    std::sort(targets.begin() + static_cast<std::ptrdiff_t>(offsets.back()), targets.end());
    offsets.push_back(targets.size());
  }
  return forest;
}

}  // namespace

std::optional<Elimination> eliminate(const Adjacency& links, double effort,
                                     const Workers& workers) {
  if (links.targets.size() > kMostLinksPerNode * links.nodes()) return {};
  Rows rows(links.nodes());
  for (Node v = 0; v < links.nodes(); ++v)
    rows[v].assign(links.neighbours(v).begin(), links.neighbours(v).end());
  const std::optional<std::vector<Node>> order = by_least_degree(rows, effort, workers);
  if (!order) return {};
  return in_preorder(rows, *order);
}

}  // namespace netfray::paths
