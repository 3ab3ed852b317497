#include <boost/math/quadrature/gauss.hpp>

#include "core/portable_math.hpp"
#include "s1_reference.hpp"

namespace netfray::test {
namespace {

using namespace std::string_literals;

ModelPlan plan(const Values& values) {
  const Model& model = find_model("s1");
  return model.plan(resolve(model.parameters, values), {});
}

// Over all pairs and, by quadrature in the logarithm of the angle, all their places.
double exact_mean_degree(const HiddenSpace& space) {
  const int dimension = space.connection.dimension;
  const double radius = sphere_radius(space);
  double links = 0;
  each_pair(space, [&](Node i, Node j, double, double) {
    const auto density = [&](double s) {
      const double angle = kPi * std::exp(s);
      const double ring = std::pow(std::sin(angle), dimension - 1);
      return link_probability(space, radius * angle, i, j) * angle * ring;
    };
    for (int from = -16; from < 0; from += 2)
      links += boost::math::quadrature::gauss<double, 15>::integrate(density, from, from + 2);
  });
  return 2 * links / std::array{kPi, 2.0, kPi / 2}[dimension - 1] / space.kappa.size();
}

TEST_CASE("the portable arc tangent agrees with the C library") {
  for (int i = 0; i <= 1000; ++i) {
    const double y = 2 * std::sin(std::pow(i / 1000.0, 4) * kPi / 2);
    const double x = std::sqrt(4 - y * y);
    CHECK(portable::atan2(y, x) == near(std::atan2(y, x), 2e-15));
  }
}

TEST_CASE("a calibrated mu gives the mean degree, summed pair by pair") {
  for (Values values : std::vector<Values>{{{"gamma", 2.1}},
                                           {{"alpha", 1.1}},
                                           {{"beta", 1.5}, {"mean_degree", 50.0}},
                                           {{"beta", 6.0}, {"dimension", 2.0}},
                                           {{"alpha", 3.5}, {"dimension", 3.0}}}) {
    values["nodes"] = 60.0;
    values.emplace("mean_degree", 6.0);
    CHECK(exact_mean_degree(hidden_space(values)) == near(values.real("mean_degree"), 3e-4));
  }
  // With equal hidden degrees, a step links whatever lies within mu kappa^2 on either side.
  const HiddenSpace step = hidden_space({{"nodes", 1e4}, {"beta", 1000.0}, {"cutoff", 6.0}});
  CHECK(2 * step.connection.mu * 36 == near(6, 3e-4));
}

TEST_CASE("the formula for mu is that of the papers") {
  const auto mu = [](const char* form, double dimension) {
    return hidden_space({{"nodes", 9.0}, {form, 4.5}, {"dimension", dimension}, {"mu", "formula"s}})
        .connection.mu;
  };
  CHECK(mu("alpha", 1) == near(3.5 / 12));
  CHECK(mu("alpha", 2) == near(3.5 * 2.5 / (12 * kPi)));
  CHECK(mu("alpha", 3) == near(3.5 * 2.5 * 1.5 / (48 * kPi)));
  for (const double d : {1.0, 2.0, 3.0}) {
    CHECK(mu("beta", d) == near(4.5 * std::tgamma(d / 2) * std::sin(d * kPi / 4.5) /
                                (12 * std::pow(kPi, 1 + d / 2))));
  }
}

TEST_CASE("400 nodes of hidden degree 10 at beta 1.1 meet their mean degree only if calibrated") {
  for (const auto& [mu, expected] : {std::pair{"calibrated"s, 10.0}, {"formula"s, 4.578}}) {
    const Values values{
        {"nodes", 400.0}, {"beta", 1.1}, {"mean_degree", 10.0}, {"cutoff", 10.0}, {"mu", mu}};
    double sum = 0;
    for (std::uint32_t r = 0; r < 50; ++r) sum += mean_degree(draw("s1", values, r).graph);
    CHECK(std::abs(sum / 50 - expected) < 4.5 * std::sqrt(2 * expected / 400 / 50));
    const Network network = draw("s1", values);
    CHECK(network.facts.real("expected_mean_degree") == near(expected, 3e-4));
    CHECK(network.notes.size() == (mu == "formula" ? 1 : 0));
    CHECK(plan(values).edges == near(200 * expected, 0.001));
  }
}

TEST_CASE("hidden degrees follow their power law up to the cut-off") {
  constexpr double kNodes = 100'000;
  const double natural = 2 * (1 - 1 / kNodes) / (1 - std::pow(kNodes, -1 / 3.0));
  CHECK(hidden_space({{"nodes", 9.0}}).kappa0 == near(2));
  CHECK(hidden_space({{"nodes", kNodes}, {"cutoff", "natural"s}}).kappa0 == near(natural));

  const HiddenSpace space = hidden_space({{"nodes", kNodes}, {"cutoff", 50.0}});
  const auto above = [&](double kappa) { return std::pow(kappa / space.kappa0, -1.5); };
  CHECK(3 * (space.kappa0 - 50 * above(50)) / (1 - above(50)) == near(6));
  for (const double level : {space.kappa0, 4.0, 10.0, 45.0, 50.0}) {
    Tally tally{1.0 * std::ranges::count_if(space.kappa, [&](double k) { return k >= level; })};
    tally.expect((above(level) - above(50)) / (1 - above(50)), kNodes);
    CHECK(tally.fits());
  }
}

TEST_CASE("places are uniform on the circle and on spheres") {
  constexpr double kNodes = 140'000;
  const std::vector<Count> angle = hidden_space({{"nodes", kNodes}}).angle;
  CHECK(std::ranges::is_sorted(angle));
  std::array<Tally, 17> arcs{};  // the last is for gaps above the mean
  for (Node v = 0; v < angle.size(); ++v) {
    ++arcs[angle[v] >> 60].seen;
    arcs[16].seen += angle[(v + 1) % angle.size()] - angle[v] > 0x1p64 / kNodes ? 1 : 0;
  }
  for (int a = 0; a < 17; ++a) {
    arcs[a].expect(a < 16 ? 1.0 / 16 : std::exp(-1), kNodes);
    CHECK(arcs[a].fits());
  }
  for (const int dimension : {2, 3}) {
    const HiddenSpace space = hidden_space({{"nodes", 40'000.0}, {"dimension", 1.0 * dimension}});
    for (int axis = 0; axis <= dimension; ++axis) {
      Tally cap;  // within 60 degrees of the axis
      for (const Direction& direction : space.direction) cap.seen += direction[axis] > 0.5 ? 1 : 0;
      cap.expect(dimension == 2 ? 0.25 : 1.0 / 3 - std::sqrt(3) / (4 * kPi), 40'000);
      CHECK(cap.fits());
    }
  }
}

TEST_CASE("the theory of S1 has its known values") {
  const std::array known{0.05020, 0.12770, 0.17108, 0.16385};
  for (Count k = 0; k < 4; ++k) CHECK(std::abs(s1_degree_probability(2.5, 6, k) - known[k]) < 5e-6);
  for (const auto& [gamma, mean] : {std::pair{4.0, 6.0}, {5.999, 0.01}, {30.0, 900.0}}) {
    double total = 0;
    double degree = 0;
    for (Count k = 0; k < 5000; ++k) {
      total += s1_degree_probability(gamma, mean, k);
      degree += k * s1_degree_probability(gamma, mean, k);
    }
    CHECK(total == near(1, 1e-8));
    CHECK(degree == near(mean, 1e-5));
  }
  CHECK(s1_degree_probability(2.5, 6, 10'000'000) ==
        near(1.5 * std::pow(2, 1.5) * std::pow(1e7, -2.5), 1e-5));
  CHECK(s1_internal_degree(2.5, 6, 25) == near(30));
}

TEST_CASE("S1 has the degree distribution and the clustering of its theory") {
  constexpr Node kNodes = 300'000;
  const Graph graph = draw("s1", {{"nodes", 1.0 * kNodes}, {"mu", "formula"s}}).graph;
  const std::vector<Node> degree = degrees(graph);
  // Neighbours share their surroundings and their hubs, so counts vary more than a binomial.
  for (const Node k : {0, 1, 2, 3, 5, 10, 20}) {
    const double fraction = 1.0 * std::ranges::count(degree, k) / kNodes;
    CHECK(std::abs(fraction - s1_degree_probability(2.5, 6, k)) < 0.02 * std::sqrt(fraction));
  }
  for (const auto& [alpha, expected] :
       {std::pair{1.5, 0.24}, {2.0, 0.33}, {5.0, 0.46}, {20.0, 0.5}}) {
    double sum = 0;
    for (std::uint32_t r = 0; r < 8; ++r)
      sum += clustering(draw("s1", {{"nodes", 1e4}, {"alpha", alpha}}, r).graph);
    CHECK(std::abs(sum / 8 - expected) < 0.03);
  }
}

TEST_CASE("the plan of S1 foresees the edges, whatever decides mu") {
  for (Values values :
       std::vector<Values>{{{"gamma", 2.1}},
                           {{"mu", 3.0}, {"gamma", 3.5}},
                           {{"mu", 0.01}, {"cutoff", 99.0}, {"dimension", 2.0}},
                           {{"mu", "formula"s}, {"alpha", 1.1}, {"cutoff", "natural"s}}}) {
    values["nodes"] = 10'000.0;
    CHECK(draw("s1", values).graph.edges.size() == near(plan(values).edges, 0.07));
  }
  CHECK(plan({{"nodes", 1e8}, {"mean_degree", 50.0}}).edges == 2'500'000'000);
  CHECK(plan({{"nodes", 1e6}, {"dimension", 2.0}}).cpu_seconds >
        20 * plan({{"nodes", 1e6}}).cpu_seconds);
}

TEST_CASE("S1 picks its sampler by size, and ignores the number of threads") {
  CHECK(draw("s1", {{"nodes", 1000.0}}).facts.is("sampler", "pairs"));
  CHECK(draw("s1", {{"nodes", 1001.0}}).facts.is("sampler", "linear"));
  CHECK(draw("s1", {{"nodes", 1001.0}, {"dimension", 2.0}}).facts.is("sampler", "pairs"));
  const Network one = draw("s1", {{"nodes", 140'000.0}}, 0, {Workers(1)});
  const Network many = draw("s1", {{"nodes", 140'000.0}}, 0, {Workers(3)});
  CHECK(one.graph == many.graph);
  CHECK(one.facts == many.facts);
}

TEST_CASE("S1 draws a sound graph at the ends of every range") {
  for (Values values : std::vector<Values>{{{"gamma", 2 + 1e-12}, {"alpha", 1 + 1e-12}},
                                           {{"gamma", 100.0}, {"alpha", 1000.0}},
                                           {{"beta", 1 + 1e-12}, {"cutoff", 1e20}},
                                           {{"mean_degree", 199 - 1e-9}},
                                           {{"mean_degree", 0.001}, {"cutoff", 0.001}}}) {
    values["nodes"] = 200.0;
    values.emplace("mean_degree", 6.0);
    for (const char* sampler : {"pairs", "linear"}) {
      values["sampler"] = std::string(sampler);
      const Graph graph = draw("s1", values).graph;
      const double edges = 100 * values.real("mean_degree");
      CHECK(well_formed(graph));
      CHECK(Tally{1.0 * graph.edges.size(), edges, edges}.fits());
    }
  }
}

TEST_CASE("impossible S1 networks are refused") {
  const auto refused = [](Values values) {
    values.emplace("nodes", 100.0);
    return plan_refusal("s1", values);
  };
  CHECK(contains(plan_refusal("s1", {}), R"("nodes" is missing)"));
  CHECK(contains(refused({{"nodes", 1.0}}), "at least 2"));
  CHECK(contains(refused({{"gamma", 2.0}}), "above 2"));
  CHECK(contains(refused({{"alpha", 1.0}}), "above 1"));
  CHECK(contains(refused({{"alpha", 3.0}, {"beta", 3.0}}), "give one"));
  CHECK(contains(refused({{"beta", 2.0}, {"dimension", 2.0}}), "above the dimension"));
  CHECK(contains(refused({{"dimension", 2.0}, {"sampler", "linear"s}}), "use pairs"));
  CHECK(contains(refused({{"mean_degree", 99.0}}), "below 99"));
  CHECK(contains(refused({{"cutoff", 5.0}}), "at least the mean degree"));
  CHECK(contains(refused({{"nodes", 1e9}, {"mean_degree", 1e3}}), "the limit"));
  CHECK(contains(refused({{"nodes", 2e9}, {"mu", 1e30}}), "the limit"));
  CHECK(contains(refusal([] { link_lengths(Network{}, {}); }), "s1"));
}

}  // namespace
}  // namespace netfray::test
