// Edge lists and dense matrices.

#include "support.hpp"

namespace netfray::test {
namespace {

constexpr std::string_view kPaw = "1-2 1-3 1-4 2-3";
constexpr std::string_view kNamedPaw = "Ann-Bob Ann-Cy Ann-Di Bob-Cy";
constexpr std::string_view kWeightedPaw = "1-2:1.5 1-3:2 1-4:0.25 2-3:4";
constexpr std::string_view kNamedWeightedPaw = "Ann-Bob:1.5 Ann-Cy:2 Ann-Di:0.25 Bob-Cy:4";

TEST_CASE("edge lists as their publishers ship them") {
  gives(kPaw,
        {{"1 2\n1 3\n2 3\n1 4\n"},
         {"# Directed graph: paw.txt\n# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n"
          "1\t2\n1\t3\n2\t3\n4\t1\n",
          "no_directed"},
         {"# Nodes: 4 Edges: 4\n1 2\n2 1\n1 3\n3 1\n2 3\n3 2\n1 4\n4 1\n"},
         {"% sym unweighted\n% 4 4 4\n1 2 \n1 3 \n2 3 \n1 4 \n", "", "out.paw"},
         {"% asym positive\n1 2 1 99\n1 3 1 98\n2 3 1 97\n1 4 1 96\n", "no_directed", "out.paw"},
         {"# source, target, weight\n1,2,5\n1,3,5\n2,3,5\n1,4,5\n", "", "edges.csv"}});
}

TEST_CASE("edge lists as NetworkX, NumPy, pandas, R, MATLAB and Gephi write them") {
  gives(kWeightedPaw,
        {{"1 2 {'weight': 1.5}\n1 3 {'kind': 'x y', 'weight': 2}\n"
          "2 3 {'weight': np.float64(4.0)}\n1 4 {'weight': 0.25}\n",
          kLength},
         {"1.0e+00 2.0e+00 1.5e+00\n1.0e+00 3.0e+00 2.0e+00\n2.0e+00 3.0e+00 4.0e+00\n"
          "1.0e+00 4.0e+00 2.5e-01\n",
          kLength},
         {",source,target,weight\n0,1,2,1.5\n1,1,3,2.0\n2,2,3,4.0\n3,1,4,0.25\n", kLength},
         {"   source  target  weight\n0       1       2    1.50\n1       1       3    2.00\n"
          "2       2       3    4.00\n3       1       4    0.25\n",
          kLength},
         {"\"from\" \"to\" \"weight\"\n\"1\" 1 2 1.5\n\"2\" 1 3 2\n\"3\" 2 3 4\n\"4\" 1 4 0.25\n",
          kLength},
         {"\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1;2;1,5\n\"2\";1;3;2\n\"3\";2;3;4\n\"4\";1;4;0,25\n",
          kLength},
         {"EndNodes_1,EndNodes_2,Weight\n1,2,1.5\n1,3,2\n1,4,0.25\n2,3,4\n", kLength},
         {"Source,Target,Type,Id,Label,timeset,Weight\n1,2,Directed,0,,,1.5\n1,3,Directed,1,,,2\n"
          "2,3,Directed,2,,,4\n1,4,Directed,3,,,0.25\n",
          "weights=length no_directed"}});
  gives(kPaw, {{"1 2 {}\n1 3 {}\n2 3 {}\n1 4 {}\n"}});
  gives("1-2 2-100000", {{"\"V1\",\"V2\"\n1,2\n2,1e+05\n"}});
}

TEST_CASE("line ends, separators, comments and blank rows change nothing") {
  gives(kPaw, {{"1 2\r\n1 3\r\n2 3\r\n1 4"},
               {"1 2\r1 3\r2 3\r1 4\r"},
               {"1,2\r\r\n1,3\r\r\n2,3\r\r\n1,4\r\r\n"},
               {"\xEF\xBB\xBF"
                "1,2\n1,3\n2,3\n1,4\n"},
               {"1;2\n1;3\n2;3\n1;4\n"},
               {"1|2\n1|3\n2|3\n1|4\n"},
               {"  1 \t2\n1\t3\n2    3  \n\t1 4\n"},
               {"1 , 2\n1, 3\n2 ,3\n1,4\n"},
               {"\n# a\n1 2 # b\n\n% c\n1 3\n#9 9\n// d\n2 3\n1 4\n\n\n"},
               {",,,\n,1,2,\n,1,3,\n,,,\n,2,3,\n,1,4,\n"},
               {"\"1\",\"2\"\n\"1\",\"3\"\n\"2\",\"3\"\n\"1\",\"4\"\n"},
               {"1 4\n3 2\n3 1\n2 1\n"}});
}

TEST_CASE("headers, titles and extra columns change nothing") {
  gives(
      kNamedWeightedPaw,
      {{"WEIGHT,Target,SOURCE\n1.5,Ann,Bob\n2,Ann,Cy\n4,Bob,Cy\n0.25,Ann,Di\n", kLength},
       {"Friends, 2024\nby hand\n\nfrom,to,weight\nAnn,Bob,1.5\nAnn,Cy,2\nBob,Cy,4\nAnn,Di,0.25\n",
        kLength},
       {"Freunde;;\nVon;Nach;Stärke\nAnn;Bob;1,5\nAnn;Cy;2\nBob;Cy;4\nAnn;Di;0,25\n", kLength},
       {"sep=;\nsource;target;weight\nAnn;Bob;1,5\nAnn;Cy;2\nBob;Cy;4\nAnn;Di;0,25\n", kLength},
       {"source,target,weight,note\nAnn   ,  Bob,1.5,\"two\nlines\"\nAnn ,Cy ,2,\n"
        "Bob,Cy\xC2\xA0,4,\"a, b\"\nAnn,Di,\"0.25\",x\n",
        kLength},
       {"source,target,weight\nAnn,Bob,1.5\nAnn,Cy,2\nsource,target,weight\nBob,Cy,4\nAnn,Di,.25\n",
        kLength},
       {"year,who,whom,km\n2001,Ann,Bob,1.5\n2002,Ann,Cy,2\n2001,Bob,Cy,4\n2003,Ann,Di,0.25\n",
        "columns=who,WHOM weights=length weight_column=km"}});
  gives(kNamedPaw, {{"Ann Bob\nAnn Cy\nBob Cy\nAnn Di\n"},
                    {"Table 1: ties, 2020\nV1,V2\nAnn,Bob\nAnn,Cy\nBob,Cy\nAnn,Di\n"},
                    {"0,Ann,Bob\n1,Ann,Cy\n2,Bob,Cy\n3,Ann,Di\n"},
                    {"gene1\tgene2\nAnn\tBob\nAnn\tCy\nBob\tCy\nAnn\tDi\n"},
                    {"Source Target When\nAnn Bob \"[1, 2]\"\nAnn Cy \"[1, 3]\"\n"
                     "Bob Cy \"[2, 3]\"\nAnn Di \"[4, 5]\"\n"}});
}

TEST_CASE("names keep their spelling, and numbers go by value") {
  gives("1-2 2-3", {{"1 2\n2 3\n"}});
  gives("-5-9 9-10 10-99999999999999999999998 10-99999999999999999999999",
        {{"10 9\n9 -5\n99999999999999999999999 10\n99999999999999999999998 10\n"}});
  gives("7-007 7-8", {{"007 7\n7 8\n"}});
  gives("Lee, A.-Zoë \"Z\" Zoë \"Z\"-東京 駅",
        {{"from,to\n\"Lee, A.\",\"Zoë \"\"Z\"\"\"\n\"Zoë \"\"Z\"\"\",東京 駅\n"},
         {"from\tto\nLee, A.\tZoë \"Z\"\nZoë \"Z\"\t東京 駅\n"},
         {"\"from\" \"to\"\n\"Lee, A.\" \"Zoë \\\"Z\\\"\"\n\"Zoë \\\"Z\\\"\" \"東京 駅\"\n"}});
  gives("#a-#b #b-#c", {{"#a,#b\n#b,#c\n"}});
  gives("NA-ZA NAN-ZA", {{"from,to\nNA,ZA\nZA,NAN\n"}});
  gives("(0, 0)-(0, 1) (0, 1)-(1, 1)", {{"(0, 0)\t(0, 1)\n(0, 1)\t(1, 1)\n"}});
  gives("1.0-2.0 2.0-3.0", {{"1.0 2.0\n2.0 3.0\n", "keep_ids"}});
  gives("a-b c", {{"source,target\na,b\nc,\n"}, {"a b\nb a\nc c\n"}});
}

TEST_CASE("the two sides of a bipartite network stay apart") {
  gives("column:1-row:1 column:2-row:1",
        {{"% bip unweighted\n1 1\n1 2\n"},
         {"1 1\n1 2\n", "bipartite"},
         {"%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n"},
         {"1 1\n", "format=matrix"}});
  gives("ann-x ann-z bob-y bob-z", {{",x,y,z\nann,1,0,1\nbob,0,1,1\n"}});
}

TEST_CASE("a header's counts add isolated nodes, or are held against the rows") {
  gives("0-1 1-3 2", {{"# Nodes: 4 Edges: 2\n0 1\n1 3\n"}});
  gives("1-2 2-3 4", {{"% sym unweighted\n% 2 4 4\n1 2\n2 3\n"}});
  gives("column:1-row:1 column:2 row:2", {{"% bip unweighted\n% 1 2 2\n1 1\n"}});
  gives("1>2 1>3", {{"% asym unweighted\n% 2 1 2\n1 2\n1 3\n"}});
  refuses({"% bip unweighted\n% 1 2 2\n1 3\n"}, {"line 2", "2 and 2 nodes"});
  refuses({"% bip unweighted\n% 1 2 1999999999\n1 1\n"}, {"line 2", "do not fit"});
  refuses({"# a\n# Nodes: 3 Edges: 3\n0 1\n1 2\n"}, {"line 2", "3 edges", "there are 2"});
  refuses({"# Nodes: 2 Edges: 2\n0 1\n1 2\n"}, {"line 1", "2 nodes", "there are 3"});
  refuses({"# Nodes: 4 Edges: 3\n0 1\n1 0\n1 2\n2 3\n"}, {"line 1", "3 edges", "there are 4"});
  refuses({"# Nodes: 1999999999 Edges: 1\n0 1\n"}, {"line 1", "cannot be named"});
}

TEST_CASE("matrices with and without labels") {
  gives(kWeightedPaw,
        {{"0,1.5,2,0.25\n1.5,0,4,0\n2,4,0,0\n0.25,0,0,0\n", kLength},
         {"0;1,5;2;0,25\n1,5;0;4;0\n2;4;0;0\n0,25;0;0;0\n", "weights=length duplicates=sum"},
         {"   0.0e+00   1.5e+00   2.0e+00   2.5e-01\n   1.5e+00   0.0e+00   4.0e+00   0.0e+00\n"
          "   2.0e+00   4.0e+00   0.0e+00   0.0e+00\n   2.5e-01   0.0e+00   0.0e+00   0.0e+00\n",
          kLength},
         {"0 1.5 2 0.25\n0 0 4 0\n0 0 0 0\n0 0 0 0\n", kLength},
         {"NaN,1.5,2,0.25\n1.5,NaN,4,0\n2,4,NaN,0\n0.25,0,0,NaN\n", kLength},
         {"1,1.5,2,0.25\n1.5,1,4,0\n2,4,1,0\n0.25,0,0,1\n", kLength},
         {",1,2,3,4\n1,0,1.5,2,0.25\n2,1.5,0,4,0\n3,2,4,0,0\n4,0.25,0,0,0\n", kLength},
         {"\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1.5,2,0.25\n\"2\",1.5,0,4,0\n\"3\",2,4,0,0\n"
          "\"4\",0.25,0,0,0\n",
          kLength}});
  gives(kNamedPaw,
        {{",Ann,Bob,Cy,Di\nAnn,0,1,1,1\nBob,1,0,1,0\nCy,1,1,0,0\nDi,1,0,0,0\n"},
         {";Ann;Bob;Cy;Di\nAnn;;1;1;1\nBob;1;;1;\nCy;1;1;;\nDi;1;;;\n"},
         {"name,Di,Cy,Bob,Ann\nAnn,1,1,1,0\nBob,0,1,0,1\nCy,0,0,1,1\nDi,0,0,0,1\n"},
         {"Ann Bob Cy Di\nAnn 0 1 1 1\nBob 1 0 1 0\nCy 1 1 0 0\nDi 1 0 0 0\n"},
         {"Ann,Bob,Cy,Di\n0,1,1,1\n1,0,1,0\n1,1,0,0\n1,0,0,0\n"},
         {"Ann,0,1,1,1\nBob,1,0,1,0\nCy,1,1,0,0\nDi,1,0,0,0\n"},
         {"Who knows whom,,,,\n,Ann,Bob,Cy,Di\nAnn,0,1,1,1\nBob,1,0,1,0\nCy,1,1,0,0\nDi,1,0,0,0\n"},
         {",Ann,Bob,Cy,Di\nAnn,FALSE,TRUE,TRUE,TRUE\nBob,TRUE,FALSE,TRUE,FALSE\n"
          "Cy,TRUE,TRUE,FALSE,FALSE\nDi,TRUE,FALSE,FALSE,FALSE\n"}});
  gives("17-25 17-40", {{"17,25,40\n0,1,1\n1,0,0\n1,0,0\n"}});
  gives("1-2 3 4", {{"0 1 0 0\n1 0 0 0\n0 0 0 0\n0 0 0 0\n"}});
}

TEST_CASE("a broken matrix is refused") {
  refuses({"0 1 1 1\n1 0 1 0\n1 1 0\n1 0 0 0\n"}, {"line 3", "3 cells"});
  refuses({"0 1 1 1\n1 0 1 0\n1 1 0 0\n"}, {"line 3", "cut short", "--bipartite"});
  refuses({"0 1 1 1\n1 0 far 0\n1 1 0 0\n1 0 0 0\n"}, {"line 2", "column 3", "\"far\""});
  refuses({",a,b,a\na,0,1,0\nb,1,0,1\na,0,1,0\n"}, {"line 4", "--keep-ids"});
  gives("1-2 2-3", {{",a,b,a\na,0,1,0\nb,1,0,1\na,0,1,0\n", "keep_ids"}});
  refuses({"0 2 0 0\n3 0 0 0\n0 0 0 1\n0 0 1 0\n", "weights=length no_directed"},
          {"line 2", "line 1", "--duplicates"});
}

TEST_CASE("an ambiguous table is refused with its first row and the option that settles it") {
  constexpr std::string_view kSquare = "0 1 2\n1 2 4\n0 2 1\n";
  refuses({kSquare}, {"line 1", "\"0 1 2\"", "--format matrix", "--format edge_list"});
  gives("0-1:2 0-2:1 1-2:4", {{kSquare, "format=edge_list weights=length"}});
  gives("1>2 1>3 2>1 2>3 3>2", {{kSquare, "format=matrix"}});

  constexpr std::string_view kRoutes = "XA,1,OSL,7,BGO\nXA,1,BGO,8,TRD\nYB,2,TRD,9,OSL\n";
  refuses({kRoutes}, {"line 1", "\"XA,1,OSL,7,BGO\"", "--columns 3,5"});
  gives("BGO-OSL BGO-TRD OSL-TRD", {{kRoutes, "columns=3,5"}});

  constexpr std::string_view kNumbered = "0 1 2\n1 1 3\n2 2 3\n3 4 1\n4 3 2\n";
  refuses({kNumbered}, {"\"0 1 2\"", "--columns 2,3"});
  gives(kPaw, {{kNumbered, "columns=2,3"}});

  constexpr std::string_view kCounted = "4 4\n1 2\n1 3\n2 3\n1 4\n";
  refuses({kCounted}, {"\"4 4\"", "--header yes"});
  gives(kPaw, {{kCounted, "header=yes"}});

  constexpr std::string_view kWords = "mentor,pupil\nAnn,Bob\nAnn,Cy\nBob,Cy\nAnn,Di\n";
  refuses({kWords}, {"\"mentor,pupil\"", "--header yes", "--header no"});
  gives(kNamedPaw, {{kWords, "header=yes"}});
  refuses({"x,y\nAnn,Bob\nAnn,Cy\nBob,Cy\n"}, {"\"x,y\"", "--header"});
  gives("a-b c-d c-e d-e", {{"a b\nc d\nd e\ne c\n"}});

  constexpr std::string_view kTagged = "from,to\nAnn,Bob\n#x,Ann\n";
  refuses({kTagged}, {"line 3", "--comments"});
  gives("Ann-Bob", {{kTagged, "comments=yes"}});
  gives("#x-Ann Ann-Bob", {{kTagged, "comments=no"}});

  constexpr std::string_view kThousand = "from\tto\tweight\na\tb\t1,500\n";
  refuses({kThousand, kLength}, {"line 2", "1500", "1.5", "--decimal"});
  gives("a-b:1500", {{kThousand, "weights=length decimal=point"}});
  gives("a-b:1.5", {{kThousand, "weights=length decimal=comma"}});

  refuses({"from,to,km,cost\na,b,1,2\n", kLength}, {"\"km\"", "\"cost\"", "--weight-column"});
}

TEST_CASE("what only looks like an edge list is refused") {
  refuses({"Id,Label\n1,Ann\n2,Bob\n"}, {"table of nodes", "\"Id,Label\"", "--columns 1,2"});
  refuses({"name,age,town\nAnn,31,Oslo\nBob,40,Rome\n"}, {"table of nodes"});
  refuses({"name,town\nAnn,Oslo\nBob,Oslo\nCy,Rome\n"}, {"table of nodes"});
  gives("1-2 1-3 2-4", {{"id,parent\n2,1\n3,1\n4,2\n"}});
  refuses({"(0, 1)\n(1, 2)\n"}, {"line 1", "brackets"});
  refuses({"1 2\n2 3\n3 4 5 6\n4 5\n"}, {"line 3", "4 cells"});
  refuses({"LEDA.GRAPH\nvoid\nvoid\n-2\n"}, {"LEDA"});
}

TEST_CASE("a missing end is no node") {
  gives("1-2 2-4 3", {{"from,to\n1,2\n3,NA\n2,4\n"}});
  refuses({"1\t2\n#REF!\t3\n2\t4\n"}, {"line 2", "\"#REF!\""});
  refuses({"from,to\nAnn,Bob\nCy,#N/A\n"}, {"line 3", "\"#N/A\""});
  refuses({"from,to,weight\na,b,1\nTotal,,1\n"}, {"line 3", "lacks an end"});
  gives("1-2 3-NA", {{"from,to\n1,2\n3,NA\n", "keep_ids"}, {"from,to\n1,2\n3,\"NA\"\n"}});
}

TEST_CASE("a broken edge list is refused with its line") {
  refuses({"1 2\n2 3\n3 4\n4"}, {"line 4", "cut short"});
  refuses({"1 2 0.5\n2 3 0.5\n3 4 0.5\n4 5 0.5\n5 6"}, {"line 5", "cut short"});
  refuses({"from,to\r\na,b\r\n\"c,d\r\n"}, {"line 3", "not closed"});
  refuses({"from,to\na,b\n", "columns=1,3"}, {"no column 3", "1 to 2"});
  refuses({"from,to\na,b\n", "columns=from,too"}, {"\"too\"", "\"from,to\""});
  refuses({""}, {"no nodes"});
  refuses({"# nothing\n"}, {"no nodes"});
  refuses({"source,target\n"}, {"no nodes"});
}

TEST_CASE("weights are checked only where they are used") {
  for (const std::string weight : {"NaN", "inf", "-1", "0", "1e-320", "heavy", ""}) {
    const std::string bytes = "from,to,weight\n1,2,1\n0,1," + weight + "\n";
    refuses({bytes, kLength}, {"line 3", "weight"});
    gives("0-1 1-2", {{bytes}});
  }
  gives("1-2:1 0", {{"0 1 0\n1 2 1\n", "weights=strength"}});
  refuses({"0 1 -1\n1 2 1\n", "weights=strength"}, {"line 1", "-1"});
  refuses({"0 1\n1 2\n", kLength}, {"no weights"});
  refuses({"a;b;1,5\nb;c;2.25\n", kLength}, {"line 2", "decimal comma"});
  gives("a-b:1234.5 b-c:2000", {{"a;b;1.234,5\nb;c;2.000\n", kLength}});
}

TEST_CASE("repeats with different weights need a rule") {
  constexpr std::string_view kTwice = "a b 1\nb a 3\n";
  refuses({kTwice, kLength}, {"line 2", "line 1", "--duplicates"});
  gives("a-b:4", {{kTwice, "weights=length duplicates=sum"}});
  gives("a-b:3", {{kTwice, "weights=length duplicates=max"}, {"a b 3\nb a 3\n", kLength}});
  gives("a-b:1", {{kTwice, "weights=length duplicates=min"}});
  refuses({"a b 1e300\nb a 1e300\n", "weights=length duplicates=sum"}, {"1e300"});
}

TEST_CASE("a read says what it did") {
  const Input input{"Ties\nweight,to,from\n1,0,0\n1,0,1\n2,1,0\n1,1,2\n1,2,0\n"};
  gives("0-1 0-2 1-2", {input});
  reports(input, {"1 line skipped as a title", "columns 3 \"from\" and 2 \"to\"", "1 loop dropped",
                  "1 repeat merged", "directions ignored", "(column 1 \"weight\") but unused"});
  const Values facts = read(input).facts;
  CHECK(facts.list("columns") == List{"3", "2"});
  CHECK(facts.count("edge_records") == 5);
  CHECK(facts.count("loops_dropped") == 1);
  CHECK(facts.count("repeats_merged") == 1);
  CHECK(facts.flag("directions_ignored"));
  CHECK(facts.flag("weights_unused"));
  CHECK(read({"1 2\n"}).notes == List{"ends in columns 1 and 2"});
  reports({"% sym dynamic\n1 2 +1 5\n1 2 -1 6\n"}, {"removals ignored"});
  reports({"1 2\n2 3\n3 4\nTotal 9\n"}, {"\"Total\" on line 4"});
}

}  // namespace
}  // namespace netfray::test
