// Published values, which a config gives as data, beside ours.

#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "report/findings.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr double kClose = 0.03;  // of the published value, beyond its uncertainty and our spread

// The maximum-likelihood estimate of Clauset, Shalizi and Newman (2009), in each realization.
Moments tail_exponents(const Saved& saved, const std::function<bool(const RowView&)>& is_other,
                       double least) {
  std::map<std::optional<double>, std::pair<double, double>> tails;
  saved.for_each_realization("degrees", [&](const Table& degrees) {
    for (const RowView& row : rows_of(degrees)) {
      const double degree = row.real("degree").value_or(0);
      if (degree < least || is_other(row)) continue;
      auto& [nodes, logarithms] = tails[row.real("realization")];
      nodes += row.real("count").value_or(0);
      logarithms += row.real("count").value_or(0) * std::log(degree / (least - 0.5));
    }
  });
  Moments exponents;
  for (const auto& [realization, tail] : tails) exponents.add(1 + tail.first / tail.second);
  return exponents;
}

// No value, if the entry's keys match no rows, or those of several networks, steps or analyses.
Moments our_value(const Saved& saved, const Values& entry) {
  const std::string& metric = entry.text("metric");
  const char* table = metric == "tail_exponent"     ? "degrees"
                      : entry.contains("strategy")  ? "attack"
                      : entry.contains("threshold") ? "renormalize"
                                                    : "measure";
  std::vector<RowView> rows = saved.rows(table);
  const auto is_other = [&](const RowView& row) {
    const auto other = [&](const char* key) {
      return entry.contains(key) && !row.text(key).empty() &&
             row.text(key) != show(entry.at(key)) &&
             (!row.real(key) || Value(*row.real(key)) != entry.at(key));
    };
    return !saved.networks[row.network()].is_called(entry.text("network")) || other("analysis") ||
           other("strategy") || other("fraction") || other("threshold");
  };
  std::erase_if(rows, is_other);
  std::set<List> sorts;
  for (const RowView& row : rows) {
    const SavedNetwork& network = saved.networks[row.network()];
    sorts.insert(
        {network.swept.empty() ? "" : network.label(), row.text("analysis"), row.text("fraction")});
  }
  if (sorts.size() != 1) return {};
  return metric == "tail_exponent" ? tail_exponents(saved, is_other, entry.real("k_min"))
                                   : moments(rows, metric);
}

std::string quantity(const Values& entry) {
  std::string text = in_words(entry.text("metric"));
  if (entry.is("metric", "tail_exponent")) extend(text, "k ≥ " + show(entry.at("k_min")));
  if (entry.contains("strategy")) extend(text, in_words(entry.text("strategy")));
  if (entry.contains("fraction")) extend(text, "p = " + show(entry.at("fraction")));
  if (entry.contains("threshold")) {
    extend(text, "threshold " + show(entry.at("threshold")));
    if (entry.contains("analysis")) text += fmt::format(" ({})", entry.text("analysis"));
  }
  return text;
}

std::string_view verdict(const Values& entry, const Moments& ours) {
  if (ours.count == 0) return "not measured";
  const double value = entry.real("value");
  const double gap = entry.is("bound", "below")   ? ours.mean - value
                     : entry.is("bound", "above") ? value - ours.mean
                                                  : std::abs(ours.mean - value);
  const double excess = gap - entry.real("uncertainty") - ours.sd();
  if (excess <= 1e-9 * std::abs(value)) return "agrees";
  return excess <= kClose * std::abs(value) ? "close" : "differs";
}

}  // namespace

Finding against_published(const Saved& saved, List& warnings) {
  Finding finding{
      .title = "Against the published values",
      .header = {"network", "quantity", "published", "here", "difference", "verdict", "note"},
      .file = "published",
      .data = {{"network", "quantity", "published", "mean", "sd", "count", "verdict"}}};
  std::map<std::string_view, int> tally;
  for (const Values& entry : saved.config.published) {
    const Moments ours = our_value(saved, entry);
    if (ours.count == 0) {
      warnings.push_back(
          fmt::format("published[{}]: the results have no single value of {} for {}; check its "
                      "metric, step and analysis",
                      finding.rows.size(), quantity(entry), in_quotes(entry.text("network"))));
    }
    const double value = entry.real("value");
    const bool comparable = ours.count > 0 && value != 0 && !entry.contains("bound");
    const double percent =
        comparable ? std::round(1e3 * (ours.mean - value) / std::abs(value)) / 10 : 0;
    const std::string outcome(verdict(entry, ours));
    ++tally[verdict(entry, ours)];
    finding.rows.push_back(
        {entry.text("network"), quantity(entry),
         (entry.contains("bound") ? entry.text("bound") + " " : "") + show(value),
         ours.count == 0 ? "–" : with_spread(ours.mean, ours.sd()),
         !comparable    ? "–"
         : percent == 0 ? "0"
                        : fmt::format("{:+.1f}%", percent),
         outcome, entry.contains("note") ? entry.text("note") : ""});
    finding.data.rows.push_back({entry.text("network"), quantity(entry), value,
                                 ours.count > 0 ? Cell(ours.mean) : Cell(),
                                 ours.count > 1 ? Cell(ours.sd()) : Cell(),
                                 static_cast<std::int64_t>(ours.count), outcome});
  }
  finding.note = fmt::format(
      "Agree: {}. Close: {}. Differ: {}. A value agrees if the gap is within the published "
      "uncertainty or rounding plus one standard deviation here, and is close if it is within "
      "{:.0f}% more.",
      tally["agrees"], tally["close"], tally["differs"], 100 * kClose);
  return finding;
}

}  // namespace netfray::report
