#pragma once

#include <string_view>

#include "io/builder.hpp"

namespace netfray::io {

/// Reads text that is already at hand, as read_network does a file. `options` are resolved.
Network read_input(const Input& input, const Values& options);

std::vector<Count> read_order(const Input& input, const Network& network, bool links);

// One reader for each format. Each reads builder.input() and feeds the builder.
void read_gml(Builder& builder);
void read_graphml(Builder& builder);
void read_matrix_market(Builder& builder);
void read_metis(Builder& builder);
void read_pajek(Builder& builder);
void read_table(Builder& builder);  ///< an edge list or a dense matrix
void read_tntp(Builder& builder);

/// METIS has no mark of its own, but its header's two counts must both fit the rest.
bool fits_metis(std::string_view text);

// Comments by which written files carry what their formats have no place for.
inline constexpr std::string_view kOwnEdgeList = "# netfray edge list; names are percent-encoded";
inline constexpr std::string_view kIsolatedNode = "# isolated: ";
inline constexpr std::string_view kNamesFromZero = "% netfray: row 1 is node 0, and so on";
inline constexpr std::string_view kDirectedMatrix = "% netfray: directed, from row to column";
inline constexpr std::string_view kRowName = "% netfray name: ";

}  // namespace netfray::io
