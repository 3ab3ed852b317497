#include "graph/positions.hpp"

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "graph/attributes.hpp"
#include "netfray/declaration.hpp"

namespace netfray {
namespace {

constexpr double kFarthest = 1e150;  // whose square is a number

Position from_degrees(double longitude, double latitude) {
  const double east = (longitude > 180 ? longitude - 360 : longitude) / 180;
  const double north = latitude / 180;
  return {portable::cos_pi(north) * portable::cos_pi(east),
          portable::cos_pi(north) * portable::sin_pi(east), portable::sin_pi(north)};
}

std::vector<double> coordinates(const Network& network, const std::string& axis, double least,
                                double most, std::string_view hint = {}) {
  std::vector<double> values = numbers_of(network, axis);
  for (Node v = 0; v < values.size(); ++v) {
    if (values[v] < least || values[v] > most) {
      refuse("the {} of node {} is {}, but must be from {} to {}{}", in_quotes(axis),
             in_quotes(network.name(v)), values[v], least, most, hint);
    }
  }
  return values;
}

}  // namespace

std::optional<Axes> axes_of(const Network& network) {
  if (!network.positions.empty())
    return Axes{network.positions.front(), network.positions.back(), true};
  for (const Axes& axes :
       {Axes{"longitude", "latitude", true}, Axes{"lon", "lat", true}, Axes{"long", "lat", true},
        Axes{"lng", "lat", true}, Axes{"x", "y", false}}) {
    if (attribute_called(network, axes.east) && attribute_called(network, axes.north)) return axes;
  }
  return {};
}

NodePositions::NodePositions(const Network& network, std::string_view user) {
  const std::optional<Axes> axes = axes_of(network);
  require(Need::positions, {.placed = axes.has_value()}, user);
  on_globe_ = axes->degrees;
  const auto east = on_globe_ ? coordinates(network, axes->east, -180, 360, " degrees of longitude")
                              : coordinates(network, axes->east, -kFarthest, kFarthest);
  const auto north = on_globe_ ? coordinates(network, axes->north, -90, 90,
                                             " degrees of latitude; are the two columns swapped?")
                               : coordinates(network, axes->north, -kFarthest, kFarthest);
  for (Node v = 0; v < east.size(); ++v) {
    const bool lacks = std::isnan(east[v] + north[v]);
    missing_ += lacks ? 1 : 0;
    all_.push_back(lacks       ? Position{NAN, NAN, NAN}
                   : on_globe_ ? from_degrees(east[v], north[v])
                               : Position{east[v], north[v], 0});
  }
  require(Need::positions, {.placed = missing_ < all_.size()}, user);
}

bool NodePositions::within(Node u, Node v, double radius) const {
  radius *= 1 + 1e-10;  // 0.4 lies within 0.3 of 0.1
  return chord(all_[u], all_[v]) * (on_globe_ ? kEarthRadius : 1) <= radius &&
         distance(u, v) <= radius;
}

std::vector<Count> NodePositions::around(Node centre, double radius) const {
  std::vector<Count> near;
  for (Node v = 0; v < all_.size(); ++v) {
    if (within(centre, v, radius)) near.push_back(v);
  }
  return near;
}

void NodePositions::require_linked(const Network& network, std::string_view user) const {
  const std::vector<Node> degree = degrees(network.graph);
  std::vector<Node> lacking;
  for (Node v = 0; v < degree.size(); ++v) {
    if (degree[v] > 0 && !has(v)) lacking.push_back(v);
  }
  if (lacking.empty()) return;
  refuse("{} needs a position for each node with a link, but {} has none ({} in all)", user,
         in_quotes(network.name(lacking.front())), lacking.size());
}

}  // namespace netfray
