#include "backend/paths/neighbourhoods.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "backend/batching.hpp"
#include "compute/rounds.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray::paths {
namespace {

// About how many arcs can be scanned in the time that finding one edge takes.
constexpr Count kLookUpCost = 64;

// Cuts the centres into runs whose neighbourhoods hold about `arcs` arcs at most, or are single.
std::vector<Node> cut_into_runs(const Adjacency& members, NodeRange centres, Count arcs) {
  std::vector<Node> cuts{centres.begin};
  Count held = 0;
  for (Node centre = centres.begin; centre < centres.end; ++centre) {
    if (held >= arcs) {
      cuts.push_back(centre);
      held = 0;
    }
    const Node degree = members.degree(centre);
    for (const Node v : members.neighbours(centre)) held += std::min(degree, members.degree(v));
  }
  cuts.push_back(centres.end);
  return cuts;
}

// Cuts the neighbourhoods out as parts for reach().
std::vector<double> closeness_of_cut_outs(const Backend& backend, const Neighbourhoods& around,
                                          const std::vector<double>& masses, Decay decay,
                                          NodeRange centres) {
  const Adjacency& members = around.members;
  // A run should fit a core's cache, or fill a GPU.
  const std::vector<Node> cuts = cut_into_runs(members, centres, backend.gpu ? 1 << 22 : 1 << 15);
  const Count first = members.offsets[centres.begin];
  std::vector<double> by_place(members.offsets[centres.end] - first);
  const Parts empty{.decay = decay, .directed = around.subgraphs.graph().directed};
  one_call_at_a_time(backend).for_each_with(cuts.size() - 1, [&]() -> Workers::Task {
    return [&, cutter = Cutter(around), parts = Parts(empty)](std::size_t run) mutable {
      parts.clear();
      std::vector<Count> places;
      for (Node centre = cuts[run]; centre < cuts[run + 1]; ++centre) {
        if (members.degree(centre) < 2) continue;
        for (const Node i : append_components(cutter.around(centre), Numbering::kept, parts)) {
          places.push_back(members.offsets[centre] + i);
          parts.masses.push_back(masses[places.back()]);
        }
      }
      const std::vector<Reach> sums = reach(backend, parts);
      for (Node i = 0; i < places.size(); ++i) by_place[places[i] - first] = sums[i].closeness;
    };
  });
  return by_place;
}

// Joins what find(range of nodes) gives.
template <class Find>
std::vector<double> in_rounds(const Backend& backend, const Neighbourhoods& around,
                              const Find& find) {
  std::vector<double> all;
  const Count least = backend.gpu_for(Work::weighted) ? 1024 : 64;
  Rounds{around.rows.nodes(), around.seconds, least}.run(
      around.journal,
      [&](Count begin, Count end) {
        return find({static_cast<Node>(begin), static_cast<Node>(end)});
      },
      [&](const std::vector<double>& some) { all.insert(all.end(), some.begin(), some.end()); });
  return all;
}

// By node with a tie, those with a tie that are not its members. Nothing if there are many.
std::optional<Adjacency> few_others(const Adjacency& members) {
  constexpr double kLeastDensity = 0.9;
  constexpr Count kLeastNodes = 32;
  std::vector<Node> tied;
  for (Node v = 0; v < members.nodes(); ++v) {
    if (members.degree(v) > 0) tied.push_back(v);
  }
  if (tied.size() < kLeastNodes ||
      static_cast<double>(members.targets.size()) < kLeastDensity * tied.size() * tied.size())
    return {};
  Adjacency others;
  std::vector<Node> member_of(members.nodes(), kNowhere);
  for (Node centre = 0; centre < members.nodes(); ++centre) {
    for (const Node v : members.neighbours(centre)) member_of[v] = centre;
    if (members.degree(centre) > 0) {
      std::ranges::copy_if(tied, std::back_inserter(others.targets),
                           [&](Node v) { return member_of[v] != centre; });
    }
    others.offsets.push_back(others.targets.size());
  }
  return others;
}

std::vector<double> closeness_in_full(const Backend& backend, const Neighbourhoods& around,
                                      const Adjacency& others, const std::vector<double>& masses,
                                      Decay decay) {
  const Adjacency& members = around.members;
  const Adjacency centres = reversed(members);
  const Arcs in = around.subgraphs.rows(around.step, Subgraphs::Way::in);
  const std::vector<double> by_source = in_rounds(backend, around, [&](NodeRange sources) {
    return cpu::closeness_in(backend.workers,
                             {around.rows, in, members, centres, others, masses, decay}, sources);
  });
  std::vector<Count> next = centres.offsets;
  std::vector<double> by_place;
  by_place.reserve(by_source.size());
  for (const Node member : members.targets) by_place.push_back(by_source[next[member]++]);
  return by_place;
}

}  // namespace

const Arcs& Cutter::around(Node centre) {
  const auto members = all_.members.neighbours(centre);
  for (Node i = 0; i < members.size(); ++i) place_[members[i]] = i;
  inside_.offsets.resize(1);
  inside_.targets.clear();
  inside_.lengths.clear();
  for (const Node v : members) {
    // Scanning a hub's row for each of its neighbours would cost its degree squared.
    if (rows_.degree(v) > kLookUpCost * members.size()) {
      look_up_row(v, members);
    } else {
      filter_row(v);
    }
    inside_.offsets.push_back(inside_.targets.size());
  }
  for (const Node v : members) place_[v] = kNowhere;
  return inside_;
}

void Cutter::filter_row(Node v) {
  Count kept = inside_.targets.size();
  inside_.targets.resize(kept + rows_.degree(v));
  inside_.lengths.resize(kept + rows_.degree(v));
  for (Count arc = rows_.offsets[v]; arc < rows_.offsets[v + 1]; ++arc) {
    const Node target = place_[rows_.targets[arc]];
    inside_.targets[kept] = target;
    inside_.lengths[kept] = rows_.lengths[arc];
    kept += target != kNowhere ? 1 : 0;  // no branch, as none could be predicted
  }
  inside_.targets.resize(kept);
  inside_.lengths.resize(kept);
}

void Cutter::look_up_row(Node v, std::span<const Node> members) {
  std::vector<std::pair<double, Node>> row;
  for (Node i = 0; i < members.size(); ++i) {
    const double length = all_.subgraphs.length(v, members[i], all_.step);
    if (length > 0) row.emplace_back(length, i);
  }
  std::ranges::sort(row);
  for (const auto& [length, target] : row) {
    inside_.targets.push_back(target);
    inside_.lengths.push_back(length);
  }
}

std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around,
                                            const std::vector<double>& masses, Decay decay) {
  if constexpr (gpu::kBuilt) {
    const Count nodes = around.rows.nodes();
    const Count arcs = around.rows.targets.size();
    if (backend.gpu_for(Work::weighted) && !around.subgraphs.graph().directed &&
        arcs >= nodes * nodes / 5 && arcs <= std::numeric_limits<Node>::max()) {
      const std::vector<Reach> sums =
          gpu::reach_in_neighbourhoods(*backend.gpu, backend.workers, around.rows, masses, decay);
      std::vector<double> by_place(sums.size());
      std::ranges::transform(sums, by_place.begin(), &Reach::closeness);
      return by_place;
    }
  }
  if (!backend.gpu_for(Work::weighted)) {
    if (const std::optional<Adjacency> others = few_others(around.members))
      return closeness_in_full(backend, around, *others, masses, decay);
  }
  return in_rounds(backend, around, [&](NodeRange centres) {
    return closeness_of_cut_outs(backend, around, masses, decay, centres);
  });
}

std::vector<NodeTriangles> triangles_at_nodes(const Ties& ties,
                                              std::span<const TieTriangles> on_ties,
                                              bool directed) {
  std::vector<NodeTriangles> nodes(ties.nodes());
  for (Node u = 0; u < ties.nodes(); ++u) {
    for (Count place = ties.offsets[u]; place < ties.offsets[u + 1]; ++place) {
      for (const Node end : {u, ties.targets[place]}) {
        nodes[end].count += on_ties[place].count;
        nodes[end].clustering += ties.strengths[place] * on_ties[place].strength;
      }
    }
  }
  // Each triangle came by two ties. Two arcs could be closed by a third either way.
  for (Node v = 0; v < ties.nodes(); ++v) {
    nodes[v].count /= 2;
    nodes[v].clustering /= std::max(ties.pairs[v], 1.0) * (directed ? 2 : 1);
  }
  return nodes;
}

}  // namespace netfray::paths
