#include "processes/reinforcement.hpp"

#include <algorithm>
#include <map>

#include "backend/paths/gains.hpp"
#include "compute/betweenness.hpp"
#include "compute/rounds.hpp"
#include "compute/ties.hpp"
#include "core/random.hpp"

namespace netfray {
namespace {

bool may_tie(double gain, double best) { return gain > 0 && gain >= best * (1 - kTieTolerance); }

AddedLink best_among(std::span<const AddedLink> links, const Seed& seed) {
  double most = 0;
  for (const AddedLink& added : links) most = std::max(most, added.gain);
  const Stream ties = seed.stream(Purpose::tie_breaks);
  std::pair<Count, double> highest;
  AddedLink best;
  for (const AddedLink& added : links) {
    if (!may_tie(added.gain, most)) continue;
    const auto [u, v] = added.link.ends;
    if (const std::pair rank(random_key(ties, Count{u} << 32 | v), added.gain); rank > highest)
      highest = rank, best = added;
  }
  return best;
}

// Lists of about so many candidates share the searches from the sources.
AddedLink best_by_trees(const Backend& backend, const Graph& graph, const Candidates& candidates,
                        const Seed& seed, const Journal& journal) {
  constexpr Count kTogether = 1 << 14;
  const double all = std::max(candidates.count(graph), 1.0);
  std::vector<AddedLink> leaders;
  double done = 0;
  for (Node head = 0; head < graph.nodes;) {
    std::vector<NewLink> links;
    for (; head < graph.nodes && links.size() < kTogether; ++head) {
      backend.workers.throw_if_stopped();
      std::ranges::copy(candidates.into(graph, head), std::back_inserter(links));
    }
    const double share = static_cast<double>(links.size()) / all;
    const std::vector<double> gains =
        paths::link_gains(backend, graph, links, part_of(journal, done, done + share));
    done += share;
    std::vector<AddedLink> tried(links.size());
    for (Count l = 0; l < links.size(); ++l) tried[l] = {links[l], gains[l]};
    leaders.push_back(best_among(tried, seed));
  }
  return best_among(leaders, seed);
}

// Branch and bound over clusters of tails: one is split only while a link from all of it at once
// would gain as much as the best link known.
class ClusterSearch {
 public:
  ClusterSearch(const Backend& backend, const Graph& graph, const Seed& seed)
      : graph_(graph), seed_(seed), gains_(backend, graph), tails_(graph.nodes) {
    const std::vector<Node> ranks = cluster_ranks(adjacency(graph), kBranches);
    for (Node v = 0; v < graph.nodes; ++v) tails_[ranks[v]] = v;
  }

  AddedLink run(const Journal& journal) {
    std::vector<Cluster> next = split(tails_, kBranches * kBranches);
    for (double tried = 0; !next.empty(); next = take_likeliest()) {
      for (Count first = 0; first < next.size(); first += kAtOnce) {
        const auto some = std::span(next).subspan(first, std::min(kAtOnce, next.size() - first));
        const auto found = journaled(journal, [&] { return best_from(some); });
        for (Count i = 0; i < some.size(); ++i) note(some[i], found[i]);
        journal.progress(std::min((tried += static_cast<double>(some.size())) / graph_.nodes, 1.0));
      }
    }
    return best_among(leaders_, seed_);
  }

 private:
  using Cluster = std::span<const Node>;
  static constexpr Count kBranches = 4;
  static constexpr Count kAtOnce = 64;

  static std::vector<Cluster> split(Cluster whole, Count size) {
    std::vector<Cluster> parts;
    for (Count first = 0; first < whole.size(); first += size)
      parts.push_back(whole.subspan(first, std::min(size, whole.size() - first)));
    return parts;
  }

  std::vector<AddedLink> best_from(std::span<const Cluster> clusters) const {
    const std::vector<double> gains = gains_.from(clusters);
    std::vector<AddedLink> best;
    std::vector<AddedLink> links(graph_.nodes);
    for (const Cluster cluster : clusters) {
      for (Node u = cluster.front(), v = 0; v < graph_.nodes; ++v) {
        const Edge ends = graph_.directed || u < v ? Edge{u, v} : Edge{v, u};
        links[v] = {{ends}, gains[best.size() * graph_.nodes + v]};
      }
      best.push_back(best_among(links, seed_));
    }
    return best;
  }

  void note(Cluster cluster, const AddedLink& found) {
    if (cluster.size() > 1) {
      open_.emplace(found.gain * (1 + 4 * kTieTolerance), cluster);
      return;
    }
    leaders_.push_back(found);
    most_ = std::max(most_, found.gain);
  }

  std::vector<Cluster> take_likeliest() {
    std::vector<Cluster> parts;
    while (parts.size() < kAtOnce && !open_.empty() && may_tie(open_.begin()->first, most_)) {
      const Cluster whole = open_.extract(open_.begin()).mapped();
      std::ranges::copy(split(whole, whole.size() > kBranches ? kBranches : 1),
                        std::back_inserter(parts));
    }
    return parts;
  }

  const Graph& graph_;
  const Seed& seed_;
  paths::AllHopGains gains_;
  std::vector<Node> tails_;
  std::multimap<double, Cluster, std::greater<>> open_;
  std::vector<AddedLink> leaders_;
  double most_ = 0;
};

}  // namespace

AddedLink best_new_link(const Backend& backend, const Graph& graph, const Candidates& candidates,
                        const Seed& seed, const Journal& journal) {
  if (candidates.all() && paths::AllHopGains::suits(outline_of(graph)))
    return ClusterSearch(backend, graph, seed).run(journal);
  return best_by_trees(backend, graph, candidates, seed, journal);
}

LinkSearchCost link_search_cost(const Outline& outline, bool all, double candidates) {
  using paths::AllHopGains;
  if (all && AllHopGains::suits(outline))
    return {0.5 * outline.nodes * AllHopGains::seconds(outline), Work::distances,
            AllHopGains::bytes(outline)};
  return {paths::link_gain_seconds(outline, candidates), Work::trees,
          paths::link_gain_bytes(outline)};
}

void add_link(Graph& graph, const NewLink& link) {
  graph.edges.push_back(link.ends);
  if (graph.weighted()) graph.weights.push_back(link.weight);
  sort_edges(graph);
}

}  // namespace netfray
