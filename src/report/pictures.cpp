// Pictures of small networks, within the square from -1 to 1.

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <random>
#include <set>

#include "netfray/error.hpp"
#include "report/charts.hpp"
#include "report/csv.hpp"

namespace netfray::report {
namespace {

using Place = std::complex<double>;
using Link = std::pair<std::size_t, std::size_t>;

constexpr int kRounds = 200;
constexpr std::size_t kMostRepelling = 48;
constexpr double kSmallestDot = 0.16;

// Fruchterman and Reingold's springs, of natural length 1. To stay linear, a node is repelled by a
// few others that stand for all. Gravity holds the components together.
std::vector<Place> spring_layout(std::size_t nodes, const std::vector<Link>& links,
                                 std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const double size = std::sqrt(static_cast<double>(nodes));
  const auto coordinate = [&] { return size * (static_cast<double>(random()) * 0x1p-63 - 1); };
  std::vector<Place> places(nodes);
  for (Place& place : places) place = Place{coordinate(), coordinate()};

  const std::size_t repelling = std::min(nodes, kMostRepelling);
  const double weight = static_cast<double>(nodes) / static_cast<double>(repelling);
  std::vector<Place> forces(nodes);
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t v = 0; v < nodes; ++v) {
      forces[v] = -1.5 * places[v];
      for (std::size_t i = 0, u = random() % nodes; i < repelling;
           ++i, u = u + 1 < nodes ? u + 1 : 0) {
        const Place apart = places[v] - places[u];
        const double squared = apart.real() * apart.real() + apart.imag() * apart.imag();
        forces[v] += apart * (weight / (squared + weight - 0.99));
      }
    }
    for (const auto& [u, v] : links) {
      const Place apart = places[u] - places[v];
      forces[u] -= apart * std::abs(apart);
      forces[v] += apart * std::abs(apart);
    }
    const double reach = size * 0.3 * std::pow(0.02, static_cast<double>(round) / kRounds);
    for (std::size_t v = 0; v < nodes; ++v)
      places[v] += forces[v] * (reach / (std::abs(forces[v]) + size));
  }
  Place centre;
  for (const Place place : places) centre += place / static_cast<double>(nodes);
  for (Place& place : places) place -= centre;
  return places;
}

Point point_at(Place place) {
  return {std::round(place.real() * 1e4) / 1e4, std::round(place.imag() * 1e4) / 1e4};
}

Curve rim() {
  Curve circle{.mark = Mark::links, .style = Style{.colour = 0x999999}};
  for (int degrees = 0; degrees <= 360; degrees += 3)
    circle.points.push_back(point_at(std::polar(1.02, degrees * std::numbers::pi / 180)));
  return circle;
}

Panel picture(const Table& nodes, const Table& edges, std::uint64_t seed) {
  const auto count = static_cast<double>(nodes.rows.size());
  std::vector<Link> links;
  std::vector<double> degree(nodes.rows.size());
  for (const Table::Row& cells : edges.rows) {
    const double u = RowView{&edges, &cells}.real("source_row").value_or(-1);
    const double v = RowView{&edges, &cells}.real("target_row").value_or(-1);
    if (std::min(u, v) < 0 || std::max(u, v) >= count)
      throw InputError("a file in networks/ is damaged; delete that folder");
    const Link& link = links.emplace_back(u, v);
    ++degree[link.first];
    ++degree[link.second];
  }
  std::vector<Place> places;
  for (const Table::Row& cells : nodes.rows) {
    const RowView row{&nodes, &cells};
    if (const std::optional<double> theta = row.real("theta"))
      places.push_back(std::polar(std::max(row.real("radius").value_or(0), 0.0), *theta));
  }
  Panel panel;
  if (places.size() == nodes.rows.size()) {
    panel.curves.push_back(rim());
  } else {
    places = spring_layout(nodes.rows.size(), links, seed);
  }
  double radius = 1e-9;
  for (const Place place : places) radius = std::max(radius, std::abs(place));

  // The top byte of gnuplot's colours is their transparency.
  const double width = std::clamp(22 / std::sqrt(static_cast<double>(links.size() + 1)), 0.3, 1.5);
  Curve& lines = panel.curves.emplace_back(
      Curve{.mark = Mark::links, .style = Style{.colour = 0x70808890, .size = width}});
  for (const auto& [u, v] : links) {
    lines.points.insert(lines.points.end(),
                        {point_at(places[u] / radius), point_at(places[v] / radius), {NAN, NAN}});
  }
  std::map<int, Curve> dots;  // by the logarithm of degree
  const double unit = std::clamp(4 / std::sqrt(count), kSmallestDot, 1.1);
  for (std::size_t v = 0; v < places.size(); ++v) {
    const int level = std::ilogb(degree[v] + 1);
    Curve& curve = dots[level];
    curve.mark = Mark::nodes;
    curve.style = Style{.colour = nth_style(0).colour, .size = unit + 0.015 * level * level};
    curve.points.push_back(point_at(places[v] / radius));
  }
  for (auto& [level, curve] : dots) panel.curves.push_back(std::move(curve));
  return panel;
}

// An embedding's picture is the better one. Empty if there is none.
std::string picture_stem(const Saved& saved, std::size_t network) {
  List tasks;
  for (std::size_t a = 0; a < saved.config.analyses.size(); ++a) {
    if (saved.config.analyses[a].is("kind", "embed"))
      tasks.push_back(fmt::format("a{}-embed", a + 1));
  }
  tasks.emplace_back("picture");
  for (const std::string& task : tasks) {
    std::string stem = saved.folder / "networks" / fmt::format("n{}-r1-{}", network + 1, task);
    if (std::filesystem::exists(stem + "-nodes.csv")) return stem;
  }
  return {};
}

}  // namespace

Figure pictures(const Saved& saved, const Values& description) {
  const std::uint64_t seed = std::strtoull(saved.config.settings.text("seed").c_str(), nullptr, 10);
  Figure figure;
  bool has_disc = false;
  std::set<std::string> shown;  // one size of a sweep over N is enough
  for (std::size_t n = 0; n < saved.networks.size(); ++n) {
    const std::string stem = picture_stem(saved, n);
    if (!takes(description, saved.networks[n]) || stem.empty()) continue;
    if (!shown.insert(saved.networks[n].label("nodes")).second) continue;
    figure.panels.push_back(
        picture(read_table(stem + "-nodes.csv"), read_table(stem + "-edges.csv"), seed));
    figure.panels.back().title = saved.networks[n].label();
    has_disc |= figure.panels.back().curves.front().style->colour == rim().style->colour;
  }
  if (description.contains("usual"))
    figure.caption = has_disc ? "A disc is the hidden hyperbolic space, with hubs near the centre."
                              : "The layout is by springs.";
  return figure;
}

}  // namespace netfray::report
