#include "report/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr double kFullWidth = 880;
constexpr double kPanelShape = 320.0 / 440;
constexpr double kLetterWidth = 7.4;
constexpr double kLegendLine = 21;
constexpr double kTitleRoom = 32;

std::string fitted(std::string_view text, double width) {
  return shortened(text, static_cast<std::size_t>(width / kLetterWidth));
}

// The rulers reach over all that this panel and those with the same axes show, with a margin.
Frame spanning(const Figure& figure, const Panel& own) {
  Frame frame{{own.x.log, INFINITY, -INFINITY}, {own.y.log, INFINITY, -INFINITY}};
  const auto reach = [](Ruler& ruler, double value) {
    ruler.low = std::min(ruler.low, value);
    ruler.high = std::max(ruler.high, value);
  };
  for (const Panel& panel : figure.panels) {
    if (own.is_picture() ? &panel != &own : panel.x != own.x || panel.y != own.y) continue;
    for (const Curve& curve : panel.curves) {
      for (const Point& point : curve.points) {
        if (!frame.shows(point)) continue;
        reach(frame.x, point.x);
        for (const double y : {point.low, point.y, point.high}) {
          if (frame.y.fits(y)) reach(frame.y, y);
        }
      }
    }
  }
  for (Ruler* ruler : {&frame.x, &frame.y}) {
    double& low = ruler->low;
    double& high = ruler->high;
    if (low > high) low = high = 1;
    if (low == 0 && high == 0) high = 1;
    if (const double room = std::abs(low) / 10; high - low <= 1e-5 * room)
      low -= room, high += room;
    const double margin = ruler->log ? std::pow(high / low, 0.04) : 0.03 * (high - low);
    low = ruler->log ? low / margin : low - margin;
    high = ruler->log ? high * margin : high + margin;
  }
  return frame;
}

// Widens one ruler, so that a unit is as long on both.
void keep_shape(Frame& frame) {
  const auto per_pixel = [](const Ruler& ruler) {
    return (ruler.high - ruler.low) / std::abs(ruler.to - ruler.from);
  };
  const double unit = std::max(per_pixel(frame.x), per_pixel(frame.y));
  for (Ruler* ruler : {&frame.x, &frame.y}) {
    const double more = (unit - per_pixel(*ruler)) * std::abs(ruler->to - ruler->from) / 2;
    ruler->low -= more;
    ruler->high += more;
  }
}

double round_step(double width) {
  const double unit = std::pow(10, std::floor(std::log10(width / 6)));
  for (const double times : {1, 2, 5}) {
    if (width / (unit * times) <= 7) return unit * times;
  }
  return 10 * unit;
}

Tick numbered_tick(double value) {
  const bool is_long = std::abs(value) >= 1e6 || (value != 0 && std::abs(value) < 1e-4);
  return {value, fmt::format("{:.{}g}", value, is_long ? 4 : 7)};
}

std::string power_of_ten(int power) {
  constexpr const char* kRaised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = power < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(power))) text += kRaised[digit - '0'];
  return text;
}

std::vector<Tick> ticks_on(const Ruler& ruler) {
  const double decades = ruler.log ? std::log10(ruler.high / ruler.low) : 0;
  std::vector<Tick> ticks;
  if (decades < 0.7) {
    const double step = round_step(ruler.high - ruler.low);
    for (auto i = static_cast<std::int64_t>(std::ceil(ruler.low / step));
         static_cast<double>(i) <= ruler.high / step; ++i)
      ticks.push_back(numbered_tick(static_cast<double>(i) * step));
    return ticks;
  }
  const auto stride = static_cast<int>(std::ceil(decades / 8));
  for (auto power = static_cast<int>(std::floor(std::log10(ruler.low)));
       power <= std::log10(ruler.high); ++power) {
    for (int digit = 1; digit <= (stride == 1 ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10, power);
      if (value < ruler.low || value > ruler.high) continue;
      const bool spelt = decades < 2.1 &&
                         (digit == 1 || digit == 2 || digit == 5 || (digit == 3 && decades < 1.3));
      ticks.push_back(
          spelt ? numbered_tick(value)
                : Tick{value, digit == 1 && power % stride == 0 ? power_of_ten(power) : ""});
    }
  }
  return ticks;
}

Frame frame_of(const Figure& figure, std::size_t index, Pixel corner, Pixel cell) {
  const Panel& panel = figure.panels[index];
  const double indent = panel.is_picture() ? 12 : 88;
  Frame frame = spanning(figure, panel);
  frame.x.from = corner.x + indent;
  frame.x.to = corner.x + cell.x - 18;
  frame.y.from = corner.y + cell.y - (panel.is_picture() ? 8 : 58);
  frame.y.to = corner.y + kTitleRoom;
  const bool lettered = figure.panels.size() > 1 && figure.panels.size() <= 26;
  std::string title = lettered ? fmt::format("({:c})", 'a' + static_cast<int>(index)) : "";
  extend(title, panel.title, " ");
  if (!title.empty())
    frame.labels = {{fitted(title, cell.x - indent), {frame.x.from, corner.y + 16}}};
  if (panel.is_picture()) {
    keep_shape(frame);
    return frame;
  }
  frame.x.ticks = ticks_on(frame.x);
  frame.y.ticks = ticks_on(frame.y);
  frame.labels.push_back(
      {fitted(panel.x.label, cell.x), {(frame.x.from + frame.x.to) / 2, frame.y.from + 42}, 0.5});
  frame.labels.push_back(
      {fitted(panel.y.label, cell.y), {corner.x + 16, (frame.y.from + frame.y.to) / 2}, 0.5, true});
  return frame;
}

// Below the panels, for which it makes the sheet taller.
void add_legend(const Figure& figure, Sheet& sheet) {
  double widest = 0;
  for (const Panel& panel : figure.panels) {
    for (std::size_t i = 0; i < panel.curves.size(); ++i) {
      // What stands out in a picture is drawn last, and named first.
      const std::size_t c = panel.is_picture() ? panel.curves.size() - 1 - i : i;
      const Curve& curve = panel.curves[c];
      const Style style = panel.style_of(c);
      const auto has_it = [&](const LegendEntry& entry) { return entry.stands_for(curve, style); };
      if (curve.label.empty() || std::ranges::any_of(sheet.legend, has_it)) continue;
      sheet.legend.push_back({curve.label, curve.mark, style});
      widest = std::max(widest, kLetterWidth * static_cast<double>(length(curve.label)));
    }
  }
  if (sheet.legend.empty()) return;
  const double entry_width = std::min(widest + kLegendSample + 20, sheet.width - 20);
  const auto across = static_cast<std::size_t>((sheet.width - 20) / entry_width);
  const std::size_t lines = (sheet.legend.size() + across - 1) / across;
  const std::size_t columns = (sheet.legend.size() + lines - 1) / lines;
  const double left =
      (sheet.width - entry_width * static_cast<double>(columns)) / 2 + kLegendSample;
  for (std::size_t e = 0; e < sheet.legend.size(); ++e) {
    const std::size_t column = e / lines;
    sheet.legend[e].label = {fitted(sheet.legend[e].curve, sheet.width - 2 * kLegendSample),
                             {left + entry_width * static_cast<double>(column),
                              sheet.height + 14 + kLegendLine * static_cast<double>(e % lines)}};
  }
  sheet.height += kLegendLine * static_cast<double>(lines) + 10;
}

// A picture by itself keeps its shape, within limits.
Pixel cell_size(const Figure& figure, std::size_t columns) {
  const bool pictures = std::ranges::any_of(figure.panels, &Panel::is_picture);
  const double width = columns == 1 ? 0.65 * kFullWidth : kFullWidth / static_cast<double>(columns);
  if (!pictures) return {width, width * kPanelShape};
  if (columns > 1) return {width, std::min(width, 400.0)};
  const Frame frame = spanning(figure, figure.panels.front());
  const double shape = (frame.y.high - frame.y.low) / (frame.x.high - frame.x.low);
  return {shape < 0.8 ? kFullWidth : width,
          std::clamp(kFullWidth * shape + kTitleRoom, 240.0, width)};
}

}  // namespace

Sheet lay_out(const Figure& figure) {
  const std::size_t panels = std::max<std::size_t>(figure.panels.size(), 1);
  const bool in_threes = panels % 3 == 0 && std::ranges::any_of(figure.panels, &Panel::is_picture);
  const std::size_t columns = in_threes ? 3 : std::min<std::size_t>(panels, 2);
  const std::size_t rows = (panels + columns - 1) / columns;
  const Pixel cell = cell_size(figure, columns);
  Sheet sheet{cell.x * static_cast<double>(columns), cell.y * static_cast<double>(rows)};
  for (std::size_t p = 0; p < figure.panels.size(); ++p) {
    const std::size_t row = p / columns;
    const Pixel corner{cell.x * static_cast<double>(p % columns),
                       cell.y * static_cast<double>(row)};
    sheet.frames.push_back(frame_of(figure, p, corner, cell));
  }
  add_legend(figure, sheet);
  return sheet;
}

Mark mark_in(const Frame& frame, const Curve& curve) {
  const auto shown =
      std::ranges::count_if(curve.points, [&](auto& one) { return frame.shows(one); });
  return shown == 1 && curve.mark != Mark::nodes ? Mark::points : curve.mark;
}

}  // namespace netfray::report
