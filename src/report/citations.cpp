#include "report/citations.hpp"

#include <algorithm>

#include "netfray/metrics.hpp"
#include "netfray/models.hpp"
#include "netfray/orders.hpp"

namespace netfray::report {
namespace {

// A metric whose source depends on one of its analysis's keys.
struct Form {
  std::string_view metric;
  std::string_view key;
  std::string_view value;
  Citation citation;
};

constexpr Form kForms[] = {
    {"weighted_local_efficiency",
     "local_form",
     "raw",
     {"Weighted local efficiency, in the form raw",
      "V. Latora, M. Marchiori, Phys. Rev. Lett. 87, 198701 (2001). "
      "doi:10.1103/PhysRevLett.87.198701"}},
    {"weighted_local_efficiency",
     "local_form",
     "bct",
     {"Weighted local efficiency, in the form bct",
      "Y. Wang, E. Ghumare, R. Vandenberghe, P. Dupont, Neural Comput. 29, 313 (2017). "
      "doi:10.1162/NECO_a_00914"}},
    {"weighted_local_efficiency",
     "local_form",
     "bct_original",
     {"Weighted local efficiency, in the form bct_original",
      "M. Rubinov, O. Sporns, NeuroImage 52, 1059 (2010). doi:10.1016/j.neuroimage.2009.10.003"}}};

// Each node's own values, which the report does not read, have it wherever there are weights.
bool gave(const Saved& saved, const Form& form) {
  const bool weighted = std::ranges::any_of(saved.networks, [](const SavedNetwork& network) {
    return network.parameters.contains("weights");
  });
  for (const Values& analysis : saved.config.analyses) {
    if (!analysis.is(form.key, form.value)) continue;
    if (weighted && analysis.flag("per_node")) return true;
    const std::string& kind = analysis.text("kind");
    for (const TableSchema& table : find_named("kind", kind, analysis_kinds()).tables) {
      for (const RowView& row : saved.rows(table.name)) {
        if (row.real(form.metric) && &saved.analysis(kind, row) == &analysis) return true;
      }
    }
  }
  return false;
}

}  // namespace

std::vector<Citation> citations_of(const Saved& saved) {
  std::vector<Citation> cited;
  const auto cite = [&](const Citation& citation) {
    if (!citation.source.empty() &&
        std::ranges::count(cited, citation.method, &Citation::method) == 0)
      cited.push_back(citation);
  };
  for (const auto& [name, table] : saved.tables) {
    if (name != "timings") cite(find_table(name).second.citation);
    for (const Metric& metric : metrics()) {
      if (table.find(metric.name) && std::ranges::count(kForms, metric.name, &Form::metric) == 0)
        cite(metric.citation);
    }
  }
  for (const Form& form : kForms) {
    if (gave(saved, form)) cite(form.citation);
  }
  for (const Values& analysis : saved.config.analyses) {
    for (const std::string& name : analysis.contains("by") ? analysis.list("by") : List())
      cite(find_strategy(name).citation);
  }
  for (const SavedNetwork& network : saved.networks) {
    if (!network.model.empty()) std::ranges::for_each(find_model(network.model).citations, cite);
  }
  return cited;
}

}  // namespace netfray::report
