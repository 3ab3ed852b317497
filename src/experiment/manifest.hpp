#pragma once

#include <string>

#include "core/json.hpp"
#include "experiment/resources.hpp"
#include "experiment/tables.hpp"

namespace netfray {

/// Record::log. The units of one realization share its `draw_seconds`.
std::string unit_log(const Unit& unit, const HeldNetwork& network, const Backend& backend,
                     double draw_seconds, double seconds);

/// Without the units' logs. One for a folder names its inputs as they are seen from there.
Json make_manifest(const Plan& plan, const Tabulator& tables, const Resources& resources,
                   const Team& team, double seconds,
                   const std::optional<std::filesystem::path>& folder);

/// Gives `write` a manifest's text, with the log of one unit after another.
class ManifestWriter {
 public:
  ManifestWriter(const Json& manifest, std::function<void(std::string_view)> write);

  void add(const Record& record);
  void finish() const { write_(ending_); }

 private:
  std::function<void(std::string_view)> write_;
  std::string ending_;
  bool first_ = true;
};

}  // namespace netfray
