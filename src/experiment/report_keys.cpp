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
    for (const Metric& metric : metrics()) columns.emplace(metric.name);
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
    std::set<std::string_view> swept;
    for (const Model& model : models()) {
      for (const Parameter& parameter : model.parameters) {
        if (parameter.kind == Kind::count || parameter.kind == Kind::real)
          swept.insert(parameter.key);
      }
    }
    return std::vector<Parameter>{
        {.key = "title",
         .kind = Kind::text,
         .help = "the figure's title; entries in a row with one title make one figure",
         .required = true},
        {.key = "caption", .kind = Kind::text, .help = "a paragraph under it"},
        {.key = "table",
         .kind = Kind::word,
         .help = "what to draw; networks gives pictures of the small ones",
         .required = true,
         .words = tables},
        {.key = "y",
         .kind = Kind::list,
         .help = "a panel for each of these",
         .words = {columns.begin(), columns.end()}},
        {.key = "x",
         .kind = Kind::word,
         .help = "for measure: the swept parameter; nodes without it",
         .words = {swept.begin(), swept.end()}},
        {.key = "networks", .kind = Kind::list, .help = "only the networks with these names"},
        {.key = "analyses", .kind = Kind::list, .help = "only the analyses with these names"},
        {.key = "strategies",
         .kind = Kind::list,
         .help = "only these strategies",
         .words = names_of(strategies())},
        {.key = "to", .kind = Kind::real, .help = "the greatest x to show"},
        {.key = "log",
         .kind = Kind::word,
         .help = "the logarithmic axes; without it, both for distributions and else none",
         .words = {"none", "x", "y", "both"}},
        {.key = "slope",
         .kind = Kind::real,
         .help = "add a power law with this exponent, as a guide",
         .range = {-20, 20}},
        {.key = "baseline",
         .kind = Kind::flag,
         .help = "show the randomized baseline too",
         .fallback = true}};
  }();
  return parameters;
}

std::span<const Parameter> published_parameters() {
  static const std::vector<Parameter> parameters = [] {
    std::vector<std::string_view> quantities = names_of(metrics());
    quantities.insert(quantities.end(), {"nodes", "edges", "tail_exponent"});
    return std::vector<Parameter>{
        {.key = "network", .kind = Kind::text, .help = "the network's name", .required = true},
        {.key = "metric",
         .kind = Kind::word,
         .help = "the quantity",
         .required = true,
         .words = quantities},
        {.key = "value",
         .kind = Kind::real,
         .help = "as published",
         .required = true,
         .range = {-INFINITY}},
        {.key = "uncertainty",
         .kind = Kind::real,
         .help = "the published error, or half a unit of the last digit",
         .fallback = 0.0},
        {.key = "bound",
         .kind = Kind::word,
         .help = "where only a bound was published",
         .words = {"below", "above"}},
        {.key = "strategy",
         .kind = Kind::word,
         .help = "of an attack",
         .words = names_of(strategies())},
        {.key = "fraction", .kind = Kind::real, .help = "that attack's step", .range = {0, 1}},
        {.key = "threshold", .kind = Kind::real, .help = "a step of renormalize"},
        {.key = "analysis",
         .kind = Kind::text,
         .help = "its name, where there are several of a kind"},
        {.key = "k_min",
         .kind = Kind::count,
         .help = "for tail_exponent: the least degree of the tail",
         .fallback = 10.0,
         .range = {1}},
        {.key = "note", .kind = Kind::text, .help = "where it was published, or a remark"}};
  }();
  return parameters;
}

}  // namespace netfray
