#include "experiment/sources.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/packing.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/identity.hpp"
#include "experiment/paths.hpp"
#include "graph/positions.hpp"
#include "io/patterns.hpp"
#include "models/s1/coordinates.hpp"
#include "netfray/io.hpp"
#include "netfray/metrics.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSweep = 100'000;

Source source_from(const Values& values, const std::string& default_name,
                   std::uint32_t realizations) {
  return {.name = values.contains("name") ? values.text("name") : default_name,
          .transform_values = only(transform_parameters(), values),
          .realizations = values.contains("realizations")
                              ? static_cast<std::uint32_t>(values.count("realizations"))
                              : realizations};
}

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

Values expand_model(const Values& given, const fs::path& folder, std::uint32_t realizations,
                    const std::function<void(Source)>& take) {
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
    Source source = source_from(resolved, std::string(model.name), realizations);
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
      auto given_nodes = s1::read_coordinates(io::Input::open(source.values.text("coordinates")));
      sphere = given_nodes.space.connection.dimension > 1;
      drawn_from["coordinates"] = s1::hash_of_values(std::move(given_nodes));
    }
    if (drawn_from != source.hashed) source.revisions = {"seeded by the coordinates' values"};
    source.identity = model_identity(model, drawn_from);
    const bool hidden = source.values.contains("sampler") && source.transforms.empty();
    source.preview = {.outline = {plan.nodes, plan.edges, false, hidden && !sphere},
                      .has_hidden_degrees = hidden,
                      .numbered = !source.values.contains("coordinates")};
    take(std::move(source));
  }
  for (const Parameter* parameter : swept)
    resolved[std::string(parameter->key)] = given.list(parameter->key);
  return resolved;
}

// What a network in memory has beside its graph and names.
Values hashes_of_extras(const Network& network) {
  Values hashes;
  std::string described = packed(network.positions);
  for (const auto& [name, values] : network.attributes) {
    for (const auto& [v, text] : values) described += packed(name) + packed(v) + packed(text);
  }
  if (!network.attributes.empty()) hashes["attributes"] = sha256(described);
  if (const std::optional<Demand>& demand = network.graph.demand)
    hashes["trips"] = sha256(packed(demand->trips) + packed(demand->zones));
  return hashes;
}

Source with_network(Source source, std::shared_ptr<const Network> network) {
  check_network(*network);
  const Graph& graph = network->graph;
  source.identity = graph_identity(graph);
  source.hashed = by_content(read_parameters(), source.values);
  source.hashed["file"] = network->facts.contains("sha256")
                              ? network->facts.text("sha256")
                              : sha256(packed(graph.edges) + packed(graph.weights) +
                                       packed(graph.weight_kind) + packed(graph.nodes) +
                                       packed(network->names) + (graph.directed ? "directed" : ""));
  if (!network->facts.contains("sha256")) source.hashed.merge(hashes_of_extras(*network));
  source.facts = network->facts;
  source.notes = network->notes;
  Outline outline = source.transforms.empty() ? measured_outline(graph) : outline_of(graph);
  outline.placed = axes_of(*network).has_value();
  outline.straight_links = network->facts.is("weights", "distance");
  source.preview = {outline, std::move(network)};
  return source;
}

// Enough of a match's path to tell it from the others, and nothing of where the project lies.
fs::path cohort_label(const fs::path& file, const fs::path& pattern, bool in_project) {
  const std::ptrdiff_t varying = io::varying_parts(pattern);
  const std::ptrdiff_t kept =
      varying > 1 && in_project
          ? std::max(varying,
                     std::ranges::count_if(pattern, [](auto& part) { return part != ".."; }))
          : varying;
  fs::path label;
  for (auto part = std::prev(file.end(), kept); part != file.end(); ++part) label /= *part;
  return label;
}

Values expand_files(const Values& given, const fs::path& folder, std::uint32_t realizations,
                    const std::function<void(Source)>& take) {
  const Values values = resolve(file_keys(), given);
  const fs::path pattern = expanded(values.text("file"));
  const bool cohort = is_pattern(folder, pattern);
  const bool in_project = pattern.is_relative() && pattern == values.text("file");

  for (const fs::path& file : named_files(folder, pattern)) {
    const fs::path label = cohort ? cohort_label(file, pattern, in_project) : file.filename();
    Source source = source_from(values, pattern == "-" ? "stdin" : label.string(), realizations);
    if (cohort && values.contains("name")) source.name += ": " + label.string();
    source.file = file;
    source.values = anchored(only(read_parameters(), values), folder);
    by_content(read_parameters(), source.values);  // refuses a pipe before it is emptied
    auto network = std::make_shared<const Network>(read_network(file, source.values));
    take(with_network(std::move(source), std::move(network)));
  }
  return anchored(values, cohort ? io::as_pattern(fs::current_path() / folder) : folder);
}

Network read_again(const Source& source) {
  Network network = read_network(source.file, source.values);
  if (network.facts != source.facts ||
      by_content(read_parameters(), source.values) != only(read_parameters(), source.hashed))
    refuse("{}, or a file that goes with it, changed while the experiment ran",
           source.file.string());
  return network;
}

}  // namespace

std::vector<Parameter> transform_parameters() {
  std::vector<Parameter> keys;
  for (const Transform& transform : transforms()) keys.push_back(transform.key);
  return keys;
}

std::span<const Parameter> network_parameters() {
  static const std::vector<Parameter> parameters =
      joined(std::array{text_key("name", "what the results call it")}, transform_parameters(),
             std::array{count_key("realizations",
                                  "independent repeats, if not as many as for the other networks",
                                  {1, 1e6})});
  return parameters;
}

std::vector<Parameter> file_keys() {
  const Parameter file =
      path_key("file", "relative to the config; with * or ?, every file that matches");
  return joined(network_parameters(), std::array{required(file)}, read_parameters());
}

std::vector<Parameter> model_keys(const Model& model) {
  const Parameter name = word_key("model", model.help, {model.name});
  return joined(network_parameters(), std::array{required(name)}, model.parameters);
}

bool can_sweep(const Parameter& parameter) {
  return parameter.kind == Kind::count || parameter.kind == Kind::real ||
         parameter.kind == Kind::word;
}

Values expand(const NetworkEntry& entry, const fs::path& folder, std::uint32_t realizations,
              const std::function<void(Source)>& take) {
  const Values& given = entry.values;
  if (entry.network) {
    Values values = resolve(network_parameters(), given);
    take(with_network(source_from(values, "network", realizations), entry.network));
    return values;
  }
  if (given.contains("model") && given.contains("file"))
    throw InputError(R"(a network has a "model" or a "file", not both)");
  if (given.contains("model")) return expand_model(given, folder, realizations, take);
  if (given.contains("file")) return expand_files(given, folder, realizations, take);

  std::vector<Parameter> any = file_keys();
  for (const Model& model : models()) std::ranges::copy(model_keys(model), std::back_inserter(any));
  for (const auto& [key, value] : given) {
    constexpr std::string_view kOrigins[] = {"model", "file"};
    if (std::ranges::count(any, key, &Parameter::key) == 0) refuse_unknown("key", key, kOrigins);
  }
  refuse(R"(a network needs a "file", or a "model": {})", fmt::join(names_of(models()), ", "));
}

Network Source::draw_own(const Seed& seed, const Backend& backend) const {
  Network network = model != nullptr  ? model->draw(values, seed, backend)
                    : preview.network ? *preview.network
                                      : read_again(*this);
  for (const Transform* transform : transforms) {
    network.hidden.reset();
    network.graph = transform->apply(network.graph, seed, backend.workers);
  }
  return network;
}

HeldNetwork Source::draw(const Seed& seed, const Backend& backend) const {
  if (preview.network && transforms.empty()) return HeldNetwork(preview.network);
  if (model != nullptr && model->hold && transforms.empty())
    return model->hold(values, seed, backend);
  return HeldNetwork(std::make_shared<const Network>(draw_own(seed, backend)));
}

ModelPlan Source::draw_plan(const Backend& backend) const {
  const Outline& outline = preview.outline;
  ModelPlan plan{outline.nodes, outline.edges};
  if (model != nullptr) {
    plan = model->plan(values, backend);
  } else if (!preview.network) {
    plan.memory.host = 64 * (outline.nodes + outline.edges);
  }
  for (const Transform* transform : transforms) transform->plan(outline, plan);
  return plan;
}

Values by_content(std::span<const Parameter> parameters, Values values) {
  for (const Parameter& parameter : parameters) {
    if (parameter.kind != Kind::path || !values.contains(parameter.key)) continue;
    const std::string& file = values.text(parameter.key);
    if (file == "-" || fs::is_other(file))
      refuse("\"{}\" is read more than once, so it must be a file and not a pipe", parameter.key);
    values[std::string(parameter.key)] = file_sha256(file);
  }
  return values;
}

}  // namespace netfray
