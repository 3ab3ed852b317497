#pragma once

#include <optional>

#include "graph/positions.hpp"
#include "netfray/io.hpp"

namespace netfray {

/// The links that a network might be given: those of a file, those up to a length, or all.
class Candidates {
 public:
  /// Reads the keys candidate_links and max_length. Throws InputError.
  Candidates(const Values& values, const Network& network);

  /// Whether every absent link is one.
  bool all() const { return !listed_ && !max_length_; }

  /// Those into one node that the graph lacks. An undirected link goes to its larger end.
  std::vector<NewLink> into(const Graph& graph, Node head) const;

  /// Roughly.
  double count(const Graph& graph) const;

  const List& notes() const { return notes_; }

 private:
  void list(std::vector<NewLink> links, const Network& network);
  double weight_by_position(const Graph& graph, Edge ends) const;

  std::optional<std::vector<NewLink>> listed_;  // by head, then tail
  std::optional<double> max_length_;
  std::optional<NodePositions> positions_;
  List notes_;
};

}  // namespace netfray
