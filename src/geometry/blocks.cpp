#include "geometry/blocks.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace netfray::circle {
namespace {

// To half a percent of an octave, and the same on every machine.
float rough_log2(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const float along = static_cast<float>(bits & 0x7fffff) * 0x1p-23F;
  return static_cast<float>((bits >> 23) - 127) + along + 0.346F * along * (1 - along);
}

class Arranger {
 public:
  Arranger(const BlockGraph& blocks, std::vector<Node>& order, Count span)
      : blocks_(blocks),
        order_(order),
        size_(blocks.size()),
        span_(std::min<std::int64_t>(span, size_ / 2)),
        slot_(size_),
        centre_(size_) {
    for (std::int64_t i = 0; i < size_; ++i) {
      slot_[order[i]] = i;
      centre_[order[i]] = whole_ + width(order[i]);
      whole_ += 2 * width(order[i]);
    }
  }

  // Gives how much the cost fell.
  double improve(Node block) {
    double gain = sift(block);
    for (const auto [other, weight] :
         blocks_.pulls(block).first(std::min<Count>(blocks_.pulls(block).size(), kTurnsTried))) {
      const std::int64_t ahead = wrapped(slot_[other] - slot_[block], size_);
      const bool forward = ahead <= size_ / 2;
      const std::int64_t length = forward ? ahead : size_ - ahead;
      if (length > 1 && length <= 2 * span_)
        gain += try_to_turn(forward ? slot_[block] + 1 : slot_[other], length);
    }
    return gain;
  }

 private:
  static constexpr Count kTurnsTried = 3;
  static constexpr double kLeastGain = 1e-3;

  static std::int64_t wrapped(std::int64_t value, std::int64_t period) {
    return value < 0 ? value + period : value >= period ? value - period : value;
  }
  std::int64_t width(Node block) const { return blocks_.widths[block]; }
  Node& at(std::int64_t slot) { return order_[wrapped(slot, size_)]; }

  double cost(Node block) const {
    double sum = 0;
    for (const auto [other, weight] : blocks_.pulls(block)) {
      const std::int64_t apart = std::abs(centre_[block] - centre_[other]);
      sum += weight * rough_log2(static_cast<float>(std::min(apart, whole_ - apart)));
    }
    return sum;
  }

  // With its neighbour on one side.
  void swap(Node block, int way) {
    const Node other = at(slot_[block] + way);
    centre_[block] = wrapped(centre_[block] + 2 * way * width(other), whole_);
    centre_[other] = wrapped(centre_[other] - 2 * way * width(block), whole_);
    std::swap(order_[slot_[block]], order_[slot_[other]]);
    std::swap(slot_[block], slot_[other]);
  }

  // Takes a block past others one by one, either way, and leaves it where it did best.
  double sift(Node block) {
    double least = -kLeastGain;
    std::int64_t best = 0;
    for (const int way : {-1, 1}) {
      double others = -cost(block);
      for (std::int64_t step = 1; step <= span_; ++step) {
        const Node other = at(slot_[block] + way);
        others -= cost(other);
        swap(block, way);
        others += cost(other);
        if (const double change = others + cost(block); change < least)
          least = change, best = way * step;
      }
      for (std::int64_t step = 0; step < span_; ++step) swap(block, -way);
    }
    for (std::int64_t step = 0; step < std::abs(best); ++step) swap(block, best < 0 ? -1 : 1);
    return best == 0 ? 0 : -least;
  }

  void turn(std::int64_t first, std::int64_t length) {
    std::int64_t edge = centre_[at(first)] - width(at(first));
    for (std::int64_t i = 0; i < length / 2; ++i)
      std::swap(at(first + i), at(first + length - 1 - i));
    for (std::int64_t i = first; i < first + length; edge += 2 * width(at(i++))) {
      slot_[at(i)] = wrapped(i, size_);
      centre_[at(i)] = wrapped(edge + width(at(i)), whole_);
    }
  }

  double try_to_turn(std::int64_t first, std::int64_t length) {
    first = wrapped(first, size_);
    const auto total = [&] {
      double sum = 0;
      for (std::int64_t i = 0; i < length; ++i) sum += cost(at(first + i));
      return sum;
    };
    const double before = total();
    turn(first, length);
    if (const double gain = before - total(); gain > kLeastGain) return gain;
    turn(first, length);
    return 0;
  }

  const BlockGraph& blocks_;
  std::vector<Node>& order_;
  std::int64_t size_;
  std::int64_t span_;
  std::vector<std::int64_t> slot_;
  std::vector<std::int64_t> centre_;  // in half nodes
  std::int64_t whole_ = 0;
};

}  // namespace

void arrange(const BlockGraph& blocks, std::vector<Node>& order, Count span,
             const Workers& workers) {
  constexpr int kMostPasses = 4;
  Arranger arranger(blocks, order, span);
  double first_gain = 0;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    double gain = 0;
    for (const Node block : std::vector(order)) {
      workers.throw_if_stopped();
      gain += arranger.improve(block);
    }
    first_gain = std::max(first_gain, gain);
    if (gain <= 0.02 * first_gain) return;
  }
}

}  // namespace netfray::circle
