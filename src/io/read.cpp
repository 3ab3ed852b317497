#include <algorithm>
#include <array>
#include <utility>

#include "core/refuse.hpp"
#include "graph/positions.hpp"
#include "io/archive.hpp"
#include "io/coordinates.hpp"
#include "io/formats.hpp"
#include "io/node_lookup.hpp"
#include "io/words.hpp"
#include "io/xml.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace io {
namespace {

struct Format {
  std::string_view name;
  void (*read)(Builder&);
  std::vector<std::string_view> extensions;
  std::vector<std::string_view> keys;  // those that only some formats take
};

const std::array<Format, 14> formats{{
    {"table",
     read_table,
     {},
     {"columns", "weight_column", "header", "separator", "decimal", "comments", "skip_lines",
      "bipartite"}},
    {"gml", read_gml, {".gml"}, {"weight_column", "graph"}},
    {"graphml", read_graphml, {".graphml"}, {"weight_column", "graph"}},
    {"pajek", read_pajek, {".paj"}, {"graph"}},
    {"matrix_market", read_matrix_market, {".mtx"}, {"bipartite"}},
    {"metis", read_metis, {".graph", ".mgraph", ".metis"}, {}},
    {"tntp", read_tntp, {".tntp"}, {"weight_column"}},
    {"gexf", read_gexf, {".gexf"}, {"weight_column", "graph"}},
    {"json", read_node_link, {".json", ".cyjs"}, {"weight_column"}},
    {"dimacs", read_dimacs, {}, {}},
    {"dl", read_dl, {".dl"}, {"graph", "bipartite"}},
    {"dot", read_dot, {".dot", ".gv"}, {"weight_column", "graph"}},
    {"npy", read_npy, {}, {"bipartite"}},
    {"npz", read_npz, {}, {"bipartite", "sheet"}},
}};

// Whether the text opens with GML's pairs of key and value, up to "graph [".
bool opens_as_gml(std::string_view text) {
  for (int lines = 0; lines < 10; ++lines) {
    std::string_view line = take_content(text, "#");
    const std::string_view key = take_word(line);
    if (key.starts_with("graph[")) return true;
    if (key == "graph" && (line.empty() ? take_word(text) : take_word(line)).starts_with('['))
      return true;
    if (key.find_first_of(",;|") != std::string_view::npos) return false;
  }
  return false;
}

// Formats that would otherwise pass for edge lists with strange names. Empty for any other.
std::string_view foreign_format(std::string_view text, std::string_view extension) {
  if (extension == ".lgl") return "LGL";
  const std::string_view line = take_content(text, "%#");
  const std::string start = lowercase(line.substr(0, 200));
  if (is_one_of(start, {"{", "["}) || start.starts_with("{'") || start.starts_with("{\"") ||
      start.starts_with("[{") || start.starts_with("[[") || start.starts_with("[(")) {
    return "a Python value, or JSON without nodes and links";
  }
  if (start.starts_with("nodedef>")) return "GDF";
  if (start == "leda.graph") return "LEDA";
  if (start == "*node data") return "VNA";
  return {};
}

std::string_view format_of(const Input& input) {
  std::string_view text = input.text();
  if (text.starts_with(kOwnEdgeList)) return "table";
  const std::string start = lowercase(trimmed(text.substr(0, 200)));
  if (start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket"))
    return "matrix_market";
  if (start.starts_with("<number of ")) return "tntp";
  for (const std::string_view mark : {"<?xml", "<graphml", "<!", "<gexf", "<html"}) {
    if (start.starts_with(mark)) return root_tag(text) == "gexf" ? "gexf" : "graphml";
  }
  if (opens_as_json(text)) return "json";
  if (opens_as_dl(text)) return "dl";
  if (opens_as_dot(text)) return "dot";  // before GML, as it may have a line "graph ["
  if (opens_as_gml(text)) return "gml";
  const std::string_view line = take_content(text, "%#");
  const std::string heading = lowercase(line.substr(0, 9));
  if (heading.starts_with("*vertices") || heading.starts_with("*network")) return "pajek";

  std::filesystem::path name = lowercase(input.name());
  if (name.extension() == ".gz") name.replace_extension();
  const std::string extension = name.extension().string();
  if (opens_as_dimacs(input.text(), is_one_of(extension, {".dimacs", ".gr", ".col", ".clq"})))
    return "dimacs";
  for (const Format& format : formats) {
    if (std::ranges::count(format.extensions, extension) > 0) return format.name;
  }
  if (const std::string_view kind = foreign_format(input.text(), extension); !kind.empty()) {
    input.fail(input.place(line),
               "this looks like {}, which netfray does not read; export it as GraphML or CSV, or "
               "give --format",
               kind);
  }
  return fits_metis(input.text()) ? "metis" : "table";
}

std::string_view binary_format_of(const Input& input) {
  if (input.text().starts_with(kNpyMark)) return "npy";
  const ZipArchive archive(input, 0);
  if (archive.contains("_rels/.rels")) return "xlsx";
  if (std::ranges::any_of(archive.members(), [](auto& name) { return name.ends_with(".npy"); }))
    return "npz";
  input.fail(
      "this zip archive is neither xlsx nor npz; unpack it, or save its sheet as xlsx or CSV");
}

bool is_table_shape(std::string_view format) {
  return is_one_of(format, {"edge_list", "csv", "tsv", "matrix", "adjacency_list", "sif"});
}

// Bytes tell their own format, so --format can only give the shape of what they hold.
std::string_view chosen_format(const Input& input, const Values& options) {
  const std::string_view given =
      options.contains("format") ? std::string_view(options.text("format")) : "";
  if (!input.is_binary()) {
    if (is_one_of(given, {"xlsx", "npy", "npz"}))
      input.fail("this is text, not {}; leave out --format", given);
    return given.empty() ? format_of(input) : is_table_shape(given) ? "table" : given;
  }
  const std::string_view found = binary_format_of(input);
  if (is_one_of(given, {"", found, "matrix", "edge_list"}) ||
      (found == "xlsx" && is_table_shape(given)))
    return found;
  input.fail("this is {}, not {}; leave out --format", found, given);
}

Network read_as(std::string_view name, const Input& input, const Values& options) {
  const Format& format = *std::ranges::find(formats, name, &Format::name);
  for (const auto& [key, value] : options) {
    const auto takes_key = [&](const Format& other) {
      return std::ranges::count(other.keys, key) > 0;
    };
    if (takes_key(format) || std::ranges::none_of(formats, takes_key) || value == Value(false))
      continue;
    std::string option = key;
    std::ranges::replace(option, '_', '-');
    input.fail("--{} has no meaning for the format {}; leave it out, or give --format", option,
               name);
  }

  Builder builder(input, options, input.text().size());
  builder.fact("format", std::string(name));
  builder.fact("sha256", input.sha256());
  format.read(builder);
  return builder.finish();
}

Network read_workbook(const Input& input, Values options) {
  auto [name, text] = read_sheet(input, options);
  options.erase("sheet");
  if (options.is("format", "xlsx")) options.erase("format");
  // A sheet of one column may be a text file that was pasted in, with its own separator.
  if (has(text, "\t")) options.emplace("separator", "tab");
  const Input sheet(fmt::format("{}, sheet {}", input.name(), in_quotes(name)), std::move(text));
  Network network = read_as("table", sheet, options);
  network.facts["format"] = "xlsx";
  network.facts["sha256"] = input.sha256();
  network.facts["sheet"] = name;
  network.notes.insert(network.notes.begin(), "the sheet " + in_quotes(name));
  return network;
}

Values resolved(const Values& options) {
  Values values = resolve(read_parameters(), options);
  if (values.contains("weight_column") && !values.contains("weights") &&
      !values.contains("negative"))
    Input().fail("--weight-column needs --weights length or strength, to say what they mean");
  if (values.contains("duplicates") && !values.contains("weights"))
    Input().fail("--duplicates merges weights, so it needs --weights length or strength");
  if (values.is("weights", "distance")) {
    if (values.contains("weight_column") || values.contains("duplicates"))
      Input().fail(
          "--weights distance reads no weights; leave out --weight-column and --duplicates");
  }
  if (values.contains("positions") && values.list("positions").size() != 2)
    Input().fail("--positions takes two attributes, as in --positions LON,LAT");
  return values;
}

Input open_network(const std::filesystem::path& file, const Values& options) {
  return Input::open(file, options.contains("encoding") ? options.text("encoding") : "",
                     Binary::kept);
}

// The options for the network's own file, which then gives no weights if they are distances.
Values for_own_file(Values options) {
  if (options.is("weights", "distance")) options.erase("weights");
  return options;
}

void weigh_by_distance(Network& network) {
  constexpr std::string_view kUser = "--weights distance";
  const NodePositions positions(network, kUser);
  positions.require_linked(network, kUser);
  Graph& graph = network.graph;
  graph.weight_kind = WeightKind::length;
  for (const auto [u, v] : graph.edges) {
    if (graph.weights.emplace_back(positions.distance(u, v)) > 0) continue;
    refuse(
        "{} and {} are linked but in one place, and a length must be above 0; move or merge them",
        in_quotes(network.name(u)), in_quotes(network.name(v)));
  }
  network.facts["weights"] = "distance";
  network.notes.emplace_back(positions.on_globe() ? "lengths in km along great circles"
                                                  : "lengths along straight lines in x and y");
}

// Adds what other files, and the nodes' positions, say of a network.
Network completed(Network network, const Values& options) {
  if (options.contains("node_table"))
    read_node_table(open_beside(options.text("node_table"), network), network);
  if (options.contains("positions")) network.positions = options.list("positions");
  if (options.contains("positions") || (options.contains("node_table") && axes_of(network)))
    NodePositions(network,
                  "--positions");  // NOLINT(bugprone-unused-raii): refuses bad ones at once
  if (options.is("weights", "distance")) weigh_by_distance(network);
  if (options.contains("demand"))
    read_demand(open_beside(options.text("demand"), network), network);
  if (!options.contains("coordinates")) return network;
  return with_hidden_space(Input::open(options.text("coordinates")), std::move(network));
}

}  // namespace

Network read_input(const Input& input, const Values& options) {
  if (trimmed(input.text()).empty()) input.fail("there are no nodes: it is empty");
  const std::string_view name = chosen_format(input, options);
  return name == "xlsx" ? read_workbook(input, options) : read_as(name, input, options);
}

}  // namespace io

std::span<const Parameter> read_parameters() {
  static const std::vector<Parameter> parameters{
      word_key("format", "the file's format, where its content and name do not tell",
               {"edge_list", "csv",  "tsv",     "matrix", "adjacency_list",
                "sif",       "gml",  "graphml", "pajek",  "matrix_market",
                "metis",     "tntp", "gexf",    "json",   "dimacs",
                "dl",        "dot",  "xlsx",    "npy",    "npz"}),
      list_key("columns", "the two columns that hold an edge's ends, by name or by number from 1"),
      text_key("encoding", "the text's encoding, such as UTF-16 or WINDOWS-1252"),
      {.key = "directed",
       .kind = Kind::flag,
       .help = "follow each link from its first end to its second, whatever the file says",
       .either_way = true},
      word_key("weights",
               "use the weights, as lengths or as strengths (1 / length); or the distances between "
               "the nodes' positions",
               {"length", "strength", "distance"}),
      text_key("weight_column", "the column, by name or number, or the attribute with the weights"),
      word_key("duplicates", "how to merge the weights of a repeated edge",
               {"sum", "max", "min", "mean", "parallel"}),
      word_key("negative", "what a negative value means: no link, or a link of its absolute value",
               {"drop", "absolute"}),
      word_key("header", "whether a table's first row names its columns", {"yes", "no"}),
      word_key("separator", "what separates a table's cells",
               {"comma", "semicolon", "tab", "space", "bar"}),
      word_key("decimal", "the decimal mark of a table's weights", {"point", "comma"}),
      word_key("comments", "whether a table's lines that begin with # or % are comments",
               {"yes", "no"}),
      count_key("skip_lines", "lines to pass over at the top of a table"),
      count_key("graph", "which of several graphs in a file, from 1", {.min = 1}),
      text_key("sheet", "which sheet of a workbook, or array of an .npz, by name or number from 1"),
      flag_key("bipartite",
               "the two ends, or rows and columns, are different nodes even where their ids agree"),
      flag_key("keep_ids", "name nodes by their ids as the file spells them, not by their labels"),
      path_key(
          "node_table",
          "a table of nodes by name, with attributes such as a region, or latitude and longitude"),
      list_key(
          "positions",
          "the two attributes with longitude and latitude, in degrees, if they have other names"),
      path_key(
          "demand",
          "trips: rows of origin, destination and amount, a labelled matrix, or a TNTP trips file"),
      path_key("coordinates",
               "the hidden geometry, as netfray embed or Mercator writes it (.inf_coord)"),
  };
  return parameters;
}

Network read_network(const std::filesystem::path& file, const Values& options) {
  const Values values = io::resolved(options);
  return io::completed(io::read_input(io::open_network(file, values), io::for_own_file(values)),
                       values);
}

std::vector<Network> read_networks(const std::filesystem::path& file, const Values& options) {
  const Values values = io::resolved(options);
  const io::Input input = io::open_network(file, values);
  Values own = io::for_own_file(values);
  std::vector<Network> networks;
  for (double layers = 1; static_cast<double>(networks.size()) < layers;) {
    own[io::kLayerKey] = static_cast<double>(networks.size());
    const Values& facts =
        networks.emplace_back(io::completed(io::read_input(input, own), values)).facts;
    if (facts.contains("layers")) layers = facts.real("layers");
  }
  return networks;
}

Network make_network(std::vector<std::string> names, std::vector<Edge> edges,
                     std::vector<double> weights, const Values& options, Listing listing,
                     const Attributes& attributes) {
  const Values all = io::resolved(options);
  const Values values = io::for_own_file(all);
  const io::Input memory;
  if (!weights.empty() && weights.size() != edges.size())
    memory.fail("there are {} weights for {} edges", weights.size(), edges.size());

  io::Builder builder(memory, values, names.size() + edges.size());
  std::vector<io::Handle> handles;
  for (const std::string& name : std::exchange(names, {})) {
    if (name.empty()) memory.fail("node {} has an empty name", handles.size());
    handles.push_back(builder.node(name, 0));
    if (builder.names().size() < handles.size())
      memory.fail("two nodes have the name {}", in_quotes(name));
  }

  for (const auto& [name, by_node] : attributes) {
    for (const auto& [v, text] : by_node) {
      if (v >= handles.size()) memory.fail("the attribute {} has too many values", in_quotes(name));
      builder.attribute(handles[v], name, text);
    }
  }
  if (!weights.empty()) builder.set_weights("the given weights");
  if (listing == Listing::full_matrix) builder.set_full();
  builder.list_as(std::min(listing, Listing::matrix));
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [u, v] = edges[i];
    if (std::max(u, v) >= handles.size())
      memory.fail(i, "it ends at node {}, but there are {} nodes", std::max(u, v), handles.size());
    builder.see_entry(u, v);
    builder.edge(handles[u], handles[v], weights.empty() ? 1.0 : weights[i], i);
  }

  edges = std::vector<Edge>();
  weights = std::vector<double>();
  return io::completed(builder.finish(), all);
}

}  // namespace netfray
