// Where each node is tied to nearly all others, a neighbourhood is the whole graph but for a few
// nodes. So a source is searched from once, and in each neighbourhood only the nodes are found
// again whose paths led through those few.

#include <algorithm>
#include <queue>

#include "cpu/cpu.hpp"

namespace netfray::cpu {
namespace {

using paths::kFar;

// One thread's scratch.
class RepairedSearch {
 public:
  explicit RepairedSearch(const paths::FullNeighbourhoods& all)
      : all_(all),
        whole_(all.out.nodes(), kFar),
        distances_(whole_),
        direct_(whole_),
        shares_(whole_.size()),
        parent_(whole_.size()),
        children_(whole_.size()) {}

  void search(Node source) {
    for (const Node v : reached_)
      whole_[v] = distances_[v] = direct_[v] = kFar, shares_[v] = 0, children_[v].clear();
    reached_.clear();
    const paths::Arcs& out = all_.out;
    for (Count arc = out.offsets[source]; arc < out.offsets[source + 1]; ++arc)
      direct_[out.targets[arc]] = out.lengths[arc];
    nearest_ = out.degree(source) > 0 ? out.lengths[out.offsets[source]] : kFar;
    for (queue_.emplace(whole_[source] = 0, source); !queue_.empty();) {
      const auto [distance, v] = queue_.top();
      queue_.pop();
      if (distance > whole_[v]) continue;
      reached_.push_back(v);
      shares_[v] = share(1, distances_[v] = distance, all_.decay);
      if (v != source) children_[parent_[v]].push_back(v);
      for (Count arc = out.offsets[v]; arc < out.offsets[v + 1]; ++arc) {
        const Node u = out.targets[arc];
        if (distance + out.lengths[arc] >= whole_[u]) continue;
        parent_[u] = v;
        queue_.emplace(whole_[u] = distance + out.lengths[arc], u);
      }
    }
  }

  double closeness_around(Node centre) {
    const std::span<const Node> gone = all_.others.neighbours(centre);
    moved_.assign(gone.begin(), gone.end());
    for (const Node v : gone) distances_[v] = kFar;
    for (Count i = 0; i < moved_.size(); ++i) {
      for (const Node child : children_[moved_[i]]) {
        if (std::exchange(distances_[child], kFar) < kFar) moved_.push_back(child);
      }
    }
    for (bool fell = true; std::exchange(fell, false);) {
      for (const Node v : std::span(moved_).subspan(gone.size())) fell |= pull(v);
    }
    for (const Node v : moved_) shares_[v] = share(1, distances_[v], all_.decay);
    const double sum = add_shares(centre);
    for (const Node v : moved_) shares_[v] = share(1, distances_[v] = whole_[v], all_.decay);
    return sum;
  }

 private:
  double add_shares(Node centre) const {
    double sum = 0;
    const Adjacency& members = all_.members;
    for (Count place = members.offsets[centre]; place < members.offsets[centre + 1]; ++place) {
      const Node v = members.targets[place];
      const double mass = all_.masses[place];
      // A mass over a distance does not round as the mass times its inverse would.
      const bool divides = all_.decay == paths::Decay::inverse && mass != 1;
      sum += divides ? share(mass, distances_[v], all_.decay) : mass * shares_[v];
    }
    return sum;
  }

  // Any path but the direct arc is at least the source's shortest arc plus its own last.
  bool pull(Node v) {
    const paths::Arcs& in = all_.in;
    double best = std::min(distances_[v], direct_[v]);
    for (Count arc = in.offsets[v], end = in.offsets[v + 1];
         arc < end && nearest_ + in.lengths[arc] < best; ++arc)
      best = std::min(best, distances_[in.targets[arc]] + in.lengths[arc]);
    return best < std::exchange(distances_[v], best);
  }

  using Entry = std::pair<double, Node>;

  const paths::FullNeighbourhoods& all_;
  std::vector<double> whole_;      ///< the distances in the whole graph
  std::vector<double> distances_;  ///< and in the present neighbourhood
  std::vector<double> direct_;     ///< the lengths of the source's arcs
  std::vector<double> shares_;     ///< of a mass of 1 at those distances
  std::vector<Node> parent_;
  std::vector<std::vector<Node>> children_;
  std::vector<Node> reached_;
  std::vector<Node> moved_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  double nearest_ = 0;
};

}  // namespace

std::vector<double> closeness_in(const Workers& workers, const paths::FullNeighbourhoods& all,
                                 paths::NodeRange sources) {
  const Adjacency& centres = all.centres;
  const Count first = centres.offsets[sources.begin];
  std::vector<double> sums(centres.offsets[sources.end] - first);
  workers.for_each_with(sources.end - sources.begin, [&]() -> Workers::Task {
    return [&, search = RepairedSearch(all)](std::size_t i) mutable {
      const Node source = sources.begin + i;
      search.search(source);
      for (Count place = centres.offsets[source]; place < centres.offsets[source + 1]; ++place)
        sums[place - first] = search.closeness_around(centres.targets[place]);
    };
  });
  return sums;
}

}  // namespace netfray::cpu
