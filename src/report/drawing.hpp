#pragma once

// A figure as lines, areas and words, and the formats that hold those.

#include "netfray/parameters.hpp"
#include "report/sheet.hpp"

namespace netfray::report {

inline constexpr double kFontSize = 12.5;
inline constexpr double kBaselineDrop = 0.35 * kFontSize;  ///< below a label's middle
inline constexpr Colour kInk = 0x222222;

/// Lines have round ends, so one of a single point is a dot.
struct Strokes {
  std::vector<std::vector<Pixel>> lines;
  Colour colour;
  double width;  ///< 0 fills them
  std::vector<int> dashes{};
  std::size_t gone_at = kNeverGone;

  double opacity() const { return 1 - (colour >> 24) / 255.0; }
};

/// What the page shows where the pointer is near.
struct Tip {
  Pixel at;
  List values;  ///< under the titles of its part
};

struct Part {
  enum class Role { frame, curve, nodes, key } role = Role::frame;
  std::optional<std::size_t> key{};  ///< the legend's entry that it is, or that hides it
  std::vector<Strokes> shapes{};
  std::vector<Label> labels{};
  List titles{};  ///< its own, and then one for each value of a tip
  std::vector<Tip> tips{};
};

struct Drawing {
  std::string title;
  double width;
  double height;
  std::vector<Part> parts{};  ///< from the back to the front
  std::vector<Tip> steps{};   ///< of the slider: the top of its cursor, and its text
  double cursor_height = 0;
};

Drawing drawing_of(const Figure& figure, const Sheet& sheet);

std::string svg_file(const Drawing& drawing);

/// With what the page's script needs.
std::string svg_element(const Drawing& drawing);

/// With the letters that it uses inside.
std::string pdf_file(const Drawing& drawing);

}  // namespace netfray::report
