// Tables that look like one shape and are another, and the advice given where that cannot be told.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <set>

#include "io/words.hpp"
#include "support.hpp"

namespace netfray::test {
namespace {

struct Advice {
  std::string options;  // as options_of() takes them
  std::string size;     // "4 nodes, 3 edges"
};

// From "Give --header yes for a header (4 nodes, 3 edges), or ...".
std::vector<Advice> advice_in(std::string_view message) {
  std::vector<Advice> all;
  message.remove_prefix(std::min(message.find(". Give --"), message.size()));
  message = message.substr(0, message.find(". Taken for"));
  while (io::has(message, " --")) {
    message.remove_prefix(message.find(" --"));
    Advice& advice = all.emplace_back();
    for (std::string word; (word = io::take_word(message)) != "for";) {
      if (word.starts_with("--")) std::ranges::replace(word, '-', '_');
      advice.options += word.starts_with("__") ? " " + word.substr(2) : "=" + word;
    }
    message.remove_prefix(message.find('(') + 1);
    advice.size = message.substr(0, message.find(')'));
  }
  return all;
}

// The networks that the input gives: at once, or else by each piece of advice, which must be true.
List outcomes(const Input& input) {
  List found;
  const std::string message = refusal([&] { found.push_back(shown(read(input))); });
  INFO(message);
  for (const auto& [options, size] : advice_in(message)) {
    const Network network = read({input.bytes, std::string(input.options) + options, input.name});
    CHECK_EQ(size, io::counted(network.graph.nodes, "node") + ", " +
                       io::counted(network.graph.edges.size(), "edge"));
    found.push_back(shown(network));
  }
  if (found.empty()) found.push_back(message);
  return found;
}

void gives_or_asks(const std::string& expected, std::initializer_list<Input> inputs) {
  for (const Input& input : inputs) {
    const List found = outcomes(input);
    INFO(std::string(input.bytes), fmt::format("{}", fmt::join(found, "\n")));
    CHECK_MESSAGE(std::ranges::count(found, expected) > 0, expected);
  }
}

TEST_CASE("two separators in a row") {
  gives("a-b:4 b-c:2 c-d:4", {{"a b\t4\nb c\t2\nc d\t4\n", kLength},
                              {"a\tb 4\nb\tc 2\nc\td 4\n", kLength},
                              {"a,b\t4\nb,c\t2\nc,d\t4\n", kLength},
                              {"a b,4\nb c,2\nc d,4\n", kLength},
                              {"pre\tpost\tn\na b\t4\nb c\t2\nc d\t4\n", kLength},
                              {"a b\t4\nb\tc\t2\nc d\t4\n", kLength}});
  gives("4-Ann Lee 4-Bob Ray", {{"Ann Lee\t4\nBob Ray\t4\n"}});
  gives_or_asks("a-b a-c a-d", {{"a b\t4\na c\t2\na d\t1\n"}});
  gives("2-b c 4-a b", {{"a b\t4\nb c\t2\n", "separator=tab"}});
  gives_or_asks("a-b b-c", {{repeated("a\tb\t1\n", 3000) + "b c\t2\n"}});
}

TEST_CASE("names that look like comments") {
  constexpr std::string_view kTags = "#cats,ann\n#cats,bob\n#dogs,bob\nann,cy\nbob,cy\n";
  refuses({kTags}, {"line 1", "--comments no"});
  gives_or_asks("#cats-ann #cats-bob #dogs-bob ann-cy bob-cy",
                {{kTags}, {"# my tags\n#cats ann\n#cats bob\n#dogs bob\nann cy\nbob cy\n"}});
  gives_or_asks("1-2 1-#cats", {{"#cats,1\n1,2\n"}});
  gives_or_asks("%a-ann %b-bob", {{"%a,ann\n%b,bob\n"}});
  gives("a-b b-c", {{"#my graph\na b\nb c\n"}, {"#who,whom\na,b\nb,c\n"}});
  gives("a-b b-c", {{"#my,graph\n\"a\",b\nb,c\n"}});
  reports({"# one\na b\n% two\nb c\n"}, {"2 comment lines skipped"});
}

TEST_CASE("a crosstab's labels are matched by name") {
  gives_or_asks("a-b b-c c-d", {{"from,b,c,d\na,1,0,0\nb,0,1,0\nc,0,0,1\n"},
                                {",b,c,d\na,1,0,0\nb,0,1,0\nc,0,0,1\n"}});
  gives_or_asks("1-2 2-3 3-4", {{"from,2,3,4\n1,1,0,0\n2,0,1,0\n3,0,0,1\n"},
                                {",2,3,4\n1,1,0,0\n2,0,1,0\n3,0,0,1\n"}});
  gives_or_asks("a-b b-c b-d", {{"from,b,c,d\na,1,0,0\nb,0,2,1\n"}});
  gives_or_asks("a-b b-c", {{"from,b,c\na,1,0\nb,0,1\n"}});
  refuses({"name,size,a,b,c\na,9,0,1,1\nb,8,0,0,0\nc,7,1,0,0\n"}, {"\"size\"", "remove it"});
}

TEST_CASE("a matrix's columns of text, and its totals, are no nodes") {
  constexpr std::string_view kLobes = "region,lobe,a,b,c\na,L,0,1,1\nb,L,1,0,0\nc,R,1,0,0\n";
  constexpr std::string_view kTotals =
      ",a,b,c,Total\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\nTotal,2,1,1,4\n";
  gives("a-b a-c", {{kLobes},
                    {"lobe,region,a,b,c\nL,a,0,1,1\nL,b,1,0,0\nR,c,1,0,0\n"},
                    {",region,a,b,c,lobe\n0,a,0,1,1,L\n1,b,1,0,0,L\n2,c,1,0,0,R\n"},
                    {"a,L,0,1,1\nb,L,1,0,0\nc,R,1,0,0\n"},
                    {"id,name,size,a,b,c\n1,a,9,0,1,1\n2,b,8,1,0,0\n3,c,7,1,0,0\n"},
                    {",Total,a,b,c\nTotal,4,2,1,1\na,2,0,1,1\nb,1,1,0,0\nc,1,1,0,0\n"},
                    {",a,b,c,Out\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\nIn,2,1,1,\n"},
                    {kTotals},
                    {",a,b,c,All\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\n"},
                    {",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\nSum,2,1,1\n"},
                    {",a,b,c,Total\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\nTotal,2,1,1,\n"},
                    {",a,b,c,合計\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\n合計,2,1,1,4\n"}});
  reports({kLobes}, {"1 column of remarks skipped"});
  reports({kTotals}, {"1 row of totals", "1 column of totals"});
  gives_or_asks("BP-Total Eni", {{",BP,Eni,Total\nBP,0,0,5\nEni,0,0,0\nTotal,5,0,0\n"}});
}

TEST_CASE("a matrix may spell out that there is no edge") {
  constexpr std::string_view kFar = "0 2 Inf Inf\n2 0 3 Inf\nInf 3 0 1\nInf Inf 1 0\n";
  gives("1-2:2 2-3:3 3-4:1",
        {{kFar, kLength}, {"NA,2,NA,NA\n2,NA,3,NaN\nNA,3,NA,1\nNA,NaN,1,NA\n", kLength}});
  gives("1-2 2-3 3-4", {{kFar}});
  gives("1-2 2-3", {{"0 1 NA\n1 0 1\nNA 1 0\n"}});
  reports({kFar}, {"6 missing or infinite values"});
  refuses({kFar, "weights=strength"}, {"line 1", "\"Inf\"", "--weights length"});
}

TEST_CASE("a melted matrix's zeros are no edges") {
  constexpr std::string_view kMelted = "Var1,Var2,value\na,b,1\na,c,0\nb,c,1\n";
  gives("a-b b-c",
        {{kMelted},
         {"value,Var1,Var2,p\n1,a,b,.1\n0,a,c,.2\n1,b,c,.3\n"},
         {",Var1,Var2,value\n1,b,a,1\n2,c,a,NA\n3,c,b,1\n"},
         {"Var1,Var2,Freq\na,a,0\nb,a,1\nc,a,0\na,b,1\nb,b,0\nc,b,1\na,c,0\nb,c,1\nc,c,0\n"}});
  gives("a-b:1 b-c:1", {{kMelted, kLength}});
  gives("a-b a-c b-c", {{kMelted, "format=edge_list"}, {"u,v,time\na,b,0\na,c,1\nb,c,2\n"}});
  gives_or_asks("a-b b-c", {{"from,to,weight\na,b,1\na,c,0\nb,c,1\n"}, {"a b 1\na c 0\nb c 1\n"}});
  gives_or_asks("a-b b-c", {{"level_0,level_1,0\na,b,1\na,c,0\nb,c,1\n"},
                            {"from,to,0\na,b,1\na,c,0\nb,c,1\n"}});
  gives_or_asks("a-x b-y", {{"a,x,1\na,y,0\nb,x,0\nb,y,1\n"}});
  refuses({"Var1,Var2,value\na,b,#DIV/0!\na,c,0\nb,c,1\n"}, {"line 2", "must be a number"});
  reports({kMelted}, {"1 row of 0"});

  std::string ring = "Var1,Var2,value\n";
  for (int cell = 0; cell < 70 * 70; ++cell)
    ring += fmt::format("n{},n{},{:d}\n", cell % 70, cell / 70, (cell + 1) % 70 == cell / 70);
  CHECK(read({ring}).graph.edges.size() == 70);
}

TEST_CASE("a missing value is no name, and a row with neither end is no edge") {
  for (const std::string none : {"NULL", "NA", "None", "nan", "\\N", "-", "N/A"}) {
    const std::string bytes = fmt::format("station,next\na,b\nb,{0}\nc,d\nd,{0}\n", none);
    gives("a-b c-d", {{bytes}});
    reports({bytes}, {"2 missing values", "--keep-ids"});
    CHECK(read({bytes, "keep_ids"}).graph.nodes == 5);
  }
  gives_or_asks("a-b c-d", {{"stop,onward\na,b\nb,NULL\nc,d\nd,NULL\n"}});
  gives("INFINITY-none all-none", {{"all none\nnone INFINITY\n"}});
  gives("Cl-Na Nan-Old", {{"Na Cl\nOld Nan\nCl Na\n"}});
  constexpr std::string_view kClosed = "source,target,note\na,b,x\n,,closed\nb,c,y\n";
  gives("a-b b-c", {{kClosed}, {"source,target,weight\na,b,1\nb,c,2\n,,3\n"}});
  reports({kClosed}, {"1 row with neither end"});
}

TEST_CASE("ids that a spreadsheet rounded are refused") {
  for (const std::string id : {"1.23457E+17", "1,23457E+11", "1.23457e+06", "1.2E+15"})
    refuses({fmt::format("Source;Target\n{0};55\n{0};66\n", id)}, {"line 2", id, "rounded"});
  gives("55-1200000", {{"Source,Target\n1.2e+06,55\n"}});
}

TEST_CASE("the only column of numbers holds the weights") {
  gives("a-b:2 b-c:3", {{"source,target,time\na,b,2\nb,c,3\n", kLength},
                        {"source,target,year,km\na,b,1990,2\nb,c,1991,3\n", kLength}});
  gives("0-1:2 0-2:1 1-2:4", {{"0 1 2\n1 2 4\n0 2 1\n", kLength}});
  gives("1-2:1 1-3:2 2-3:4", {{"0 1 2\n1 0 4\n2 4 0\n", kLength}});
}

TEST_CASE("tuples are names") {
  gives("[0, 0]-[1, 0]", {{"[0, 0] [1, 0]\n"}});
  gives("(0, 0)-(0, 1) (0, 0)-(1, 0)", {{"(0, 0) (1, 0)\n(0, 0) (0, 1)\n"},
                                        {"(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n"},
                                        {"(0, 0),(1, 0)\n(0, 0),(0, 1)\n"},
                                        {"(0, 0) (1, 0) (0, 1)\n(1, 0)\n(0, 1)\n"}});
}

TEST_CASE("a table of which no edge is left is refused") {
  for (const std::string_view bytes :
       {"from,to,note\n,a,x\n,b,y\n", "a a\nb b\n", "from,to\na,NULL\n", ",a,b\na,0,NA\nb,NA,0\n"})
    refuses({bytes}, {"no edge is left"});
  gives("a b", {{"source,target\na,\nb,\n"}});
}

TEST_CASE("adjacency lists") {
  gives("1-2 1-3 2-3 3-4", {{"1 2 3\n2 3\n3 4\n4\n"},
                            {"1 2 3\n2 1 3\n3 1 2 4\n4 3\n"},
                            {"1,2,3,\n2,1,3,\n3,1,2,4\n4,3,,\n"},
                            {"1: 2 3\n2: 1 3\n3: 1 2 4\n4: 3\n"},
                            {"1 2 3 # remark\n2 3\n3 4\n4 # last\n", "", "net.adjlist"},
                            {gzipped("1 2 3\n2 3\n3 4\n"), "", "net.adjlist.gz"},
                            {"#make.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n1 2 3\n2 3\n3 4\n"},
                            {"1: [2, 3]\n2: [3]\n3: [4]\n", "format=adjacency_list"}});
  gives_or_asks("1-2 1-3 2-3 3-4", {{"1\t2,3\n2\t1,3\n3\t1,2,4\n4\t3\n"},
                                    {"node,neighbours\n1,\"2, 3\"\n2,3\n3,4\n"},
                                    {"source,target\n1,2;3\n2,3\n3,4\n"},
                                    {"1,2,3\n2,3\n3,4\n"}});
  gives("a-b a-c a-d b-c d-e", {{"a;b;c;d\nb;c\nd;e\n"}, {"sep=;\na;b;c;d\nb;c\nd;e\n"}});
  gives_or_asks("a-b a-c b-d c-e c-f c-g", {{"a;b;c\nb;d\nc;e;f;g\n"}});
  gives_or_asks("1-2 1-3 4-5 4-6 4-7", {{"1\t2,3\n4\t5,6,7\n"}});
  gives("a-x a-y b-y b-z", {{"a\tx,y\nb\ty,z\n", "format=adjacency_list"}});
  gives("b-c a", {{"a\nb c\n", "format=adjacency_list"}});
  gives("a>b a>c c>a", {{"a b c\nb\nc a\n", "directed"}});
  refuses({"a b c\nb\nc\n", kLength}, {"no weights"});
}

TEST_CASE("SIF") {
  gives("a-b b-c b-d", {{"a\tpp\tb\nb\tpp\tc\td\n"},
                        {"a knows b\nb knows c d\n"},
                        {"a\t1\tb\nb\t-1\tc\nb\t1\td\na\t1\tb\n"},
                        {"a x b\nb y c d\n", "", "net.sif"},
                        {gzipped("a x b\nb y c d\n"), "", "NET.SIF.gz"},
                        {"source\tinteraction\ttarget\na\tx\tb\nb\ty\tc\td\n", "format=sif"}});
  gives_or_asks("a-b b-c b-d", {{"a\tactivates\tb\nb\tinhibits\tc\td\n"}});
  gives("node1-node2 node2-node3 node2-node4 node0",
        {{"node1 typeA node2\nnode2 typeB node3 node4\nnode0\n", "format=sif"}});
  gives("a 1-b 2 c 3 d", {{"c 3 d\na 1\tbinds to\tb 2\n", "format=sif header=no"}});
  refuses({"a pp b\nb c\n", "format=sif"}, {"line 2", "a type"});
}

// A connected network with names of one kind, and its rows in each shape.
struct Drawn {
  List names;
  std::set<std::pair<Node, Node>> links;
  std::string separator;

  explicit Drawn(std::mt19937& random) : separator(1, " ,\t;"[random() % 4]) {
    const Node nodes = 4 + random() % (random() % 2 == 0 ? 4 : 40);
    const auto style = random() % 3;
    for (Node v = 0; v < nodes; ++v) {
      names.push_back(style < 2 ? std::to_string(v + style) : fmt::format("n{:02}", v));
      if (v > 0) links.emplace(random() % v, v);
      if (v > 0 && random() % 2 == 0) links.emplace(random() % v, v);
    }
  }
  bool linked(Node u, Node v) const { return links.contains(std::minmax({u, v})); }
  std::string row(const List& cells) const {
    return fmt::format("{}\n", fmt::join(cells, separator));
  }

  std::string edge_list(const List& header, const std::string& type) const {
    std::string text = header.empty() ? "" : row(header);
    for (const auto& [u, v] : links)
      text += row(type.empty() ? List{names[u], names[v]} : List{names[u], type, names[v]});
    return text;
  }
  std::string lists(bool both_ways, std::string_view mark) const {
    std::string text;
    for (Node u = 0; u < names.size(); ++u) {
      List others;
      for (Node v = both_ways ? 0 : u; v < names.size(); ++v) {
        if (linked(u, v)) others.push_back(names[v]);
      }
      text += others.empty() ? row({names[u]})
                             : row({names[u], fmt::format("{}", fmt::join(others, mark))});
    }
    return text;
  }
  std::string matrix(bool melted) const {
    std::string text = melted ? row({"from", "to", "n"}) : "node" + separator + row(names);
    for (Node u = 0; u < names.size(); ++u) {
      List cells{names[u]};
      for (Node v = 0; v < names.size(); ++v) {
        cells.emplace_back(linked(u, v) ? "2" : "0");
        if (melted) text += row({names[u], names[v], cells.back()});
      }
      if (!melted) text += row(cells);
    }
    return text;
  }
};

TEST_CASE("a table in any shape gives its network, at once or by the advice of its refusal") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed ", seed);
    std::mt19937 random(seed);
    const Drawn drawn(random);
    std::vector<Edge> edges;
    edges.reserve(drawn.links.size());
    for (const auto& [u, v] : drawn.links) edges.push_back({u, v});
    gives_or_asks(shown(make_network(drawn.names, edges, {})),
                  {{drawn.edge_list({}, "")},
                   {drawn.edge_list({"mentor", "pupil"}, "")},
                   {drawn.edge_list({}, "pp")},
                   {drawn.lists(false, drawn.separator)},
                   {drawn.lists(true, drawn.separator)},
                   {drawn.lists(true, "|")},
                   {drawn.matrix(false)},
                   {drawn.matrix(true)}});
  }
}

TEST_SUITE("shared") {
  TEST_CASE("a TNTP file without its metadata is not read as nodes alone") {
    const auto file = shared_file("data/resilience/SiouxFalls_net.tntp");
    for (const std::string_view options : {"skip_lines=8", "skip_lines=8 format=edge_list"})
      CHECK(contains(refusal([&] { read_network(file, options_of(options)); }), "SiouxFalls"));
  }
}

}  // namespace
}  // namespace netfray::test
