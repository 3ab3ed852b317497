// GEXF, node-link JSON, DIMACS, UCINET DL and DOT, as their specifications and users have them.

#include <fmt/format.h>

#include "support.hpp"

namespace netfray::test {
namespace {

std::string gexf(std::string_view graph, std::string_view edges, std::string_view columns = "") {
  return fmt::format(
      "<?xml version='1.0'?>\n<!-- <graphml> -->\n<gexf version='1.3'><graph {}>{}<nodes>"
      "<node id='0' label='a'/><node id='1' label='b'/><node id='2' label='c'/></nodes>\n"
      "<edges>{}</edges></graph></gexf>",
      graph, columns, edges);
}

TEST_CASE("GEXF has directions by default and by edge") {
  constexpr std::string_view kMixed =
      "<edge source='0' target='1'/><edge source='1' target='2' type='mutual'/>";
  gives("a-b b-c",
        {{gexf("", kMixed)}, {gexf("defaultedgetype='directed'", kMixed), "no_directed"}});
  gives("a>b b>c c>b", {{gexf("defaultedgetype='directed'", kMixed)}});
  gives("0-1 1-2", {{gexf("", kMixed), "keep_ids"}});
  refuses({gexf("defaultedgetype='up'", kMixed)}, {"line 3", "\"up\""});
  refuses({gexf("", "<edge source='0' target='7'/>")}, {"line 4", "\"7\""});
  refuses({gexf("", kMixed), "format=graphml"}, {"\"gexf\"", "leave out --format"});
  refuses({"<?xml version='1.0'?>\n<svg/>\n"}, {"line 2", "\"svg\""});
}

TEST_CASE("a GEXF weight is 1 unless it is given, and must not change in time") {
  gives("a-b:2.5 b-c:1",
        {{gexf("", "<edge source='0' target='1' weight='2.5'/><edge source='1' target='2'/>"),
          kLength}});
  refuses({gexf("", "<edge source='0' target='1'/>"), kLength}, {"no weights"});
  constexpr std::string_view kColumn =
      "<attributes class='edge'><attribute id='w' "
      "title='Weight'><default>4</default></attribute></attributes>";
  const auto timed = [&](int later) {
    return gexf(
        "mode='dynamic'",
        fmt::format("<edge source='0' target='1'><attvalues><attvalue for='w' value='2' end='5'/>"
                    "<attvalue for='w' value='{}' start='5'/></attvalues></edge>"
                    "<edge source='1' target='2'/>",
                    later),
        kColumn);
  };
  gives("a-b:2 b-c:4", {{timed(2), kLength}});
  refuses({timed(3), kLength}, {"changes in time"});
  reports({timed(3)}, {"all times"});
}

TEST_CASE("JSON links name their ends, or count them") {
  gives(
      "a-b:2 c",
      {{R"({"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [{"source": 0, "target": 1, "value": 2}]})",
        kLength},
       {R"({"links": [{"source": 0, "target": 1, "weight": "2"}], "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}]})",
        kLength},
       {R"({"nodes": ["a", "b", "c"], "edges": [{"source": {"id": "a"}, "target": {"id": "b"}, "weight": 2.0}]})",
        kLength},
       {R"([{"data": {"source": 7, "target": 8, "weight": 2}}, {"data": {"id": 7, "name": "a"}},
              {"data": {"id": 8, "name": "b"}}, {"data": {"id": 9, "name": "c", "parent": "box"}}, {"data": {"id": "box"}}])",
        kLength}});
  gives("a-b b-c", {{R"([{"source": "a", "target": "b"}, {"source": "b", "target": "c"}])"}});
  gives("0-1",
        {{R"({"nodes": [{"name": "x"}, {"name": "x"}], "links": [{"source": 0, "target": 1}]})"}});

  const auto numbered = [](int third, int source) {
    return fmt::format(R"({{"nodes": [{{"id": 1}}, {{"id": 2}}, {{"id": {}}}],)"
                       "\n"
                       R"("links": [{{"source": {}, "target": 2}}]}})",
                       third, source);
  };
  gives("1-2 3", {{numbered(3, 1)}});
  gives("1-3 2", {{numbered(3, 0)}});
  refuses({numbered(5, 0)}, {"line 2", "\"0\""});
}

TEST_CASE("other JSON is refused") {
  refuses({R"({"nodes": [{"id": 1}], "adjacency": [[]]})"}, {"no \"links\""});
  refuses({R"({"nodes": {"a": {}}, "edges": []})"}, {"must be a list"});
  refuses({"{\"links\": [\n{\"from\": 1, \"to\": 2}]}"}, {"line 2", "\"source\""});
  refuses({"{\"links\": [\n\n{\"source\": 1, \"tar"}, {"line 3", "cut short"});
  refuses({R"({"links": [{"source": 1e30, "target": 2}]})"}, {"lost digits"});
  refuses({"{\"links\": [{\"source\": \"Zo\xEB\", \"target\": 2}]}"}, {"--encoding"});
  refuses({"{\"links\": [{},\n]}"}, {"line 2", "unexpected ']'"});
  refuses({"[[0, 1], [1, 2]]"}, {"JSON"});
}

TEST_CASE("DIMACS has arcs or edges, and is held to its counts") {
  gives("1>2:5 2>3:7 4", {{"c roads\np sp 4 2\nc\na 1 2 5\na 2 3 7\n", kLength}});
  gives("1-2:5", {{"p sp 2 2\na 1 2 5\na 2 1 5\n", kLength}});
  gives("1-2 2-3 4", {{"p edge 4 2\nn 1 9\ne 1 2\ne 3 2\n"},
                      {"p col 4 4\ne 1 2\ne 3 2\n"},
                      {"p edge 4 2\ne 1 2\ne 2 1\ne 3 2\ne 2 3\n"},
                      {"p ds 4 2\n1 2\n2 3\n", "", "pace.gr"}});
  gives("1-2", {{"1 2\n", "", "plain.gr"}});
  refuses({"p sp 3 3\na 1 2 5\na 2 3 7\n"}, {"line 1", "3 links", "there are 2"});
  refuses({"p edge 2 1\ne 0 1\n"}, {"line 2", "from 1 to 2"});
  refuses({"p cnf 2 1\n1 -2 0\n"}, {"cnf"});
}

TEST_CASE("UCINET DL has one matrix in many layouts") {
  gives("a-b:2 b-c:3",
        {{"DL N=3\nLABELS:\na,b,c\nDATA:\n0 2 0\n2 0 3\n0 3 0\n", kLength},
         {"dl,,\nn = 3 format = fullmatrix diagonal absent\nrow labels:\n\"a\"\n\"b\"\n\"c\"\n"
          "column labels:\na b c\ndata:\n2 0 2 3 0 3",
          kLength},
         {"dl n=3 labels embedded data:\n a b c\na 0 2 NA\nb 2 0 3\nc 1E38 3 0\n", kLength},
         {"dl n=3 format=lowerhalf diagonal=absent labels: a b c data:\n2\n0 3\n", kLength},
         {"dl n=3 format=uh labels: a b c data:\n0 2 0\n0 3\n0\n", kLength},
         {"dl n=3 format=edgelist1\nlabels embedded:\ndata:\nb c 3\nc b 3\na b 2\nb a 2\na c 0\n",
          kLength}});
  gives("1>2 1>3 4",
        {{"dl n=4 format=nodelist1 data:\n1 2 3\n4\n"}, {"dl n=4 format=el1 data:\n1,2\n1,3\n"}});
  gives("1>2 2>3 3>1", {{"dl n=3 data: 0 1 0 0 0 1 1 0 0"}});
  gives("Ann Lee-Bo", {{"dl n=2\nlabels:\nAnn Lee\nBo\ndata:\n0 1\n1 0\n"}});
  gives("a>b unnamed 3", {{"dl n=3 format=edgelist1 labels embedded data:\na b\n"}});
}

TEST_CASE("UCINET DL may have two modes, or several matrices") {
  gives("a-x b-x", {{"dl nr=2, nc=1 row labels: a b col labels: x data: 1 1"},
                    {"dl nr=2 nc=1 format=edgelist2 labels embedded data:\na x\nb x\n"}});
  gives("column:1-row:1 column:2-row:2", {{"dl nr=2 nc=2 data: 1 0 0 1"}});
  constexpr std::string_view kTwo =
      "dl n=2 nm=2\nlevel labels:\nwork play\ndata:\n0 0\n0 0\n0 1\n1 0\n";
  refuses({kTwo}, {"line 7", "--graph 2"});
  gives("1-2", {{kTwo, "graph=2"}, {"dl n=2 nm=2 format=nl1 data:\n1\n!\n1 2\n2 1\n", "graph=2"}});
}

TEST_CASE("broken UCINET DL is refused") {
  refuses({"dl n=2 data:\n0 1\n1\n"}, {"ends inside"});
  refuses({"dl n=2 data:\n0 1\n1 0\n1 1\n"}, {"line 4", "more data"});
  refuses({"dl n=2 labels: a b c data: 0 1 1 0"}, {"3 labels"});
  refuses({"dl n=2 row labels: a b col labels: b a data: 0 1 1 0"}, {"--bipartite", "--keep-ids"});
  refuses({"dl n=2 format=blockmatrix data:"}, {"\"blockmatrix\""});
  refuses({"dl n=2 format=el1 labels embedded data:\na b\nA b\n"}, {"line 3", "\"A\""});
  refuses({"dl n=2 data: 0 -1 -1 0"}, {"--negative"});
}

TEST_CASE("DOT has chains, lists and subgraphs") {
  gives(
      "a-b a-c d",
      {{"graph { b -- a -- c; d }"},
       {"/* x */ strict Graph \"G\"\n{\ngraph [rankdir=LR]\na--{b c} // -- d\n# 1\nd}"},
       {"graph { rank=same; subgraph one { a:n -- b:p:s } {a -- <c>}; \"d\" [label=<<b>x</b>>] }"},
       {"graph { node [shape=box] b, c -- a; d }"},
       {"graph { 0 [label=a] 1 [label=b] 2 [label=c] 3 [label=d] 0--1 0--2 }"}});
  gives("-1>.5 a\"b>node", {{"digraph { -1->.5 \"a\\\"\" + \"\\\nb\" -> \"node\" }"}});
  gives("a-b:1 b-c:2 c-d:3 d-e:3 e-f:2",
        {{"graph { a--b edge [weight=2] b--c { edge [weight=3] c--d--e } e--f [color=red] }",
          kLength}});
  gives("a-b:4", {{"graph { a -- b [label=\"4\"] }", "weights=length weight_column=label"}});
  gives("c-d", {{"graph { a -- b } graph { c -- d }", "graph=2"}});
}

TEST_CASE("DOT outside the subset is refused") {
  refuses({"graph {\na -> b }"}, {"line 2", "digraph"});
  refuses({"digraph { a -> { b -> c } }"}, {"subgraph"});
  refuses({"digraph { a -> subgraph s { b } }"}, {"subgraph"});
  refuses({"graph { subgraph s { edge [weight=2] } subgraph s { a -- b } }"}, {"opened again"});
  refuses({"graph { 2a -- b }"}, {"\"2a\"", "quote"});
  refuses({"graph { New-York -- b }"}, {"\"-York\"", "quote"});
  refuses({"graph { a -- b\n"}, {"cut short"});
  refuses({"graph { a -- b }\nc -- d\n"}, {"line 2", "outside"});
  constexpr std::string_view kBack = "digraph { a -> b [dir=back] }";
  refuses({kBack}, {"\"back\"", "--directed"});
  gives("a>b", {{kBack, "directed"}});
}

TEST_CASE("sizes, nesting and lists of the exchange formats have limits") {
  refuses({"p sp 1999999999 0\n"}, {"limit"});
  refuses({"dl n=1999999999 data:"}, {"limit"});
  refuses({"dl n=900000 data: 1"}, {"ends inside"});
  refuses({"{\"graph\": " + repeated("[", 50'000)}, {"limit of 100"});
  refuses({"graph " + repeated("{", 50'000)}, {"limit of 100"});
  std::string nested;
  std::string list;
  for (int i = 0; i < 20'000; ++i) {
    nested += fmt::format("<nodes><node id='{}'>", i);
    list += fmt::format("{} ", i);
  }
  refuses({"<gexf><graph>" + nested + repeated("</node></nodes>", 20'000) + "</graph></gexf>"},
          {"limit of 100"});
  refuses({fmt::format("graph {{ {{{0}}} -- {{{0}}} }}", list)}, {"limit"});
}

}  // namespace
}  // namespace netfray::test
