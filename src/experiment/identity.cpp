#include "experiment/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "experiment/paths.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace {

// These are part of what a seed means even at their defaults. Never add to them.
constexpr std::string_view kAlwaysInSeed[] = {"ba.links", "ke.links", "ke.mu", "ws.neighbours",
                                              "ws.rewire"};

std::uint64_t short_hash(std::string_view bytes) {
  return std::stoull(sha256(bytes).substr(0, 16), nullptr, 16);
}

Json defaults_of(const Plan& plan) {
  Json json;
  for (const Source& source : plan.sources) {
    Values values =
        defaults(source.model != nullptr ? source.model->parameters : read_parameters());
    values.merge(defaults(network_parameters()));
    json["networks"].push_back(as_json(values));
  }
  for (const Analysis& analysis : plan.analyses)
    json["analyses"].push_back(as_json(defaults(analysis.kind->parameters)));
  return json;
}

// A cohort's networks go by the ends of their paths, of which a stored name may have more.
bool is_shortened(const Json& stored, const Json& name) {
  if (!stored.is_string() || !name.is_string()) return false;
  const std::filesystem::path before = stored.get<std::string>();
  return before.has_parent_path() &&
         before.filename() == std::filesystem::path(name.get<std::string>()).filename();
}

}  // namespace

std::uint64_t graph_identity(const Graph& graph) {
  return graph.nodes ^ short_hash({reinterpret_cast<const char*>(graph.edges.data()),
                                   graph.edges.size() * sizeof(Edge)});
}

// Without the sampler, so that naming the one that "auto" takes changes nothing.
std::uint64_t model_identity(const Model& model, const Values& hashed) {
  const Values usual = defaults(model.parameters);
  std::string text;
  for (const auto& [key, value] : hashed) {
    const bool idle = usual.contains(key) && usual.at(key) == value &&
                      std::ranges::count(kAlwaysInSeed, fmt::format("{}.{}", model.name, key)) == 0;
    if (key == "sampler" || idle) continue;
    text += std::visit([&](const auto& item) { return fmt::format(" {}={}", key, item); }, value);
  }
  return short_hash(text);
}

Json experiment_identity(const Plan& plan) {
  Json json{{"format", kResultsFormat}, {"seed", plan.seed}};
  if (plan.settings.contains("name")) json["name"] = plan.settings.text("name");
  for (const Source& source : plan.sources) {
    Json network = as_json(source.hashed);
    network.update({{"name", source.name}, {"realizations", source.realizations}});
    network.update(as_json(source.transform_values));
    network["swept"] = source.swept.columns;
    json["networks"].push_back(std::move(network));
  }
  for (const Analysis& analysis : plan.analyses)
    json["analyses"].push_back(as_json(analysis.hashed));
  return parsed(pretty(json));
}

std::optional<std::string> first_difference(const Json& stored, const Plan& plan) {
  const Json usual = defaults_of(plan);
  for (const Json& change : Json::diff(stored, experiment_identity(plan))) {
    const Json::json_pointer place(change.at("path").get<std::string>());
    const Json value = change.value("value", Json());
    const bool idle = change.at("op") == "add" && usual.contains(place) && usual.at(place) == value;
    const bool renamed = change.at("op") == "replace" && !place.empty() && place.back() == "name" &&
                         is_shortened(stored.at(place), value);
    // No stored unit can have used attributes that its network lacked.
    const bool described =
        change.at("op") == "add" && !place.empty() && place.back() == "attributes";
    if (!idle && !renamed && !described) return place.to_string();
  }
  return {};
}

void check_ranks_agree(const Plan& plan, const RunOptions& options) {
  const Team& team = options.team;
  if (team.size == 1) return;
  Json own = experiment_identity(plan);
  own.update({{"version", version()},
              {"save_every", plan.settings.real("save_every")},
              {"out", options.out ? real_place(*options.out).string() : ""}});
  const std::string text = pretty(own);
  const List hashes = team.gather(sha256(text));
  const auto odd = std::ranges::adjacent_find(hashes, std::not_equal_to());
  if (odd == hashes.end()) return;
  const auto other = static_cast<unsigned>(odd - hashes.begin() + 1);
  const List texts = team.gather(team.rank == 0 || team.rank == other ? text : "");
  refuse(
      "ranks 0 and {} were given different experiments: their configs or input files differ, first "
      "at {}. Every rank needs the same command and the same files",
      other, Json::diff(parsed(texts[0]), parsed(texts[other])).front().at("path").dump());
}

}  // namespace netfray
