#include "netfray/table_stream.hpp"

#include "core/files.hpp"

namespace netfray {

Table TableStream::whole() const {
  Table table{columns};
  for_each_part([&](const Table& part) { table.append(part); });
  return table;
}

TableStream stream_of(Table table) {
  TableStream stream{table.columns, table.rows.size()};
  stream.for_each_part = [part = std::move(table)](const TableStream::Take& take) { take(part); };
  return stream;
}

void write_csv(const TableStream& table, const std::function<void(std::string_view)>& write) {
  write(to_csv({table.columns}));
  table.for_each_part([&](const Table& part) { write(csv_rows(part)); });
}

void write_csv(const TableStream& table, const std::filesystem::path& file) {
  AtomicFile out(file);
  write_csv(table, [&](std::string_view text) { out.write(text); });
  out.commit();
}

std::string csv_rows(const Table& table) {
  return to_csv(table).erase(0, to_csv({table.columns}).size());
}

}  // namespace netfray
