#include "experiment/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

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

// A cohort's networks go by the ends of their paths, of which a stored name may have more.
bool is_shortened(const Json& stored, const Json& name) {
  if (!stored.is_string() || !name.is_string()) return false;
  const std::filesystem::path before = stored.get<std::string>();
  return before.has_parent_path() &&
         before.filename() == std::filesystem::path(name.get<std::string>()).filename();
}

// Whether each item of a stored list, or each member of a stored object, is still there.
bool is_kept(const Json& stored, const Json& now) {
  if (stored.is_object()) {
    return std::ranges::all_of(stored.items(), [&](const auto& member) {
      return now.contains(member.key()) && now.at(member.key()) == member.value();
    });
  }
  return stored.is_array() && now.is_array() && std::ranges::all_of(stored, [&](const Json& item) {
           return std::ranges::count(now, item) > 0;
         });
}

// The first key by which an entry is not a stored one, or that one grown. A key that the stored one
// lacks may have its usual value.
std::optional<std::string> differing_key(
    const Json& stored, const Json& now, const Json& usual,
    const std::function<bool(const std::string&)>& may_differ) {
  if (!stored.is_object()) return "";
  Json keys = stored;
  keys.update(now);
  for (const auto& [key, value] : keys.items()) {
    const Json before = stored.value(key, usual.value(key, Json()));
    if (before != now.value(key, Json()) && !may_differ(key)) return key;
  }
  return {};
}

std::optional<std::string> network_difference(const Json& stored, const Json& now,
                                              const Source& source) {
  Values usual = defaults(source.model != nullptr ? source.model->parameters : read_parameters());
  usual.merge(defaults(network_parameters()));
  return differing_key(stored, now, as_json(usual), [&](const std::string& key) {
    const Json before = stored.value(key, Json());
    if (key == "name") return is_shortened(before, now.at(key));
    if (key == "realizations") return before.is_number() && before < now.at(key);
    if (key == "labels") return before.is_null() || is_kept(before, now.value(key, Json()));
    // No stored unit can have used attributes that its network lacked.
    return key == "swept" || (key == "attributes" && before.is_null());
  });
}

std::optional<std::string> analysis_difference(const Json& stored, const Json& now,
                                               const Analysis& analysis, const Plan& plan) {
  // A task's name is its strategy, and then any order of repair.
  const auto is_stored = [&](const Task& task) {
    const std::size_t dash = task.name.find('-');
    return is_kept(Json::array({task.name.substr(0, dash)}), stored.value("by", Json())) &&
           (dash == std::string::npos ||
            is_kept(Json::array({task.name.substr(dash + 1)}), stored.value("repair_by", Json())));
  };
  return differing_key(
      stored, now, as_json(defaults(analysis.kind->parameters)), [&](const std::string& key) {
        if (key == "networks" && !now.contains(key)) return true;
        if (key == "by" || key == "repair_by" || key == "networks")
          return is_kept(stored.value(key, Json()), now.value(key, Json()));
        if (key == "name") return !stored.contains(key);
        // It may have come with a further strategy, and mean nothing to the stored ones.
        const auto is_idle = [&](const Unit& unit) {
          return unit.analysis != &analysis || !is_stored(*unit.task) ||
                 std::ranges::count(unit.task->idle_keys, key) > 0;
        };
        return stored.contains("by") && key != "every" && !now.value("every", false) &&
               std::ranges::all_of(plan.units, is_idle);
      });
}

// Finds each stored entry among the plan's of the same kind, an equal one first. Gives where the
// first that it cannot find differs from the likeliest.
std::optional<std::string> match(
    const Json& stored, const Json& now, const std::function<std::string(const Json&)>& kind_of,
    const std::function<std::optional<std::string>(const Json&, std::size_t)>& difference,
    std::map<std::size_t, std::size_t>& places) {
  std::map<std::string, std::set<std::size_t>> unmatched;
  std::multimap<std::string, std::size_t> by_text;
  for (std::size_t i = 0; i < now.size(); ++i) {
    unmatched[kind_of(now[i])].insert(i);
    by_text.emplace(now[i].dump(), i);
  }
  std::vector<std::size_t> changed;
  for (std::size_t s = 0; s < stored.size(); ++s) {
    const auto equal = by_text.lower_bound(stored[s].dump());
    if (equal == by_text.end() || now[equal->second] != stored[s]) {
      changed.push_back(s);
      continue;
    }
    places[equal->second] = s;
    unmatched[kind_of(stored[s])].erase(equal->second);
    by_text.erase(equal);
  }
  for (const std::size_t s : changed) {
    std::set<std::size_t>& alike = unmatched[kind_of(stored[s])];
    const auto found =
        std::ranges::find_if(alike, [&](std::size_t i) { return !difference(stored[s], i); });
    if (found == alike.end())
      return std::to_string(s) +
             (alike.empty() ? "" : '/' + difference(stored[s], *alike.begin()).value());
    places[*found] = s;
    alike.erase(found);
  }
  return {};
}

std::string text_in(const Json& entry, const char* key) {
  return entry.contains(key) && entry.at(key).is_string() ? entry.at(key).get<std::string>() : "";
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
    if (!source.labels.columns.empty())
      network["labels"] = as_json(source.labels, source.labels.rows[0]);
    json["networks"].push_back(std::move(network));
  }
  for (const Analysis& analysis : plan.analyses)
    json["analyses"].push_back(as_json(analysis.hashed));
  return parsed(pretty(json));
}

bool Growth::renumbers() const {
  const auto moves = [](const auto& places) { return places.first != places.second; };
  return std::ranges::any_of(sources, moves) || std::ranges::any_of(analyses, moves);
}

Growth growth_of(const Json& stored, const Plan& plan) {
  const Json now = experiment_identity(plan);
  const auto is_list = [&](const std::string& key) {
    return stored.contains(key) && stored.at(key).is_array();
  };
  if (const auto key = differing_key(stored, now, Json::object(), is_list)) return {'/' + *key};
  Growth growth;
  if (const auto place = match(
          stored.at("networks"), now.at("networks"),
          [](const Json& network) {
            return std::filesystem::path(text_in(network, "name")).filename();
          },
          [&](const Json& network, std::size_t i) {
            return network_difference(network, now["networks"][i], plan.sources[i]);
          },
          growth.sources))
    return {"/networks/" + *place};
  if (const auto place = match(
          stored.at("analyses"), now.at("analyses"),
          [](const Json& analysis) { return text_in(analysis, "kind"); },
          [&](const Json& analysis, std::size_t i) {
            return analysis_difference(analysis, now["analyses"][i], plan.analyses[i], plan);
          },
          growth.analyses))
    return {"/analyses/" + *place};
  return growth;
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
