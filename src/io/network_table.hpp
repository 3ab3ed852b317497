#pragma once

// A network in a table. network_table.cpp tells its shape, and each shape has its own reader.

#include "io/builder.hpp"
#include "io/table.hpp"

namespace netfray::io {

/// What the comments of SNAP, KONECT or netfray above an edge list say of it.
struct Preamble {
  bool own = false;     ///< netfray wrote it
  bool konect = false;  ///< so the columns are the two ends, the weight and the time
  Listing listing = Listing::plain;
  bool bipartite = false;
  bool dynamic = false;  ///< its rows add and remove edges
  std::optional<Count> nodes{};
  std::optional<std::array<Count, 2>> sides{};  ///< the nodes on each side, if bipartite
  std::optional<Count> edges{};
  Place counts_place = 0;
  std::string_view last{};  ///< the last comment, without its mark
};

struct NetworkTable : TextTable {
  Preamble preamble;
};

struct EdgeColumns {
  Ends ends{};
  bool guessed = false;  ///< neither the user nor a header named them
  std::optional<std::size_t> weight{};
  std::string weight_key{};  ///< if the weight's cell is one of NetworkX's dictionaries
};

Preamble read_preamble(const Input& input, Place start);

/// Holds the preamble's counts against what was read, and adds the nodes that no row names.
/// `largest` is the greatest handle among the edges' ends.
void check_counts(Builder& builder, const NetworkTable& table, Ends ends, Handle largest);

EdgeColumns find_columns(Builder& builder, const NetworkTable& table);

/// The value under a key in {'key': 2.5, ...}; empty if there is none.
std::string_view dictionary_value(std::string_view dictionary, std::string_view key);

void read_edge_list(Builder& builder, const NetworkTable& table);
void read_matrix(Builder& builder, const TextTable& table, bool labelled_rows);

}  // namespace netfray::io
