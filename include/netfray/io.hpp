#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "netfray/network.hpp"
#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray {

/// The keys that say how to read a file: format, columns, encoding, weights and so on.
std::span<const Parameter> read_parameters();

/// Reads a network; the file "-" is standard input. Nodes are numbered in the order of their
/// names, numbers by value, so the order of rows changes nothing. Throws InputError.
Network read_network(const std::filesystem::path& file, const Values& options = {});

/// The same for a file that may be a NumPy array of three axes, and so hold a matrix for each of
/// several subjects. Their facts then have its "layer", from 0.
std::vector<Network> read_networks(const std::filesystem::path& file, const Values& options = {});

/// How a source lists its links. With the option "directed", this decides on their directions.
enum class Listing {
  plain,       ///< pairs, of which it says nothing
  edges,       ///< pairs that it calls undirected
  arcs,        ///< pairs that it calls directed
  matrix,      ///< a sparse matrix's entries, from row to column
  full_matrix  ///< those of a matrix with a value for every pair, less its zeros
};

/// The same numbering, merging and checks for a graph held in memory. The edges index into the
/// names, as do the attributes; the weights are empty, or one for each edge.
Network make_network(std::vector<std::string> names, std::vector<Edge> edges,
                     std::vector<double> weights, const Values& options = {},
                     Listing listing = Listing::plain, const Attributes& attributes = {});

/// The node of this name. Throws InputError.
Node find_node(const Network& network, std::string_view name);

/// A link that a network might be given.
struct NewLink {
  Edge ends;
  double weight = 0;  ///< of the network's kind; 0 if there is none
};

/// Reads rows of two nodes' names, and perhaps a weight. Throws InputError.
std::vector<NewLink> read_links(const std::filesystem::path& file, const Network& network);

/// Reads a removal order, which may be partial: a node's name, or a link's two names, on each line.
/// Gives node numbers, or positions in Graph::edges. Throws InputError.
std::vector<Count> read_order(const std::filesystem::path& file, const Network& network,
                              bool links);

/// Throws InputError unless write_network knows the file's extension.
void check_output_format(const std::filesystem::path& file);

/// Writes, all or nothing, in the format that the extension names. read_network gives it back
/// whole, but for its demand, and for its attributes unless the format holds_attributes().
void write_network(const Network& network, const std::filesystem::path& file);

bool holds_attributes(const std::filesystem::path& file);

/// The same for a table, as CSV.
void write_table(const Table& table, const std::filesystem::path& file);

/// Whether the name has *, ? or [, and no file is called so.
bool is_pattern(const std::filesystem::path& folder, const std::string& name);

/// The file of this name, or else all that match it as a pattern. Throws InputError if none does.
std::vector<std::filesystem::path> named_files(const std::filesystem::path& folder,
                                               const std::string& pattern);

/// For before long work. Throws InputError if the file cannot be written, or is one of the inputs,
/// which may be patterns.
void check_output(const std::filesystem::path& file, const List& inputs);

}  // namespace netfray
