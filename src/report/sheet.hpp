#pragma once

// Where the parts of a figure go, in pixels from its top left corner.

#include <cmath>

#include "report/figure.hpp"

namespace netfray::report {

struct Pixel {
  double x;
  double y;
};

/// One line of text that can be printed, around the middle of its height.
struct Label {
  std::string text;
  Pixel at;
  double anchor = 0;  ///< the share of it that lies before `at`
  bool turned = false;
};

struct Tick {
  double value;
  std::string text;  ///< empty for a minor one
};

/// An axis from one pixel to another.
struct Ruler {
  bool log = false;
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 0;
  std::vector<Tick> ticks{};

  bool fits(double value) const { return std::isfinite(value) && (!log || value > 0); }
  double place(double value) const {
    return from + (to - from) * (log ? std::log(value / low) / std::log(high / low)
                                     : (value - low) / (high - low));
  }
};

struct Frame {
  Ruler x;
  Ruler y;
  std::vector<Label> labels{};  ///< the title, and those of the axes

  bool shows(const Point& point) const { return x.fits(point.x) && y.fits(point.y); }
  Pixel place(double across, double up) const { return {x.place(across), y.place(up)}; }
};

struct LegendEntry {
  std::string curve;  ///< the label of the curves that it stands for
  Mark mark;
  Style style;
  Label label{};  ///< its sample lies before this

  bool stands_for(const Curve& other, const Style& own) const {
    return curve == other.label && style.colour == own.colour && style.dash == own.dash;
  }
};

struct Sheet {
  double width = 0;
  double height = 0;
  std::vector<Frame> frames{};  ///< by panel
  std::vector<LegendEntry> legend{};
};

inline constexpr double kLegendSample = 46;

Sheet lay_out(const Figure& figure);

/// How a curve is drawn where the frame shows it: a lone point makes no line.
Mark mark_in(const Frame& frame, const Curve& curve);

/// Of the bands in a panel.
inline double band_opacity(const Panel& panel) { return panel.curves.size() > 6 ? 0.09 : 0.18; }

}  // namespace netfray::report
