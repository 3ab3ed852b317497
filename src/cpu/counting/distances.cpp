#include <algorithm>
#include <mutex>
#include <ranges>
#include <tuple>

#include "core/random.hpp"
#include "cpu/counting/chains.hpp"
#include "cpu/counting/search.hpp"
#include "cpu/counting/timeline.hpp"

namespace netfray::cpu::counting {
namespace {

using Members = std::span<const Node>;

// The components that have an edge. Each starts with its smallest node, and they ascend by it.
class Components {
 public:
  Components(const Adjacency& graph, const Workers& workers) : nodes_(graph.nodes() + 1) {
    std::vector<char> seen(graph.nodes());
    for (Node first = 0, tail = 0; first < graph.nodes(); ++first) {
      if (seen[first] != 0 || graph.degree(first) == 0) continue;
      seen[first] = 1;
      nodes_[tail] = first;
      Node& depth = depths_.emplace_back();
      for (Node head = tail++; head < tail; ++depth) {
        for (const Node end = tail; head < end; ++head)
          tail = enqueue_unseen(graph, nodes_.data(), head, tail, seen.data(), workers);
      }
      starts_.push_back(tail);
    }
  }

  Node size() const { return starts_.size() - 1; }
  Members operator[](Node c) const { return {&nodes_[starts_[c]], &nodes_[starts_[c + 1]]}; }
  Node depth(Node c) const { return depths_[c]; }

 private:
  std::vector<Node> nodes_;
  std::vector<Node> depths_;
  std::vector<Node> starts_{0};
};

// Searches a graph of at most 64 nodes from all of them at once, a word to a node. Calls
// found(distance, v, sources) for every node at every distance that some pair has.
template <class Found>
void search_small(Node nodes, std::span<const Edge> edges, Vectors vectors, const Found& found) {
  with_vectors(vectors, [&](auto) {
    std::array<Word, kWordBits> before, after;
    for (Node v = 0; v < nodes; ++v) before[v] = after[v] = Word{1} << v;
    for (Node level = 1;; ++level) {
      for (const auto [u, v] : edges) after[u] |= before[v], after[v] |= before[u];
      Word changed = 0;
      for (Node v = 0; v < nodes; ++v) changed |= after[v] ^ before[v];
      if (changed == 0) return;
      for (Node v = 0; v < nodes; ++v) {
        found(level, v, std::popcount(after[v] ^ before[v]));
        before[v] = after[v];
      }
    }
  });
}

// Leaves the total as StepCounts wants it, with no zeros at the end.
void add_all(Pairs& total, const Pairs& part) {
  for (Count d = part.size(); d-- > 0;)
    if (part[d] != 0) add_at(total, d, part[d]);
}

// NodePositions in `names` of the sources, in the order of their keys.
std::vector<Node> choose(Members names, Stream stream, Node sources) {
  using Key = std::tuple<std::uint64_t, Node, Node>;
  const auto key_of = [&](Node v) { return Key{random_key(stream, names[v]), names[v], v}; };
  const auto positions = std::views::iota(Node{0}, static_cast<Node>(names.size()));
  std::vector<Key> best(sources);
  std::ranges::partial_sort_copy(std::views::transform(positions, key_of), best);
  std::vector<Node> chosen(sources);
  std::ranges::transform(best, chosen.begin(), [](const Key& key) { return std::get<2>(key); });
  return chosen;
}

class DistanceCounter {
 public:
  DistanceCounter(const Adjacency& graph, const Request& request, Stream stream,
                  const ThreadSlots& slots, StepCounts& counts)
      : graph_(graph),
        request_(request),
        stream_(stream),
        slots_(slots),
        counts_(counts),
        labels_(graph.nodes()) {}

  void count(double weight) {
    const Components components(graph_, slots_.workers);
    std::vector<Task> large;
    double cost = 0;
    for (Node c = 0; c < components.size(); ++c) {
      poll_stop(slots_.workers, c);
      const Members members = components[c];
      if (request_.per_node)
        for (const Node v : members) counts_.per_node[v].component = members[0];
      if (members.size() <= kWordBits && !sampled(members)) {
        if (mine(c)) count_small(members);
        continue;
      }
      if (!sampled(members) && !request_.per_node && is_chain(members)) {
        if (mine(c)) count_chain(members);
        continue;
      }
      const double sources = sampled(members) ? request_.sources : members.size();
      large.push_back(
          {members, c, components.depth(c), counts_.samples.size(), sources * members.size()});
      cost += large.back().weight;
      if (sampled(members))
        counts_.samples.push_back({members[0], static_cast<Node>(members.size()),
                                   std::vector<SourceSums>(request_.sources)});
    }
    if (large.empty()) return slots_.add_progress(weight);
    for (Task& task : large) task.weight *= weight / cost;
    slots_.workers.for_each(large.size(), [&](std::size_t i) {
      sampled(large[i].members) ? count_sample(large[i]) : count_large(large[i]);
    });
  }

 private:
  struct Task {
    Members members;
    Node number;
    Node depth;
    std::size_t sample;  ///< its place among the samples, if it is one
    double weight;
  };

  bool sampled(Members members) const {
    return request_.sources != 0 && members.size() > request_.sources;
  }
  bool mine(Count number) const { return number % request_.share.parts == request_.share.part; }
  Pairs& pairs_of(Members members) {
    return members[0] == counts_.giant_first_node ? counts_.giant_pairs : counts_.other_pairs;
  }

  void count_small(Members members) {
    for (Node i = 0; i < members.size(); ++i) labels_[members[i]] = i;
    small_edges_.clear();
    for (const Node v : members)
      for (const Node u : graph_.neighbours(v))
        if (u < v) small_edges_.push_back({labels_[u], labels_[v]});
    Pairs& pairs = pairs_of(members);
    search_small(members.size(), small_edges_, slots_.vectors, [&](Node d, Node v, Count found) {
      add_at(pairs, d, found);
      if (request_.per_node)
        counts_.per_node[members[v]].closeness += Wide{fixed_inverse(d)} * found;
    });
  }

  bool is_chain(Members members) const {
    return std::ranges::all_of(members, [&](Node v) { return graph_.degree(v) <= 2; });
  }

  // A path or a ring, as around the hub of a wheel, is a search's worst case, and needs none.
  void count_chain(Members members) {
    const Count n = members.size();
    const bool ring = std::ranges::all_of(members, [&](Node v) { return graph_.degree(v) == 2; });
    for (Count d = ring ? n / 2 : n - 1; d > 0; --d)
      add_at(pairs_of(members), d, !ring ? 2 * (n - d) : 2 * d == n ? n : 2 * n);
  }

  // The first sources of those batches of a task that belong to this share.
  std::vector<Node> my_batches(const Task& task, Node sources, Node batch_size) const {
    std::vector<Node> firsts;
    for (Node first = 0; first < sources; first += batch_size)
      if (mine(Count{task.number} + first / batch_size)) firsts.push_back(first);
    if (firsts.empty()) slots_.add_progress(task.weight);
    return firsts;
  }

  // Calls visit(search, first, batch) for each of this share's batches of the sources.
  template <class Visit>
  void for_batches(const Task& task, const Layout& layout, Members sources, const Visit& visit) {
    const std::vector<Node> firsts = my_batches(task, sources.size(), kBatchSources);
    slots_.for_each_in_slot(firsts.size(), [&] {
      return [&, search = std::make_shared<Search>(layout, slots_)](std::size_t i) {
        const Members rest = sources.subspan(firsts[i]);
        visit(*search, firsts[i], rest.first(std::min<Count>(rest.size(), kBatchSources)));
        slots_.add_progress(task.weight / firsts.size());
      };
    });
  }

  void add_pairs(const Task& task, const Pairs& pairs) {
    const std::scoped_lock lock(pairs_mutex_);
    add_all(pairs_of(task.members), pairs);
  }

  void count_large(const Task& task) {
    if (const auto chains = request_.per_node ? std::nullopt
                                              : find_chains(graph_, task.members, task.depth,
                                                            labels_, slots_.workers)) {
      if (!mine(task.number)) return slots_.add_progress(task.weight);
      return add_pairs(task, count_pairs(*chains, slots_, task.weight));
    }
    const Layout layout =
        lay_out(graph_, task.members, request_.per_node ? Searches::every_node : Searches::pairs,
                labels_, slots_.workers);
    const std::vector<Node> sources = all_nodes(layout.graph.nodes());
    for_batches(task, layout, sources, [&](Search& search, Node, Members batch) {
      Pairs pairs;
      if (request_.per_node) {
        const std::vector<SourceSums> sums = search.sum_each(batch, pairs);
        for (Node s = 0; s < batch.size(); ++s)
          counts_.per_node[layout.names[batch[s]]].closeness = sums[s].closeness;
      } else {
        search.add_pairs(batch, pairs);
      }
      add_pairs(task, pairs);
    });
  }

  void count_sample(const Task& task) {
    const Layout layout =
        lay_out(graph_, task.members, Searches::some_nodes, labels_, slots_.workers);
    const std::vector<Node> chosen = choose(layout.names, stream_, request_.sources);
    std::vector<SourceSums>& sums = counts_.samples[task.sample].sources;

    // A batch of scattered sources works on each node at nearly every level.
    if (layout.depth > std::min(request_.sources, kBatchSources)) {
      const std::vector<Node> ranks = my_batches(task, chosen.size(), 1);
      slots_.workers.for_each(ranks.size(), [&](std::size_t i) {
        sums[ranks[i]] = sum_one(layout.graph, chosen[ranks[i]], slots_.workers);
        slots_.add_progress(task.weight / ranks.size());
      });
      return;
    }
    std::vector<Node> ranks = all_nodes(chosen.size());
    std::ranges::sort(ranks, {}, [&](Node rank) { return chosen[rank]; });
    std::vector<Node> sources = chosen;
    std::ranges::sort(sources);
    for_batches(task, layout, sources, [&](Search& search, Node first, Members batch) {
      Pairs unused;
      const std::vector<SourceSums> found = search.sum_each(batch, unused);
      for (Node s = 0; s < batch.size(); ++s) sums[ranks[first + s]] = found[s];
    });
  }

  const Adjacency& graph_;
  const Request& request_;
  Stream stream_;
  const ThreadSlots& slots_;
  StepCounts& counts_;
  std::vector<Node> labels_;
  std::vector<Edge> small_edges_;
  std::mutex pairs_mutex_;
};

}  // namespace

void count_distances(const Adjacency& graph, const Request& request, Stream sources,
                     const ThreadSlots& slots, double weight, StepCounts& counts) {
  DistanceCounter(graph, request, sources, slots, counts).count(weight);
}

Wide total_closeness(Node nodes, std::span<const Edge> edges, const ThreadSlots& slots) {
  const auto weigh = [](std::span<const Count> pairs) {
    Wide sum = 0;
    for (Count d = 1; d < pairs.size(); ++d) sum += Wide{fixed_inverse(d)} * pairs[d];
    return sum;
  };
  if (edges.size() == 1) return Wide{2} * kFixedOne;
  if (nodes <= kWordBits) {
    std::array<Count, kWordBits> pairs{};
    Node longest = 0;
    search_small(nodes, edges, slots.vectors,
                 [&](Node d, Node, Count found) { pairs[longest = d] += found; });
    return weigh(std::span(pairs).first(longest + 1));
  }
  StepCounts counts;
  count_distances(adjacency(nodes, edges), {}, {}, slots, 0, counts);
  return weigh(counts.giant_pairs) + weigh(counts.other_pairs);
}

}  // namespace netfray::cpu::counting
