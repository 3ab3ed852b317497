#include <atomic>

#include "compute/thread_sums.hpp"
#include "cpu/cpu.hpp"
#include "cpu/swept_lanes.hpp"
#include "cpu/vectors.hpp"

namespace netfray::cpu {
namespace {

using paths::SourceRun;

template <class Set, class Team = SweptLanes<Set::kWidth>>
std::vector<paths::Reach> sweep_distances(const Workers& workers, const paths::SweptReach& asked) {
  const std::span runs = asked.batches;
  std::vector<paths::Reach> found(asked.in_giant.size());
  workers.for_each_with(runs.size(), [&]() -> Workers::Task {
    std::vector<Team> slots(paths::DistanceSweep<Team>::slots(asked.hierarchy));
    return [&, scratch = std::move(slots)](std::size_t i) mutable {
      Set::run([&](Set) {
        const auto batch = paths::SweptBatch<Team>::of(runs[i]);
        paths::ReachSums<Team> sums;
        sums.add(asked, batch, {scratch.data()}, batch.root, sums.end(asked, batch));
        const auto [closeness, distances, farthest] = sums;
        for (Node v = batch.first, lane = 0; v < batch.end; ++v, ++lane)
          found[v] = finished(asked, v, {closeness[lane], distances[lane], farthest[lane]});
      });
    };
  });
  return found;
}

template <class Set, class Team = SweptLanes<Set::kWidth>>
std::optional<std::vector<Wide>> sweep_pairs(const Workers& workers, const paths::SweptPairs& asked,
                                             std::span<const SourceRun> runs) {
  const Node largest = std::ranges::max(runs, {}, &SourceRun::nodes).nodes;
  ThreadSums shares(asked.places());
  std::atomic<bool> overflowed = false;
  workers.for_each_with(runs.size(), [&]() -> Workers::Task {
    std::vector<Team> slots(paths::PairSweep<Team>::slots(asked.hierarchy, largest));
    return [&, sums = shares.add().data(), scratch = std::move(slots)](std::size_t i) mutable {
      if (overflowed) return;
      Set::run([&](Set) {
        const auto batch = paths::SweptBatch<Team>::of(runs[i]);
        const Team weights = Team::from([&](Node lane) {
          return batch.first + lane < batch.end ? asked.weights[batch.first + lane] : 0;
        });
        paths::PairSweep<Team>(asked, batch, weights, {scratch.data()})
            .run([&](Count place, double pairs) {
              if (pairs < kPairLimit) {
                sums[place] += fixed_pairs(pairs);
              } else {
                overflowed = true;
              }
            });
      });
    };
  });
  if (overflowed) return {};
  return shares.total();
}

}  // namespace

std::vector<paths::Reach> reach(const Workers& workers, const paths::SweptReach& asked) {
  return with_vectors(usable_vectors(),
                      [&]<class Set>(Set) { return sweep_distances<Set>(workers, asked); });
}

std::optional<std::vector<Wide>> sum_pairs(const Workers& workers, const paths::SweptPairs& asked,
                                           std::span<const SourceRun> batches) {
  return with_vectors(usable_vectors(),
                      [&]<class Set>(Set) { return sweep_pairs<Set>(workers, asked, batches); });
}

}  // namespace netfray::cpu
