#pragma once

// The likelihood of a network on the circle, where a link has the probability 1 / (1 + x^beta) and
// x is a distance over the product of its ends' reaches. Both back ends run this code, one thread
// to a node. Sums over all other nodes go by layers of reach, and within a layer by groups that
// grow with their distance (Blasius et al. 2016), so that one costs about the square of log N.

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "netfray/backend.hpp"

namespace netfray::circle {

/// A function of x, in straight pieces. Beyond its range it has the value at the end.
struct Lookup {
  static constexpr int kShift = 46;  // 64 pieces to an octave
  static constexpr double kLeast = 0x1p-28;
  static constexpr double kMost = 0x1p36;
  static constexpr std::int64_t kFirst = std::bit_cast<std::int64_t>(kLeast) >> kShift;
  static constexpr Count kPoints = 64 * 64 + 2;

  const double* values;

  static double x_at(Count point) {
    return std::bit_cast<double>((kFirst + static_cast<std::int64_t>(point)) << kShift);
  }

  NETFRAY_HOST_DEVICE double operator()(double x) const {
    const auto bits = std::bit_cast<std::int64_t>(std::min(std::max(+kLeast, x), +kMost));
    const double* const piece = values + ((bits >> kShift) - kFirst);
    const auto along = static_cast<double>(bits & ((std::int64_t{1} << kShift) - 1));
    return piece[0] + (piece[1] - piece[0]) * (along * 0x1p-46);
  }
};

/// The values of f for a Lookup.
std::vector<double> tabulated(const std::function<double(double)>& f);

struct Spot {
  double at;       ///< from 0 to the circumference
  double shyness;  ///< the inverse of its reach
};

/// A node in its layer, with the sums over those before it.
struct Layered {
  Spot spot;
  double reaches;
  double moments;  ///< of reach times place
};

/// The nodes as they stand, in the memory of a back end.
struct Field {
  double circumference;
  std::span<const Spot> spots;
  /// Each layer goes round twice, in ascending order, and ends with an entry for its sums.
  std::span<const Layered> layered;
  std::span<const Count> layer_starts;
  std::span<const Count> offsets;
  std::span<const Node> neighbours;
  Lookup chance;   ///< p
  Lookup absence;  ///< -ln(1 - p)
  Lookup link;     ///< -ln p

  NETFRAY_HOST_DEVICE double x(Spot a, Spot b) const {
    const double apart = std::abs(a.at - b.at);
    return std::min(apart, circumference - apart) * a.shyness * b.shyness;
  }

  /// Calls add(x, nodes) for groups that hold all nodes. A group is narrower than `coarseness`
  /// times its distance. add() gives what each of them adds, and the rest of a side is left out
  /// once that would come to less than `negligible`.
  template <class Add>
  NETFRAY_HOST_DEVICE void for_each_group(Spot from, double coarseness, double negligible,
                                          const Add& add) const {
    const double centre = from.at < circumference / 2 ? from.at + circumference : from.at;
    for (Count layer = 0; layer + 1 < layer_starts.size(); ++layer) {
      const Layered* const all = &layered[layer_starts[layer]];
      const auto size =
          static_cast<std::int64_t>(layer_starts[layer + 1] - layer_starts[layer]) / 2;
      const Layered* const begin = first_from(all, size, centre - circumference / 2);
      const Layered* const middle = first_from(begin, size, centre);
      add_side<1>(middle, begin + size - middle, {centre, from.shyness}, coarseness, negligible,
                  add);
      add_side<-1>(middle - 1, middle - begin, {centre, from.shyness}, coarseness, negligible, add);
    }
  }

  /// Calls visit(x) for each node whose x is below the bound.
  template <class Visit>
  void for_each_near(Spot from, double bound, const Visit& visit) const {
    constexpr double kLeast = 1e-9;
    // Within a layer, x falls back by less than half.
    for_each_group(from, 0, kLeast, [&](double x, double /*one*/) {
      if (x < bound) visit(x);
      return x < 2 * bound ? 1.0 : 0.0;
    });
  }

 private:
  NETFRAY_HOST_DEVICE static const Layered* first_from(const Layered* first, std::int64_t size,
                                                       double at) {
    for (; size > 1; size -= size / 2) first += first[size / 2].spot.at < at ? size / 2 : 0;
    return first + (first->spot.at < at ? 1 : 0);
  }

  template <int kWay, class Add>
  NETFRAY_HOST_DEVICE static void add_side(const Layered* next, std::int64_t left, Spot from,
                                           double coarseness, double negligible, const Add& add) {
    for (std::int64_t size = 1; left > 0; next += kWay * size, left -= size, size *= 2) {
      const double near = kWay * (next->spot.at - from.at);
      size = std::min(size, left);
      while (size > 1 &&
             kWay * (next[kWay * (size - 1)].spot.at - next->spot.at) >= coarseness * near)
        size /= 2;
      double x = near * next->spot.shyness;
      if (size > 1) {
        const Layered* const low = kWay > 0 ? next : next - size + 1;
        const double shyness = 1 / (low[size].reaches - low->reaches);
        x = kWay * ((low[size].moments - low->moments) * shyness - from.at) * shyness *
            static_cast<double>(size);
      }
      if (add(x * from.shyness, static_cast<double>(size)) * static_cast<double>(left - size) <
          negligible)
        return;
    }
  }
};

/// Holds on the host what a Field shows.
class FieldMaker {
 public:
  /// The rows must outlive this.
  FieldMaker(const Adjacency& rows, double beta);

  void set_beta(double beta);

  /// With 2^fineness layers to an octave of reach. It holds until the next call.
  Field field(std::span<const Spot> spots, int fineness = 0);

  /// The nodes, as the last field had them.
  const std::vector<Node>& by_layer() const { return by_layer_; }

 private:
  const Adjacency& rows_;
  std::vector<double> chance_;
  std::vector<double> absence_;
  std::vector<double> link_;
  std::vector<Node> by_layer_;
  std::vector<Layered> layered_;
  std::vector<Count> layer_starts_;
};

/// What one node should have, by the other nodes as they stand.
struct Expected {
  double degree;
  double variance;  ///< of that
  double absences;  ///< the sum of -ln(1 - p)

  bool operator==(const Expected&) const = default;
};

/// With an error in the degree of about `error`.
NETFRAY_HOST_DEVICE inline Expected expect(const Field& field, Node v, double error) {
  const auto degree = static_cast<double>(field.offsets[v + 1] - field.offsets[v]);
  Expected sum{-field.chance(0), 0, -field.absence(0)};
  field.for_each_group(field.spots[v], std::min(std::sqrt(12 * error / degree), 1.0), error / 64,
                       [&](double x, double nodes) {
                         const double p = field.chance(x);
                         sum.degree += nodes * p;
                         sum.variance += nodes * p * (1 - p);
                         sum.absences += nodes * field.absence(x);
                         return p;
                       });
  return sum;
}

/// Looks for a likelier place for one node.
class Mover {
 public:
  NETFRAY_HOST_DEVICE Mover(const Field& field, Node v, Stream stream)
      : field_(field),
        own_(field.spots[v]),
        draws_(stream, v),
        neighbours_(field.neighbours.data() + field.offsets[v],
                    field.offsets[v + 1] - field.offsets[v]) {}

  NETFRAY_HOST_DEVICE double best_place() {
    best_ = own_.at;
    least_ = cost(best_);
    for (int i = 0; i < kJumps; ++i) consider(likeliest_by_links());
    // Steps of all sizes, from that of its closest neighbour's reach down.
    double shyest = 0;
    for (const Node u : neighbours_) shyest = std::max(shyest, field_.spots[u].shyness);
    for (int i = 0; i < kSteps; ++i) consider(near(best_, 0.5 / (own_.shyness * shyest)));
    return best_;
  }

 private:
  static constexpr int kJumps = 3;
  static constexpr int kScreened = 4;
  static constexpr int kSteps = 3;
  static constexpr double kCoarseness = 1;
  static constexpr double kNegligible = 0.01;

  NETFRAY_HOST_DEVICE void consider(double at) {
    if (const double own = cost(at); own < least_) least_ = own, best_ = at;
  }

  // About so far off, but now and then much farther.
  NETFRAY_HOST_DEVICE double near(double at, double scale) {
    const double side = 2 * draws_.unit() - 1;
    const double whole = field_.circumference;
    const double offset = std::min(scale / (1.02 - std::abs(side)), whole / 2) * side;
    return at + offset < 0        ? at + offset + whole
           : at + offset >= whole ? at + offset - whole
                                  : at + offset;
  }

  // Of a few places beside neighbours.
  NETFRAY_HOST_DEVICE double likeliest_by_links() {
    double best = 0;
    double least = 0;
    for (int i = 0; i < kScreened && i < static_cast<std::int64_t>(neighbours_.size()); ++i) {
      const Spot beside = field_.spots[neighbours_[draws_.below(neighbours_.size())]];
      const Spot tried{near(beside.at, 0.5 / (own_.shyness * beside.shyness)), own_.shyness};
      double sum = 0;
      for (const Node u : neighbours_) sum += field_.link(field_.x(tried, field_.spots[u]));
      if (i == 0 || sum < least) least = sum, best = tried.at;
    }
    return best;
  }

  // Minus the logarithm of the likelihood of its pairs. The field still holds it at its old place.
  NETFRAY_HOST_DEVICE double cost(double at) const {
    const Spot spot{at, own_.shyness};
    double sum = -field_.absence(field_.x(spot, own_));
    for (const Node u : neighbours_) {
      const double x = field_.x(spot, field_.spots[u]);
      sum += field_.link(x) - field_.absence(x);
    }
    field_.for_each_group(spot, kCoarseness, kNegligible, [&](double x, double nodes) {
      const double each = field_.absence(x);
      sum += nodes * each;
      return each;
    });
    return sum;
  }

  const Field& field_;
  Spot own_;
  Draws draws_;
  std::span<const Node> neighbours_;
  double best_ = 0;
  double least_ = 0;
};

// The field is on the host.

/// Mover::best_place() of each of these nodes, with all others where they are.
std::vector<double> best_places(const Backend& backend, const Field& field,
                                std::span<const Node> nodes, Stream stream);

/// expect() of each node.
std::vector<Expected> expectations(const Backend& backend, const Field& field, double error);

}  // namespace netfray::circle
