#pragma once

#include <string_view>

#include "io/builder.hpp"
#include "io/words.hpp"

namespace netfray::io {

/// Reads text that is already at hand, as read_network does a file. `options` are resolved.
Network read_input(const Input& input, const Values& options);

std::vector<Count> read_order(const Input& input, const Network& network, bool links);

// These add to a network what the file says of it, and a note.
void read_node_table(const Input& input, Network& network);
void read_demand(const Input& input, Network& network);

/// An option that no user gives: which matrix of an array of three axes to read.
inline constexpr const char* kLayerKey = "layer";

/// The attribute that is 0 for a zone.
inline constexpr std::string_view kThruNode = "thru_node";

// One reader for each format. Each reads builder.input() and feeds the builder.
void read_dimacs(Builder& builder);
void read_dl(Builder& builder);
void read_dot(Builder& builder);
void read_gexf(Builder& builder);
void read_gml(Builder& builder);
void read_graphml(Builder& builder);
void read_matrix_market(Builder& builder);
void read_metis(Builder& builder);
void read_node_link(Builder& builder);
void read_npy(Builder& builder);
void read_npz(Builder& builder);
void read_pajek(Builder& builder);
void read_table(Builder& builder);  ///< an edge list, a matrix, an adjacency list or SIF
void read_tntp(Builder& builder);

struct SheetText {
  std::string name;
  std::string text;  ///< with tabs between the cells
};

/// The workbook's only sheet with cells, or the one that the option "sheet" names.
SheetText read_sheet(const Input& input, const Values& options);

/// The position of the sheet or array that the option "sheet" names or numbers. Else it refuses.
Count choose_part(const Input& input, const Values& options, const List& names,
                  std::string_view kind);

/// Ids such as 0 and n1 say nothing, so labels are better names. Others are the author's own.
inline bool is_serial_id(std::string_view id) {
  return parse_count(id.substr(id.starts_with('n') ? 1 : 0)) || parse_whole_real(id);
}

/// `by_name` says that the file's extension is one of DIMACS, so that less proof is needed.
bool opens_as_dimacs(std::string_view text, bool by_name);
bool opens_as_dl(std::string_view text);
bool opens_as_dot(std::string_view text);
bool opens_as_json(std::string_view text);

/// METIS has no mark of its own, but its header's two counts must both fit the rest.
bool fits_metis(std::string_view text);

// Comments by which written files carry what their formats have no place for.
inline constexpr std::string_view kOwnEdgeList = "# netfray edge list; names are percent-encoded";
inline constexpr std::string_view kIsolatedNode = "# isolated: ";
inline constexpr std::string_view kNamesFromZero = "% netfray: row 1 is node 0, and so on";
inline constexpr std::string_view kDirectedMatrix = "% netfray: directed, from row to column";
inline constexpr std::string_view kIdsAreNames = "netfray: the ids are the names";
inline constexpr std::string_view kRowName = "% netfray name: ";

}  // namespace netfray::io
