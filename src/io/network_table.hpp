#pragma once

// A network in a table. Each shape offers its reading, and network_table.cpp takes one or asks.

#include "io/builder.hpp"
#include "io/table.hpp"

namespace netfray::io {

/// What the comments of SNAP, KONECT, NetworkX or netfray above a table say of it.
struct Preamble {
  bool own = false;       ///< netfray wrote it
  bool konect = false;    ///< so the columns are the two ends, the weight and the time
  bool networkx = false;  ///< which dates only its adjacency lists
  Listing listing = Listing::plain;
  bool bipartite = false;
  bool dynamic = false;  ///< its rows add and remove edges
  std::optional<Count> nodes{};
  std::optional<std::array<Count, 2>> sides{};  ///< the nodes on each side, if bipartite
  std::optional<Count> edges{};
  Place counts_place = 0;
  std::string_view last{};  ///< the last comment, without its mark
};

Preamble read_preamble(const Input& input, Place start);

struct NetworkTable : TextTable {
  const Values& options;
  Preamble preamble;
  bool told;  ///< its format is known, so that shape offers a reading however poor

  bool names_ends() const { return header && (named_ends(*header) || paired_ends(*header)); }
};

/// One shape's best account of a table's sample.
struct TableReading {
  std::string meaning;
  std::string doubt;  ///< what it has to explain away; empty if it accounts for the sample
  std::function<void(Builder&)> read;
};

// Each gives nothing for a table that is not at all like its shape.
std::optional<TableReading> as_matrix(const NetworkTable& table);
std::optional<TableReading> as_melted_matrix(const NetworkTable& table);
std::optional<TableReading> as_adjacency_list(const NetworkTable& table);
std::optional<TableReading> as_sif(const NetworkTable& table);

/// Any table's first two columns could be edges, so this has doubts only where it has rivals.
TableReading as_edge_list(const NetworkTable& table, bool has_rivals);

/// In a melted matrix, a row with 0 or nothing in the column `melted` is no edge.
void read_edge_list(Builder& builder, const NetworkTable& table,
                    std::optional<std::size_t> melted = {});

struct EdgeColumns {
  Ends ends{};
  bool guessed = false;  ///< neither the user nor a header named them
  std::optional<std::size_t> weight{};
  std::string weight_key{};  ///< if the weight's cell is one of NetworkX's dictionaries
};

EdgeColumns find_columns(Builder& builder, const NetworkTable& table);
Choice choice_of(Ends ends);

/// The value under a key in {'key': 2.5, ...}; empty if there is none.
std::string_view dictionary_value(std::string_view dictionary, std::string_view key);

/// Holds the preamble's counts against what was read, and adds the nodes that no row names.
/// `largest` is the greatest handle among the edges' ends.
void check_counts(Builder& builder, const NetworkTable& table, Ends ends, Handle largest);

struct MatrixColumns {
  std::optional<std::size_t> labels{};
  std::vector<std::size_t> values{};
};

void read_matrix(Builder& builder, const TextTable& table, const MatrixColumns& columns);

/// The table with its title and header back among the rows, where they could be rows of nodes.
TextTable as_lists(const NetworkTable& table);

/// Reads rows of a node and then its neighbours, as `names_of` finds them among the cells.
void read_lists(Builder& builder, const TextTable& table,
                const std::function<Cells(const RowReader&)>& names_of);

}  // namespace netfray::io
