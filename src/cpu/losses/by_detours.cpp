// A search from one member of a block stands for all the nodes behind it, and each member that it
// reaches for all those behind that.

#include <algorithm>
#include <memory>

#include "compute/detours.hpp"
#include "compute/thread_sums.hpp"
#include "compute/tree_graph.hpp"
#include "core/rounds.hpp"
#include "cpu/losses/blocks.hpp"

namespace netfray::cpu::losses {
namespace {

// One thread's scratch for a block.
class BlockLosses {
 public:
  BlockLosses(const Block& block, bool links, std::span<const Wide> inverse)
      : block_(block),
        inverse_(inverse),
        rows_(block.part.graph, {}),
        graph_(rows_.view(paths::TreeSum::losses, links)),
        memory_(paths::Detours::bytes(graph_)),
        detours_(graph_, {memory_.data(), graph_.nodes}),
        starts_(Count{graph_.nodes} + 1) {}

  bool is_for(const Block& block) const { return &block == &block_; }

  void add_source(Node source, std::vector<Wide>& lost, const Workers& workers) {
    detours_.grow(source);
    list_targets(block_.behind[source]);
    const std::vector<Count>& items = block_.part.items;
    if (!graph_.links) {
      for (const auto [distance, nodes] : targets_)
        lost[items[source]] += inverse_[distance] * nodes;
    }
    for (Node root = 1; root < detours_.size(); ++root) {
      const Node item = detours_.item(root);
      if (item == paths::Detours::kNoItem) continue;
      if (root % 1024 == 0) workers.throw_if_stopped();
      Wide loss = 0;
      detours_.search(root, [&](Node begin, Node end, double delay) {
        if (delay == 0) return;
        loss += starts_[end].closeness - starts_[begin].closeness;
        if (delay < paths::kFar) loss -= closeness(begin, end, static_cast<Node>(delay));
      });
      lost[items[item]] += loss;
    }
  }

 private:
  struct Target {
    Node distance;
    Node nodes;
  };
  struct Start {
    Wide closeness = 0;  // of the targets before it
    Count target = 0;
  };

  void list_targets(const Layers& sources) {
    worth_.start(inverse_, sources);
    targets_.clear();
    farthest_ = 0;
    for (Node place = 1; place < detours_.size(); ++place) {
      auto distance = static_cast<Node>(detours_.distance(place));
      for (const Node nodes : block_.behind[detours_.node(place)])
        targets_.push_back({distance++, nodes});
      farthest_ = std::max(farthest_, distance);
      starts_[place + 1].target = targets_.size();
    }
    for (Node place = 1; place < detours_.size(); ++place)
      starts_[place + 1].closeness = starts_[place].closeness + closeness(place, place + 1, 0);
  }

  // Between the sources and the targets of these places, if those were so much further away.
  Wide closeness(Node begin, Node end, Node delay) {
    const Wide* const worth = worth_.below(farthest_ + delay) + delay;
    Wide sum = 0;
    for (Count t = starts_[begin].target; t < starts_[end].target; ++t)
      sum += worth[targets_[t].distance] * targets_[t].nodes;
    return sum;
  }

  const Block& block_;
  std::span<const Wide> inverse_;
  paths::TreeRows rows_;
  paths::TreeGraph graph_;
  std::vector<std::byte> memory_;
  paths::Detours detours_;
  Worth worth_;
  std::vector<Target> targets_;
  std::vector<Start> starts_;  ///< by place
  Node farthest_ = 0;          ///< beyond every target
};

}  // namespace

void add_by_detours(std::span<const Block> blocks, const Ledger& ledger, double seconds,
                    const Journal& journal) {
  std::vector<std::pair<const Block*, Node>> sources;
  for (const Block& block : blocks) {
    for (Node v = 0; v < block.part.graph.nodes; ++v) sources.emplace_back(&block, v);
  }
  const auto from_sources = [&](Count begin, Count end) {
    ThreadSums shares(ledger.lost.size());
    ledger.workers.for_each_with(end - begin, [&]() -> Workers::Task {
      return [&, &lost = shares.add(), own = std::shared_ptr<BlockLosses>()](Count i) mutable {
        const auto [block, source] = sources[begin + i];
        if (!own || !own->is_for(*block))
          own = std::make_shared<BlockLosses>(*block, ledger.links, ledger.inverse);
        own->add_source(source, lost, ledger.workers);
      };
    });
    return shares.total();
  };
  Rounds{sources.size(), seconds, ledger.workers.threads()}.run(
      journal, from_sources, [&](const std::vector<Wide>& part) {
        std::ranges::transform(ledger.lost, part, ledger.lost.begin(), std::plus());
      });
}

}  // namespace netfray::cpu::losses
