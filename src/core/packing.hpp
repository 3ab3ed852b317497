#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "netfray/journal.hpp"

namespace netfray {

/// Plain values, vectors of them and whatever has a visit_fields(), to bytes and back again, for
/// the same program to read.
template <bool kReads>
struct Archive {
  std::conditional_t<kReads, std::string_view, std::string> bytes{};

  template <class... Fields>
  void operator()(Fields&... fields) {
    (pass(fields), ...);
  }

 private:
  template <class Plain>
  void pass_plain(Plain* first, std::size_t count) {
    auto* const place = reinterpret_cast<char*>(first);
    if constexpr (kReads) {
      bytes.remove_prefix(bytes.copy(place, count * sizeof(Plain)));
    } else {
      bytes.append(place, count * sizeof(Plain));
    }
  }

  template <class Field>
  void pass(Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      pass_plain(&field, 1);
    } else if constexpr (requires { field.size(); }) {
      std::size_t size = field.size();
      pass(size);
      if constexpr (kReads) field.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Field::value_type>) {
        pass_plain(field.data(), size);
      } else {
        for (auto& item : field) pass(item);
      }
    } else {
      visit_fields(field, *this);
    }
  }
};

template <class Value>
std::string packed(const Value& value) {
  Archive<false> archive;
  archive(const_cast<Value&>(value));  // which it only reads
  return std::move(archive.bytes);
}

template <class Value>
Value unpacked(std::string_view bytes) {
  Value value{};
  Archive<true>{bytes}(value);
  return value;
}

/// make(), as an entry of the journal.
template <class Make>
auto journaled(const Journal& journal, Make make) {
  return unpacked<decltype(make())>(journal.entry([&] { return packed(make()); }));
}

}  // namespace netfray
