#pragma once

#include <filesystem>
#include <functional>

#include "netfray/table.hpp"

namespace netfray {

/// A table that need not fit in memory. Its rows come in parts, as often as they are asked for.
struct TableStream {
  using Take = std::function<void(const Table&)>;

  std::vector<std::string> columns{};
  std::size_t rows = 0;
  std::function<void(const Take&)> for_each_part{};  ///< each has all the columns

  Table whole() const;
};

/// In one part.
TableStream stream_of(Table table);

/// Gives `write` the text of to_csv(), piece by piece.
void write_csv(const TableStream& table, const std::function<void(std::string_view)>& write);

/// Writes that text, all or nothing.
void write_csv(const TableStream& table, const std::filesystem::path& file);

/// to_csv(), less its header.
std::string csv_rows(const Table& table);

}  // namespace netfray
