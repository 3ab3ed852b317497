#include "analyses/distributions.hpp"

#include <algorithm>
#include <cmath>

#include "netfray/metrics.hpp"
#include "netfray/s1.hpp"
#include "results/output.hpp"

namespace netfray {
namespace {

constexpr double kBinsToADoubling = 2.5;

// An empty bin is a probability of 0, and counts as that in the mean over realizations.
Table degree_bins(const Table& degrees) {
  struct Bin {
    double probability = 0;
    double nodes = 0;
    double clustering = 0;  // NaN where it was not computed
    double neighbour_degree = 0;
  };
  std::vector<double> starts{1};
  std::map<Table::Row, std::vector<Bin>> histograms;
  for (const RowView& row : rows_of(degrees)) {
    const double degree = row.real("degree").value_or(0);
    if (degree < 1) continue;
    while (starts.back() <= degree)
      starts.push_back(
          std::max(starts.back() + 1, std::floor(starts.back() * std::exp2(1 / kBinsToADoubling))));
    const std::size_t place = std::ranges::upper_bound(starts, degree) - starts.begin() - 1;
    std::vector<Bin>& bins = histograms[row.owner()];
    bins.resize(std::max(bins.size(), place + 1));
    const double nodes = row.real("count").value_or(0);
    bins[place].probability += row.real("probability").value_or(0);
    bins[place].nodes += nodes;
    bins[place].clustering += nodes * row.real("clustering").value_or(NAN);
    bins[place].neighbour_degree += nodes * row.real("neighbour_degree").value_or(NAN);
  }
  const auto defined = [](double value) { return std::isnan(value) ? Cell() : Cell(value); };
  Table table{{"network", "realization", "analysis", "degree", "probability", "clustering",
               "neighbour_degree"}};
  for (auto& [owner, bins] : histograms) {
    bins.resize(starts.size() - 1);
    for (std::size_t b = 0; b < bins.size(); ++b) {
      Table::Row& row = table.rows.emplace_back(owner);
      row.insert(row.end(), {std::sqrt(starts[b] * (starts[b + 1] - 1)),
                             bins[b].probability / (starts[b + 1] - starts[b]),
                             defined(bins[b].clustering / bins[b].nodes),
                             defined(bins[b].neighbour_degree / bins[b].nodes)});
    }
  }
  return table;
}

Table with_link_densities(const Table& bands) {
  Table table = bands;
  for (Table::Row& cells : table.rows) {
    const auto real = [&](const char* column) {
      return RowView{&bands, &cells}.real(column).value_or(0);
    };
    const double width = real("to") - real("from");
    cells.insert(cells.end(), {std::sqrt(real("from") * real("to")), real("links") / width,
                               real("links_expected") / width});
  }
  table.columns.insert(table.columns.end(), {"length", "link_density", "link_density_theory"});
  return table;
}

Plot degrees_plot(const Values& /*analysis*/) {
  return {
      .x = "degree",
      .y = {"probability", "clustering", "neighbour_degree"},
      .log = "both",
      .joined = false,
      .words = {{"degree", "degree k"}, {"probability", "P(k)"}, {"clustering", "clustering c(k)"}},
      .theory = "The theory of S1 is for an infinite network with no cut-off.",
      .figures = {{{"title", "Degrees"}, {"caption", "In logarithmic bins."}}}};
}

Plot link_lengths_plot(const Values& /*analysis*/) {
  return {
      .x = "length",
      .y = {"link_density"},
      .log = "both",
      .joined = false,
      .words = {{"length", "length on the circle"}, {"link_density", "links per unit of length"}},
      .theory = "The theory is what the hidden degrees predict, with uniform angles.",
      .figures = {Values{{"title", "Link lengths in the hidden space"}}}};
}

}  // namespace

TableSchema degrees_schema() {
  return {.name = "degrees",
          .keys = {"degree"},
          .summarized = false,
          .plot = degrees_plot,
          .as_plotted = degree_bins};
}

TableSchema link_lengths_schema() {
  return {.name = "link_lengths",
          .keys = {"from", "to"},
          .plot = link_lengths_plot,
          .as_plotted = with_link_densities};
}

Table degree_table(const HeldNetwork& network, const StepCounts& counts, bool with_triangles) {
  Table table{{"degree", "count", "probability", "clustering", "neighbour_degree"}};
  const bool with_theory = network.hidden() && network.facts().contains("gamma");
  if (with_theory) table.columns.emplace_back("probability_theory");
  for (const DegreeClass& nodes : counts.degrees) {
    const auto stubs = static_cast<double>(Count{nodes.nodes} * nodes.degree);
    Table::Row& row = table.rows.emplace_back(Table::Row{
        whole(nodes.degree), whole(nodes.nodes), static_cast<double>(nodes.nodes) / counts.nodes,
        with_triangles ? Cell(summed_clustering(counts, nodes) / nodes.nodes) : Cell(),
        stubs > 0 ? Cell(static_cast<double>(nodes.neighbour_degrees) / stubs) : Cell()});
    if (with_theory) {
      row.emplace_back(s1_degree_probability(network.facts().real("gamma"),
                                             network.facts().real("mean_degree"), nodes.degree));
    }
  }
  return table;
}

Table link_length_table(const UnitContext& context) {
  Table table{{"from", "to", "links", "links_expected"}};
  for (const LinkLengthBin& bin : link_lengths(context.network, context.backend))
    table.rows.push_back({bin.from, bin.to, whole(bin.links), bin.expected});
  return table;
}

}  // namespace netfray
