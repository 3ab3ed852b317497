#pragma once

// The sampler that takes linear time, as both back ends run it.
//
// Nodes lie in layers of halving kappa, each in order of angle. A node walks away from its own
// angle, both ways through every lighter layer and forwards through its own. Along a walk, the
// probability of a link to the layer's heaviest node only falls, so its value at one place bounds
// all that follow. The walker draws an exponential budget and pays each node's bound, as a hazard,
// in strides that grow fast. They must not depend on the budget, or what is left of it would
// no longer be exponential. Where the budget runs out lies a candidate, which is linked with its
// true probability over the bound. No pair is left out, however far.

#include <bit>
#include <vector>

#include "compute/s1/connection.hpp"
#include "core/random.hpp"

namespace netfray::s1 {

inline constexpr int kOctaveBits = 8;
inline constexpr int kOctaves = 1 << kOctaveBits;

/// Nodes of one rank make a layer; the heaviest have the lowest.
NETFRAY_HOST_DEVICE inline int layer_rank(double kappa, double kappa0) {
  const auto octave = static_cast<int>(std::bit_cast<std::int64_t>(kappa / kappa0) >> 52) - 1023;
  return octave < kOctaves ? kOctaves - 1 - octave : 0;
}

struct alignas(16) Site {
  Count angle;
  double lightness;  ///< 1 / kappa
};

/// A hub's walks are shared between tasks, task r taking every node r modulo `pieces`.
struct Layer {
  Node first;
  Node size;
  Node pieces;
  Count first_task;
  double lightness;  ///< the least
};

/// Pointers are into the memory of the back end.
struct LinearRule {
  Odds odds;
  Stream stream;
  double scale;  ///< x is this times the arc and both lightnesses
  const Layer* layers;
  int layer_count;
  const Site* sites = nullptr;  ///< layer by layer
  const Node* nodes = nullptr;  ///< the node at each site
};

/// One task, which calls emit(u, v) for each of its links.
template <class Emit>
class Walker {
 public:
  NETFRAY_HOST_DEVICE Walker(const LinearRule& rule, Count task, const Emit& emit)
      : rule_(rule), emit_(emit), task_(task) {}

  NETFRAY_HOST_DEVICE void run() {
    int own = rule_.layer_count - 1;
    while (rule_.layers[own].first_task > task_) --own;
    const Layer& home = rule_.layers[own];
    pieces_ = home.pieces;
    const Count rank = task_ - home.first_task;
    const auto place = static_cast<Node>(pieces_ == 1 ? rank : rank / pieces_);
    piece_ = static_cast<Node>(rank - Count{place} * pieces_);
    site_ = home.first + place;
    angle_ = rule_.sites[site_].angle;
    scale_ = rule_.scale * rule_.sites[site_].lightness;
    draw();
    for (int l = own; l < rule_.layer_count; ++l) {
      const Layer layer = rule_.layers[l];
      if (l == own) {
        walk<true>(layer, place + 1, layer.size - 1);
      } else {
        const Node ahead = first_ahead(layer);
        walk<true>(layer, ahead, layer.size);
        walk<false>(layer, ahead, layer.size);
      }
    }
  }

 private:
  NETFRAY_HOST_DEVICE void draw() {
    const RandomBits bits = random_bits(rule_.stream, task_, draws_++);
    budget_ = -portable::log(to_unit(bits.first));
    uniform_ = to_unit(bits.second);
  }

  NETFRAY_HOST_DEVICE Node first_ahead(const Layer& layer) const {
    const Site* sites = rule_.sites + layer.first;
    Node low = 0;
    for (Node size = layer.size; size > 1; size -= size / 2)
      low += sites[low + size / 2].angle < angle_ ? size / 2 : 0;
    return low + (sites[low].angle < angle_ ? 1 : 0);
  }

  struct Stop {
    Node site;
    bool too_far;  ///< the pair belongs to the walk that comes from the other side
    double arc;    ///< times scale_
    double lightness;
  };

  // Half a turn exactly goes to the walk that passes angle 0, and no angle at all to the other.
  template <bool Forwards>
  NETFRAY_HOST_DEVICE Stop stop(const Layer& layer, Node ahead, Node k) const {
    const bool wraps = Forwards ? k >= layer.size - ahead : k >= ahead;
    const Node turn = wraps ? layer.size : 0;
    const Node site = layer.first + (Forwards ? ahead + k - turn : ahead - 1 - k + turn);
    const Site other = rule_.sites[site];
    const Count gap = Forwards ? other.angle - angle_ : angle_ - other.angle;
    const auto length = static_cast<std::int64_t>(gap - (wraps ? 1 : 0));
    return {site, length < 0, static_cast<double>(length) * scale_, other.lightness};
  }

  // Strides end at one step in each octave, the same for all walkers. Powers of two would compete
  // for one set of the cache.
  NETFRAY_HOST_DEVICE static Node landing(Node step) {
    return 0x9e3779b9 >> std::countl_zero(step);
  }

  template <bool Forwards>
  NETFRAY_HOST_DEVICE void walk(const Layer& layer, Node ahead, Node others) {
    const Node steps = pieces_ == 1 ? others : (others + (pieces_ - 1 - piece_)) / pieces_;
    for (Node step = 0; step < steps;) {
      // Any nearer site gives a bound too. Neighbouring walkers take the same, from the cache.
      const Node k = piece_ + step * pieces_;
      const Node slack = (Forwards ? ahead : -ahead) & (std::bit_floor(k / 16 + 1) - 1);
      const Stop from = stop<Forwards>(layer, ahead, k - slack);
      if (from.too_far) return;
      const Bound bound = *rule_.odds.above(from.arc * layer.lightness);
      const Node stride =
          std::min(steps, landing(std::max(2 * step + 1, bound.cheap_stride))) - step;
      if (const double cost = bound.hazard * stride; budget_ >= cost) {
        budget_ -= cost;
        step += stride;
        continue;
      }
      step += std::min(static_cast<Node>(budget_ / bound.hazard), stride - 1);
      const Stop candidate = stop<Forwards>(layer, ahead, piece_ + step++ * pieces_);
      if (!candidate.too_far &&
          rule_.odds.links(candidate.arc * candidate.lightness, uniform_ * bound.probability))
        emit_(rule_.nodes[site_], rule_.nodes[candidate.site]);
      draw();
    }
  }

  const LinearRule& rule_;
  const Emit& emit_;
  Count task_;
  Count draws_ = 0;
  Count angle_ = 0;
  double scale_ = 0;
  double budget_ = 0;   ///< what is left over from one walk is as good as new for the next
  double uniform_ = 0;  ///< for the candidate that the budget leads to
  Node site_ = 0;
  Node piece_ = 0;
  Node pieces_ = 1;
};

/// What a back end needs for LinearRule, made on the host from a space whose angles ascend.
struct LinearSetup {
  static constexpr Count kGrain = 1 << 16;

  LinearSetup(const HiddenSpace& hidden, Stream stream, const Workers& workers);

  const HiddenSpace& space;
  std::vector<Bound> bounds;
  std::vector<Layer> layers;
  Count tasks = 0;
  LinearRule rule;  ///< pointing into this object; the back end adds sites and nodes

  /// For each run of kGrain nodes and each rank, the site of the first such node.
  std::vector<std::array<Node, kOctaves>> first_site;
};

}  // namespace netfray::s1
