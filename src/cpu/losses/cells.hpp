#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "netfray/graph.hpp"

namespace netfray::cpu::losses {

using Cell = std::int16_t;
inline constexpr Node kColumns = 64;

/// A row's cells in one tile of a table.
struct alignas(64) Cells : std::array<Cell, kColumns> {};

/// A set of a tile's columns, with the bits in an order that is quick to make from cells.
struct Columns {
  Count bits = 0;

  void add(Node column) { bits |= Count{1} << (column % 4 * 16 + column / 4); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Count left = bits; left != 0; left &= left - 1) {
      const auto bit = static_cast<Node>(std::countr_zero(left));
      visit(bit % 16 * 4 + bit / 16);
    }
  }
};

inline constexpr Cells kColumnBits = [] {
  Cells cells{};
  for (Node c = 0; c < kColumns; ++c) cells[c] = static_cast<Cell>(1 << c / 4);
  return cells;
}();

template <unsigned Width>
struct CellRegister {
  using Vector [[gnu::vector_size(8 * Width), gnu::may_alias]] = Cell;
  using Words [[gnu::vector_size(8 * Width)]] = Count;
};

/// Cells in vector registers of `Width` words. A comparison gives -1 where it holds, and else 0.
template <unsigned Width>
class CellVectors {
 public:
  // By words, since GCC would put a vector of cells together one cell at a time.
  CellVectors(int value) {
    const auto words = Words{} + static_cast<std::uint16_t>(value) * Count{0x0001'0001'0001'0001};
    each([&](unsigned i) { vectors_[i] = reinterpret_cast<Vector>(words); });
  }
  CellVectors(const Cells& cells) {
    each([&](unsigned i) { vectors_[i] = reinterpret_cast<const Vector*>(&cells)[i]; });
  }
  CellVectors(const CellVectors& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies numbers
  CellVectors& operator=(const CellVectors& other) {
    each([&](unsigned i) { vectors_[i] = other.vectors_[i]; });
    return *this;
  }
  ~CellVectors() = default;

  void store(Cells& cells) const {
    each([&](unsigned i) { reinterpret_cast<Vector*>(&cells)[i] = vectors_[i]; });
  }
  Cells stored() const {
    Cells cells;
    store(cells);
    return cells;
  }

  bool any() const { return union_of_words() != 0; }

  /// Of a comparison's result.
  Columns columns() const { return {(*this & kColumnBits).union_of_words()}; }

  Count union_of_words() const {
    Vector all{};
    each([&](unsigned i) { all |= vectors_[i]; });
    const auto words = reinterpret_cast<Words>(all);
    Count word = 0;
    for (unsigned i = 0; i < Width; ++i) word |= words[i];
    return word;
  }

#define NETFRAY_OF_TWO(name, expression)                                         \
  friend CellVectors name(const CellVectors& first, const CellVectors& second) { \
    CellVectors result = 0;                                                      \
    each([&](unsigned i) {                                                       \
      const Vector a = first.vectors_[i];                                        \
      const Vector b = second.vectors_[i];                                       \
      result.vectors_[i] = expression;                                           \
    });                                                                          \
    return result;                                                               \
  }
  NETFRAY_OF_TWO(operator+, a + b)
  NETFRAY_OF_TWO(operator|, a | b)
  NETFRAY_OF_TWO(operator&, a& b)
  NETFRAY_OF_TWO(without, a & ~b)
  NETFRAY_OF_TWO(same, a == b)
  NETFRAY_OF_TWO(below, a < b)
  NETFRAY_OF_TWO(lesser, a < b ? a : b)
  NETFRAY_OF_TWO(greater, a > b ? a : b)
#undef NETFRAY_OF_TWO

 private:
  static constexpr unsigned kCount = sizeof(Cells) / (8 * Width);
  using Vector = CellRegister<Width>::Vector;
  using Words = CellRegister<Width>::Words;

  template <class Body>
  static void each(const Body& body) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < kCount; ++i) body(i);
  }

  Vector vectors_[kCount];
};

}  // namespace netfray::cpu::losses
