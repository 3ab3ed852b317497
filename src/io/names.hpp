#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray::io {

/// Stands for a name until all are known and can be put in order.
using Handle = std::uint32_t;

/// The distinct names of a network. A small whole number is its own handle and takes one bit, so
/// the usual edge list needs no hashing and no sorting of names.
class Names {
 public:
  /// Numbers from `small_numbers` up are kept as text.
  explicit Names(Count small_numbers);

  Handle add(std::string_view name);
  Handle add(Count number);

  /// Brings into the cache what add() will need for these names. With many names, waiting for
  /// memory is most of the work, and this way the waits overlap.
  void prefetch(std::span<const std::string_view> names) const;

  Count size() const { return numbers_ + texts(); }

  /// Gives 12.0 the name 12, if all names are whole numbers. Says whether any was changed.
  bool respell_reals();

  /// Numbers the nodes: numbers by value, then other names by their bytes. Gives the names in that
  /// order; none if they are 0, 1, 2 and so on.
  std::vector<std::string> settle();

  /// After settle().
  Node node(Handle handle) const {
    if (handle >= kText && !respelt_.empty()) handle = respelt_[handle - kText];
    if (handle >= kText) return order_[numbers_ + (handle - kText)];
    const Node rank = ranks_[handle / 64] +
                      std::popcount(present_[handle / 64] & ((Count{1} << handle % 64) - 1));
    return order_.empty() ? rank : order_[rank];
  }

 private:
  static constexpr Handle kText = Handle{1} << 31;
  struct Slot {
    std::uint32_t hash = 0;
    Handle handle = 0;  ///< 0 where the slot is free
  };

  Count texts() const { return ends_.size() - 1; }
  Handle add_text(std::string_view name);
  void grow_slots();
  std::string_view text(Count index) const {
    return {letters_.data() + ends_[index], ends_[index + 1] - ends_[index]};
  }

  Count small_numbers_;
  Count numbers_ = 0;
  std::vector<Count> present_;  ///< a bit for each small number
  std::vector<Node> ranks_;     ///< the bits set before each word of present_

  std::string letters_;
  std::vector<std::size_t> ends_{0};
  std::vector<Slot> slots_;
  std::vector<Handle> respelt_;  ///< what each text now goes by

  std::vector<Node> order_;  ///< the node of each number by rank, then of each text
};

}  // namespace netfray::io
