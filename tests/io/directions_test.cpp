// Directions, negative values and repeated weights, which all formats share; and TNTP.

#include <random>

#include "support.hpp"

namespace netfray::test {
namespace {

constexpr std::string_view kRoads =
    "<NUMBER OF ZONES> 1\n<NUMBER OF NODES> 4\n<FIRST THRU NODE> 2\n<NUMBER OF LINKS> 2\n"
    "<END OF METADATA>\n\n~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\t;\n"
    "\t1\t2\t900\t5\t0.5\t;\n\t2\t3\t800\t7\t0.25\t;\n";

TEST_CASE("a file that says it is directed is read so, unless told otherwise") {
  const std::string_view files[] = {
      R"(graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ]
         edge [ source 3 target 2 ] ])",
      R"(<graphml><graph edgedefault="directed"><node id="1"/><node id="2"/><node id="3"/>
         <edge source="1" target="2"/><edge source="3" target="2"/></graph></graphml>)",
      "*Vertices 3\n*Arcs\n1 2\n3 2\n",
      "*Vertices 3\n*Matrix\n0 1 0\n0 0 0\n0 1 0\n",
      "% asym unweighted\n1 2\n3 2\n",
      "# Directed graph: x\n1 2\n3 2\n",
      "Source,Target,Type\n1,2,Directed\n3,2,directed\n",
      ",1,2,3\n1,0,1,0\n2,0,0,0\n3,0,1,0\n",
      "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n3 2\n",
      "<NUMBER OF LINKS> 2\n<END OF METADATA>\n1 2 9 1 ;\n3 2 9 1;\n"};
  for (const std::string_view file : files) {
    gives("1>2 3>2", {{file}, {file, "directed"}});
    gives("1-2 2-3", {{file, "no_directed"}});
    CHECK(read({file}).facts.flag("directed"));
    CHECK(read({file, "no_directed"}).facts.flag("directions_ignored"));
  }
}

TEST_CASE("a plain list and a triangle are undirected, unless told otherwise") {
  for (const std::string_view file : {"1 2\n2 3\n", ",1,2,3\n1,0,1,0\n2,0,0,1\n3,0,0,0\n",
                                      ",3,1,2\n1,0,0,1\n2,1,0,0\n3,0,0,0\n"}) {
    gives("1-2 2-3", {{file}});
    gives("1>2 2>3", {{file, "directed"}});
  }
  gives("a-c b-c", {{",c,a,b\nc,0,1,1\na,0,0,0\nb,0,0,0\n"}});  // by its rows, not by its names
}

TEST_CASE("an undirected record among arcs is two arcs") {
  gives("1>2 2>3 3>2",
        {{"*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n"},
         {"*Vertices 3\n*Edges\n2 3\n*Arcs\n1 2\n"},
         {"Source,Target,Type\n2,3,Undirected\n1,2,Directed\n"},
         {R"(<graphml><graph edgedefault="undirected"><node id="1"/><node id="2"/><node id="3"/>
         <edge source="1" target="2" directed="true"/><edge source="3" target="2"/></graph></graphml>)"}});
  gives("1>2 2>1",
        {{"% sym unweighted\n1 2\n", "directed"},
         {"%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", "directed"}});
}

TEST_CASE("arcs that all have twins of their weight are edges") {
  gives("1-2:3", {{"% asym positive\n1 2 3\n2 1 3\n", kLength},
                  {"% asym positive\n1 2 3\n2 1 3.000002\n", kLength},
                  {"% asym positive\n1 2 1\n1 2 2\n2 1 3\n", "weights=length duplicates=sum"},
                  {",1,2\n1,0,3\n2,3.000002,0\n", kLength}});
  gives("1>2:3 2>1:3.00001", {{"% asym positive\n1 2 3\n2 1 3.00001\n", kLength}});
  gives("1>2 2>1", {{"% asym unweighted\n1 2\n2 1\n", "directed"}});
  refuses({"a b 1\nb a 2\n", kLength}, {"--duplicates", "--directed"});
  refuses({"a b 1\na b 2\n", "weights=length directed"}, {"arc from", "--duplicates"});
}

TEST_CASE("repeated weights merge by their mean, or side by side") {
  constexpr std::string_view kTwice = "a b 2\nb a 8\n";
  gives("a-b:5", {{kTwice, "weights=length duplicates=mean"}});
  gives("a-b:1.6", {{kTwice, "weights=length duplicates=parallel"}});
  gives("a-b:10", {{kTwice, "weights=strength duplicates=parallel"}});
}

TEST_CASE("a full matrix with negative values waits to be told what they mean") {
  for (const std::string_view file :
       {",1,2,3\n1,1,-0.5,0.25\n2,-0.5,1,0.75\n3,0.25,0.75,1\n",
        "*Vertices 3\n*Matrix\n1 -0.5 0.25\n-0.5 1 0.75\n0.25 0.75 1\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n1\n-0.5\n0.25\n1\n0.75\n1\n",
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n2 1 -0.5\n3 1 0.25\n3 2 0.75\n"}) {
    for (const std::string_view options : {"", "weights=strength"}) {
      refuses({file, options}, {"-0.5", "--negative drop", "--negative absolute"});
      CHECK_FALSE(contains(refusal([&] { read({file, options}); }), "without --weights"));
    }
    gives("1-3 2-3", {{file, "negative=drop"}});
    gives("1-3:0.25 2-3:0.75", {{file, "negative=drop weights=strength"}});
    gives("1-2:0.5 1-3:0.25 2-3:0.75", {{file, "negative=absolute weights=strength"}});
  }
  gives("b-c a", {{"source,target,weight\na,b,-1\nb,c,1\n", "negative=drop"}});
  refuses({"a b\nb c\n", "negative=drop"}, {"no weights", "--negative"});
}

TEST_CASE("TNTP's links, columns and counts") {
  gives("1>2:5 2>3:7", {{kRoads, kLength}, {kRoads, "weights=length weight_column=4"}});
  gives("1>2:0.5 2>3:0.25", {{kRoads, "weights=length weight_column=free_flow_time"}});
  gives("1>2:2", {{"<NUMBER OF LINKS> 1\n~ \tInit node \tTerm node \tCapacity (veh/h)\tLength "
                   "(ft)\tFree Flow Time (min)\t;\n"
                   "1 2 9 5 2 ;\n",
                   "weights=length weight_column=free_flow_time"}});
  reports({kRoads}, {"1 node number in no link"});
  refuses({kRoads, "weights=strength"}, {"--weight-column", "capacity"});
  refuses({kRoads.substr(0, kRoads.rfind("\t2\t3"))}, {"<NUMBER OF LINKS> is 2, but there are 1"});
  refuses({"<NUMBER OF ZONES> 2\n<END OF METADATA>\nOrigin 1\n2 : 5.0;\n"}, {"_net.tntp"});
}

TEST_CASE("arcs are written, and read back, with their directions") {
  const Scratch scratch;
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    std::vector<Edge> arcs{{0, 1}};  // it has no twin, and alone it makes a triangular matrix
    std::vector<double> weights{1};
    for (unsigned i = 0; i < seed % 20; ++i) {
      arcs.push_back({static_cast<Node>(2 + random() % 4), static_cast<Node>(random() % 6)});
      weights.push_back(static_cast<double>(1 + random() % 3));
    }
    const Values options = options_of(seed % 2 == 0 ? "" : "weights=length duplicates=min");
    const Network network = make_network({"source", "target", "1", "a b", "type", "2", "alone"},
                                         arcs, weights, options, Listing::arcs);
    REQUIRE(network.graph.directed);
    for (const std::string name : {"n.txt", "n.csv", "n.graphml", "n.mtx"}) {
      INFO(seed, name);
      write_network(network, scratch / name);
      const Network back = read_network(scratch / name, options);
      CHECK(back.graph == network.graph);
      CHECK(back.names == network.names);
    }
  }
}

TEST_CASE("an order of arcs goes by their directions") {
  const Scratch scratch;
  const Network network = read({"a b\nb a\nb c\n", "directed"});
  CHECK(read_order(scratch.write("order.txt", "b a\na b\n"), network, true) ==
        std::vector<Count>{1, 0});
  CHECK(contains(refusal([&] { read_order(scratch.write("order.txt", "c b\n"), network, true); }),
                 "no arc from"));
}

}  // namespace
}  // namespace netfray::test
