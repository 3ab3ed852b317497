#include "report/gnuplot.hpp"

#include <fmt/format.h>

#include "netfray/table.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr std::string_view kDashTypes[] = {"solid", "(9,6)", "(2,5)", "(10,5,2,5)"};
constexpr int kPointTypes[] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 14};
constexpr double kPixelsInPoint = 10;

constexpr std::string_view kAnd = ", \\\n  ";  // between the parts of a plot command

// In single quotes gnuplot runs no backticks. An apostrophe becomes a typographic one, since
// gnuplot ends the string at two doubled ones in a row. A word joiner parts, invisibly, the
// sequences that its terminals would take for markup.
std::string literal(std::string_view text) {
  std::string out = "'";
  for (const char letter : text) {
    if ((letter == '#' && out.ends_with('&')) || (letter == '>' && out.ends_with("]]")))
      out += "\u2060";
    out += letter == '\'' ? "’" : letter == '\\' ? "\\\u2060" : std::string(1, letter);
  }
  return out + "'";
}

std::string axis_commands(char name, const Ruler& ruler) {
  std::string ticks;
  for (const auto& [value, text] : ruler.ticks)
    extend(ticks, fmt::format("'{}' {:.12g}{}", text, value, text.empty() ? " 1" : ""));
  return fmt::format("unset logscale {0}; set {0}range [{1:.12g}:{2:.12g}]{3}\n{4}\n", name,
                     ruler.low, ruler.high, ruler.log ? fmt::format("; set logscale {}", name) : "",
                     ticks.empty()
                         ? fmt::format("unset {}tics", name)
                         : fmt::format("set {}tics nomirror out scale 0.6,0.3 ({})", name, ticks));
}

std::string appearance(Mark mark, const Style& style) {
  const std::string colour = fmt::format("lc rgb '#{:06X}'", style.colour);
  const std::string dash = fmt::format("dt {}", kDashTypes[style.dash % std::size(kDashTypes)]);
  const std::string symbol =
      fmt::format("pt {} ps 0.62", kPointTypes[style.symbol % std::size(kPointTypes)]);
  switch (mark) {
    case Mark::line: return fmt::format("lines {} lw 2 {}", colour, dash);
    case Mark::line_points: return fmt::format("linespoints {} lw 1.5 {} {}", colour, dash, symbol);
    case Mark::points: return fmt::format("points {} lw 1.5 {}", colour, symbol);
    case Mark::guide: return fmt::format("lines {} lw 1.2 {}", colour, dash);
    case Mark::links: return fmt::format("lines {} lw {:.2f}", colour, style.size);
    case Mark::nodes:
      return fmt::format("points {} pt 7 ps {:.2f}", colour, style.size / kPixelsInPoint);
  }
  return {};
}

class Script {
 public:
  Script(const Figure& figure, const Sheet& sheet, const std::string& stem) : sheet_(sheet) {
    text = script_heading(stem) + fmt::format(R"(#   gnuplot {0}.gp > {0}.svg
#   gnuplot -e pdf=1 {0}.gp > {0}.pdf
set encoding utf8
if (exists('pdf')) {{
  set terminal pdfcairo size {3:.3f}in,{4:.3f}in font 'sans-serif,13' fontscale 0.43 linewidth 1.1
}} else {{
  set terminal svg size {1:.0f},{2:.0f} dynamic font 'sans-serif,13' background 'white'
}}
data = '{0}.csv'
set datafile separator comma

unset key
set multiplot
)",
                                              stem, sheet.width, sheet.height, sheet.width / 125,
                                              sheet.height / 125);
    for (std::size_t p = 0; p < figure.panels.size(); ++p) {
      add_frame(sheet.frames[p], figure.panels[p].is_picture());
      add_curves(figure.panels[p], p);
    }
    add_keys();
    text += "unset multiplot\n";
  }

  std::string text;
  std::string data = "panel,x,y,low,high,curve\n";

 private:
  double across(double x) const { return x / sheet_.width; }
  double up(double y) const { return 1 - y / sheet_.height; }

  // Labels are placed here, since gnuplot guesses the width of the numbers and may push one off the
  // page.
  void add_frame(const Frame& frame, bool picture) {
    text += fmt::format(
        "\nunset label\nset lmargin at screen {:.4f}; set rmargin at screen {:.4f}\n"
        "set tmargin at screen {:.4f}; set bmargin at screen {:.4f}\n",
        across(frame.x.from), across(frame.x.to), up(frame.y.to), up(frame.y.from));
    for (const Label& label : frame.labels) {
      text += fmt::format("set label {} at screen {:.4f},{:.4f} {}{} noenhanced\n",
                          literal(label.text), across(label.at.x), up(label.at.y),
                          label.anchor > 0 ? "center" : "left", label.turned ? " rotate" : "");
    }
    text += picture ? "unset border\n" : "set border 3 lc rgb '#444444'\n";
    text += axis_commands('x', frame.x) + axis_commands('y', frame.y);
  }

  void add_curves(const Panel& panel, std::size_t index) {
    const Frame& frame = sheet_.frames[index];
    std::string spreads;
    std::string marks;
    for (std::size_t c = 0; c < panel.curves.size(); ++c) {
      const Curve& curve = panel.curves[c];
      const std::string label = csv_field(printable(curve.label));
      const std::size_t first = rows_;
      bool has_spread = false;
      for (const Point& point : curve.points) {
        const auto [x, y, low, high] = point;
        if (!std::isnan(x) && !frame.shows(point)) continue;
        data += fmt::format("{},{},{},{},{},{}\n", index + 1, x, y, low, high, label);
        has_spread |= low < high;
        ++rows_;
      }
      if (rows_ == first) continue;
      const Style style = panel.style_of(c);
      const Mark mark = mark_in(frame, curve);
      const std::string rows = fmt::format("data skip 1 every ::{}::{}", first, rows_ - 1);
      extend(marks, fmt::format("{} using 2:3 with {}", rows, appearance(mark, style)), kAnd);
      if (!has_spread) continue;
      const std::string low = fmt::format("($4 > {0:.6e} ? $4 : {0:.6e})", frame.y.low);
      const std::string spread = mark == Mark::points
                                     ? fmt::format("{0}:(0):($5 - {0}) with vectors nohead", low)
                                     : low + ":5 with filledcurves";
      extend(spreads, fmt::format("{} using 2:{} lc rgb '#{:06X}'", rows, spread, style.colour),
             kAnd);
    }
    extend(spreads, marks, kAnd);
    text += fmt::format("set style fill transparent solid {} noborder\n", band_opacity(panel));
    text += "plot " + (spreads.empty() ? "NaN" : spreads) + "\n";
  }

  void add_keys() {
    if (sheet_.legend.empty()) return;
    text +=
        "\nunset border; unset tics; unset label; unset logscale\n"
        "set key Left reverse samplen 3 noenhanced\nplot [0:1] [0:1] NaN notitle";
    for (const auto& [curve, mark, style, label] : sheet_.legend) {
      text += fmt::format("{}keyentry with {} title {} at screen {:.4f},{:.4f}", kAnd,
                          appearance(mark, style), literal(label.text), across(label.at.x),
                          up(label.at.y));
    }
    text += '\n';
  }

  const Sheet& sheet_;
  std::size_t rows_ = 0;
};

}  // namespace

GnuplotFiles for_gnuplot(const Figure& figure, const Sheet& sheet, const std::string& stem) {
  Script script(figure, sheet, stem);
  return {std::move(script.text), std::move(script.data)};
}

std::string script_heading(std::string_view stem) {
  return fmt::format("# netfray's figure {}, from {}.csv\n", stem, stem);
}

}  // namespace netfray::report
