#include "report/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>
#include <ranges>
#include <set>

#include "netfray/error.hpp"
#include "report/charts.hpp"
#include "report/csv.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

// Steps of plasma.
constexpr Colour kGradeColours[kMostGrades] = {0x2A0593, 0x9511A1, 0xD9586A, 0xF99A3E, 0xE6C51F};
constexpr Colour kUnpainted = 0xA4ADB5;
constexpr std::size_t kMostNodesUncounted = 3000;

Point point_at(Place place) {
  return {std::round(place.real() * 1e4) / 1e4, std::round(place.imag() * 1e4) / 1e4};
}

Curve rim() {
  Curve circle{.mark = Mark::links, .style = Style{.colour = 0x999999}};
  for (int degrees = 0; degrees <= 360; degrees += 3)
    circle.points.push_back(point_at(std::polar(1.02, degrees * std::numbers::pi / 180)));
  return circle;
}

Colour grade_colour(std::size_t grade, const Paint& paint) {
  return kGradeColours[paint.grades.size() == 1
                           ? 2
                           : grade * (kMostGrades - 1) / (paint.grades.size() - 1)];
}

// Empty unless some node has both.
std::vector<Place> places_in(const Table& nodes, const char* first, const char* second) {
  std::vector<Place> places;
  for (const RowView& row : rows_of(nodes)) {
    const bool placed = row.real(first) && row.real(second);
    places.push_back(placed ? Place(*row.real(first), *row.real(second)) : Place(NAN, NAN));
  }
  if (std::ranges::all_of(places, [](Place place) { return std::isnan(place.real()); })) return {};
  return places;
}

// Moves the places into the square from -1 to 1, and gives the factor.
double fit_to_square(std::vector<Place>& places, bool around_zero) {
  Place low(INFINITY, INFINITY);
  Place high = -low;
  double radius = 0;
  for (const Place place : places) {
    low = {std::fmin(low.real(), place.real()), std::fmin(low.imag(), place.imag())};
    high = {std::fmax(high.real(), place.real()), std::fmax(high.imag(), place.imag())};
    radius = std::fmax(radius, std::abs(place));
  }
  if (!around_zero) radius = std::max((high - low).real(), (high - low).imag()) / 2;
  const double factor = radius > 0 ? 1 / radius : 1;
  for (Place& place : places) place = (place - (around_zero ? 0 : (low + high) / 2.0)) * factor;
  return factor;
}

}  // namespace

Picture::Picture(const Table& nodes, const Table& edges, Layout wanted, std::uint64_t seed)
    : degrees_(nodes.rows.size()) {
  for (const RowView& row : rows_of(nodes)) {
    by_name_.emplace(row.text("node"), names_.size());
    names_.push_back(row.text("node"));
  }
  for (const RowView& row : rows_of(edges)) {
    const double u = row.real("source_row").value_or(-1);
    const double v = row.real("target_row").value_or(-1);
    if (std::min(u, v) < 0 || std::max(u, v) >= static_cast<double>(names_.size()))
      throw InputError("a file in networks/ is damaged; delete that folder");
    const Link& link = links_.emplace_back(u, v);
    ++degrees_[link.first];
    ++degrees_[link.second];
  }
  places_ = places_in(nodes, "longitude", "latitude");
  turn_ = places_.empty() ? 0 : project(places_);
  if (places_.empty()) places_ = places_in(nodes, "x", "y");
  layout_ = places_.empty() ? Layout::springs : Layout::map;
  if (auto polar = places_in(nodes, "radius", "theta");
      !polar.empty() && (places_.empty() || wanted == Layout::disc)) {
    for (Place& place : polar)
      place = std::max(place.real(), 0.0) * std::exp(Place(0, place.imag()));
    places_ = std::move(polar);
    layout_ = Layout::disc;
    turn_ = 0;
  }
  if (places_.empty()) places_ = spring_layout(names_.size(), links_, seed);
  turn_ *= fit_to_square(places_, layout_ == Layout::disc);
}

std::string Picture::remark() const {
  if (layout_ == Layout::springs) return "The layout is by springs.";
  if (layout_ == Layout::disc)
    return "A disc is the hidden hyperbolic space, with hubs near the centre.";
  const auto missing =
      std::ranges::count_if(places_, [](Place place) { return std::isnan(place.real()); });
  return missing == 0 ? "" : fmt::format("Nodes with no position are left out: {}.", missing);
}

// One that is shorter round the back of the globe leaves the map at one edge and returns at the
// other.
void Picture::add_link(Curve& curve, Link link, const Item& item) const {
  const auto add = [&](Place from, Place to) {
    curve.points.insert(curve.points.end(), {point_at(from), point_at(to), {NAN, NAN}});
    curve.items.insert(curve.items.end(), {item, {}, {}});
  };
  if (!has_place(link.first) || !has_place(link.second)) return;
  const auto [west, east] = std::ranges::minmax({places_[link.first], places_[link.second]}, {},
                                                [](Place at) { return at.real(); });
  if (turn_ == 0 || (east - west).real() <= turn_ / 2) return add(west, east);
  const Place way = west + turn_ - east;
  const Place slope = way / std::max(way.real(), 1e-9);
  add(east, east + slope * (1 - east.real()));
  add(west, west - slope * (1 + west.real()));
}

void Picture::add_links(Panel& panel, const Paint& paint, const std::vector<Item>& nodes) const {
  const auto count = static_cast<double>(links_.size() + 1);
  const double width = std::clamp(30 / std::sqrt(count), 0.5, 1.5);
  const Colour clear = layout_ == Layout::map && count < 3.0 * names_.size() ? 0x50
                       : count > 5000                                        ? 0xC8
                                                                             : 0x80;
  Curve plain{.mark = Mark::links, .style = Style{.colour = clear << 24 | 0x808890, .size = width}};
  std::vector<Curve> graded;
  graded.reserve(paint.grades.size());
  for (const std::string& label : paint.grades)
    graded.push_back({label,
                      {},
                      Mark::links,
                      Style{.colour = grade_colour(graded.size(), paint), .size = width + 1.8}});
  std::map<Link, std::size_t> gone_at;
  for (const auto& [source, target, value, grade, gone] : paint.items) {
    if (target.empty() || !by_name_.contains(source) || !by_name_.contains(target)) continue;
    const Link link(by_name_.at(source), by_name_.at(target));
    gone_at[link] = gone;
    if (grade)
      add_link(graded[*grade], link, {fmt::format("{} – {}", source, target), value, gone});
  }
  for (const Link& link : links_) {
    const auto own = gone_at.find(link);
    add_link(plain, link,
             {.gone_at = std::min({nodes[link.first].gone_at, nodes[link.second].gone_at,
                                   own == gone_at.end() ? kNeverGone : own->second})});
  }
  panel.curves.push_back(std::move(plain));
  for (Curve& curve : graded | std::views::reverse) {
    if (!curve.points.empty()) panel.curves.push_back(std::move(curve));
  }
}

Panel Picture::panel(const Paint& paint) const {
  std::vector<Item> items;
  items.reserve(names_.size());
  for (std::size_t v = 0; v < names_.size(); ++v)
    items.push_back({names_[v], fmt::format("degree {}", degrees_[v])});
  std::vector<std::size_t> grades(names_.size(), kMostGrades);
  for (const Painted& painted : paint.items) {
    const auto found = by_name_.find(painted.source);
    if (!painted.target.empty() || found == by_name_.end()) continue;
    items[found->second] = {painted.source, painted.value, painted.gone_at};
    grades[found->second] = painted.grade.value_or(kMostGrades);
  }
  Panel panel;
  if (layout_ == Layout::disc) panel.curves.push_back(rim());
  add_links(panel, paint, items);

  // A dot grows with the logarithm of its degree, and a grade that few have stands out.
  const auto size_among = [](std::ptrdiff_t count) {
    return std::clamp(60 / std::sqrt(count + 1.0), 1.8, 10.0);
  };
  std::map<std::pair<std::size_t, int>, Curve> dots;
  for (std::size_t v = 0; v < names_.size(); ++v) {
    if (!has_place(v)) continue;
    const int level = static_cast<int>(std::bit_width(degrees_[v] + 1)) - 1;
    Curve& curve = dots[{kMostGrades - grades[v], level}];
    if (curve.points.empty()) {
      const bool graded = grades[v] < kMostGrades;
      const double own = graded ? 0.7 * size_among(std::ranges::count(grades, grades[v])) : 0;
      curve = {graded ? paint.grades[grades[v]] : "",
               {},
               Mark::nodes,
               Style{.colour = graded                ? grade_colour(grades[v], paint)
                               : paint.items.empty() ? nth_style(0).colour
                                                     : kUnpainted,
                     .size = std::max(size_among(std::ssize(names_)), own) + 0.08 * level * level}};
    }
    curve.points.push_back(point_at(places_[v]));
    curve.items.push_back(items[v]);
  }
  for (auto& [rank, curve] : dots) panel.curves.push_back(std::move(curve));
  return panel;
}

// An embedding has a picture of its own, of the largest component.
const Picture* Album::find(std::size_t network, Picture::Layout wanted) {
  List tasks{"picture"};
  for (std::size_t a = 0; a < saved_.config.analyses.size(); ++a) {
    if (saved_.config.analyses[a].is("kind", "embed"))
      tasks.push_back(fmt::format("a{}-embed", a + 1));
  }
  const Picture* best = nullptr;
  for (const std::string& task : tasks) {
    const std::string stem =
        saved_.folder / "networks" / fmt::format("n{}-r1-{}", network + 1, task);
    if (!std::filesystem::exists(stem + "-nodes.csv")) continue;
    const std::pair key(stem, wanted);
    if (!pictures_.contains(key)) {
      pictures_.try_emplace(
          key, read_table(stem + "-nodes.csv", {"node"}), read_table(stem + "-edges.csv"), wanted,
          std::strtoull(saved_.config.settings.text("seed").c_str(), nullptr, 10));
    }
    const Picture& picture = pictures_.at(key);
    if (picture.layout() == wanted) return &picture;
    if (best == nullptr || best->layout() == Picture::Layout::springs) best = &picture;
  }
  return best;
}

bool Album::take_room(const Picture& picture) {
  const std::size_t size =
      picture.nodes() > kMostNodesUncounted ? picture.links() + 3 * picture.nodes() : 0;
  if (size > room_) return ++left_out_, false;
  room_ -= size;
  return true;
}

Figure pictures(const Saved& saved, Album& album, const Values& description) {
  Figure figure;
  std::set<std::string> shown;  // one size of a sweep over N is enough
  List remarks;
  for (std::size_t n = 0; n < saved.networks.size(); ++n) {
    const SavedNetwork& network = saved.networks[n];
    if (!takes(description, network) || shown.contains(network.label("nodes")) ||
        shown.size() == kMostCurves)
      continue;
    const Picture* const picture = album.find(n, Picture::Layout::disc);
    if (picture == nullptr || !album.take_room(*picture)) continue;
    shown.insert(network.label("nodes"));
    figure.panels.push_back(picture->panel());
    figure.panels.back().title = network.label();
    if (description.flag("usual") && std::ranges::count(remarks, picture->remark()) == 0)
      extend(figure.caption, remarks.emplace_back(picture->remark()), " ");
  }
  return figure;
}

}  // namespace netfray::report
