#include "experiment/records.hpp"

#include "experiment/folder.hpp"
#include "experiment/tables.hpp"

namespace netfray {

Records::Records(const Plan& plan, std::optional<std::filesystem::path> folder, bool in_memory)
    : plan_(plan),
      folder_(std::move(folder)),
      in_memory_(in_memory),
      places_(plan.units.size(), kUnfinished) {}

void Records::keep(std::size_t u, Record record, bool saved) {
  const Unit& unit = plan_.units[u];
  const bool held = in_memory_ || unit.realization == 0;
  const std::string bytes = held || saved ? "" : encode(record);
  const std::scoped_lock lock(mutex_);
  for (const ResultRows& rows : record.output.tables) {
    const Table& table = rows.table;
    Shape& shape = shapes_[rows.name];
    std::size_t& first =
        shape.first_units.try_emplace({unit.analysis, table.columns}, u).first->second;
    first = std::min(first, u);
    shape.rows += table.rows.size();
    for (const std::string& ending : derived_tables(plan_.sources[unit.source], rows))
      shape.derived.insert(ending);
  }
  if (held) {
    held_[u] = std::move(record);
    places_[u] = kInMemory;
  } else if (saved) {
    places_[u] = kInFolder;
  } else {
    const char* scratch = std::getenv("TMPDIR");
    if (!spool_) spool_.emplace(folder_ ? *folder_ / "units" : scratch ? scratch : "/tmp");
    places_[u] = spool_->add(bytes);
  }
}

void Records::read(std::size_t u, const Take& take) const {
  if (places_[u] == kInMemory) {
    take(held_.at(u));
  } else if (places_[u] == kInFolder) {
    take(load_unit_again(folder_.value(), plan_.units[u]));
  } else {
    take(decode(spool_.value().at(places_[u])));
  }
}

}  // namespace netfray
