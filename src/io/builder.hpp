#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"
#include "io/names.hpp"
#include "netfray/network.hpp"

namespace netfray::io {

/// The two sets of nodes of a bipartite network, whose ids may coincide.
inline constexpr std::string_view kRowPrefix = "row:";
inline constexpr std::string_view kColumnPrefix = "column:";

/// Takes nodes and edges as a reader meets them, and makes the simple undirected Network. What is
/// the same for all formats happens here: numbering, loops, repeats, the rules for weights.
class Builder {
 public:
  /// `options` are resolved. `size` bounds what may be spent on a table of whole-number names.
  Builder(const Input& input, const Values& options, Count size);

  const Input& input() const { return input_; }
  const Values& options() const { return options_; }
  bool weighted() const { return kind_ != WeightKind::none; }

  Handle node(std::string_view name, Place place);
  Handle node(Count number) { return names_.add(number); }
  Names& names() { return names_; }

  /// The weight matters only if weighted().
  void edge(Handle u, Handle v, double weight, Place place);
  /// The same for a weight as the file spells it; empty if it has none.
  void edge(Handle u, Handle v, std::string_view weight, Place place);
  [[noreturn]] void refuse_weight(std::string_view text, Place place) const;
  Count records() const { return records_; }
  Count loops() const { return loops_; }

  /// The file says that its edges have directions.
  void set_directed() { directed_ = true; }
  /// The edges are a matrix's entries: if it is symmetric, its halves are one edge.
  void set_matrix() { matrix_ = true; }
  /// The file has weights, in the place that the phrase names.
  void set_weights(std::string where) { weights_from_ = std::move(where); }

  void fact(const std::string& key, Value value) { network_.facts[key] = std::move(value); }
  void note(std::string phrase) { network_.notes.push_back(std::move(phrase)); }

  Network finish();

 private:
  struct Record {
    Count ends;
    double weight;
    Place place;
  };
  struct Tally {
    Count repeats = 0;
    Count mutual = 0;
    bool symmetric = true;
  };

  template <class Item>
  Tally merge(std::vector<Item>& items);
  double merged_weight(std::span<Record> records, Edge edge) const;
  void report(const Tally& tally);

  const Input& input_;
  const Values& options_;
  WeightKind kind_;
  Names names_;
  std::vector<Count> plain_;  ///< the two handles of each edge, if not weighted()
  std::vector<Record> weighted_;
  Count records_ = 0;
  Count loops_ = 0;
  Count zeros_ = 0;
  bool directed_ = false;
  bool matrix_ = false;
  std::optional<std::string> weights_from_;
  Network network_;
};

/// What the reader of any format works with.
class Reader {
 public:
  explicit Reader(Builder& builder) : builder_(builder) {}

 protected:
  Builder& builder_;
  const Input& input_ = builder_.input();
  const Values& options_ = builder_.options();
};

}  // namespace netfray::io
