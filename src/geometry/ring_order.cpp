#include "geometry/ring_order.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/random.hpp"
#include "geometry/blocks.hpp"

namespace netfray::circle {
namespace {

constexpr double kFewestBlocks = 6;
constexpr Count kSpanOfNodes = 6;  // of a move at the finest level
constexpr float kLeastTrust = 0.3F;

// Sums weights by block, for one block at a time.
class Tally {
 public:
  explicit Tally(Node blocks) : sums_(blocks) {}

  void add(Node block, double weight) {
    if (sums_[block] == 0) met_.push_back(block);
    sums_[block] += weight;
  }

  void drain(const auto& take) {
    for (const Node block : met_) take(block, std::exchange(sums_[block], 0));
    met_.clear();
  }

 private:
  std::vector<double> sums_;
  std::vector<Node> met_;
};

struct Level {
  BlockGraph blocks;
  std::vector<Node> parents{};  // by block: the one that holds it at the next level
};

class Hierarchy {
 public:
  Hierarchy(const Graph& graph, std::span<const double> reaches)
      : rows_(adjacency(graph)),
        reaches_(reaches),
        block_of_(graph.nodes),
        trust_(rows_.targets.size()) {
    std::iota(block_of_.begin(), block_of_.end(), 0);
    find_trust();
  }

  std::vector<Level> levels(Stream stream, const Workers& workers) {
    std::vector<Level> all;
    Draws draws(stream);
    for (double widest = 1;;) {
      workers.throw_if_stopped();
      Level& level = all.emplace_back(Level{contracted(widest)});
      widest *= 2;
      if (widest > rows_.nodes() / kFewestBlocks) return all;
      level.parents = communities(level.blocks, widest, draws);
      for (Node& block : block_of_) block = level.parents[block];
    }
  }

 private:
  // A link in no triangle is more likely to be one of the few long ones.
  void find_trust() {
    for (Node u = 0; u < rows_.nodes(); ++u) {
      for (Count place = rows_.offsets[u]; place < rows_.offsets[u + 1]; ++place) {
        auto few = rows_.neighbours(u);
        auto many = rows_.neighbours(rows_.targets[place]);
        if (few.size() > many.size()) std::swap(few, many);
        const auto shared =
            std::ranges::count_if(few, [&](Node v) { return std::ranges::binary_search(many, v); });
        trust_[place] = kLeastTrust + static_cast<float>(shared) / static_cast<float>(few.size());
      }
    }
  }

  // A link pulls only as far as the blocks are wider than its ends' reach.
  BlockGraph contracted(double widest) const {
    BlockGraph blocks{std::vector<Node>(std::ranges::max(block_of_) + 1)};
    std::vector<Node> nodes(rows_.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    std::ranges::stable_sort(nodes, {}, [&](Node v) { return block_of_[v]; });
    Tally tally(blocks.size());
    for (Count i = 0; i < nodes.size(); ++i) {
      const Node u = nodes[i];
      const Node own = block_of_[u];
      ++blocks.widths[own];
      for (Count place = rows_.offsets[u]; place < rows_.offsets[u + 1]; ++place) {
        const Node v = rows_.targets[place];
        if (block_of_[v] != own)
          tally.add(block_of_[v], trust_[place] / (1 + reaches_[u] * reaches_[v] / (2 * widest)));
      }
      if (i + 1 < nodes.size() && block_of_[nodes[i + 1]] == own) continue;
      tally.drain([&](Node other, double weight) {
        blocks.all.push_back({other, static_cast<float>(weight)});
      });
      std::stable_sort(blocks.all.begin() + static_cast<long>(blocks.offsets.back()),
                       blocks.all.end(), [](auto a, auto b) { return a.weight > b.weight; });
      blocks.offsets.push_back(blocks.all.size());
    }
    return blocks;
  }

  // Each block in turn joins the community that pulls it most beyond chance, if that has room.
  static std::vector<Node> communities(const BlockGraph& blocks, double widest, Draws& draws) {
    constexpr int kPasses = 4;
    std::vector<Node> home(blocks.size());
    std::iota(home.begin(), home.end(), 0);
    std::vector<Node> turns = home;
    for (Count i = 1; i < turns.size(); ++i) std::swap(turns[i], turns[draws.below(i + 1)]);
    std::vector<Node> widths = blocks.widths;
    std::vector<double> own_pull(blocks.size());
    for (Node b = 0; b < blocks.size(); ++b) {
      for (const auto [other, weight] : blocks.pulls(b)) own_pull[b] += weight;
    }
    std::vector<double> pulls = own_pull;
    const double total = std::accumulate(pulls.begin(), pulls.end(), 0.0);
    Tally tally(blocks.size());
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const Node b : turns) {
        widths[home[b]] -= blocks.widths[b];
        pulls[home[b]] -= own_pull[b];
        for (const auto [other, weight] : blocks.pulls(b)) tally.add(home[other], weight);
        double most = 0;
        tally.drain([&](Node community, double weight) {
          const double gain = weight - own_pull[b] * pulls[community] / total;
          if (gain > most && widths[community] + blocks.widths[b] <= widest)
            most = gain, home[b] = community;
        });
        widths[home[b]] += blocks.widths[b];
        pulls[home[b]] += own_pull[b];
      }
    }
    std::vector<Node> numbers(blocks.size(), kMaxNodes);
    for (Node count = 0; Node & community : home) {
      if (numbers[community] == kMaxNodes) numbers[community] = count++;
      community = numbers[community];
    }
    return home;
  }

  Adjacency rows_;
  std::span<const double> reaches_;
  std::vector<Node> block_of_;
  std::vector<float> trust_;  // by place in the rows
};

}  // namespace

std::vector<Node> ring_order(const Graph& graph, std::span<const double> reaches, Stream stream,
                             const Workers& workers) {
  const std::vector<Level> levels = Hierarchy(graph, reaches).levels(stream, workers);
  std::vector<Node> order;
  for (const Level& level : levels | std::views::reverse) {
    std::vector<Node> rank(order.size());
    for (Node i = 0; i < order.size(); ++i) rank[order[i]] = i;
    order.resize(level.blocks.size());
    std::iota(order.begin(), order.end(), 0);
    if (!level.parents.empty())
      std::ranges::stable_sort(order, {}, [&](Node b) { return rank[level.parents[b]]; });
    // Each level may take about the same time.
    arrange(level.blocks, order,
            kSpanOfNodes * 2 * graph.edges.size() / (level.blocks.all.size() + 1) + 2, workers);
  }
  return order;
}

}  // namespace netfray::circle
