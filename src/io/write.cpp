#include "core/files.hpp"
#include "core/refuse.hpp"
#include "io/formats.hpp"
#include "io/output.hpp"
#include "io/words.hpp"
#include "netfray/io.hpp"
#include "netfray/table.hpp"

namespace netfray {
namespace io {
namespace {

std::vector<Node> isolated_nodes(const Graph& graph) {
  const std::vector<Node> degree = degrees(graph);
  std::vector<Node> isolated;
  for (Node v = 0; v < graph.nodes; ++v) {
    if (degree[v] == 0) isolated.push_back(v);
  }
  return isolated;
}

void put_row(TextOutput& out, const Graph& graph, Edge ends, Count edge, std::string_view separator,
             std::string_view end = "\n") {
  out.put(NameOf{ends.u}, separator, NameOf{ends.v});
  if (graph.weighted()) out.put(separator, graph.weights[edge]);
  out.put(end);
}

void write_edge_list(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, percent_encoded);
  out.put(kOwnEdgeList, "\n# Nodes: ", Count{graph.nodes}, " Edges: ", graph.edges.size(), "\n");
  if (graph.directed) out.put("# Directed graph\n");
  for (const Node v : isolated_nodes(graph)) out.put(kIsolatedNode, NameOf{v}, "\n");
  for (Count e = 0; e < graph.edges.size(); ++e) put_row(out, graph, graph.edges[e], e, " ");
}

std::string csv_name(std::string_view name) {
  if (name != trimmed(name) || has(name, "\r") || has(name, {"\0", 1})) {
    refuse("the name {} would not come back from CSV as it is; write .txt or .mtx",
           in_quotes(name));
  }
  const std::string field = csv_field(name);
  const bool like_no_name = name.find_first_of("#%{") != std::string_view::npos ||
                            name.starts_with("//") || is_missing(name) || parse_whole_real(name);
  return like_no_name && !field.starts_with('"') ? '"' + field + '"' : field;
}

void write_csv(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, csv_name);
  out.put("source,target", graph.weighted() ? ",weight" : "", graph.directed ? ",type\n" : "\n");
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    const bool like_header = !graph.directed && !network.names.empty() &&
                             network.names[u] == "source" && network.names[v] == "target";
    put_row(out, graph, like_header ? Edge{v, u} : Edge{u, v}, e, ",",
            graph.directed ? ",Directed\n" : "\n");
  }
  for (const Node v : isolated_nodes(graph))
    out.put(NameOf{v}, graph.weighted() ? ",," : ",", graph.directed ? ",\n" : "\n");
}

void write_matrix_market(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.put("%%MatrixMarket matrix coordinate ", graph.weighted() ? "real" : "pattern",
          graph.directed ? " general\n" : " symmetric\n");
  if (graph.directed) out.put(kDirectedMatrix, "\n");  // or a triangle would pass for undirected
  bool from_one = !network.names.empty();
  for (Node v = 0; v < graph.nodes && from_one; ++v)
    from_one = network.names[v] == std::to_string(v + 1);
  // Listing the names also keeps a file of few edges within the reader's limit.
  const bool short_file = graph.nodes > kMaxUnlistedNodes + 4 * graph.edges.size();
  if (short_file || (!network.names.empty() && !from_one)) {
    for (Node v = 0; v < graph.nodes; ++v)
      out.put(kRowName, percent_encoded(network.name(v)), "\n");
  } else if (!from_one) {
    out.put(kNamesFromZero, "\n");
  }
  out.put(Count{graph.nodes}, " ", Count{graph.nodes}, " ", graph.edges.size(), "\n");
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    out.put(Count{graph.directed ? u : v} + 1, " ", Count{graph.directed ? v : u} + 1);
    if (graph.weighted()) out.put(" ", graph.weights[e]);
    out.put("\n");
  }
}

using Writer = void (*)(const Network&, TextOutput&);

Writer writer_for(const std::filesystem::path& file) {
  const std::string extension = lowercase(file.extension().string());
  if (is_one_of(extension, {".txt", ".edges", ".edgelist"})) return write_edge_list;
  if (extension == ".csv") return write_csv;
  if (extension == ".graphml") return write_graphml;
  if (extension == ".gexf") return write_gexf;
  if (extension == ".json") return write_node_link;
  if (extension == ".mtx") return write_matrix_market;
  refuse(
      "cannot write {}: the name must end in .txt, .edges or .edgelist (an edge list), .csv, "
      ".graphml, .gexf, .json or .mtx",
      file.string());
}

}  // namespace
}  // namespace io

void check_output_format(const std::filesystem::path& file) { io::writer_for(file); }

bool holds_attributes(const std::filesystem::path& file) {
  const io::Writer write = io::writer_for(file);
  return write == io::write_graphml || write == io::write_gexf || write == io::write_node_link;
}

void write_table(const Table& table, const std::filesystem::path& file) {
  write_file(file, to_csv(table));
}

void write_network(const Network& network, const std::filesystem::path& file) {
  const io::Writer write = io::writer_for(file);
  check_network(network);
  io::TextOutput out(file);
  write(network, out);
  out.commit();
}

}  // namespace netfray
