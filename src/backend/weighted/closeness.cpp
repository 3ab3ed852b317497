#include <algorithm>
#include <span>
#include <utility>

#include "backend/weighted/subgraphs.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray::weighted {
namespace {

// About how many arcs can be scanned in the time that finding one edge takes.
constexpr Count kLookUpCost = 64;

class Cutter {
 public:
  explicit Cutter(const Neighbourhoods& all)
      : all_(all), rows_(all.rows), place_(rows_.nodes(), kNowhere) {}

  // Node i of the result is the centre's i-th neighbour. Valid until the next call.
  const Arcs& around(Node centre) {
    const auto members = rows_.neighbours(centre);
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

 private:
  void filter_row(Node v) {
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

  void look_up_row(Node v, std::span<const Node> members) {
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

  const Neighbourhoods& all_;
  const Arcs& rows_;
  std::vector<Node> place_;
  Arcs inside_;
};

// Cuts the nodes into runs whose neighbourhoods hold about `arcs` arcs at most, or are single.
std::vector<Node> cut_into_runs(const Arcs& rows, Count arcs) {
  std::vector<Node> cuts{0};
  Count held = 0;
  for (Node centre = 0; centre < rows.nodes(); ++centre) {
    if (held >= arcs) {
      cuts.push_back(centre);
      held = 0;
    }
    const Node degree = rows.degree(centre);
    for (const Node v : rows.neighbours(centre)) held += std::min(degree, rows.degree(v));
  }
  cuts.push_back(rows.nodes());
  return cuts;
}

// Cuts the neighbourhoods out as parts for closeness().
std::vector<double> closeness_of_cut_outs(const Backend& backend, const Neighbourhoods& around) {
  const Arcs& rows = around.rows;
  // A run should fit a core's cache, or fill a GPU.
  const std::vector<Node> cuts = cut_into_runs(rows, backend.gpu ? 1 << 22 : 1 << 15);
  std::vector<double> by_arc(rows.targets.size());
  backend.workers.for_each_with(cuts.size() - 1, [&]() -> Workers::Task {
    return [&, cutter = Cutter(around), parts = Parts()](std::size_t run) mutable {
      parts.clear();
      parts.decay = around.decay;
      std::vector<Count> arcs;
      for (Node centre = cuts[run]; centre < cuts[run + 1]; ++centre) {
        if (rows.degree(centre) < 2) continue;
        for (const Node i : append_components(cutter.around(centre), Numbering::kept, parts)) {
          arcs.push_back(rows.offsets[centre] + i);
          parts.masses.push_back(around.masses[arcs.back()]);
        }
      }
      const std::vector<double> sums = closeness(backend, parts);
      for (Node i = 0; i < arcs.size(); ++i) by_arc[arcs[i]] = sums[i];
    };
  });
  return by_arc;
}

}  // namespace

std::vector<double> closeness(const Backend& backend, const Parts& parts) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::weighted))
      return gpu::weighted_closeness(*backend.gpu, backend.workers, parts);
  }
  return cpu::weighted_closeness(backend.workers, parts);
}

std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around) {
  if constexpr (gpu::kBuilt) {
    const Count nodes = around.rows.nodes();
    const Count arcs = around.rows.targets.size();
    if (backend.gpu_for(Work::weighted) && arcs >= nodes * nodes / 5 &&
        arcs <= std::numeric_limits<Node>::max()) {
      return gpu::weighted_neighbourhood_closeness(*backend.gpu, backend.workers, around.rows,
                                                   around.masses, around.decay);
    }
  }
  return closeness_of_cut_outs(backend, around);
}

}  // namespace netfray::weighted
