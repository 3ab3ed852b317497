#pragma once

// For the files that name a network's nodes: orders, node tables, trips and new links.

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "io/input.hpp"
#include "netfray/network.hpp"

namespace netfray::io {

/// Such a file's text, or that of a workbook's only sheet.
Input open_beside(const std::filesystem::path& file, const Network& network);

/// Finds nodes by name, and gathers the names that it does not find, to refuse them together.
class NodeLookup {
 public:
  NodeLookup(const Input& input, const Network& network);

  std::optional<Node> find_exact(std::string_view name) const;

  /// Also as a spreadsheet or pandas may have spelt it.
  std::optional<Node> find(std::string_view name) const;

  /// The same, where the name should be a node's.
  std::optional<Node> expect(std::string_view name, Place place);

  /// `entry` is such as: link between "a" and "b".
  void note_unknown(const std::string& entry, Place place);

  /// Throws InputError if anything was unknown.
  void check() const;

 private:
  const Input& input_;
  const Network& network_;
  std::unordered_map<std::string_view, Node> nodes_;
  std::unordered_set<std::string> unknown_;
  std::vector<std::pair<std::string, Place>> shown_;  // the first of those
};

}  // namespace netfray::io
