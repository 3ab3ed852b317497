#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

#include "graph/components.hpp"
#include "processes/methods.hpp"

namespace netfray {
namespace {

constexpr Count kNoRemoval = ~Count{0};

// A removal, by its place in the order, with the size of a component. The top of a queue is the
// largest size, and of those the earliest place.
struct Removal {
  Count size;
  Count place;
  bool operator<(const Removal& other) const {
    return size != other.size ? size < other.size : place > other.place;
  }
  bool operator>(const Removal& other) const { return other < *this; }
};

// A removal's children are the first removals in each of the parts that it leaves of its component.
struct Split {
  Node size = 0;  // of the component that the removal hits
  bool has_parent = false;
  Count first_child = kNoRemoval;
  Count next_sibling = kNoRemoval;
};

std::vector<Split> split_tree(const Graph& graph, const Order& order, const Workers& workers) {
  std::vector<Split> tree(order.items.size());
  Regrowth growth(graph, order.links, order.items, workers);
  std::vector<Count> first_removal(graph.nodes, kNoRemoval);  // by root
  for (Count place = tree.size(); place-- > 0;) {
    workers.throw_if_stopped();
    growth.for_each_touched(order.items[place], [&](Node root) {
      const Count child = std::exchange(first_removal[root], kNoRemoval);
      if (child == kNoRemoval) return;
      tree[child].has_parent = true;
      tree[child].next_sibling = std::exchange(tree[place].first_child, child);
    });
    const Node root = growth.put_back(order.items[place]);
    first_removal[root] = place;
    tree[place].size = growth.size(root);
  }
  return tree;
}

// Sizes that agree in their first seven bits count as equal. Otherwise every item beside a growing
// component would be looked at again for each node that the component gains.
Count coarse(Count size) {
  const int dropped = std::max<int>(std::bit_width(size), 7) - 7;
  return size >> dropped << dropped;
}

// Marks the removed items that go back, the one that makes the smallest component first, without
// making one of more than `limit` nodes.
std::vector<bool> needless(const Graph& graph, bool links, std::span<const Count> removed,
                           Node limit, const Workers& workers) {
  Regrowth growth(graph, links, removed, workers);
  std::vector<Count> counted_in(graph.nodes);
  Count look = 0;
  const auto size_with = [&](Count item) {
    Count size = 0;
    ++look;
    growth.for_each_touched(item, [&](Node root) {
      if (std::exchange(counted_in[root], look) != look) size += growth.size(root);
    });
    return size;
  };

  // Sizes only grow, so an entry needs checking only when it comes to the top.
  std::priority_queue<Removal, std::vector<Removal>, std::greater<>> queue;
  for (Count place = 0; place < removed.size(); ++place) queue.push({0, place});
  std::vector<bool> back(item_count(graph, links));
  while (!queue.empty()) {
    workers.throw_if_stopped();
    const auto [known, place] = queue.top();
    queue.pop();
    const Count size = size_with(removed[place]);
    if (size > limit) continue;
    if (coarse(size) > known) {
      queue.push({coarse(size), place});
    } else {
      growth.put_back(removed[place]);
      back[removed[place]] = true;
    }
  }
  return back;
}

}  // namespace

Order within_giant(const Graph& graph, const Order& order, const Workers& workers) {
  const std::vector<Split> tree = split_tree(graph, order, workers);
  std::priority_queue<Removal> queue;
  for (Count place = 0; place < order.items.size(); ++place) {
    if (!tree[place].has_parent) queue.push({tree[place].size, place});
  }
  Order result{.links = order.links};
  result.items.reserve(order.items.size());
  while (!queue.empty()) {
    workers.throw_if_stopped();
    const Count place = queue.top().place;
    queue.pop();
    result.items.push_back(order.items[place]);
    for (Count child = tree[place].first_child; child != kNoRemoval;
         child = tree[child].next_sibling) {
      queue.push({tree[child].size, child});
    }
  }
  return result;
}

Order with_reinsertion(const Graph& graph, Order order, const Workers& workers) {
  const std::vector<Node> giant = giant_sizes(graph, order.links, order.items, workers);
  const Node limit = std::max({graph.nodes / 100, giant.back(), Node{1}});
  const std::span removed(order.items.data(),
                          std::ranges::lower_bound(giant, limit, std::greater()) - giant.begin());
  const std::vector<bool> back = needless(graph, order.links, removed, limit, workers);
  std::stable_partition(removed.begin(), removed.end(), [&](Count item) { return !back[item]; });
  return order;
}

}  // namespace netfray
