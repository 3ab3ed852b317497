#include "io/names.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr Count kTopBit = Count{1} << 63;

// "007" is a name of its own, not the number 7.
std::optional<Count> plain_number(std::string_view name) {
  return name.size() > 1 && name[0] == '0' ? std::nullopt : parse_count(name);
}

std::uint32_t hash_of(std::string_view name) { return std::hash<std::string_view>()(name); }

struct Keyed {
  Count key;
  Node index;
};

// Keeps the order of doubles.
Count value_key(double value) {
  const auto bits = std::bit_cast<Count>(value);
  return bits >= kTopBit ? ~bits : bits | kTopBit;
}

// Calls break_tie with each run of items that the key leaves equal.
template <class BreakTie>
void sort_keyed(std::span<Keyed> items, const BreakTie& break_tie) {
  std::ranges::sort(items, {}, &Keyed::key);
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && items[end].key == items[begin].key) ++end;
    if (end - begin > 1) break_tie(items.subspan(begin, end - begin));
  }
}

// Sorts by eight bytes at a time, which spares most visits to the names themselves.
void sort_by_bytes(std::span<Keyed> items, const std::vector<std::string>& names,
                   std::size_t depth) {
  if (depth >= 256 || items.size() < 8) {
    std::ranges::sort(items, {},
                      [&](Keyed item) -> const std::string& { return names[item.index]; });
    return;
  }
  for (Keyed& item : items) {
    const std::string& name = names[item.index];
    for (std::size_t i = depth; i < depth + 8; ++i)
      item.key = item.key << 8 | (i < name.size() ? static_cast<unsigned char>(name[i]) : 0);
  }
  sort_keyed(items, [&](std::span<Keyed> run) { sort_by_bytes(run, names, depth + 8); });
}

// Numbers by value, then the other names by their bytes.
std::vector<Keyed> sorted_order(const std::vector<std::string>& names) {
  std::vector<Keyed> order(names.size());
  std::size_t numbers = 0;
  std::size_t others = names.size();
  for (Node i = 0; i < names.size(); ++i) {
    const std::optional<double> value = parse_number(names[i]);
    order[value ? numbers++ : --others] = {value_key(value.value_or(0)), i};
  }
  // Ties are numbers too long for a double to tell apart, and spellings of one number.
  sort_keyed(std::span(order).first(numbers), [&](std::span<Keyed> run) {
    std::ranges::sort(run, {}, [&](Keyed item) {
      return std::pair(names[item.index].size(), std::string_view(names[item.index]));
    });
  });
  sort_by_bytes(std::span(order).subspan(numbers), names, 0);
  return order;
}

}  // namespace

Names::Names(Count small_numbers)
    : small_numbers_(std::min<Count>(small_numbers, kText)), slots_(64) {}

Handle Names::add(std::string_view name) {
  const std::optional<Count> number = plain_number(name);
  return number && *number < small_numbers_ ? add(*number) : add_text(name);
}

Handle Names::add(Count number) {
  if (number >= small_numbers_) return add_text(std::to_string(number));
  if (number / 64 >= present_.size()) present_.resize(number / 64 + 1);
  Count& word = present_[number / 64];
  numbers_ += ~word >> number % 64 & 1;
  word |= Count{1} << number % 64;
  return number;
}

void Names::prefetch(std::span<const std::string_view> names) const {
  if (texts() < 10'000) return;
  const std::size_t mask = slots_.size() - 1;
  std::vector<std::uint32_t> found(names.size());  // the hashes, and then the texts they lead to
  for (std::size_t i = 0; i < names.size(); ++i) {
    found[i] = hash_of(names[i]);
    __builtin_prefetch(&slots_[found[i] & mask]);
  }
  for (std::uint32_t& item : found) {
    std::size_t at = item & mask;
    while (slots_[at].handle != 0 && slots_[at].hash != item) at = (at + 1) & mask;
    item = slots_[at].handle % kText;
    __builtin_prefetch(&ends_[item]);
  }
  for (const std::uint32_t index : found) {
    // A comparison reads 32 bytes at once, often from two cache lines.
    __builtin_prefetch(letters_.data() + ends_[index]);
    __builtin_prefetch(letters_.data() + std::min(ends_[index] + 31, letters_.size()));
  }
}

Handle Names::add_text(std::string_view name) {
  const std::uint32_t hash = hash_of(name);
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  for (; slots_[at].handle != 0; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && text(slots_[at].handle - kText) == name)
      return slots_[at].handle;
  }
  const Handle handle = kText + texts();
  slots_[at] = {hash, handle};
  letters_ += name;
  ends_.push_back(letters_.size());
  if (2 * texts() > slots_.size()) grow_slots();
  return handle;
}

void Names::grow_slots() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.handle == 0) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].handle != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

bool Names::respell_reals() {
  std::vector<Count> values;
  bool any_real = false;
  for (Count i = 0; i < texts(); ++i) {
    const std::optional<Count> real = parse_whole_real(text(i));
    const std::optional<Count> value = real ? real : plain_number(text(i));
    if (!value) return false;
    any_real |= real.has_value();
    values.push_back(*value);
  }
  if (!any_real) return false;
  letters_.clear();
  ends_ = {0};
  slots_.assign(64, {});
  for (const Count value : values) respelt_.push_back(add(value));
  return true;
}

std::vector<std::string> Names::settle() {
  Node rank = 0;
  for (const Count word : present_)
    ranks_.push_back(std::exchange(rank, rank + std::popcount(word)));
  const Count past_largest =
      present_.empty() ? 0 : 64 * present_.size() - std::countl_zero(present_.back());
  if (texts() == 0 && past_largest == numbers_) return {};

  std::vector<std::string> names;
  names.reserve(size());
  for (Count i = 0; i < present_.size(); ++i) {
    for (Count word = present_[i]; word != 0; word &= word - 1)
      names.push_back(std::to_string(64 * i + std::countr_zero(word)));
  }
  if (texts() == 0) return names;

  slots_ = std::vector<Slot>();
  for (Count i = 0; i < texts(); ++i) names.emplace_back(text(i));
  order_.resize(names.size());
  std::vector<std::string> sorted;
  sorted.reserve(names.size());
  for (const auto& [key, index] : sorted_order(names)) {
    order_[index] = sorted.size();
    sorted.push_back(std::move(names[index]));
  }
  return sorted;
}

}  // namespace netfray::io
