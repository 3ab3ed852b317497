#include <fmt/format.h>
#include <fmt/ranges.h>
#include <kainjow/mustache.hpp>

#include "report/drawing.hpp"

namespace netfray::report {
namespace {

std::string escaped(const std::string& text) { return kainjow::mustache::html_escape(text); }

// In tenths of a pixel, and each from the one before, which keeps a large map small.
std::string path_data(const Strokes& shape) {
  std::string data;
  long x = 0;
  long y = 0;
  for (const std::vector<Pixel>& line : shape.lines) {
    for (const Pixel& point : line) {
      const long next_x = std::lround(10 * point.x);
      const long next_y = std::lround(10 * point.y);
      fmt::format_to(std::back_inserter(data), "{}{} {}", &point == line.data() ? 'm' : ' ',
                     next_x - x, next_y - y);
      x = next_x, y = next_y;
    }
    if (line.size() == 1) data += "h0";
  }
  return data;
}

std::string path_element(const Strokes& shape, bool for_page) {
  const char* const paint = shape.width > 0 ? "stroke" : "fill";
  std::string text = fmt::format(R"(<path {}="#{:06X}")", paint, shape.colour & 0xFFFFFF);
  if (shape.opacity() < 1) text += fmt::format(R"( {}-opacity="{:.2f}")", paint, shape.opacity());
  if (shape.width > 0) text += fmt::format(R"( stroke-width="{:.0f}")", 10 * shape.width);
  if (!shape.dashes.empty())
    text += fmt::format(R"( stroke-dasharray="{}0")", fmt::join(shape.dashes, "0 "));
  if (for_page && shape.gone_at != kNeverGone)
    text += fmt::format(R"( data-gone="{}")", shape.gone_at);
  return text + " d=\"" + path_data(shape) + "\"/>\n";
}

std::string text_element(const Label& label) {
  const auto [x, y] = label.at;
  return fmt::format(
      R"(<text x="{:.0f}" y="{:.0f}" fill="#{:06X}" text-anchor="{}"{}>{}</text>)"
      "\n",
      10 * x, 10 * (y + kBaselineDrop), kInk,
      label.anchor == 0   ? "start"
      : label.anchor == 1 ? "end"
                          : "middle",
      label.turned ? fmt::format(" transform=\"rotate(-90 {:.0f} {:.0f})\"", 10 * x, 10 * y) : "",
      escaped(label.text));
}

// A line for each, with tabs between its fields. Neither can be in a text that is printable.
std::string tip_lines(std::span<const Tip> tips) {
  std::string text;
  for (const auto& [at, values] : tips)
    text += fmt::format("\n{:.0f}\t{:.0f}\t{}", 10 * at.x, 10 * at.y, fmt::join(values, "\t"));
  return escaped(text);
}

std::string page_attributes(const Part& part) {
  constexpr const char* kClasses[] = {"frame", "curve", "nodes", "key"};
  std::string text = fmt::format(R"( class="{}")", kClasses[static_cast<int>(part.role)]);
  if (part.key) text += fmt::format(R"( data-key="{}")", *part.key);
  if (part.tips.empty()) return text;
  return text + fmt::format(R"( data-tips="{}{}")",
                            escaped(fmt::to_string(fmt::join(part.titles, "\t"))),
                            tip_lines(part.tips));
}

std::string svg_text(const Drawing& drawing, bool for_page) {
  std::string text = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.0f}" height="{:.0f}" viewBox="0 0 {:.0f} {:.0f}" )"
      R"(font-family="DejaVu Sans, Arial, sans-serif" font-size="{:.0f}" fill="none" )"
      R"(stroke-linecap="round" stroke-linejoin="round" role="group" aria-label="{}">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n",
      drawing.width, drawing.height, 10 * drawing.width, 10 * drawing.height, 10 * kFontSize,
      escaped(drawing.title));
  for (const Part& part : drawing.parts) {
    text += "<g" + (for_page ? page_attributes(part) : "") + ">\n";
    for (const Strokes& shape : part.shapes) text += path_element(shape, for_page);
    for (const Label& label : part.labels) text += text_element(label);
    text += "</g>\n";
  }
  if (for_page && !drawing.steps.empty()) {
    text += fmt::format(R"(<path class="cursor" d="M0 0v{:.0f}" data-steps="{}"/>)",
                        10 * drawing.cursor_height, tip_lines(drawing.steps));
  }
  return text + "</svg>\n";
}

}  // namespace

std::string svg_file(const Drawing& drawing) {
  return "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n" + svg_text(drawing, false);
}

std::string svg_element(const Drawing& drawing) { return svg_text(drawing, true); }

}  // namespace netfray::report
