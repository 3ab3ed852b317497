#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "compute/ties.hpp"
#include "core/random.hpp"
#include "core/sort.hpp"
#include "processes/methods.hpp"

namespace netfray {
namespace {

constexpr std::size_t kGrain = 1 << 16;

// The numbers below `count` by ascending key.
std::vector<Count> ranked(Count count, const std::function<Count(Count)>& key, const Seed& seed,
                          const Workers& workers) {
  struct Entry {
    Count key;
    Count item;
  };
  std::vector<Count> items = shuffled(count, seed.stream(Purpose::tie_breaks), workers);
  std::vector<Entry> entries(count);
  workers.for_ranges(count, kGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) entries[i] = {key(items[i]), items[i]};
  });
  sort_by_key(entries, [](const Entry& entry) { return entry.key; }, workers);
  std::ranges::transform(entries, items.begin(), &Entry::item);
  return items;
}

}  // namespace

// Items thrown into random buckets, each then shuffled, are in uniform order (Sanders 1998).
std::vector<Count> shuffled(Count count, Stream stream, const Workers& workers) {
  std::vector<Count> items(count);
  const BucketStarts start = distribute(
      count, [&](Count item) { return random_key(stream, item) % kRadixBuckets; },
      [&](Count item, Count place) { items[place] = item; }, workers);
  const std::size_t buckets_per_task = count < kGrain ? kRadixBuckets : 1;
  workers.for_ranges(kRadixBuckets, buckets_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t b = begin; b < end; ++b) {
      Draws draws(stream, count + b);
      const std::span bucket(items.data() + start[b], items.data() + start[b + 1]);
      for (Count i = 1; i < bucket.size(); ++i) std::swap(bucket[i], bucket[draws.below(i + 1)]);
    }
  });
  return items;
}

std::vector<Count> highest_first(std::span<const double> scores, const Seed& seed,
                                 const Workers& workers) {
  const auto key = [&](Count item) { return ~std::bit_cast<Count>(scores[item]); };
  return ranked(scores.size(), key, seed, workers);
}

std::vector<Count> by_degree(std::span<const Node> degree, const Seed& seed,
                             const Workers& workers) {
  const Node highest = degree.empty() ? 0 : std::ranges::max(degree);
  return ranked(degree.size(), [&](Count v) { return highest - degree[v]; }, seed, workers);
}

std::vector<Count> lowest_first(std::span<const double> numbers, const Seed& seed,
                                const Workers& workers) {
  const auto key = [&](Count item) {
    const auto bits = std::bit_cast<Count>(numbers[item] + 0.0);  // -0 is 0
    return std::isnan(numbers[item]) ? ~Count{0}
           : numbers[item] < 0       ? ~bits
                                     : bits | Count{1} << 63;
  };
  return ranked(numbers.size(), key, seed, workers);
}

std::vector<Count> by_distance(const NodePositions& positions, std::optional<Node> start,
                               const Seed& seed, const Workers& workers) {
  const auto random = shuffled(positions.nodes(), seed.stream(Purpose::removal_order), workers);
  const Node centre =
      start ? *start : *std::ranges::find_if(random, [&](Count v) { return positions.has(v); });
  std::vector<double> distances(positions.nodes());
  for (Node v = 0; v < distances.size(); ++v)
    distances[v] =
        positions.has(v) ? positions.distance(centre, v) : std::numeric_limits<double>::max();
  level_ties(distances, workers);
  distances[centre] = -1;
  return lowest_first(distances, seed, workers);
}

std::vector<Count> by_shells(const Graph& graph, std::optional<Node> start, const Seed& seed,
                             const Workers& workers) {
  const Adjacency rows = adjacency(graph);
  std::vector<Node> shell(graph.nodes);  // counted from 1, and on from one component to the next
  std::vector<Node> queue;
  queue.reserve(graph.nodes);
  std::vector<Count> roots = shuffled(graph.nodes, seed.stream(Purpose::removal_order), workers);
  if (start) roots.insert(roots.begin(), *start);
  for (const Count root : roots) {
    if (shell[root] != 0) continue;
    shell[root] = queue.empty() ? 1 : shell[queue.back()] + 1;
    queue.push_back(root);
    for (Count head = queue.size() - 1; head < queue.size(); ++head) {
      workers.throw_if_stopped();
      for (const Node u : rows.neighbours(queue[head])) {
        if (shell[u] != 0) continue;
        shell[u] = shell[queue[head]] + 1;
        queue.push_back(u);
      }
    }
  }
  return ranked(graph.nodes, [&](Count v) { return shell[v]; }, seed, workers);
}

std::vector<Count> by_arc(std::span<const Count> angles, const Seed& seed, const Workers& workers) {
  const Count centre = random_key(seed.stream(Purpose::removal_order), 0);
  const auto arc = [&](Count v) { return std::min(angles[v] - centre, centre - angles[v]); };
  return ranked(angles.size(), arc, seed, workers);
}

}  // namespace netfray
