#include "compute/likelihood.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/portable_math.hpp"

namespace netfray::circle {

std::vector<double> tabulated(const std::function<double(double)>& f) {
  std::vector<double> values(Lookup::kPoints);
  for (Count point = 0; point < values.size(); ++point) values[point] = f(Lookup::x_at(point));
  return values;
}

FieldMaker::FieldMaker(const Adjacency& rows, double beta) : rows_(rows), by_layer_(rows.nodes()) {
  std::iota(by_layer_.begin(), by_layer_.end(), 0);
  set_beta(beta);
}

void FieldMaker::set_beta(double beta) {
  const auto softplus = [](double z) {
    return std::max(z, 0.0) + portable::log1p(portable::exp(-std::abs(z)));
  };
  link_ = tabulated([&](double x) { return softplus(beta * portable::log(x)); });
  absence_ = tabulated([&](double x) { return softplus(-beta * portable::log(x)); });
  chance_ = link_;
  for (double& value : chance_) value = portable::exp(-value);
}

Field FieldMaker::field(std::span<const Spot> spots, int fineness) {
  const auto layer = [&](Node v) {
    return std::bit_cast<std::int64_t>(spots[v].shyness) >> (52 - fineness);
  };
  std::ranges::sort(by_layer_, {}, [&](Node v) { return std::tuple(layer(v), spots[v].at, v); });
  const auto circumference = static_cast<double>(spots.size());
  layered_.clear();
  layer_starts_ = {0};
  for (auto begin = by_layer_.begin(); begin != by_layer_.end();) {
    const auto end =
        std::find_if(begin, by_layer_.end(), [&](Node v) { return layer(v) != layer(*begin); });
    Layered next{};
    for (const double lap : {0.0, circumference}) {
      for (const Node v : std::span(begin, end)) {
        next.spot = {spots[v].at + lap, spots[v].shyness};
        layered_.push_back(next);
        next.reaches += 1 / next.spot.shyness;
        next.moments += next.spot.at / next.spot.shyness;
      }
    }
    layered_.push_back(next);
    layer_starts_.push_back(layered_.size());
    begin = end;
  }
  return {circumference, spots,         layered_,         layer_starts_,
          rows_.offsets, rows_.targets, {chance_.data()}, {absence_.data()},
          {link_.data()}};
}

}  // namespace netfray::circle
