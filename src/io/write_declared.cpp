// Writes GraphML, GEXF and node-link JSON, each with the names as ids, and the attributes.

#include <nlohmann/json.hpp>

#include "core/refuse.hpp"
#include "io/formats.hpp"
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

// An attribute is no reason to refuse a network, so what a format cannot hold of it is replaced.
std::string json_text(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string xml_text(std::string_view text) {
  std::string clean = nlohmann::json::parse(json_text(text));
  const auto is_barred = [](char letter) {
    return letter >= 0 && letter < ' ' && !has("\t\n\r", {&letter, 1});
  };
  std::ranges::replace_if(clean, is_barred, ' ');
  return xml_name(clean);
}

// The attributes by node. Codes such as 007, and numbers that a double would round, stay text.
struct NodeRows {
  struct Column {
    std::string_view name;
    std::string_view type;
  };

  explicit NodeRows(const Network& network)
      : cells(network.attributes.empty() ? 0 : network.graph.nodes) {
    for (const auto& [name, values] : network.attributes) {
      std::string_view type = "long";
      for (const auto& [v, text] : values) {
        cells[v].emplace_back(columns.size(), text);
        const bool whole = text.find_first_of(".eE") == std::string::npos;
        if (!parse_number(text) || !nlohmann::json::accept(text) || (whole && text.size() > 15))
          type = "string";
        if (type == "long" && !whole) type = "double";
      }
      columns.push_back({name, type});
      has_label |= is_one_of(lowercase(name), {"name", "label"});
    }
  }

  std::span<const std::pair<Count, std::string_view>> of(Node v) const {
    return cells.empty() ? std::span<const std::pair<Count, std::string_view>>() : cells[v];
  }

  std::vector<Column> columns;
  std::vector<std::vector<std::pair<Count, std::string_view>>> cells;
  bool has_label = false;  ///< which a reader might take for the names
};

}  // namespace

void write_graphml(const Network& network, TextOutput& out) {
  const Graph& graph = network.graph;
  out.spell_names(network, xml_name);
  out.put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
  const NodeRows rows(network);
  if (rows.has_label) out.put("  <desc>", kIdsAreNames, "</desc>\n");
  for (Count c = 0; c < rows.columns.size(); ++c) {
    out.put("  <key id=\"a", c, R"(" for="node" attr.name=")", xml_text(rows.columns[c].name),
            "\" attr.type=\"", rows.columns[c].type, "\"/>\n");
  }
  if (graph.weighted())
    out.put("  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n");
  out.put("  <graph edgedefault=\"", graph.directed ? "directed" : "undirected", "\">\n");
  for (Node v = 0; v < graph.nodes; ++v) {
    out.put("    <node id=\"", NameOf{v}, rows.of(v).empty() ? "\"/>" : "\">");
    for (const auto& [c, text] : rows.of(v))
      out.put("<data key=\"a", c, "\">", xml_text(text), "</data>");
    out.put(rows.of(v).empty() ? "\n" : "</node>\n");
  }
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
          "\">\n");
  const NodeRows rows(network);
  if (!rows.columns.empty()) out.put("    <attributes class=\"node\">\n");
  for (Count c = 0; c < rows.columns.size(); ++c) {
    out.put("      <attribute id=\"", c, "\" title=\"", xml_text(rows.columns[c].name),
            "\" type=\"", rows.columns[c].type, "\"/>\n");
  }
  out.put(rows.columns.empty() ? "" : "    </attributes>\n", "    <nodes>\n");
  for (Node v = 0; v < graph.nodes; ++v) {
    out.put("      <node id=\"", NameOf{v}, "\" label=\"", NameOf{v},
            rows.of(v).empty() ? "\"/>" : "\"><attvalues>");
    for (const auto& [c, text] : rows.of(v))
      out.put("<attvalue for=\"", c, "\" value=\"", xml_text(text), "\"/>");
    out.put(rows.of(v).empty() ? "\n" : "</attvalues></node>\n");
  }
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
  const NodeRows rows(network);
  out.put("{\n  \"directed\": ", graph.directed ? "true" : "false",
          ",\n  \"multigraph\": false,\n  \"graph\": {",
          rows.has_label ? "\"comment\": " + json_text(kIdsAreNames) : "", "},\n  \"nodes\": [");
  for (Node v = 0; v < graph.nodes; ++v) {
    out.put(v == 0 ? "" : ",", "\n    {\"id\": ", NameOf{v});
    for (const auto& [c, text] : rows.of(v)) {
      const auto [name, type] = rows.columns[c];
      out.put(", ", json_text(name == "id" ? "original_id" : name), ": ",
              type == "string" ? json_text(text) : std::string(text));
    }
    out.put("}");
  }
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
