#include "geometry/layers.hpp"

#include "support/harness.hpp"

namespace netfray {

TEST_CASE("a block takes its members' hidden degrees and angles by the power beta") {
  const HiddenSpace space{
      .kappa0 = 3,
      .kappa = {4, 7, 3},
      .angle = {angle_of(2), angle_of(5), angle_of(1)},
      .connection = {.falloff = Falloff::fermi_dirac, .exponent = 2, .mu = 0.5}};
  const Network layer =
      circle::next_layer(make_graph(3, {{0, 1}, {0, 2}, {1, 2}}), space, 2, Workers(1));
  CHECK(layer.graph == make_graph(2, {{0, 1}}));
  const HiddenSpace& merged = layer.hidden.value();
  CHECK(merged.kappa.at(0) == doctest::Approx(5));
  CHECK(merged.kappa.at(1) == doctest::Approx(7));
  CHECK(radians(merged.angle.at(0)) == doctest::Approx((9 * 1 + 16 * 2) / 25.0));
  CHECK(merged.angle.at(1) == space.angle[1]);
  CHECK(merged.connection.mu == 0.25);
  CHECK(merged.connection.exponent == 2);
}

}  // namespace netfray
