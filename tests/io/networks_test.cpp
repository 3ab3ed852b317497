// Whole networks: made in memory, written and read back, put in an order, or published.

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "core/files.hpp"
#include "support.hpp"

namespace netfray::test {
namespace {

// What a reader could take for a separator, a comment, a header, a number or a formula.
const List awkward{"source", "target", "weight", "node",  "NA",        "nan",
                   "#N/A",   "-",      "a b",    ",",     ";",         "|",
                   "\"",     "'",      "\"\"",   "#",     "% ",        "%20",
                   "//",     "\\",     "=1+1",   "'=",    "@",         "+1",
                   "0",      "007",    "1.0",    "1e5",   "1,5",       "<a>",
                   "&lt;",   "{'",     "}",      "[",     "(",         "x\ty",
                   "x\ny",   "東京",   "é",      "graph", "*Vertices", "18446744073709551616"};

List random_names(std::mt19937& random, Node nodes) {
  std::set<std::string> names;
  const auto style = random() % 5;
  while (names.size() < nodes) {
    std::string name = std::to_string(style < 2 ? names.size() + style : random() % 500);
    if (style == 3 || (style == 4 && random() % 4 == 0)) {
      name = awkward[random() % awkward.size()];
      while (random() % 3 == 0) name += awkward[random() % awkward.size()];
      if (name.ends_with(' ')) name += 'z';
    }
    names.insert(name);
  }
  return {names.begin(), names.end()};
}

Network random_network(std::mt19937& random, const Values& options) {
  const Node nodes = 1 + random() % (random() % 2 == 0 ? 4 : 30);
  const auto sparseness = 1 + random() % 12;
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (Node u = 0; u < nodes; ++u) {
    for (Node v = 0; v < u; ++v) {
      if (random() % sparseness != 0) continue;
      edges.push_back({u, v});
      const double fine = std::ldexp(1.0 + random(), static_cast<int>(random() % 200) - 130);
      weights.push_back(random() % 2 == 0 ? fine : (1 + random() % 3000) / 1000.0);
    }
  }
  return make_network(random_names(random, nodes), edges, weights, options);
}

TEST_CASE("what is written reads back as the same network") {
  const Scratch scratch;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Values options = options_of(seed % 2 == 0 ? "" : "weights=strength");
    const Network network = random_network(random, options);
    for (const std::string name : {"n.txt", "n.csv", "n.graphml", "n.mtx"}) {
      write_network(network, scratch / name);
      INFO("seed ", seed, "\n", read_file(scratch / name));
      Network back;
      REQUIRE_EQ(refusal([&] { back = read_network(scratch / name, options); }), "");
      REQUIRE(back.graph == network.graph);
      REQUIRE(back.names == network.names);
    }
  }
}

TEST_CASE("written files are plain to other programs") {
  const Scratch scratch;
  const auto written = [&](const Network& network, std::string_view name) {
    write_network(network, scratch / name);
    return read_file(scratch / name);
  };
  const Network network =
      make_network({"=x", "a b", "c"}, {{0, 1}}, {0.5}, options_of("weights=length"));
  CHECK(written(network, "n.csv") == "source,target,weight\n'=x,a b,0.5\nc,,\n");
  CHECK(written(network, "n.txt").ends_with("\n# isolated: c\n%3Dx a%20b 0.5\n"));
  CHECK(written(read({"1 2\n2 3\n"}), "n.mtx") ==
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n");
}

TEST_CASE("a name that a format cannot hold is refused, and leaves no file") {
  const Scratch scratch;
  for (const auto& pair : {std::pair{" a", "n.csv"}, {"a\1", "n.graphml"}, {"\xEB", "n.graphml"}}) {
    const Network network = make_network({pair.first, "z"}, {{0, 1}}, {});
    CHECK(contains(refusal([&] { write_network(network, scratch / pair.second); }), "the name"));
    CHECK(std::filesystem::is_empty(scratch / "."));
    for (const std::string_view name : {"n.txt", "n.mtx"}) {
      const Scratch other;
      write_network(network, other / name);
      CHECK(read_network(other / name).names == network.names);
    }
  }
  CHECK(contains(refusal([] { check_output_format("n.xlsx"); }), ".graphml"));
}

TEST_CASE("nodes are numbered by name, however many there are and in whatever order they come") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same test every time
  List sorted;
  for (Count i = 0; i < 1000; ++i) sorted.push_back(std::to_string(i * i * i * i));
  for (Count i = 0; i < 15'000; ++i) sorted.push_back("a long beginning " + std::to_string(i));
  std::sort(sorted.begin() + 1000, sorted.end());
  List rows;
  std::vector<Edge> path;
  for (Node v = 1; v < sorted.size(); ++v) {
    rows.push_back(sorted[v] + "," + sorted[v - 1] + "\n");
    path.push_back({v - 1, v});
  }
  std::shuffle(rows.begin(), rows.end(), random);
  const Network network =
      read({std::accumulate(rows.begin(), rows.end(), std::string("from,to\n"))});
  CHECK(network.names == sorted);
  CHECK(network.graph.edges == path);
}

TEST_CASE("a graph in memory gets the same checks as a file") {
  CHECK(shown(make_network({"b", "10", "9"}, {{0, 1}, {1, 0}, {2, 2}}, {})) == "10-b 9");
  CHECK(contains(refusal([] { make_network({"a", "a"}, {}, {}); }), "two nodes"));
  CHECK(contains(refusal([] { make_network({"a"}, {{0, 1}}, {}); }), "edge 0"));
  const Values lengths = options_of("weights=length");
  CHECK(contains(refusal([&] { make_network({"a", "b"}, {{0, 1}}, {NAN}, lengths); }), "nan"));
  CHECK(contains(refusal([&] { make_network({"a", "b"}, {{0, 1}}, {1, 2}); }), "2 weights"));
}

std::vector<Count> order(std::string_view bytes, bool links) {
  const Scratch scratch;
  const Network network =
      make_network({"1", "2", "#c", "=d", "a, b"}, {{0, 1}, {1, 4}, {2, 3}}, {});
  return read_order(scratch.write("order.csv", bytes), network, links);
}

TEST_CASE("an order of nodes") {
  for (const std::string_view bytes :
       {"2\na, b\n#c\n=d\n", "\xEF\xBB\xBF# by hand\r\n 2.0\r\n\r\n\"a, b\"\r\n#c\r\n=d",
        "node,efficiency_drop\n2,0.4\n\"a, b\",0.3\n#c,0.2\n'=d,0.1\n",
        "\"\",\"x\"\n\"1\",\"2\"\n\"2\",\"a, b\"\n\"3\",\"#c\"\n\"4\",\"=d\"\n"}) {
    CHECK(order(bytes, false) == std::vector<Count>{1, 4, 2, 3});
  }
  CHECK(contains(refusal([] { order("1\n3\n", false); }), "line 2: the network has no node \"3\""));
  CHECK(contains(refusal([] { order("1\n2\n1\n", false); }), "line 3: \"1\" is already on line 1"));
  CHECK(contains(refusal([] { order("\n", false); }), "empty"));
}

TEST_CASE("an order has the separators, headers and comments of any table") {
  for (const std::string_view bytes :
       {"rank;Node\n1;2\n2;#c\n", "rank|node\n1|2\n2|#c\n", "#by hand\n2,,\n// later\n#c,,\n",
        "# sorted node\n2,\n#c,\n", "node,remark\n2\n#c\n", ",,\nnode\n2\n,,\n#c\n",
        "node drop\n2 0.5\n#c 0.25\n", "\tnode\n1\t2\n2\t#c\n",
        "\"node\",\"drop\"\n\"2\",0.5,\n\"#c\",0.25,\n"}) {
    CHECK(order(bytes, false) == std::vector<Count>{1, 2});
  }
}

TEST_CASE("a name in an order is never cut at a #") {
  const Scratch scratch;
  const Network network = make_network({"a", "5", "5 #b"}, {{0, 1}, {0, 2}}, {});
  CHECK(read_order(scratch.write("order.csv", "a,5 #b\na,5 # last\n"), network, true) ==
        std::vector<Count>{1, 0});
}

TEST_CASE("a misspelt name at the top of an order is no title") {
  for (const std::string_view bytes : {"zebra\n1\n2\n", "zebra\nyak\n1\n", "zebra yak\nemu gnu\n"})
    CHECK(
        contains(refusal([&] { order(bytes, false); }), "line 1: the network has no node \"zebra"));
  CHECK(contains(refusal([] { order("# node\nzebra\nyak\n1\n", false); }), "line 2"));
  CHECK(contains(refusal([] { order("1\nid\n2\n", false); }), "line 2"));
  CHECK(contains(refusal([] { order("zebra,yak\n1,2\n", true); }), "line 1"));
}

TEST_CASE("an order of links") {
  for (const std::string_view bytes :
       {"\"a, b\" 2\n1 2\n", "a, b\t2\n2\t1\n", "drop,source,target\n9,2,\"a, b\"\n8,1,2\n"})
    CHECK(order(bytes, true) == std::vector<Count>{1, 0});
  CHECK(contains(refusal([] { order("1 2\n1 =d\n", true); }), "line 2: the network has no link"));
  CHECK(contains(refusal([] { order("1 2\n1 2\n", true); }), "line 2: \"1 2\" is already"));
  CHECK(contains(refusal([] { order("1 2\n2\n", true); }), "two names"));
}

TEST_CASE("an order may list an undirected link from both ends") {
  CHECK(order("2 1\n#c =d\n1 2\n=d #c\n", true) == order("1 2\n#c =d\n", true));
  CHECK(contains(refusal([] { order("1 2\n2 1\n2 1\n", true); }), "already on line 2"));
}

TEST_CASE("an order's unknown entries are reported at once") {
  const std::string few = refusal([] { order("1\nx\n2\ny\nx\n", false); });
  CHECK(contains(few, "line 2: the network has no node \"x\", no node \"y\" (line 4): 2 unknown"));
  const std::string links = refusal([] { order("1 2\nx y\n1 =d\n", true); });
  for (const std::string_view part : {"\"x\"", "\"y\"", "no link between", "3 unknown"})
    CHECK(contains(links, part));
  std::string bytes;
  for (int i = 0; i < 5000; ++i) bytes += "n" + std::to_string(i) + "\n";
  const std::string many = refusal([&] { order(bytes, false); });
  CHECK(contains(many, "5000 unknown"));
  CHECK(many.size() < 1000);
}

TEST_CASE("an order that is only a header is refused") {
  for (const std::string_view bytes : {"node\n", "node,efficiency_drop\n", "name\n# none\n"})
    CHECK(contains(refusal([&] { order(bytes, false); }), "empty"));
  CHECK(contains(refusal([] { order("source,target\n", true); }), "empty"));
}

TEST_CASE("an order has its network's encoding, or is UTF-8 as netfray's own tables are") {
  using namespace std::string_view_literals;
  const Scratch scratch;
  const Input files[] = {{"a Zo\xEB\n", "encoding=WINDOWS-1252"},
                         {"\xFF\xFEz\0 \0Z\0o\0\xEB\0\n\0"sv, "encoding=UTF-16"}};
  const std::string_view orders[] = {"Zo\xEB\n", "\xFF\xFEZ\0o\0\xEB\0\n\0"sv};
  for (int i = 0; i < 2; ++i) {
    const Network network = read(files[i]);
    for (const std::string_view bytes : {orders[i], "node,degree\nZoë,1\n"sv})
      CHECK(read_order(scratch.write("o.csv", bytes), network, false) == std::vector<Count>{0});
  }
}

TEST_SUITE("shared") {
  TEST_CASE("published networks have their known sizes") {
    const std::filesystem::path folder = shared_file("data/networks");
    const auto expected = nlohmann::json::parse(read_file(folder / "expected.json"));
    int files = 0;
    for (const auto& item : expected.items()) {
      const std::string& name = item.key();
      const nlohmann::json& known = item.value();
      if (!known.contains("edges")) continue;  // coordinates
      INFO(name);
      Values options{{"directed", false}};
      if (name == "routes.dat.gz" || name == "cal.cedge") {
        const std::string columns = name == "cal.cedge" ? "2,3" : "3,5";
        CHECK(contains(refusal([&] { read_network(folder / name); }), "--columns " + columns));
        options["columns"] = columns;
      }
      const Network network = read_network(folder / name, options);
      CHECK(network.graph.nodes == known["nodes"].get<Count>());
      CHECK(network.graph.edges.size() == known["edges"].get<Count>());
      CHECK(std::ranges::max(degrees(network.graph)) == known["max_degree"].get<Count>());
      CHECK(network.facts.count("edge_records") == known["raw"]["edge_records"].get<Count>());
      CHECK(network.facts.count("loops_dropped") == known["raw"]["self_loop_records"].get<Count>());
      ++files;
      if (!known.contains("weights")) continue;
      options["weights"] = known["weights"]["used_as"].get<std::string>();
      if (known["weights"]["duplicates_with_different_weights"].get<Count>() > 0) {
        CHECK(contains(refusal([&] { read_network(folder / name, options); }), "--duplicates"));
        options["duplicates"] = "sum";
      }
      CHECK(read_network(folder / name, options).graph.edges == network.graph.edges);
    }
    CHECK(files >= 15);
  }
}

}  // namespace
}  // namespace netfray::test
