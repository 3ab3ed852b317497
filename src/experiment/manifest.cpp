#include "core/json.hpp"
#include "core/machine.hpp"
#include "experiment/outcome.hpp"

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
          {"halving", "removed_to_half_efficiency divides by the intact network's pairs."},
          {"estimates",
           "x_low and x_high bound a 95% interval from sampled sources. A sampled diameter is a "
           "lower bound."}};
}

Json list_json(const std::vector<Values>& entries) {
  Json list = Json::array();
  for (const Values& entry : entries) list.push_back(as_json(entry));
  return list;
}

Json config_json(const Plan& plan) {
  Json config = as_json(plan.settings);
  config["seed"] = plan.seed;
  config["networks"] = list_json(plan.networks);
  for (const Analysis& analysis : plan.analyses)
    config["analyses"].push_back(as_json(analysis.values));
  config["figures"] = list_json(plan.figures);
  config["published"] = list_json(plan.published);
  return config;
}

Json source_json(const Source& source) {
  Json json{{"name", source.name}};
  if (source.model != nullptr) {
    json["model"] = source.model->name;
  } else {
    json.update(
        {{"file", source.file.string()}, {"read", as_json(source.facts)}, {"notes", source.notes}});
  }
  json.update({{"parameters", as_json(source.values)},
               {"swept", as_json(source.swept, source.swept.rows[0])},
               {"realizations", source.realizations}});
  json.update(as_json(source.transform_values));
  return json;
}

// By file.
Json input_hashes(const Plan& plan) {
  std::map<std::string, std::string> hashes;
  const auto add = [&](std::span<const Parameter> parameters, const Values& values,
                       const Values& hashed) {
    for (const Parameter& parameter : parameters) {
      if (parameter.kind == Kind::path && values.contains(parameter.key))
        hashes[values.text(parameter.key)] = hashed.text(parameter.key);
    }
  };
  for (const Source& source : plan.sources) {
    if (source.model != nullptr) add(source.model->parameters, source.values, source.hashed);
    if (!source.file.empty()) hashes[source.file] = source.hashed.text("file");
  }
  for (const Analysis& analysis : plan.analyses)
    add(analysis.kind->parameters, analysis.values, analysis.hashed);
  Json list = Json::array();
  for (const auto& [file, hash] : hashes) list.push_back({{"file", file}, {"sha256", hash}});
  return list;
}

// Whoever reads a table can tell its columns apart without knowing its analysis.
Json schema_json(const AnalysisKind& kind, const TableSchema& schema, const Table& table) {
  Json json{{"analysis", kind.name}, {"keys", Json::array()}, {"values", Json::array()}};
  bool whose = true;  // the columns up to "realization" say whose a row is
  for (const std::string& column : table.columns) {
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
  Json log{{"id", unit.id},
           {"network", unit.source},
           {"realization", unit.realization + 1},
           {"task", unit.task->name},
           {"nodes", network.graph().nodes()},
           {"edges", network.graph().edges()},
           {"backend", backend.gpu ? "gpu" : "cpu"},
           {"draw_seconds", draw_seconds},
           {"seconds", seconds},
           {"peak_memory", peak_memory()}};
  if (network.hidden()) log["drawn"] = as_json(network.facts());
  return pretty(log);
}

std::string make_manifest(const Plan& plan, std::span<const Record> records, const Results& results,
                          const Resources& resources, const Team& team, double seconds) {
  Json manifest{{"format", kResultsFormat},
                {"version", version()},
                {"config", config_json(plan)},
                {"inputs", input_hashes(plan)},
                {"conventions", conventions()},
                {"hardware",
                 {{"backend", resources.backend.gpu ? "gpu" : "cpu"},
                  {"description", resources.description},
                  {"cpu", processor_name()},
                  {"threads", resources.backend.workers.threads()},
                  {"vectors", cpu_vector_name()},
                  {"ranks", team.size}}},
                {"timings", {{"seconds", seconds}, {"units", Json::array()}}}};
  for (const Source& source : plan.sources) manifest["networks"].push_back(source_json(source));
  for (const auto& [name, table] : results.tables) manifest["tables"].push_back(name + ".csv");
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& schema : kind.tables) {
      if (const auto found = results.tables.find(schema.name); found != results.tables.end())
        manifest["schema"][schema.name] = schema_json(kind, schema, found->second);
    }
  }
  for (const Record& record : records) {
    Json log = parsed(record.log);
    if (!record.output.notes.empty()) log["notes"] = record.output.notes;
    manifest["timings"]["units"].push_back(std::move(log));
  }
  return pretty(manifest);
}

}  // namespace netfray
