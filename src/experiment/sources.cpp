#include "experiment/sources.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/steps.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

// One for each point of the sweeps among its transforms' keys, of which the last changes fastest.
std::vector<Source> swept_by_transforms(Source whole) {
  std::vector<Source> points;
  const Values values = points.emplace_back(std::move(whole)).transform_values;
  for (const Parameter& parameter : transform_parameters()) {
    if (parameter.kind != Kind::list || !values.contains(parameter.key)) continue;
    const std::string key(parameter.key);
    const std::vector<Decimal> steps = read_steps(values, key, key == "density" ? 1 : 1e13, false);
    if (points.size() * steps.size() > kLargestSweep)
      refuse("a sweep must have from 1 to {} points", kLargestSweep);
    std::vector<Source> next;
    for (const Source& point : points) {
      for (const Decimal step : steps) {
        Source& source = next.emplace_back(point);
        source.transform_values[key] = step.value();
        source.swept.columns.push_back(key);
        source.swept.rows[0].emplace_back(step.value());
        if (key == "density") source.densities = steps.size();
      }
    }
    points = std::move(next);
  }
  return points;
}

Source with_transforms(Source source) {
  source.transforms = transforms_in(source.transform_values);
  Preview& preview = source.preview;
  source.before = preview.outline;
  for (const Transform* transform : source.transforms) {
    const bool known = preview.network && transform == source.transforms.front();
    transform->outline(source.transform_values, known ? &preview.network->graph : nullptr,
                       preview.outline);
  }
  if (!source.transforms.empty()) preview.has_hidden_degrees = preview.outline.on_circle;
  return source;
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
  for (const Transform& transform : transforms()) keys = joined(keys, transform.keys);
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

Parameter subjects_parameter() {
  return path_key(
      "subjects",
      "a table with a row for each subject, whose columns, such as group, join the results");
}

Source source_from(const Values& values, const std::string& default_name) {
  return {.name = values.contains("name") ? values.text("name") : default_name,
          .transform_values = only(transform_parameters(), values),
          .realizations = static_cast<std::uint32_t>(
              values.contains("realizations") ? values.count("realizations") : 0)};
}

std::vector<Parameter> file_keys() {
  const Parameter file =
      path_key("file", "relative to the config; with * or ?, every file that matches; or a list");
  return joined(network_parameters(), std::array{required(file), subjects_parameter()},
                read_parameters());
}

std::vector<Parameter> model_keys(const Model& model) {
  const Parameter name = word_key("model", model.help, {model.name});
  const Parameter subjects =
      count_key("subjects", "draw a cohort of so many, as one group", {1, kLargestSweep});
  return joined(network_parameters(), std::array{required(name), subjects}, model.parameters);
}

bool can_sweep(const Parameter& parameter) {
  return parameter.kind == Kind::count || parameter.kind == Kind::real ||
         parameter.kind == Kind::word;
}

Values expand(const NetworkEntry& entry, const fs::path& folder, std::uint32_t realizations,
              const TakeSource& take) {
  const Values& given = entry.values;
  const TakeSource take_points = [&](Source whole) {
    if (whole.realizations == 0) whole.realizations = realizations;
    for (Source& point : swept_by_transforms(std::move(whole)))
      take(with_transforms(std::move(point)));
  };
  if (entry.network || !entry.subjects.empty()) return expand_memory(entry, folder, take_points);
  if (given.contains("model") && given.contains("file"))
    throw InputError(R"(a network has a "model" or a "file", not both)");
  if (given.contains("model")) return expand_model(given, folder, take_points);
  if (given.contains("file")) return expand_files(given, folder, take_points);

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
  for (const Transform* transform : transforms)
    network = transform->apply(std::move(network), transform_values, seed, backend);
  return network;
}

HeldNetwork Source::draw(const Seed& seed, const Backend& backend) const {
  if (at_hand()) return HeldNetwork(preview.network);
  if (model != nullptr && model->hold && transforms.empty())
    return model->hold(values, seed, backend);
  return HeldNetwork(std::make_shared<const Network>(draw_own(seed, backend)));
}

ModelPlan Source::draw_plan(const Backend& backend) const {
  ModelPlan plan{before.nodes, before.edges};
  if (model != nullptr) {
    plan = model->plan(values, backend);
  } else if (!preview.network) {
    plan.memory.host = 64 * (before.nodes + before.edges);
  }
  for (const Transform* transform : transforms) transform->plan(transform_values, plan);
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
