#include "experiment/renumber.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "experiment/folder.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

// It is laid out as a results folder, and is whole once it has its claim.
fs::path staging(const fs::path& folder) { return folder / "units" / "renumbered"; }

constexpr const char* kUnitFolders[] = {"units", "orders", "networks"};

bool is_of_a_unit(const std::string& name) {
  const std::size_t after = name.find_first_not_of("0123456789", 1);
  return name.starts_with('n') && after > 1 && after < name.size() && name.substr(after, 2) == "-r";
}

void stage_unit(const fs::path& folder, const Unit& stored, const Unit& unit) {
  const fs::path stage = staging(folder);
  std::optional<Record> record = load_unit(folder, stored);
  if (!record) {
    if (const fs::path pieces = checkpoint_folder(folder, stored); fs::exists(pieces))
      fs::copy(pieces, checkpoint_folder(stage, unit), fs::copy_options::recursive);
    return;
  }
  std::map<std::string, std::string> files;
  std::map<Cell, Cell> new_names;
  for (const auto& [name, hash] : record->output.files) {
    std::string renamed = name;
    renamed.replace(name.find(stored.id()), stored.id().size(), unit.id());
    files[renamed] = read_file(folder / name);
    new_names[name] = renamed;
  }
  record->output.files = std::move(files);
  for (ResultRows& rows : record->output.tables) {
    const std::optional<std::size_t> column = rows.table.find("order_file");
    for (Table::Row& row : column ? std::span(rows.table.rows) : std::span<Table::Row>())
      row[*column] = new_names.at(row[*column]);
  }
  Json log = parsed(record->log);
  log.update({{"id", unit.id()}, {"network", unit.source}});
  record->log = pretty(log);
  save_unit(stage, unit, *record);
}

}  // namespace

void stage_renumbering(const fs::path& folder, const Plan& plan, const Growth& growth) {
  const fs::path stage = staging(folder);
  fs::remove_all(stage);
  for (const char* name : kUnitFolders) fs::create_directories(stage / name);
  for (const Unit& unit : plan.units) {
    const auto source = growth.sources.find(unit.source);
    const auto analysis = unit.analysis != nullptr ? growth.analyses.find(unit.analysis->number - 1)
                                                   : growth.analyses.begin();
    if (source == growth.sources.end() || analysis == growth.analyses.end()) continue;
    const Analysis numbered{.number = analysis->second + 1};
    stage_unit(folder,
               {source->second, unit.realization, unit.analysis != nullptr ? &numbered : nullptr,
                unit.task},
               unit);
  }
  write_file(claim_file(stage), pretty(experiment_identity(plan)));
}

void finish_renumbering(const fs::path& folder) {
  const fs::path stage = staging(folder);
  if (!is_results_folder(stage)) return;
  set_results_aside(folder, kBeforeGrowing);
  for (const char* name : kUnitFolders) {
    if (fs::exists(folder / name)) {
      for (const fs::path& entry :
           std::vector<fs::path>(fs::directory_iterator(folder / name), {})) {
        if (is_of_a_unit(entry.filename())) fs::remove_all(entry);
      }
    }
    if (!fs::is_empty(stage / name))
      fs::copy(stage / name, folder / name,
               fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  write_file(claim_file(folder), read_file(claim_file(stage)));
  fs::remove(claim_file(stage));
  fs::remove_all(stage);
}

}  // namespace netfray
