#include "experiment/exports.hpp"

#include <algorithm>
#include <set>

#include "core/refuse.hpp"
#include "experiment/paths.hpp"
#include "netfray/io.hpp"
#include "netfray/outputs.hpp"

namespace netfray {
namespace {

bool exports(const Unit& unit) {
  return unit.analysis != nullptr && unit.analysis->output && unit.realization == 0;
}

}  // namespace

void check_exports(const Config& config, const Plan& plan, const RunOptions& options) {
  std::set<std::filesystem::path> places;
  for (const Unit& unit : plan.units) {
    if (!exports(unit)) continue;
    const auto& [file, kind] = *unit.analysis->output;
    if (!places.insert(real_place(file)).second)
      refuse("{} can hold only one network's result; give each its own analysis and file",
             file.string());
    check_output(file, kind, config, options.out);
    if (const Source& source = plan.sources[unit.source]; source.file == "-")
      check_not_piped_from(file, *source.preview.network);
  }
}

void write_exports(const Plan& plan, const Records& records, const Workers& workers,
                   const RunOptions& options) {
  for (std::size_t u = 0; u < plan.units.size(); ++u) {
    const Unit& unit = plan.units[u];
    if (!exports(unit)) continue;
    const auto& [file, kind] = *unit.analysis->output;
    Network network = plan.sources[unit.source].draw_own(plan.seed_of(unit.source, 0), {workers});
    const bool lost =
        kind == OutputKind::network && !network.attributes.empty() && !holds_attributes(file);
    records.read(u, [&](const Record& record) {
      unit.task->write(std::move(network), record.output, file);
    });
    options.notify(
        "wrote " + file.string() +
        (lost ? ", without the nodes' attributes; .graphml, .gexf and .json keep them" : ""));
  }
}

}  // namespace netfray
