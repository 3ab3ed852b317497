#pragma once

// What a figure shows, whatever draws it. All text is plain, and may be a user's.

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netfray::report {

/// A line is broken at a point that is NaN.
struct Point {
  double x = 0;
  double y = 0;
  double low = y;
  double high = y;
};

enum class Mark {
  line,         ///< in a band from low to high
  line_points,  ///< the same, with symbols
  points,       ///< with error bars
  guide,        ///< a thin line: theory, or a fit
  links,        ///< of a network's picture
  nodes
};

using Colour = std::uint32_t;  ///< 0xTTRRGGBB, where T is the transparency

struct Style {
  Colour colour = 0;
  std::size_t dash = 0;  ///< 0 is solid
  std::size_t symbol = 0;
  double size = 1;  ///< of links and nodes, in pixels
};

inline constexpr std::size_t kDistinctColours = 7;

/// Styles that differ in more than hue, in colours that the colour-blind can tell apart.
Style nth_style(std::size_t index);

/// For curves that have an order: from dark to light.
Style ranked_style(std::size_t rank, std::size_t count);

inline constexpr std::size_t kNeverGone = std::numeric_limits<std::size_t>::max();

/// A node, or a link from this point to the next.
struct Item {
  std::string name{};  ///< if empty, the page tells nothing of it
  std::string value{};
  std::size_t gone_at = kNeverGone;  ///< one of the figure's steps
};

struct Curve {
  std::string label{};  ///< in the figure's one legend, once; if empty, left out of it
  std::vector<Point> points{};
  Mark mark = Mark::line_points;
  std::optional<Style> style{};  ///< without it, that of its place in the panel
  std::vector<Item> items{};     ///< in a picture, by point
};

struct Axis {
  std::string label{};
  bool log = false;  ///< points that are not positive are then left out

  bool operator==(const Axis&) const = default;
};

/// Panels with equal axes share their ranges. One with no axis labels is a picture, whose units
/// are as long across as up.
struct Panel {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Curve> curves{};

  bool is_picture() const { return x.label.empty() && y.label.empty(); }
  Style style_of(std::size_t curve) const { return curves[curve].style.value_or(nth_style(curve)); }
};

/// A place of the page's slider, along the last panel's axis.
struct SliderStep {
  double x;
  std::string text;
};

struct Figure {
  std::string name{};  ///< of its files; see file_stem()
  std::string title{};
  std::string caption{};
  std::vector<Panel> panels{};
  std::vector<SliderStep> steps{};
};

/// Lower-case letters, digits and hyphens, whatever the text.
std::string file_stem(std::string_view text);

/// Writes the figure (.svg, .pdf), its data (.csv) and a gnuplot script (.gp) in a folder that
/// exists. Gives it as an element for the page.
std::string draw(const Figure& figure, const std::filesystem::path& folder);

/// Removes the files of every figure that draw() has left in the folder.
void remove_figures(const std::filesystem::path& folder);

}  // namespace netfray::report
