#include <cmath>

#include "analyses/analysis.hpp"
#include "core/json.hpp"
#include "experiment/sources.hpp"

namespace netfray {
namespace {

Json number_schema(const Parameter& parameter) {
  Json schema{{"type", parameter.kind == Kind::count ? "integer" : "number"}};
  schema[parameter.range.above_min ? "exclusiveMinimum" : "minimum"] = parameter.range.min;
  if (std::isfinite(parameter.range.max)) schema["maximum"] = parameter.range.max;
  if (std::isinf(parameter.range.min)) schema.erase("minimum");
  return parameter.words.empty() ? schema : Json{{"anyOf", {schema, {{"enum", parameter.words}}}}};
}

Json one_or_many(const Json& item) {
  return {{"anyOf", {item, {{"type", "array"}, {"items", item}, {"minItems", 1}}}}};
}

Json value_schema(const Parameter& parameter) {
  switch (parameter.kind) {
    case Kind::flag: return {{"type", "boolean"}};
    case Kind::count:
    case Kind::real: return number_schema(parameter);
    case Kind::word: return {{"enum", parameter.words}};
    case Kind::text:
    case Kind::path: return {{"type", {"string", "number"}}};
    case Kind::list:
      return one_or_many(parameter.words.empty() ? Json{{"type", {"number", "string", "object"}}}
                                                 : Json{{"enum", parameter.words}});
  }
  return {};
}

// Keys from `first_swept` on may hold a list of numbers or words in place of one.
Json object_schema(std::span<const Parameter> parameters, std::size_t first_swept = SIZE_MAX) {
  Json schema{{"type", "object"}, {"additionalProperties", false}, {"required", Json::array()}};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    Json value = value_schema(parameter);
    if (i >= first_swept && can_sweep(parameter)) value = one_or_many(value);
    value["description"] = parameter.help;
    if (parameter.fallback) value["default"] = as_json(Values{{"", *parameter.fallback}}).front();
    schema["properties"][std::string(parameter.key)] = value;
    if (parameter.required) schema["required"].push_back(parameter.key);
  }
  return schema;
}

}  // namespace

std::string config_schema() {
  Json networks = Json::array({object_schema(file_keys())});
  networks[0]["properties"]["file"]["type"].push_back("array");
  for (const Model& model : models())
    networks.push_back(object_schema(model_keys(model), network_parameters().size() + 2));
  Json analyses = Json::array();
  for (const AnalysisKind& kind : analysis_kinds())
    analyses.push_back(object_schema(kind.parameters));

  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "netfray experiment"}};
  schema.update(object_schema(setting_parameters()));
  const auto add_list = [&](const char* key, const Json& item) {
    schema["properties"][key] = {{"type", "array"}, {"items", item}};
  };
  add_list("networks", {{"anyOf", networks}});
  add_list("analyses", {{"anyOf", analyses}});
  add_list("figures", object_schema(figure_parameters()));
  add_list("published", object_schema(published_parameters()));
  schema["properties"]["$schema"] = {{"type", "string"}};
  schema["required"] = {"networks", "analyses"};
  return pretty(schema);
}

}  // namespace netfray
