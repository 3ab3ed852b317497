#include <map>
#include <mutex>

#include "compute/tree_sums.hpp"
#include "cpu/cpu.hpp"

namespace netfray::cpu {
namespace {

// Adds the sums of the groups of sources in their order, in whatever order they come.
class OrderedTotal {
 public:
  explicit OrderedTotal(std::vector<double>& total) : total_(total) {}

  void add(Count group, std::vector<double> sums) {
    const std::scoped_lock lock(mutex_);
    early_.emplace(group, std::move(sums));
    for (; early_.contains(next_); ++next_) {
      std::ranges::transform(total_, early_.extract(next_).mapped(), total_.begin(), std::plus());
    }
  }

 private:
  std::vector<double>& total_;
  std::mutex mutex_;
  std::map<Count, std::vector<double>> early_;
  Count next_ = 0;
};

template <class Terms>
void add_terms(const Workers& workers, const paths::TreeGraph& graph,
               std::span<const paths::TreeSource> sources, std::vector<double>& sums) {
  constexpr Count kArcsBetweenStops = 1 << 22;
  struct Worker {
    explicit Worker(const paths::TreeGraph& of)
        : memory(Terms::bytes(of)), terms(of, {memory.data(), of.nodes}) {}
    std::vector<std::byte> memory;
    Terms terms;
  };
  OrderedTotal total(sums);
  const Count groups = (sources.size() + paths::kSourcesPerSum - 1) / paths::kSourcesPerSum;
  workers.for_each_with(groups, [&]() -> Workers::Task {
    return [&, worker = std::make_shared<Worker>(graph)](std::size_t group) {
      std::vector<double> own(sums.size());
      const Count end = std::min<Count>(sources.size(), (group + 1) * paths::kSourcesPerSum);
      for (Count s = group * paths::kSourcesPerSum; s < end;) {
        workers.throw_if_stopped();
        if (worker->terms.add(sources[s], own.data(), kArcsBetweenStops)) ++s;
      }
      total.add(group, std::move(own));
    };
  });
}

}  // namespace

std::vector<double> add_trees(const Workers& workers, const paths::TreeCall& call) {
  std::vector sums(call.sums.begin(), call.sums.end());
  paths::with_terms(call.graph.sum, [&]<class Terms>(std::type_identity<Terms>) {
    add_terms<Terms>(workers, call.graph, call.sources, sums);
  });
  return sums;
}

}  // namespace netfray::cpu
