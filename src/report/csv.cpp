#include "report/csv.hpp"

#include <algorithm>

#include "core/csv.hpp"
#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray::report {

void read_rows(const std::filesystem::path& file, List texts,
               const std::function<void(Table&)>& take) {
  constexpr std::size_t kRowsInBlock = 128;
  texts.insert(texts.end(), {"network", "analysis", "subject"});
  std::ifstream in = open_file(file);
  CsvRow reader(',', SIZE_MAX);
  Table table;
  std::vector<bool> is_name;
  std::size_t passed = 0;
  for (std::string line; std::getline(in, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const CsvRow::State state = reader.add(line);
    if (state == CsvRow::State::open || line.empty()) continue;
    const List& cells = reader.cells();
    if (table.columns.empty()) {
      for (const std::string& cell : cells)
        is_name.push_back(std::ranges::count(texts, table.columns.emplace_back(unguarded(cell))) >
                          0);
      continue;
    }
    ++passed;
    if (state == CsvRow::State::misquoted || cells.size() != table.columns.size()) {
      refuse("row {} of {} does not match its header; run the experiment again", passed,
             file.filename().string());
    }
    Table::Row& row = table.rows.emplace_back();
    for (const std::string& text : cells) {
      const std::optional<double> real = is_name[row.size()] ? std::nullopt : parse_number(text);
      row.push_back(real           ? Cell(*real)
                    : text.empty() ? Cell()
                                   : Cell(std::string(unguarded(text))));
    }
    if (table.rows.size() < kRowsInBlock) continue;
    take(table);
    table.rows.clear();
  }
  take(table);
}

Table read_table(const std::filesystem::path& file, List texts) {
  Table table;
  read_rows(file, std::move(texts), [&](const Table& rows) { table.append(rows); });
  return table;
}

}  // namespace netfray::report
