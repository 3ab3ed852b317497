// The formats that have a specification, and what all files share: packing, encodings and limits.

#include <fmt/format.h>

#include <cstdio>

#include "io/input.hpp"
#include "support.hpp"

namespace netfray::test {
namespace {

using namespace std::string_view_literals;

std::string graphml(std::string_view keys, std::string_view graph) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">{}\n"
      "<graph edgedefault=\"undirected\">\n{}</graph></graphml>\n",
      keys, graph);
}

std::string matrix_market(std::string_view rest) {
  return fmt::format("%%MatrixMarket matrix {}", rest);
}

TEST_CASE("GML as NetworkX, igraph and yEd write it") {
  gives("R&D-Zoë:1.5 x", {{R"(graph [
  node [ id 0 label "R&#38;D" ] node [ id 1 label "Zo&#235;" ] node [ id 2 label "x" ]
  edge [ source 0 target 1 weight 1.5 ] ])",
                           kLength},
                          {"Creator \"igraph\"\nVersion 1\ngraph\n[\n directed 0\n node\n [\n id "
                           "0\n name \"R&amp;D\"\n"
                           " ]\n node [ id 1 name \"Zoë\" ] node [ id 2 name \"x\" ]\n"
                           " edge\n [\n source 1\n target 0\n value 1.5\n ]\n]\n",
                           kLength},
                          {R"(# drawn
graph [ edge [ source 7 target -3 km 15E-1 graphics [ width 2 Line [ point [ x 0 ] ] ] ]
  node [ id 7 label "R&D" graphics [ id 9 text "]" ] ] node [ id -3 label "Zoë" ]
  node [ id 5 label "x" ] ])",
                           "weights=length weight_column=km"}});
  constexpr std::string_view kAlike = R"(graph [ directed 1 node [ id 1 label "a" ]
    node [ id 2 label "a" ] edge [ source 1 target 2 ] edge [ source 1 target 2 ] ])";
  gives("1-2", {{kAlike, "no_directed"},
                {"graph [ node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] ]"}});
  reports({kAlike, "no_directed"}, {"named by id", "1 repeat merged", "directions ignored"});
  gives("4", {{"graph [ node [ id 4 label \"a\" ] ]", "keep_ids"}});
}

TEST_CASE("GML's groups, entities and signs") {
  constexpr std::string_view kBoxed = R"(graph [ node [ id 0 label "a" isGroup 1 ]
    node [ id 1 label "a" gid 0 isGroup 0 ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ])";
  gives("a-b", {{kBoxed}});
  reports({kBoxed}, {"1 group of the drawing skipped"});
  gives("1-2", {{"graph [ node [ id 1 isGroup 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]"}});
  gives("&eacute; &x; R&D-Café ÿ€α–Š",
        {{R"(graph [ node [ id 1 label "Caf&eacute; &yuml;&euro;&alpha;&ndash;&Scaron;" ]
    node [ id 2 label "&amp;eacute; &x; R&D" ] edge [ source 1 target 2 ] ])"}});
  gives("0-3", {{"graph [ node [ id 3 ] node [ id +0 ] edge [ source 00 target +3 ] ]"}});
}

TEST_CASE("broken GML is refused with its line") {
  refuses({"graph [\nnode [ id 1 ]\nnode [ id 2"}, {"line 3", "cut short"});
  refuses({"graph [\nnode [ id 1 ]\n"}, {"line 1", "cut short"});
  refuses({"graph [\nnode [ id 1 label \"a ]\n]"}, {"line 2", "closing quote"});
  refuses({"graph [\nnode [ id 1 ]\nnode [ id 1 ] ]"}, {"line 3", "line 2"});
  refuses({"graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]"}, {"line 2", "\"2\""});
  refuses({"graph [ node [ id 1 ]\nedge [ source 1 ] ]"}, {"line 2", "target"});
  refuses({"graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 km 3 ] ]", kLength},
          {"\"km\"", "--weight-column"});
  refuses({"graph [ ]"}, {"no nodes"});
  refuses({"graph [ node [ id 1 ] ]", "columns=1,2"}, {"--columns", "gml"});
}

TEST_CASE("GraphML as NetworkX, igraph and yEd write it") {
  gives("a&b-c:2 c-d:0.5 e",
        {{graphml(R"(<key id="d1" for="edge" attr.name="weight" attr.type="double"/>
                     <key id="d0" for="edge" attr.name="weight" attr.type="long"/>)",
                  R"(<node id="a&amp;b"/><node id="c"/><node id="d"/><node id="e"/>
                     <edge source="a&amp;b" target="c"><data key="d0">2</data></edge>
                     <edge source="c" target="d"><data key="d1">0.5</data></edge>)"),
          kLength},
         {graphml(R"(<key id="v_name" for="node" attr.name="name"/>
                     <key id="e_w" for="edge" attr.name="Weight"><default>2</default></key>)",
                  R"(<edge source="n0" target="n1"/>
                     <edge source="n1" target="n2"><data key="e_w"> 0.5 </data></edge>
                     <node id="n0"><data key="v_name"><![CDATA[a&b]]></data></node>
                     <node id="n1"><data key="v_name">c</data></node>
                     <node id="n2"><data key="v_name">d</data></node>
                     <node id="n3"><data key="v_name">e</data></node>)"),
          kLength}});
  gives("Ann-Bob", {{graphml(R"(<key id="d6" for="node" yfiles.type="nodegraphics"/>)", R"(
    <node id="n0"><data key="d6"><y:Shape><y:NodeLabel>Ann<y:M/></y:NodeLabel></y:Shape></data></node>
    <node id="n1"><data key="d6"><y:Shape><y:NodeLabel>Bob</y:NodeLabel></y:Shape></data></node>
    <edge source="n0" target="n1"/>)")}});
  const std::string nested = graphml("", R"(<node id="a"/>
    <node id="g"><graph><node id="b"/></graph></node><edge source="a" target="b" directed="true"/>)");
  gives("a>b g", {{nested}});
  reports({nested}, {"nested graphs", "directed"});
}

TEST_CASE("broken GraphML is refused with its line") {
  const std::string whole = graphml("", "<node id=\"a\"/>\n<node id=\"b\"/>\n");
  refuses({whole.substr(0, whole.size() - 25)}, {"line 5", "cut short"});
  refuses({graphml("", "<node id=\"a\"/>\n<node id=\"a\"/>")}, {"line 5", "line 4"});
  refuses({graphml("", "<node id=\"a\"/>\n<edge source=\"a\" target=\"b\"/>")},
          {"line 5", "\"b\""});
  refuses({graphml("", "<hyperedge/>")}, {"line 4", "hyperedge"});
  refuses({"<graphml><graph parse.nodes=\"2\"><node id=\"a\"/></graph></graphml>"},
          {"parse.nodes"});
}

TEST_CASE("Pajek's sections") {
  gives("a-b c:2 b c-d:1 e",
        {{"% note\n*Network x\n*Vertices 4\n 1 \"a\" 0.1 0.2 0.5\n 2 \"b c \" box\n 3 d\n 4 \"e\"\n"
          "*Arcs\n*Edges\n 1 2 2 c Blue\n 2 3 c Red\n",
          kLength},
         {"*vertices 4\n1 a\n2 \"b c\"\n3 d\n4 e\n*matrix\n0 2 0 0\n2 0 1 0\n0 1 0 0\n0 0 0 0\n",
          "weights=length duplicates=sum"}});
  gives("1-2 1-3 4", {{"*Vertices 4\n*Edgeslist\n1 2 3\n"},
                      {"*Vertices 4\n*Arcs :1 \"likes\"\n1 2\n*Arcslist\n3 1\n", "no_directed"},
                      {"*Vertices 4 1\n*Matrix\n1 1 0\n"},
                      {"*Network n\n*Vertices 4\n*Edges 2\n1 2\n1 3\n*Partition p\n*Vertices 4\n"
                       "1\n1\n2\n2\n"}});
  gives("5\" disk-a \"b\" c",
        {{"*Vertices 2\n1 \"a \"b\" c\" 0 0\n2 \"5\" disk\"\n*Edges\n1 2\n"}});
}

TEST_CASE("broken Pajek files are refused with their line") {
  refuses({"*Vertices 2\n*Edges\n1 3\n"}, {"line 3", "from 1 to 2"});
  refuses({"*Vertices 3\n1 a\n2 b\n"}, {"line 1", "ends after vertex 2 of 3"});
  refuses({"*Vertices 2\n1 \"a\n2 b\n"}, {"line 2", "closing quote"});
  refuses({"*Vertices 2\n*Edges 2\n1 2\n"}, {"line 2", "says 2"});
  refuses({"*Vertices 2\n*Matrix\n0 1\n1\n"}, {"line 2", "too few"});
  refuses({"*Vertices 2\n*Edges\n1 2 -1\n", kLength}, {"line 3", "-1"});
}

TEST_CASE("of several graphs in a file, the user chooses") {
  for (const std::string_view bytes :
       {"graph [ node [ id 1 ] node [ id 2 ] ]\ngraph [ node [ id 1 ] ]",
        "<graphml><graph/>\n<graph><node id='1'/></graph></graphml>",
        "*Vertices 2\n*Vertices 1\n"}) {
    refuses({bytes}, {"line 2", "--graph"});
    gives("1", {{bytes, "graph=2"}});
    refuses({bytes, "graph=3"}, {"2 graphs"});
  }
}

TEST_CASE("Matrix Market's layouts, fields and symmetries") {
  gives("1-2:1.5 2-3:2 4",
        {{matrix_market("coordinate real symmetric\n%\n\n4 4 3\n1 1 9\n2 1 1.5\n3 2 2\n"), kLength},
         {matrix_market("Coordinate REAL General\n4 4 4\n2 1 1.5\n1 2 1.5\n3 2 2\n2 3 0.2D1\n"),
          "weights=length duplicates=sum"},
         {matrix_market("array real symmetric\n4 4\n0\n1.5\n0\n0\n0\n2\n0\n0\n0\n0\n"), kLength},
         {matrix_market("array real skew-symmetric\n4 4\n1.5\n0\n0\n2\n0\n0\n"), kLength}});
  gives("1-2 3", {{"%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n"},
                  {matrix_market("coordinate complex hermitian\n3 3 1\n2 1 0 1\n")},
                  {matrix_market("coordinate integer general\n3 3 2\n2 1 5\n3 1 0\n")}});
  // An array goes by columns.
  gives("column:1-row:2 column:2 column:3 row:1",
        {{matrix_market("array integer general\n2 3\n0\n1\n0\n0\n0\n0\n")}});
  reports({matrix_market("coordinate pattern general\n2 2 2\n1 1\n2 1 7\n")},
          {"1 loop dropped", "triangle", "values ignored"});
}

TEST_CASE("broken Matrix Market files are refused with their line") {
  refuses({matrix_market("coordinate pattern general\n3 3 2\n1 2\n")}, {"line 2", "ends after 1"});
  refuses({matrix_market("coordinate pattern general\n3 3 1\n1 2\n2 3\n")}, {"line 4", "too many"});
  refuses({matrix_market("coordinate pattern general\n3 3 1\n0 2\n")}, {"line 3", "from 1 to 3"});
  refuses({matrix_market("coordinate real general\n3 3 1\n1 2 nan\n")}, {"line 3", "\"nan\""});
  refuses({matrix_market("coordinate real symmetric\n3 2 0\n")}, {"line 2", "square"});
  refuses({"3 3 1\n1 2\n", "", "net.mtx"}, {"line 1", "banner", "--format"});
}

TEST_CASE("METIS's format codes") {
  gives("1-2 2-4 3", {{"4 2\n2\n1 4\n\n2\n", "", "net.graph"},
                      {"% c\n4 2 0\n2 \n% d\n1 4 \n\n2"},
                      {"4 2 10 2\n7 7 2\n7 7 1 4\n7 7\n7 7 2\n", "format=metis"}});
  gives("1-2:5 2-3:7", {{"3 2 1\n2 5\n1 5 3 7\n2 7\n", "weights=length duplicates=sum"},
                        {"3 2 111\n9 9 2 5\n9 9 1 5 3 7\n9 9 2 7\n", kLength, "net.metis"}});
}

TEST_CASE("broken METIS files are refused with their line") {
  const auto file = [](std::string_view bytes) { return Input{bytes, "", "net.graph"}; };
  refuses(file("4 2\n2\n1 3"), {"line 1", "ends after 2"});
  refuses(file("2 1\n2\n1\n1\n"), {"line 4", "too many"});
  refuses(file("3 3\n2\n1 3\n2\n"), {"line 1", "3 edges"});
  refuses(file("2 1\n1\n0\n"), {"line 3", "from 1 to 2"});
  refuses(file("3 1\n2\n\n1\n"), {"line 2", "both ends"});
}

TEST_CASE("gzip is unpacked whatever the name, and checked") {
  std::string packed = gzipped("1 2\n2 3\n");
  gives("1-2 2-3", {{packed}, {gzipped("1 2\n") + gzipped("2 3\n"), "", "net.txt.gz"}});
  gives("1-2 3", {{gzipped("3 1 10\n5 2\n5 1\n5\n"), "", "NET.GRAPH.GZ"}});
  refuses({packed.substr(0, packed.size() - 3)}, {"line", "cut short"});
  packed[packed.size() - 6] ^= 1;
  refuses({packed}, {"corrupt"});
}

TEST_CASE("bytes stay as they are unless an encoding is given") {
  gives("Zo\xEB-a", {{"from,to\na,Zo\xEB\n"}});
  gives("Zoë-a", {{"from,to\na,Zo\xEB\n", "encoding=WINDOWS-1252"}});
  constexpr std::string_view kWide = "\xFF\xFEx\0\t\0y\0\r\0\n\0"sv;
  refuses({kWide}, {"--encoding UTF-16"});
  gives("x-y", {{kWide, "encoding=UTF-16"}});
  refuses({"a b\nc \xEB\n", "encoding=UTF-8"}, {"line 2", "not UTF-8"});
  refuses({"a b\n", "encoding=runes"}, {"\"runes\""});
  refuses({"a b\nc\0d\n"sv}, {"line 2", "zero byte"});
  refuses({"PK\3\4"}, {"CSV"});
  refuses({"\x93NUMPY\1"}, {"numpy.save"});
}

TEST_CASE("a file may be standard input, and must open") {
  const Scratch scratch;
  REQUIRE(std::freopen(scratch.write("in", gzipped("1 2\n")).c_str(), "rb", stdin) != nullptr);
  CHECK(shown(read_network("-")) == "1-2");
  CHECK(contains(refusal([&] { read_network(scratch / "none"); }), "none: No such file"));
  CHECK(contains(refusal([&] { read_network(scratch / "."); }), "directory"));
}

TEST_CASE("a header alone cannot claim memory") {
  refuses({"*Vertices 1999999999\n"}, {"line 1", "limit"});
  refuses({"*Vertices 2000000001\n"}, {"line 1", "2000000000"});
  refuses({"1999999999 1\n", "format=metis"}, {"line 1", "limit"});
  refuses({"2 100000000001\n", "format=metis"}, {"line 1", "100000000000"});
  refuses({matrix_market("coordinate pattern general\n1999999999 2 0\n")}, {"line 2", "limit"});
  refuses({matrix_market("coordinate pattern general\n2 2 99999999999\n")}, {"ends after 0"});
  refuses({matrix_market("array real general\n900000 900000\n1\n")}, {"ends after 1"});
  refuses({"*Vertices 1000\n*Matrix\n1\n"}, {"too few"});
}

TEST_CASE("names, rows, lines and nesting have limits") {
  const std::string longest(io::kMaxNameBytes, 'x');
  CHECK(read({"from,to\na," + longest}).names[1] == longest);
  refuses({"from,to\na,x" + longest}, {"line 2", "limit of 65536 bytes"});
  refuses({"from,to\n" + repeated("a,b\n", 3000) + std::string(io::kMaxColumns, ',')},
          {"line 3002", "limit of 1000000 columns"});
  const std::string mebibyte = gzipped(std::string(1 << 20, 'x'));
  refuses({gzipped("1 2\n") + repeated(mebibyte, 1000)}, {"line 2", "limit of 256 MiB"});

  const auto gml = [](std::size_t depth) {
    return "graph [ node [ id 1 ] " + repeated("a [ ", depth) + repeated("] ", depth + 1);
  };
  gives("1", {{gml(io::kMaxNesting)}});
  refuses({gml(io::kMaxNesting + 1)}, {"limit of 100"});
  std::string groups;
  for (int depth = 0; depth < 50'000; ++depth)
    groups += fmt::format("<node id='{}'><graph>", depth);
  refuses({graphml("", groups + repeated("</graph></node>", 50'000))}, {"limit of 100"});
}

}  // namespace
}  // namespace netfray::test
