// Writes GraphML, GEXF and node-link JSON, each with the names as ids.

#include <nlohmann/json.hpp>

#include "core/refuse.hpp"
#include "io/output.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

std::string json_string(std::string_view name) {
  try {
    return nlohmann::json(name).dump();
  } catch (const nlohmann::json::type_error&) {
    refuse(
        "the name {} is not UTF-8, as XML and JSON need; read the network with --encoding, such as "
        "WINDOWS-1252",
        in_quotes(name));
  }
}

// A number stays one, where JavaScript can hold it and its spelling is kept.
std::string json_name(std::string_view name) {
  const bool is_number = name.size() <= 15 && parse_count(name) && (name[0] != '0' || name == "0");
  return is_number ? std::string(name) : json_string(name);
}

std::string xml_name(std::string_view name) {
  json_string(name);  // which refuses what is not UTF-8
  std::string text;
  for (const char letter : name) {
    const bool control = static_cast<unsigned char>(letter) < ' ';
    if (control && !has("\t\n\r", {&letter, 1}))
      refuse("XML cannot hold the name {}; write .txt or .mtx", in_quotes(name));
    text += control || has("<>&\"", {&letter, 1}) ? fmt::format("&#{};", int{letter})
                                                  : std::string(1, letter);
  }
  return text;
}

}  // namespace

void write_graphml(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, xml_name);
  out.put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
  if (graph.weighted())
    out.put("  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n");
  out.put("  <graph edgedefault=\"", graph.directed ? "directed" : "undirected", "\">\n");
  for (Node v = 0; v < graph.nodes; ++v) out.put("    <node id=\"", NameOf{v}, "\"/>\n");
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    out.put("    <edge source=\"", NameOf{u}, "\" target=\"", NameOf{v});
    if (graph.weighted()) {
      out.put("\"><data key=\"weight\">", graph.weights[e], "</data></edge>\n");
    } else {
      out.put("\"/>\n");
    }
  }
  out.put("  </graph>\n</graphml>\n");
}

// Version 1.2, which is the newest that every reader takes.
void write_gexf(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, xml_name);
  out.put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
          "<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">\n",
          "  <graph mode=\"static\" defaultedgetype=\"", graph.directed ? "directed" : "undirected",
          "\">\n    <nodes>\n");
  for (Node v = 0; v < graph.nodes; ++v)
    out.put("      <node id=\"", NameOf{v}, "\" label=\"", NameOf{v}, "\"/>\n");
  out.put("    </nodes>\n    <edges>\n");
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    out.put("      <edge id=\"", e, "\" source=\"", NameOf{u}, "\" target=\"", NameOf{v});
    if (graph.weighted()) out.put("\" weight=\"", graph.weights[e]);
    out.put("\"/>\n");
  }
  out.put("    </edges>\n  </graph>\n</gexf>\n");
}

void write_node_link(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, json_name);
  out.put("{\n  \"directed\": ", graph.directed ? "true" : "false",
          ",\n  \"multigraph\": false,\n  \"graph\": {},\n  \"nodes\": [");
  for (Node v = 0; v < graph.nodes; ++v)
    out.put(v == 0 ? "" : ",", "\n    {\"id\": ", NameOf{v}, "}");
  out.put("\n  ],\n  \"edges\": [");
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    out.put(e == 0 ? "" : ",", "\n    {\"source\": ", NameOf{u}, ", \"target\": ", NameOf{v});
    if (graph.weighted()) out.put(", \"weight\": ", graph.weights[e]);
    out.put("}");
  }
  out.put("\n  ]\n}\n");
}

}  // namespace netfray::io
