// From any node, the distances into a chain are two ranges, which begin at its ends and meet at
// half the length of the round trip through it. So it is enough to count ends and round trips. As
// the source moves along a chain of its own, the round trip grows, stays level and shrinks, which
// is three ranges again. A pair of chains thus costs a few additions, however long they are.

#include "cpu/counting/chains.hpp"

#include <list>
#include <mutex>
#include <numeric>

#include "cpu/swept_lanes.hpp"

namespace netfray::cpu::counting {
namespace {

constexpr unsigned kChainsAtOnce = paths::kSweptSources / 2;

// The nodes of another degree than 2, and the chains between them.
struct Junctions {
  Junctions(const Adjacency& graph, std::span<const Node> members, std::span<Node> labels) {
    std::vector<Node> names;
    for (const Node v : members) {
      labels[v] = names.size();
      if (graph.degree(v) != 2) names.push_back(v);
    }
    std::vector<Edge> ends;
    for (const Node start : names) {
      for (const Node second : graph.neighbours(start)) {
        Node before = start;
        Node v = second;
        Node length = 1;
        for (; graph.degree(v) == 2; ++length)
          before = std::exchange(v, graph.neighbours(v)[graph.neighbours(v)[0] == before ? 1 : 0]);
        if (length > 1 && Edge{start, second} < Edge{v, before})
          chains.push_back({labels[start], labels[v], length});
        if (v == start) continue;
        ends.push_back({labels[start], labels[v]});
        rows.targets.push_back(labels[v]);
        rows.lengths.push_back(length);
      }
      rows.offsets.push_back(rows.targets.size());
    }
    links = adjacency(make_graph(names.size(), std::move(ends)));
  }

  paths::Arcs rows;
  Adjacency links;            // each once
  std::vector<Chain> chains;  // those with a node inside
};

// Distances to the insides of chains. Counts may pass below 0 on the way, and wrap.
struct Ranges {
  explicit Ranges(Count size) : ends(size), round_trips(size) {}

  Pairs by_distance() const {
    Pairs pairs(ends.size() + 1);
    for (Count d = 0; d < ends.size(); ++d) {
      pairs[d + 1] += ends[d];
      pairs[d / 2 + 1] -= round_trips[d];
      pairs[(d + 1) / 2] -= round_trips[d];
    }
    std::partial_sum(pairs.begin(), pairs.end(), pairs.begin());
    return pairs;
  }

  Pairs ends;
  Pairs round_trips;
};

// One thread's counts.
class ChainCounts {
 public:
  explicit ChainCounts(const Chains& component)
      : view_(component.junctions.view()),
        chains_(component.chains),
        chain_ends_(view_.at.size()),
        distances_(view_.at.size()),
        pairs_(Count{3} * component.nodes + 3) {
    for (const Chain& chain : chains_) ++chain_ends_[chain.from], ++chain_ends_[chain.to];
  }

  template <class Team>
  void from_junctions(Node first, paths::Slots<Team> scratch) {
    const Node lanes = std::min<Count>(paths::kSweptSources, distances_.size() - first);
    find_distances(scratch, [&](Node lane) { return first + std::min(lane, lanes - 1); });
    for (Node v = 0; v < distances_.size(); ++v) {
      for (Node lane = 0; lane < lanes; ++lane) {
        const Node d = distances_[v][lane];
        pairs_[d] += 1;
        from_junctions_.ends[d] += chain_ends_[v];
        from_ends_.ends[d] += Count{chain_ends_[v]} * chain_ends_[first + lane];
      }
    }
    for (const Chain& target : chains_) {
      for (Node lane = 0; lane < lanes; ++lane) {
        const Node trip = round_trip(target, lane);
        from_junctions_.round_trips[trip] += 1;
        from_ends_.round_trips[trip] += chain_ends_[first + lane];
      }
    }
  }

  template <class Team>
  void from_chains(std::span<const Chain> sources, paths::Slots<Team> scratch) {
    std::array<Chain, kChainsAtOnce> own;
    own.fill(sources.back());
    std::ranges::copy(sources, own.begin());
    find_distances(scratch, [&](Node lane) {
      return lane < kChainsAtOnce ? own[lane].from : own[lane - kChainsAtOnce].to;
    });
    std::array<Node, kChainsAtOnce> lengths;
    std::ranges::transform(own, lengths.begin(), &Chain::length);
    for (const Chain& target : chains_) add_round_trips(lengths, sources.size(), target);
    for (Node lane = 0; lane < sources.size(); ++lane)
      count_within(lengths[lane], distances_[own[lane].to][lane]);
  }

  // May end in zeros.
  void add_to(Pairs& total) {
    for (Count trip = 2; trip < slopes_.size(); ++trip) {
      slopes_[trip] += slopes_[trip - 2];
      from_chains_.round_trips[trip] += slopes_[trip];
    }
    const Pairs chain_to_end = from_ends_.by_distance();
    for (Count d = 0; d < pairs_.size(); ++d) from_chains_.ends[d] += chain_to_end[d];
    const Pairs junction_to_chain = from_junctions_.by_distance();
    const Pairs chain_to_chain = from_chains_.by_distance();
    total.resize(pairs_.size());
    for (Count d = 1; d < pairs_.size(); ++d)
      total[d] += pairs_[d] + 2 * junction_to_chain[d] + chain_to_chain[d];
  }

 private:
  using Row = std::array<Node, paths::kSweptSources>;

  template <class Team, class Source>
  void find_distances(paths::Slots<Team> scratch, const Source& source) {
    paths::SweptBatch<Team> batch{Team::from(source), 0, source(0), 0};
    for (Node lane = 0; lane < paths::kSweptSources; ++lane) {
      batch.first = std::min(batch.first, source(lane));
      batch.end = std::max(batch.end, source(lane) + 1);
    }
    paths::DistanceSweep<Team> sweep(view_, batch, scratch);
    sweep.climb();
    for (Node v = 0; v < distances_.size(); ++v) sweep.descend(v).store_whole(distances_[v]);
  }

  Node round_trip(const Chain& target, Node lane) const {
    return distances_[target.from][lane] + distances_[target.to][lane] + target.length;
  }

  // Up to `turn` nodes into its chain, a source reaches a junction by the chain's first end.
  void add_round_trips(const std::array<Node, kChainsAtOnce>& lengths, Node lanes,
                       const Chain& target) {
    const Row& a = distances_[target.from];
    const Row& b = distances_[target.to];
    std::array<Node, kChainsAtOnce> first, last, rising, falling, level;
#pragma GCC unroll 1  // or GCC would unroll the loop instead of vectorizing it
    for (Node i = 0; i < kChainsAtOnce; ++i) {
      const Node j = i + kChainsAtOnce;
      const auto turn = [&](const Row& to) {
        return std::min((lengths[i] + to[j] - to[i]) / 2, lengths[i] - 1);
      };
      first[i] = round_trip(target, i) + 2;
      last[i] = round_trip(target, j) + 2;
      rising[i] = std::min(turn(a), turn(b));
      falling[i] = lengths[i] - 1 - std::max(turn(a), turn(b));
      level[i] = lengths[i] + target.length + std::min(a[i] + b[j], a[j] + b[i]);
    }
    for (Node i = 0; i < lanes; ++i) {
      ++slopes_[first[i]];
      --slopes_[first[i] + 2 * rising[i]];
      ++slopes_[last[i]];
      --slopes_[last[i] + 2 * falling[i]];
      from_chains_.round_trips[level[i]] += lengths[i] - 1 - rising[i] - falling[i];
    }
  }

  // A chain was taken for a target of its own nodes, as if they had to leave it first.
  void count_within(Node length, Node between_ends) {
    for (Node i = 1; i < length; ++i) {
      const Node to_first = std::min(i, length - i + between_ends);
      const Node to_last = std::min(length - i, i + between_ends);
      --from_chains_.ends[to_first];
      --from_chains_.ends[to_last];
      --from_chains_.round_trips[to_first + to_last + length];
      pairs_[to_first] += Count{2} * (length - 1 - i);
    }
  }

  paths::HierarchyView view_;
  std::span<const Chain> chains_;
  std::vector<Node> chain_ends_;  ///< by junction
  std::vector<Row> distances_;    ///< by junction, from the present sources
  Pairs pairs_;
  Ranges from_junctions_{pairs_.size()};
  Ranges from_ends_{pairs_.size()};  ///< from each junction once for each chain that ends there
  Ranges from_chains_{pairs_.size()};
  Pairs slopes_ = Pairs(pairs_.size());  ///< differences of round trips, two apart
};

// A search shares less work the deeper it goes, down to about a nanosecond for each pair of nodes.
bool is_worth_it(const Adjacency& graph, std::span<const Node> members, Node depth) {
  constexpr double kNanosecondsPerPairOfChains = 6;
  double chains = 0;
  for (const Node v : members) chains += graph.degree(v) == 2 ? 0 : graph.degree(v) / 2.0;
  const double share = chains / static_cast<double>(members.size());
  return kNanosecondsPerPairOfChains * share * share < std::min(depth / 256.0, 1.0) &&
         members.size() < std::numeric_limits<std::int32_t>::max() / 3;
}

}  // namespace

std::optional<Chains> find_chains(const Adjacency& graph, std::span<const Node> members, Node depth,
                                  std::span<Node> labels, const Workers& workers) {
  if (!is_worth_it(graph, members, depth)) return {};
  Junctions found(graph, members, labels);
  const auto nodes = static_cast<Node>(members.size());
  std::optional<paths::Elimination> forest =
      paths::eliminate(found.links, 0.1 * nodes * nodes, workers);
  if (!forest || found.links.nodes() < 2) return {};
  for (Chain& chain : found.chains)
    chain = {forest->numbers[chain.from], forest->numbers[chain.to], chain.length};
  std::ranges::sort(found.chains, {}, &Chain::from);
  return Chains{nodes,
                {std::move(*forest), found.rows, found.rows.lengths, false, workers},
                std::move(found.chains)};
}

Pairs count_pairs(const Chains& component, const ThreadSlots& slots, double weight) {
  const std::span chains = component.chains;
  const paths::HierarchyView view = component.junctions.view();
  const Count count = view.at.size();
  const Count of_chains = (chains.size() + kChainsAtOnce - 1) / kChainsAtOnce;
  const Count batches = of_chains + (count + paths::kSweptSources - 1) / paths::kSweptSources;
  std::list<ChainCounts> shares;
  std::mutex mutex;
  with_vectors(slots.vectors, [&]<class Set>(Set) {
    using Team = SweptLanes<Set::kWidth>;
    slots.for_each_in_slot(batches, [&]() -> Workers::Task {
      const std::scoped_lock lock(mutex);
      ChainCounts& own = shares.emplace_back(component);
      std::vector<Team> memory(paths::DistanceSweep<Team>::slots(view));
      return [&, scratch = std::move(memory)](std::size_t b) mutable {
        Set::run([&](Set) {
          if (b >= of_chains)
            return own.from_junctions<Team>((b - of_chains) * paths::kSweptSources,
                                            {scratch.data()});
          const auto rest = chains.subspan(b * kChainsAtOnce);
          own.from_chains<Team>(rest.first(std::min<Count>(rest.size(), kChainsAtOnce)),
                                {scratch.data()});
        });
        slots.add_progress(weight / static_cast<double>(batches));
      };
    });
  });
  Pairs pairs;
  for (ChainCounts& share : shares) share.add_to(pairs);
  return pairs;
}

}  // namespace netfray::cpu::counting
