#include "experiment/manifest.hpp"

#include <utility>

#include "core/machine.hpp"
#include "experiment/paths.hpp"

namespace netfray {
namespace {

Json conventions() {
  return {{"graphs", "Networks are simple: loops are dropped, and repeats merged."},
          {"directions",
           "Where the column paths says directed, paths follow the arcs, components are strongly "
           "connected, a degree is in plus out, and clustering is Fagiolo's."},
          {"normalization",
           "Means are over the nodes present, isolated ones included. global_efficiency_original_n "
           "and giant_fraction divide by the intact network instead."},
          {"unreachable",
           "A pair with no path adds 0 to an efficiency. Path length and diameter are those of the "
           "largest component."},
          {"low_degree",
           "Nodes of degree below 2 count as 0 in clustering and local efficiency, and are left "
           "out of clustering_degree_ge2."},
          {"neighbourhoods",
           "Paths for local efficiency stay inside the neighbourhood, which leaves out the node "
           "itself."},
          {"removal",
           "A fraction p removes p N nodes, in decimal arithmetic, halves rounded up. The seed "
           "breaks ties."},
          {"thresholding",
           "A threshold keeps the nodes whose degree in the whole network is strictly above it."},
          {"randomization",
           "Ten attempts for each edge to swap the ends of two edges, refused attempts included."},
          {"weights",
           "Where the column paths says lengths, betweenness, efficiency drops, halving and the "
           "metrics whose names begin with weighted_ follow them; other metrics count hops. A "
           "strength w is a length of 1/w."},
          {"demand",
           "Where the column paths says trip, betweenness and every efficiency that is ranked, "
           "halved, repaired or reinforced count each pair by its trips. These take shortest "
           "paths, and meet no congestion."},
          {"halving", "removed_to_half_efficiency divides by the intact network's pairs."},
          {"estimates",
           "x_low and x_high bound a 95% interval from sampled sources. A sampled diameter is a "
           "lower bound."}};
}

using ShowPath = std::function<std::string(const std::string&)>;

Json list_json(const std::vector<Values>& entries, const ShowPath& shown) {
  Json list = Json::array();
  for (const Values& entry : entries) list.push_back(as_json(with_paths(entry, shown)));
  return list;
}

Json config_json(const Plan& plan, const ShowPath& shown) {
  Json config = as_json(plan.settings);
  config["seed"] = plan.seed;
  config["networks"] = list_json(plan.networks, shown);
  for (const Analysis& analysis : plan.analyses)
    config["analyses"].push_back(as_json(with_paths(analysis.values, shown)));
  config["figures"] = list_json(plan.figures, shown);
  config["published"] = list_json(plan.published, shown);
  return config;
}

Json source_json(const Source& source, const ShowPath& shown) {
  Json json{{"name", source.name}, {"entry", source.entry}};
  if (!source.labels.columns.empty())
    json["labels"] = as_json(source.labels, source.labels.rows[0]);
  if (!source.cohort.empty()) json["cohort"] = source.cohort;
  if (source.model != nullptr) {
    json["model"] = source.model->name;
  } else {
    json.update(
        {{"file", shown(source.file)}, {"read", as_json(source.facts)}, {"notes", source.notes}});
  }
  json.update({{"parameters", as_json(with_paths(source.values, shown))},
               {"swept", as_json(source.swept, source.swept.rows[0])},
               {"realizations", source.realizations}});
  json.update(as_json(source.transform_values));
  return json;
}

Json inputs_json(const Plan& plan, const ShowPath& shown) {
  Json list = Json::array();
  for (const auto& [file, hash] : plan.inputs())
    list.push_back({{"file", shown(file)}, {"sha256", hash}});
  return list;
}

// Whoever reads a table can tell its columns apart without knowing its analysis.
Json schema_json(const AnalysisKind& kind, const TableSchema& schema, const List& columns) {
  Json json{{"analysis", kind.name}, {"keys", Json::array()}, {"values", Json::array()}};
  bool whose = true;  // the columns up to "realization" say whose a row is
  for (const std::string& column : columns) {
    const bool is_key =
        whose || column == "analysis" || std::ranges::count(schema.keys, column) > 0;
    json[is_key ? "keys" : "values"].push_back(column);
    whose &= column != "realization";
  }
  return json;
}

}  // namespace

std::string unit_log(const Unit& unit, const HeldNetwork& network, const Backend& backend,
                     double draw_seconds, double seconds) {
  Json log{{"id", unit.id()},
           {"network", unit.source},
           {"realization", unit.realization + 1},
           {"task", unit.task->name},
           {"nodes", network.graph().nodes()},
           {"edges", network.graph().edges()},
           {"backend", backend.gpu ? "gpu" : "cpu"},
           {"draw_seconds", draw_seconds},
           {"seconds", seconds},
           {"peak_memory", peak_memory()}};
  if (network.hidden()) log["drawn"] = as_json(with_base_names(network.facts()));
  return pretty(log);
}

Json make_manifest(const Plan& plan, const Tabulator& tables, const Resources& resources,
                   const Team& team, double seconds,
                   const std::optional<std::filesystem::path>& folder) {
  const ShowPath shown = [&](const std::string& file) {
    return folder ? seen_from(*folder, file) : file;
  };
  Json manifest{{"format", kResultsFormat},
                {"version", version()},
                {"config", config_json(plan, shown)},
                {"inputs", inputs_json(plan, shown)},
                {"conventions", conventions()},
                {"hardware",
                 {{"backend", resources.backend.gpu ? "gpu" : "cpu"},
                  {"description", resources.description},
                  {"cpu", processor_name()},
                  {"threads", resources.backend.workers.threads()},
                  {"vectors", cpu_vector_name()},
                  {"ranks", team.size}}},
                {"timings", {{"seconds", seconds}, {"units", Json::array()}}}};
  for (const Source& source : plan.sources)
    manifest["networks"].push_back(source_json(source, shown));
  for (const std::string& name : tables.names()) manifest["tables"].push_back(name + ".csv");
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& schema : kind.tables) {
      if (const auto found = tables.columns().find(schema.name); found != tables.columns().end())
        manifest["schema"][schema.name] = schema_json(kind, schema, found->second);
    }
  }
  return manifest;
}

ManifestWriter::ManifestWriter(const Json& manifest, std::function<void(std::string_view)> write)
    : write_(std::move(write)) {
  constexpr std::string_view kOpening = "\n    \"units\": [";  // no string holds a bare line end
  const std::string text = pretty(manifest);
  const std::size_t cut = text.find(kOpening) + kOpening.size();
  write_(text.substr(0, cut));
  ending_ = "\n    " + text.substr(cut);
}

void ManifestWriter::add(const Record& record) {
  Json log = parsed(record.log);
  if (!record.output.notes.empty()) log["notes"] = record.output.notes;
  write_(std::exchange(first_, false) ? "\n      " : ",\n      ");
  write_(log.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace netfray
