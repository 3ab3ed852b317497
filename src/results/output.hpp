#pragma once

#include <optional>

#include "netfray/schema.hpp"

namespace netfray {

/// Rows for one of the result tables, less the columns that say whose they are.
struct ResultRows {
  ResultRows() = default;
  ResultRows(const TableSchema& schema, Table rows)
      : name(schema.name),
        table(std::move(rows)),
        keys(schema.summarized ? std::optional(schema.keys) : std::nullopt) {}

  std::string name;
  Table table;
  std::optional<List> keys;  ///< what the summary groups by, if there is one
};

/// What a unit gives.
struct Output {
  std::vector<ResultRows> tables{};
  std::map<std::string, std::string> files{};
  List notes{};
};

inline Cell whole(std::uint64_t value) { return static_cast<std::int64_t>(value); }

template <class Number>
Cell maybe(const std::optional<Number>& value) {
  if (!value) return {};
  if constexpr (std::is_integral_v<Number>) return whole(*value);
  return static_cast<double>(*value);
}

}  // namespace netfray
