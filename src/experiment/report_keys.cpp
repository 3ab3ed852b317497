// What a config may say of its report.

#include <cmath>
#include <set>

#include "netfray/config.hpp"
#include "netfray/metrics.hpp"
#include "netfray/models.hpp"
#include "netfray/orders.hpp"

namespace netfray {

std::span<const Parameter> figure_parameters() {
  static const std::vector<Parameter> parameters = [] {
    std::vector<std::string_view> tables{"networks"};
    static std::set<std::string> columns{"nodes", "edges"};
    columns.insert({"small_worldness", "weighted_small_worldness"});
    for (const Metric& metric : metrics()) {
      const std::string name(metric.name);
      columns.insert({name, name + "_normalized"});
    }
    for (const AnalysisKind& kind : analysis_kinds()) {
      for (const TableSchema& table : kind.tables) {
        if (table.plot == nullptr) continue;
        tables.emplace_back(table.name);
        const Plot plot = table.plot({});
        columns.insert(plot.y.begin(), plot.y.end());
        for (const Values& figure : plot.figures) {
          if (figure.contains("y"))
            columns.insert(figure.list("y").begin(), figure.list("y").end());
        }
      }
    }
    std::set<std::string_view> swept{"density", "min_weight"};
    for (const Model& model : models()) {
      for (const Parameter& parameter : model.parameters) {
        if (parameter.kind == Kind::count || parameter.kind == Kind::real)
          swept.insert(parameter.key);
      }
    }
    return std::vector<Parameter>{
        required(text_key("title",
                          "the figure's title; entries in a row with one title make one figure")),
        text_key("caption", "a paragraph under it"),
        required(
            word_key("table", "what to draw; networks gives pictures of the small ones", tables)),
        list_key("y", "a panel for each of these", {columns.begin(), columns.end()}),
        word_key("x", "for measure: the swept parameter; nodes without it",
                 {swept.begin(), swept.end()}),
        list_key("networks", "only the networks with these names"),
        list_key("analyses", "only the analyses with these names"),
        list_key("strategies", "only these strategies", names_of(strategies())),
        real_key("to", "the greatest x to show"),
        word_key("log", "the logarithmic axes; without it, both for distributions and else none",
                 {"none", "x", "y", "both"}),
        real_key("slope", "add a power law with this exponent, as a guide", {-20, 20}),
        flag_key("baseline", "show the randomized baseline too", true)};
  }();
  return parameters;
}

std::span<const Parameter> published_parameters() {
  static const std::vector<Parameter> parameters = [] {
    std::vector<std::string_view> quantities = names_of(metrics());
    quantities.insert(quantities.end(), {"nodes", "edges"});
    return std::vector<Parameter>{
        required(text_key("network", "the network's name")),
        required(word_key("metric", "the quantity", quantities)),
        required(real_key("value", "as published", {-INFINITY})),
        real_key("uncertainty", "the published error, or half a unit of the last digit", {}, 0),
        word_key("bound", "where only a bound was published", {"below", "above"}),
        word_key("strategy", "of an attack", names_of(strategies())),
        real_key("fraction", "that attack's step", {0, 1}),
        real_key("threshold", "a step of renormalize"),
        text_key("analysis", "its name, where there are several of a kind"),
        count_key("k_min", "for tail_exponent: the least degree of the tail", {1}, 10),
        text_key("note", "where it was published, or a remark")};
  }();
  return parameters;
}

}  // namespace netfray
