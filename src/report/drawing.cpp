#include "report/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "report/wording.hpp"

namespace netfray::report {
namespace {

using Line = std::vector<Pixel>;

constexpr Colour kAxisColour = 0x444444;
constexpr std::size_t kLongestTip = 200;
// Viewers are slow to fill one path of many crossing lines, and would not shade where they gather.
constexpr std::size_t kLinksInShape = 100;

std::vector<int> dashes_of(const Style& style) {
  const std::vector<int> patterns[] = {{}, {7, 6}, {1, 5}, {9, 5, 1, 5}};
  return patterns[style.dash % std::size(patterns)];
}

// A disc, a square, a triangle, a diamond, a triangle on its tip and a pentagon; then their
// outlines.
Strokes symbols_at(const Line& places, const Style& style) {
  struct Polygon {
    int corners;
    double radius;
    double turn;
  };
  constexpr Polygon kPolygons[] = {{12, 3.1, 0}, {4, 3.9, 0.5}, {3, 4.2, 0},
                                   {4, 4, 0},    {3, 4.2, 0.5}, {5, 3.6, 0}};
  const auto [corners, radius, turn] = kPolygons[style.symbol % std::size(kPolygons)];
  const bool hollow = style.symbol / std::size(kPolygons) % 2 == 1;
  Strokes shape{{}, style.colour, hollow ? 1.2 : 0};
  for (const auto [x, y] : places) {
    Line& outline = shape.lines.emplace_back();
    for (int corner = 0; corner <= corners; ++corner) {
      const double angle = 2 * std::numbers::pi * (corner + turn) / corners;
      outline.push_back({x + radius * std::sin(angle), y - radius * std::cos(angle)});
    }
  }
  return shape;
}

void add_marks(Part& part, Mark mark, const Style& style, const Line& line, const Line& symbols) {
  const double width = mark == Mark::line ? 2 : mark == Mark::guide ? 1.2 : 1.5;
  if (mark != Mark::points) part.shapes.push_back({{line}, style.colour, width, dashes_of(style)});
  if (mark == Mark::points || mark == Mark::line_points)
    part.shapes.push_back(symbols_at(symbols, style));
}

Part axes_part(const Frame& frame) {
  Part part{.labels = frame.labels};
  if (frame.x.ticks.empty()) return part;
  const Pixel origin{frame.x.from, frame.y.from};
  Strokes& axes = part.shapes.emplace_back(
      Strokes{{{{origin.x, frame.y.to}, origin, {frame.x.to, origin.y}}}, kAxisColour, 1});
  for (const auto& [value, text] : frame.x.ticks) {
    const double x = frame.x.place(value);
    axes.lines.push_back({{x, origin.y}, {x, origin.y + (text.empty() ? 2.5 : 5)}});
    if (!text.empty()) part.labels.push_back({text, {x, origin.y + 17}, 0.5});
  }
  for (const auto& [value, text] : frame.y.ticks) {
    const double y = frame.y.place(value);
    axes.lines.push_back({{origin.x, y}, {origin.x - (text.empty() ? 2.5 : 5), y}});
    if (!text.empty()) part.labels.push_back({text, {origin.x - 9, y}, 1});
  }
  return part;
}

void add_spread(Part& part, const Panel& panel, const Frame& frame, std::size_t c) {
  Line upper;
  Line lower;
  Strokes bars{{}, panel.style_of(c).colour, 1};
  for (const Point& point : panel.curves[c].points) {
    if (!frame.shows(point)) continue;
    upper.push_back(frame.place(point.x, point.high));
    lower.push_back(frame.place(point.x, std::max(point.low, frame.y.low)));
    if (point.low < point.high) bars.lines.push_back({lower.back(), upper.back()});
  }
  if (bars.lines.empty()) return;
  upper.insert(upper.end(), lower.rbegin(), lower.rend());
  const auto clear = static_cast<Colour>(255 * (1 - band_opacity(panel))) << 24;
  const bool has_bars = mark_in(frame, panel.curves[c]) == Mark::points;
  part.shapes.push_back(has_bars ? bars : Strokes{{upper}, bars.colour | clear, 0});
}

void add_curve(Part& part, const Panel& panel, const Frame& frame, std::size_t c) {
  const Curve& curve = panel.curves[c];
  part.titles = {shortened(curve.label, kLongestTip), panel.x.label, panel.y.label};
  Line line;
  for (const Point& point : curve.points) {
    if (!frame.shows(point)) continue;
    line.push_back(frame.place(point.x, point.y));
    std::string value = rounded(point.y);
    if (point.low < point.high)
      value += fmt::format(" ({} to {})", rounded(point.low), rounded(point.high));
    if (curve.mark != Mark::guide) part.tips.push_back({line.back(), {rounded(point.x), value}});
  }
  if (!line.empty()) add_marks(part, mark_in(frame, curve), panel.style_of(c), line, line);
}

// What goes at one step of the slider goes in shapes of its own.
void add_items(Part& part, const Curve& curve, const Style& style, const Frame& frame) {
  const bool nodes = curve.mark == Mark::nodes;
  part.role = nodes ? Part::Role::nodes : Part::Role::curve;
  part.titles = {""};
  std::map<std::size_t, std::size_t> open_shapes;
  for (std::size_t first = 0, end = 0; first < curve.points.size(); first = nodes ? end : end + 1) {
    Line line;
    for (end = first;
         end < curve.points.size() && frame.shows(curve.points[end]) && (!nodes || line.empty());
         ++end)
      line.push_back(frame.place(curve.points[end].x, curve.points[end].y));
    const Item item = curve.items.empty() ? Item() : curve.items[first];
    const auto [open, is_new] = open_shapes.try_emplace(item.gone_at);
    if (is_new || part.shapes[open->second].lines.size() == kLinksInShape) {
      open->second = part.shapes.size();
      part.shapes.push_back({{}, style.colour, style.size, {}, item.gone_at});
    }
    if (!item.name.empty()) {
      const Pixel middle{(line.front().x + line.back().x) / 2,
                         (line.front().y + line.back().y) / 2};
      part.tips.push_back({middle, {shortened(item.name, kLongestTip), item.value}});
    }
    part.shapes[open->second].lines.push_back(std::move(line));
  }
}

Part key_part(const LegendEntry& entry, std::size_t number) {
  Part part{Part::Role::key, number, {}, {entry.label}};
  const auto [x, y] = entry.label.at;
  const Line sample{{x - kLegendSample + 6, y}, {x - 8, y}};
  const Line middle{{x - kLegendSample / 2 - 1, y}};
  if (entry.mark == Mark::nodes) {
    part.shapes.push_back({{{{x - 12, y}}}, entry.style.colour, 9});
  } else {
    add_marks(part, entry.mark == Mark::links ? Mark::line : entry.mark, entry.style, sample,
              middle);
  }
  return part;
}

void add_panel(Drawing& drawing, const Panel& panel, const Frame& frame, const Sheet& sheet) {
  const auto new_part = [&](std::size_t c) -> Part& {
    const auto entry = std::ranges::find_if(sheet.legend, [&](const LegendEntry& one) {
      return one.stands_for(panel.curves[c], panel.style_of(c));
    });
    Part& part = drawing.parts.emplace_back(Part{Part::Role::curve});
    if (entry != sheet.legend.end()) part.key = entry - sheet.legend.begin();
    return part;
  };
  drawing.parts.push_back(axes_part(frame));
  for (std::size_t c = 0; c < panel.curves.size() && !panel.is_picture(); ++c)
    add_spread(new_part(c), panel, frame, c);
  for (std::size_t c = 0; c < panel.curves.size(); ++c) {
    if (panel.is_picture()) {
      add_items(new_part(c), panel.curves[c], panel.style_of(c), frame);
    } else {
      add_curve(new_part(c), panel, frame, c);
    }
  }
}

}  // namespace

Drawing drawing_of(const Figure& figure, const Sheet& sheet) {
  Drawing drawing{printable(figure.title), sheet.width, sheet.height};
  for (std::size_t p = 0; p < figure.panels.size(); ++p)
    add_panel(drawing, figure.panels[p], sheet.frames[p], sheet);
  for (std::size_t e = 0; e < sheet.legend.size(); ++e)
    drawing.parts.push_back(key_part(sheet.legend[e], e));
  std::erase_if(drawing.parts,
                [](const Part& part) { return part.shapes.empty() && part.labels.empty(); });
  for (const auto& [x, text] : figure.steps) {
    const Frame& frame = sheet.frames.back();
    drawing.steps.push_back({{frame.x.place(x), frame.y.to}, {printable(text)}});
    drawing.cursor_height = frame.y.from - frame.y.to;
  }
  return drawing;
}

}  // namespace netfray::report
