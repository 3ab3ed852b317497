#pragma once

// Between a node and each neighbour that it had when it was eliminated lies a shortcut: the
// shortest way through nodes that went before. Every shortest path is then one series of shortcuts,
// which climbs the elimination tree and descends it. So all distances from a source take one pass
// up and one pass down (Planken, de Weerdt and van der Krogt 2012; Dibbelt, Strasser and Wagner
// 2016).

#include <limits>

#include "compute/elimination.hpp"
#include "compute/paths.hpp"

namespace netfray::paths {

/// So many sources go through a hierarchy together, on either back end.
inline constexpr unsigned kSweptSources = 32;

inline constexpr double kNoWay = std::numeric_limits<double>::infinity();

/// It belongs to the row of its lower end.
struct Shortcut {
  double length;
  double paths;  ///< that it stands for, if they were counted
  Node node;     ///< its upper end
  Node depth;    ///< of that
};

template <template <class> class Array>
struct ShortcutRows {
  Array<Count> offsets;
  Array<Shortcut> all;

  NETFRAY_HOST_DEVICE std::span<const Shortcut> operator[](Node v) const {
    return {all.data() + offsets[v], all.data() + offsets[v + 1]};
  }
};

template <class T>
using Owned = std::vector<T>;
template <class T>
using Borrowed = std::span<const T>;

/// What a sweep reads, in the memory of a back end.
struct HierarchyView {
  Borrowed<TreePlace> at;
  ShortcutRows<Borrowed> up;
  ShortcutRows<Borrowed> down;
  Node height;
};

class Hierarchy {
 public:
  /// Of the graph that was eliminated, whose arcs are hops if they have no lengths. The shortcuts
  /// of undirected hops have their paths counted.
  Hierarchy(Elimination forest, const Adjacency& rows, std::span<const double> lengths,
            bool directed, const Workers& workers);

  const Elimination& forest() const { return forest_; }
  HierarchyView view() const;

  /// Takes the pairs on each shortcut of undirected hops and then those through each node, as
  /// sweeps have summed them. Gives the same for the whole graph: by node, or by place in its rows,
  /// where each link has its pairs at one end.
  std::vector<double> unpack(std::span<const double> swept, const Adjacency& rows,
                             bool links) const;

 private:
  struct BothWays {
    double up = kNoWay;
    double down = kNoWay;
  };

  Count place_of(Node u, Node v) const;
  void find_lengths(const Workers& workers);
  std::vector<BothWays> true_distances(const Workers& workers) const;
  ShortcutRows<Owned> needed(std::span<const BothWays> distances, double BothWays::* way) const;

  Elimination forest_;
  // By place in the forest's rows.
  std::vector<BothWays> lengths_;
  std::vector<double> paths_;

  ShortcutRows<Owned> up_;
  ShortcutRows<Owned> down_;  ///< empty without directions
};

/// Sums over the nodes that sources reach, as for the function of this name in paths.hpp.
struct SweptReach {
  HierarchyView hierarchy;
  Borrowed<char> in_giant;  ///< by number; a source outside it gets only its closeness
  /// Only the totals over the sources are wanted, and there are no directions. So each pair is
  /// credited twice to its later end, which halves the work.
  bool pooled;
  Borrowed<SourceRun> batches;  ///< of kSweptSources
};

/// By number, with zeros outside the batches.
std::vector<Reach> reach(const Backend& backend, const SweptReach& asked);

/// Betweenness on undirected hops.
struct SweptPairs {
  HierarchyView hierarchy;
  Borrowed<double> weights;  ///< by number: the nodes that each stands for

  /// The shortcuts, and then the nodes.
  NETFRAY_HOST_DEVICE Count places() const { return hierarchy.up.all.size() + weights.size(); }
};

/// For each place, the pairs whose later end is in the batches, in the units of fixed_pairs().
/// Nothing if a count of paths overflows.
std::optional<std::vector<Wide>> sum_pairs(const Backend& backend, const SweptPairs& asked,
                                           std::span<const SourceRun> batches);

}  // namespace netfray::paths
