#include <numeric>

#include "s1_reference.hpp"

namespace netfray::test {
namespace {

using namespace std::string_literals;

const std::string header = "# Parameters\n#   - beta:   2.5\n#   - mu:  0.25\n";
const std::string rows = "  10  4  1.5  9.1 \n  9  2.5  6  9.2 \n  b  3  0  9.3 \n";

Network draw_from(std::string_view text, Values values = {}) {
  const Scratch scratch;
  values["coordinates"] = scratch.write("n.inf_coord", text).string();
  return draw("s1", values);
}

std::string refused(std::string_view text, const Values& values = {}) {
  return refusal([&] { draw_from(text, values); });
}

TEST_CASE("coordinates are read as people save them") {
  const std::string comments = "# beta: 2.5,,\r\n# mu: 0.25,,\r\n";
  const List files{
      header + rows,
      header + "# hidden kappa and theta\n" + rows,
      rows + "#\n# Internal parameters\n#   BETA_ABS_MAX 25\n" + header,
      header + "Vertex Inf.Kappa Inf.Theta\nb 3 0\n\n9 +2.5 6\n10 4e0 1.5",
      "\xEF\xBB\xBF" + comments +
          "name,kappa,theta\r\n10,4,1.5\r\n9, 2.5, 6\r\n\"b\",3,0\r\n,,\r\n",
      header + ",gene,kappa,theta\n0,10,4,1.5\n1,9,2.5,6\n2,b,3,0\n",
      header + "\"theta\" \"kappa\"\n\"10\" 1.5 4\n\"9\" 6 2.5\n\"b\" 0 3\n",
      header + "My embedding,,,\n\nTheta,Kappa,ID,\n1.5,4,10,\n6,2.5,9,\n0,3,b,\n",
      header + "# Vertex Kappa Hyp.Rad. Theta RealDeg. Exp.Deg.\n" +
          "10 4 9 1.5 1 1\n9 2.5 9 6 1 1\nb 3 9 0 1 1\n",
      "#,-,beta:,2.5\n\"# mu: 0.25\",,\n#,Vertex,Kappa,Theta\n,10,4,1.5\n,9,2.5,6\n,b,3,0\n"s,
      header + "10\t4\t1,5\n9\t2,5\t6\nb\t3\t0\n",
      "Export\n" + header + "id,kappa,theta,city\n10,4,1.5,New York\n9,2.5,6,\nb,3,.0,Rome\n",
      header + "My title\n# Theta Vertex Kappa\n# ---\n1.5,10,4\n6,9,2.5\n0,b,3\n",
      header + "# ,name,kappa,theta\n0,10,4,1.5\n1,9,2.5,6\n2,b,3,0\n",
      header + "name,kappa,theta,,\n1,10,4,1.5,,\n2,9,2.5,6,,\n3,b,3,0,,\n",
      header + "name,kappa,theta\n10,4,1.5,\n9,2.5,6,\nb,3,0,\n",
      header + "name kappa theta hyp. radius\n" + rows,
      header + "Run 2024\nname|kappa|theta\n10|4|1.5\n9|2.5|6\nb|3|0\n",
      header + "10;4;1,5\n9;2,5;6\nb;3;0\n",
      header + "10\t4\t1.5\r9\t2.5\t-0.28318530717958623\rb\t3\t0\r"};
  for (const std::string& text : files) {
    const Network network = draw_from(text);
    const HiddenSpace& space = *network.hidden;
    CHECK(network.names == List{"9", "10", "b"});
    CHECK(space.kappa == std::vector{2.5, 4.0, 3.0});
    CHECK(space.kappa0 == 2.5);
    CHECK(radians(space, 1, 2) == near(1.5));
    CHECK(radians(space, 0, 2) == near(2 * kPi - 6));
    CHECK(space.connection.falloff == Falloff::fermi_dirac);
    CHECK(space.connection.exponent == 2.5);
    CHECK(space.connection.mu == 0.25);
    CHECK(network.facts.text("sha256").size() == 64);
  }
}

TEST_CASE("written coordinates give the same space, names and graph again") {
  const Scratch scratch;
  for (const double dimension : {1.0, 2.0, 3.0}) {
    Network first = draw("s1", {{"nodes", 300.0}, {"dimension", dimension}});
    write_coordinates(first, scratch / "a");
    const Network second = draw("s1", {{"coordinates", (scratch / "a").string()}});
    CHECK(second.graph == first.graph);
    CHECK(second.hidden->kappa == first.hidden->kappa);
    CHECK(hyperbolic_radii(*second.hidden) == hyperbolic_radii(*first.hidden));
    CHECK(second.names.empty());
  }
  const Network named = draw_from(header + "New York,1,1\n\"#1\",1,2\n\"a,b\",1,3\nc\"d,1,4\n");
  CHECK(named.names == List{"#1", "New York", "a,b", "c\"d"});
  CHECK(draw_from(header + "2.0e+00 1 1\n1.0e+00 1 2\n").names == List{"1", "2"});
  write_coordinates(named, scratch / "b");
  CHECK(draw("s1", {{"coordinates", (scratch / "b").string()}}).names == named.names);
  CHECK(contains(refusal([&] { write_coordinates({}, scratch / "c"); }), "s1"));
}

TEST_CASE("hyperbolic radii turn x into a distance from the rim") {
  for (const double dimension : {1.0, 3.0}) {
    const HiddenSpace space =
        hidden_space({{"nodes", 20.0}, {"beta", 4.0}, {"dimension", dimension}});
    const std::vector<double> r = hyperbolic_radii(space);
    const double rim =
        2 * std::log(2 * sphere_radius(space) / std::pow(space.connection.mu * 4, 1 / dimension));
    each_pair(space, [&](Node i, Node j, double angle, double p) {
      CHECK(p == near(1 / (1 + std::exp(2 * (r[i] + r[j] + 2 * std::log(angle / 2) - rim)))));
    });
  }
}

TEST_CASE("the file's beta and mu hold, and keys supply what it lacks") {
  CHECK(draw_from(header + rows, {{"beta", 2.5}, {"nodes", 3.0}}).facts.real("mu") == 0.25);
  CHECK(draw_from(rows, {{"alpha", 3.0}, {"mu", 2.0}}).facts.real("mu") == 2);
  const Network scaled = draw_from(header + rows, {{"mu", "calibrated"s}, {"mean_degree", 1.5}});
  CHECK(scaled.facts.real("expected_mean_degree") == near(1.5, 1e-6));
  CHECK(contains(refused(header + rows, {{"beta", 3.0}}), "gives 2.5"));
  CHECK(contains(refused(header + rows, {{"alpha", 3.0}}), "give one"));
  CHECK(contains(refused(header + rows, {{"nodes", 4.0}}), "gives 3"));
  CHECK(contains(refused(header + rows, {{"gamma", 3.0}}), R"(leave out "gamma")"));
  CHECK(contains(refused(header + rows, {{"mean_degree", 1.0}}), "calibrated"));
  CHECK(contains(refused(rows), R"(give "beta")"));
}

TEST_CASE("faulty coordinates are refused with their place") {
  const auto with = [](const char* line) { return refused(header + rows + line); };
  CHECK(contains(with("c 1 1"), "n.inf_coord, line 7: this row has 3 columns"));
  CHECK(contains(with("c 0 1 1"), "line 7: kappa is 0"));
  CHECK(contains(with("c 1 nan 1"), "line 7: theta"));
  CHECK(contains(with("c 1 180 1"), "radians"));
  CHECK(contains(with("b 1 1 1"), R"(line 7: the node "b")"));
  CHECK(contains(with("# mu: 3"), "line 7: mu has another value"));
  CHECK(contains(with("# - nb. vertices: 4"), "cut short"));
  CHECK(contains(refused(header + "a 1,5 2,5 3,5\n"), "line 4"));
  CHECK(contains(refused(header + "a 1 9 0 0 0\n"), "line 4: the position"));
  CHECK(contains(refused(header + "a 1 9 1 0 0\nb 1 9 0 2 0\n"), "line 5: the positions"));
  CHECK(contains(refused(header + "node,r,theta\na,9,1\nb,8,2\n"), "line 4: the titles"));
  CHECK(contains(refused(header + "a\t2.5\t1\nb\t1,234\t2\n"), R"(line 5: kappa is "1,234")"));
  CHECK(contains(refused(header + "1 1 1\n1.0 1 2\n"), "two rows"));
  CHECK(contains(refused(header + "# node r theta\na 9 1\nb 8 2\n"), "line 4: the titles"));
  CHECK(contains(refused(header + "name,kappa\na,9\n"), "line 4: the titles"));
  CHECK(contains(refused(header), "no nodes"));
  CHECK(contains(plan_refusal("s1", {{"coordinates", "-"s}}), "not a pipe"));
  CHECK(contains(refused("# beta: 0.5\n" + rows), R"(n.inf_coord: "beta" is 0.5)"));
  CHECK(contains(plan_refusal("s1", {{"coordinates", "absent.inf_coord"s}}), "absent.inf_coord"));
}

TEST_SUITE("shared") {
  TEST_CASE("Mercator's embedding of C. elegans is read and redrawn") {
    const Network network = draw(
        "s1", {{"coordinates", shared_file("data/networks/c_elegans_bin.inf_coord").string()}});
    const HiddenSpace& space = *network.hidden;
    const auto sum = [](const auto& v) { return std::accumulate(v.begin(), v.end(), 0.0); };
    CHECK(network.graph.nodes == 279);
    CHECK(space.connection.exponent == 1.48912);
    CHECK(space.connection.mu == 0.0124075);
    CHECK(sum(space.kappa) == near(5356.07315));
    CHECK(sum(space.angle) * 0x1p-63 * kPi == near(884.8384725));
    CHECK(sum(hyperbolic_radii(space)) == near(3229.11017, 1e-5));
    Tally edges{1.0 * network.graph.edges.size()};
    each_pair(space, [&](Node, Node, double, double p) { edges.expect(p); });
    CHECK(edges.fits());
  }
}

}  // namespace
}  // namespace netfray::test
