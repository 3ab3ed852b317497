#include "core/catalogue.hpp"

#include "analyses/analysis.hpp"

namespace netfray {

std::span<const AnalysisKind> analysis_kinds() {
  static const std::vector<AnalysisKind> all = [] {
    std::vector kinds{
        NETFRAY_DECLARED(AnalysisKind, measure_analysis),
        NETFRAY_DECLARED(AnalysisKind, attack_analysis),
        NETFRAY_DECLARED(AnalysisKind, renormalize_analysis),
        NETFRAY_DECLARED(AnalysisKind, vulnerability_analysis),
        NETFRAY_DECLARED(AnalysisKind, cascade_analysis),
        NETFRAY_DECLARED(AnalysisKind, repair_analysis),
        NETFRAY_DECLARED(AnalysisKind, reinforce_analysis),
        NETFRAY_DECLARED(AnalysisKind, embed_analysis),
    };
    for (AnalysisKind& kind : kinds) {
      kind.parameters.insert(
          kind.parameters.begin(),
          {required(word_key("kind", kind.help, {kind.name})),
           text_key("name", "tells it from other analyses of its kind"),
           list_key("networks", "the names of the networks to analyse; all without it")});
    }
    return kinds;
  }();
  return all;
}

std::span<const Parameter> analysis_parameters(std::string_view kind) {
  return find_named("kind of analysis", kind, analysis_kinds()).parameters;
}

std::pair<const AnalysisKind&, const TableSchema&> find_table(std::string_view name) {
  std::vector<std::string_view> known;
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& table : kind.tables) {
      if (known.emplace_back(table.name) == name) return {kind, table};
    }
  }
  refuse_unknown("table", name, known);
}

}  // namespace netfray
