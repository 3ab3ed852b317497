// The networks of an entry that names a model.

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/random.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/identity.hpp"
#include "experiment/paths.hpp"
#include "models/s1/hyperbolic.hpp"
#include "netfray/metrics.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

// A swept key that is also a result's column, as "nodes" is, gets a prefix.
std::string swept_column(std::string_view key) {
  const bool taken = key == "nodes" || key == "edges" || key == "links" ||
                     std::ranges::count(metrics(), key, &Metric::name) > 0;
  return (taken ? "model_" : "") + std::string(key);
}

Cell swept_cell(const Parameter& parameter, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  const double number = std::get<double>(value);
  return parameter.kind == Kind::count ? whole(static_cast<Count>(number)) : Cell(number);
}

// The first of the model's keys changes slowest.
std::vector<Values> sweep_points(const std::vector<const Parameter*>& swept, const Values& given) {
  std::vector<Values> points{given};
  for (const Parameter* parameter : swept) {
    const List& items = given.list(parameter->key);
    if (items.empty() || points.size() * items.size() > kLargestSweep)
      refuse("a sweep must have from 1 to {} points", kLargestSweep);
    std::vector<Values> next;
    for (const Values& point : points) {
      for (const std::string& item : items)
        next.emplace_back(point)[std::string(parameter->key)] = item;
    }
    points = std::move(next);
  }
  return points;
}

// Each subject draws its own networks, and keeps them however many more there are.
void take_subjects(const Source& model, Count subjects, const TakeSource& take) {
  for (Count number = 1; number <= subjects; ++number) {
    Source source = model;
    source.cohort = model.name;
    source.name += fmt::format(": {}", number);
    source.labels = {{"subject", "group"}, {{std::to_string(number), model.name}}};
    source.hashed["subject"] = static_cast<double>(number);
    source.identity = random_key(Seed{0, model.identity}.stream(Purpose::subjects), number);
    take(std::move(source));
  }
}

}  // namespace

Values expand_model(const Values& given, const fs::path& folder, const TakeSource& take) {
  const auto* name = std::get_if<std::string>(&given.at("model"));
  if (name == nullptr) refuse("\"model\" must be one of: {}", fmt::join(names_of(models()), ", "));
  const Model& model = find_model(as_word(*name));
  const std::vector<Parameter> keys = model_keys(model);
  std::vector<const Parameter*> swept;
  for (const Parameter& parameter : model.parameters) {
    const auto found = given.find(parameter.key);
    if (found != given.end() && std::holds_alternative<List>(found->second) && can_sweep(parameter))
      swept.push_back(&parameter);
  }

  Values resolved;
  std::set<Table::Row> seen;
  for (const Values& point : sweep_points(swept, given)) {
    resolved = anchored(resolve(keys, point), folder);
    Source source = source_from(resolved, std::string(model.name));
    source.model = &model;
    source.values = model.complete(only(model.parameters, resolved));
    resolved.insert(source.values.begin(), source.values.end());
    for (const Parameter* parameter : swept) {
      source.swept.columns.push_back(swept_column(parameter->key));
      source.swept.rows[0].push_back(swept_cell(*parameter, resolved.find(parameter->key)->second));
    }
    if (!seen.insert(source.swept.rows[0]).second)
      throw InputError("a sweep lists one value twice; \"realizations\" gives repeats");
    const ModelPlan plan = model.plan(source.values, {});
    source.hashed = by_content(model.parameters, source.values);
    source.hashed["model"] = std::string(model.name);
    Values drawn_from = source.hashed;
    bool sphere = source.values.contains("dimension") && source.values.real("dimension") > 1;
    if (source.values.contains("coordinates")) {
      auto given_nodes = io::read_coordinates(io::Input::open(source.values.text("coordinates")));
      sphere = given_nodes.space.connection.dimension > 1;
      drawn_from["coordinates"] = s1::hash_of_values(std::move(given_nodes));
    }
    if (drawn_from != source.hashed) source.revisions = {"seeded by the coordinates' values"};
    source.identity = model_identity(model, drawn_from);
    const bool hidden = source.values.contains("sampler");
    source.preview = {.outline = {plan.nodes, plan.edges, plan.weighted, hidden && !sphere},
                      .has_hidden_degrees = hidden,
                      .numbered = !source.values.contains("coordinates")};
    if (resolved.contains("subjects")) {
      take_subjects(source, resolved.count("subjects"), take);
    } else {
      take(std::move(source));
    }
  }
  for (const Parameter* parameter : swept)
    resolved[std::string(parameter->key)] = given.list(parameter->key);
  return resolved;
}

}  // namespace netfray
