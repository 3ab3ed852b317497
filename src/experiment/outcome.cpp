#include "experiment/outcome.hpp"

#include "core/files.hpp"

namespace netfray {

void Outcome::for_each_record(const std::function<void(const Unit&, const Record&)>& take) const {
  for (std::size_t u = 0; u < plan.units.size(); ++u)
    records.read(u, [&](const Record& record) { take(plan.units[u], record); });
}

void Outcome::conclude(const Resources& resources, const Team& team, double seconds) {
  tables_ = std::make_unique<Tabulator>(plan, records);
  manifest_ = make_manifest(plan, *tables_, resources, team, seconds, {});
  if (folder_) {
    summarize_and_save(make_manifest(plan, *tables_, resources, team, seconds, folder_));
  } else {
    for_each_record(std::bind_front(&Tabulator::summarize, tables_.get()));
    summaries_ = tables_->summaries();
  }
}

// In one pass over the records. The manifest comes last, and so tells that the folder is finished.
void Outcome::summarize_and_save(const Json& manifest) {
  const std::filesystem::path& folder = folder_.value();
  std::map<std::string, AtomicFile> files;
  for (const auto& [name, columns] : tables_->columns())
    files.try_emplace(name, folder / (name + ".csv")).first->second.write(to_csv({columns}));
  AtomicFile manifest_file(folder / "manifest.json");
  ManifestWriter logs(manifest, [&](std::string_view text) { manifest_file.write(text); });
  for_each_record([&](const Unit& unit, const Record& record) {
    tables_->summarize(unit, record);
    logs.add(record);
    for (const ResultRows& rows : record.output.tables)
      files.at(rows.name).write(csv_rows(tables_->tidy(unit, rows)));
  });
  logs.finish();
  summaries_ = tables_->summaries();
  for (auto& [name, file] : files) file.commit();
  for (const auto& [name, table] : summaries_) write_file(folder / (name + ".csv"), to_csv(table));
  manifest_file.commit();
}

Results Outcome::whole() const {
  Results results{summaries_};
  ManifestWriter logs(manifest_, [&](std::string_view text) { results.manifest += text; });
  for_each_record([&](const Unit& unit, const Record& record) {
    logs.add(record);
    for (const ResultRows& rows : record.output.tables)
      results.tables[rows.name].append(tables_->tidy(unit, rows));
    if (!folder_) results.files.insert(record.output.files.begin(), record.output.files.end());
  });
  logs.finish();
  return results;
}

StreamedResults Outcome::streamed() const {
  StreamedResults results{.manifest = pretty(manifest_)};
  for (const auto& [name, table] : summaries_) results.tables[name] = stream_of(table);
  for (const auto& table : tables_->columns()) {
    const auto parts = [self = shared_from_this(),
                        name = table.first](const TableStream::Take& take) {
      self->for_each_record([&](const Unit& unit, const Record& record) {
        for (const ResultRows& rows : record.output.tables) {
          if (rows.name == name) take(self->tables_->tidy(unit, rows));
        }
      });
    };
    results.tables[table.first] = {table.second, records.shapes().at(table.first).rows, parts};
  }
  return results;
}

}  // namespace netfray
