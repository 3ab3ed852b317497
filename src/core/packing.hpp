#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "netfray/journal.hpp"

namespace netfray {

template <class Items>
inline constexpr bool kIsPlainArray = std::is_trivially_copyable_v<typename Items::value_type>;

/// Plain values and vectors of them as bytes, for the same program to read back.
class Packer {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }
  std::string bytes() && { return std::move(bytes_); }

 private:
  template <class Field>
  void put(const Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      bytes_.append(reinterpret_cast<const char*>(&field), sizeof field);
    } else if constexpr (requires { field.size(); }) {
      put(field.size());
      if constexpr (kIsPlainArray<Field>) {
        bytes_.append(reinterpret_cast<const char*>(field.data()), field.size() * sizeof field[0]);
      } else {
        for (const auto& item : field) put(item);
      }
    } else {
      visit_fields(const_cast<Field&>(field), *this);
    }
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }

 private:
  template <class Field>
  void get(Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      bytes_.copy(reinterpret_cast<char*>(&field), sizeof field);
      bytes_.remove_prefix(sizeof field);
    } else if constexpr (requires { field.size(); }) {
      std::size_t size = 0;
      get(size);
      field.resize(size);
      if constexpr (kIsPlainArray<Field>) {
        bytes_.remove_prefix(
            bytes_.copy(reinterpret_cast<char*>(field.data()), size * sizeof field[0]));
      } else {
        for (auto& item : field) get(item);
      }
    } else {
      visit_fields(field, *this);
    }
  }

  std::string_view bytes_;
};

template <class Value>
std::string packed(const Value& value) {
  Packer packer;
  packer(value);
  return std::move(packer).bytes();
}

template <class Value>
Value unpacked(std::string_view bytes) {
  Value value{};
  Unpacker{bytes}(value);
  return value;
}

/// make(), as an entry of the journal.
template <class Make>
auto journaled(const Journal& journal, Make make) {
  return unpacked<decltype(make())>(journal.entry([&] { return packed(make()); }));
}

}  // namespace netfray
