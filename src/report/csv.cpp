#include "report/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray::report {
namespace {

struct CsvReader {
  List texts;
  Table table{};
  Table::Row row{};

  static void on_field(void* bytes, std::size_t size, void* reader) {
    auto& [texts, table, row] = *static_cast<CsvReader*>(reader);
    const std::string_view text(static_cast<const char*>(bytes), size);
    const bool is_name = row.size() >= table.columns.size() ||
                         std::ranges::count(texts, table.columns[row.size()]) > 0;
    const std::optional<double> real = is_name ? std::nullopt : parse_number(text);
    row.push_back(real ? Cell(*real) : text.empty() ? Cell() : Cell(std::string(unguarded(text))));
  }

  static void on_row(int /*terminator*/, void* reader) {
    auto& [texts, table, row] = *static_cast<CsvReader*>(reader);
    if (table.columns.empty()) {
      std::ranges::transform(row, std::back_inserter(table.columns), to_text);
    } else {
      table.rows.push_back(row);
    }
    row.clear();
  }
};

}  // namespace

void read_rows(const std::filesystem::path& file, List texts,
               const std::function<void(Table&)>& take) {
  texts.insert(texts.end(), {"network", "analysis", "subject"});
  CsvReader reader{std::move(texts)};
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> freed(&parser, csv_free);
  std::ifstream in = open_file(file);
  std::string block(std::size_t{1} << 14, '\0');
  for (std::size_t passed = 0; in; reader.table.rows.clear()) {
    in.read(block.data(), std::ssize(block));
    csv_parse(&parser, block.data(), in.gcount(), CsvReader::on_field, CsvReader::on_row, &reader);
    if (!in) csv_fini(&parser, CsvReader::on_field, CsvReader::on_row, &reader);
    for (const Table::Row& row : reader.table.rows) {
      ++passed;
      if (row.size() != reader.table.columns.size()) {
        refuse("row {} of {} does not match its header; run the experiment again", passed,
               file.filename().string());
      }
    }
    take(reader.table);
  }
}

Table read_table(const std::filesystem::path& file) {
  Table table;
  read_rows(file, {}, [&](const Table& rows) { table.append(rows); });
  return table;
}

}  // namespace netfray::report
