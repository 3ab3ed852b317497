#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"
#include "io/names.hpp"
#include "netfray/io.hpp"

namespace netfray::io {

/// The two sets of nodes of a bipartite network, whose ids may coincide.
inline constexpr std::string_view kRowPrefix = "row:";
inline constexpr std::string_view kColumnPrefix = "column:";

/// Takes nodes and edges as a reader meets them, and makes the simple Network. What is the same for
/// all formats happens here: numbering, loops, repeats, and the rules for directions and weights.
class Builder {
 public:
  /// `options` are resolved. `size` bounds what may be spent on a table of whole-number names.
  Builder(const Input& input, const Values& options, Count size);

  const Input& input() const { return input_; }
  const Values& options() const { return options_; }
  /// Whether the edges' values are needed: as weights, or for their signs.
  bool needs_values() const { return weighted() || has_sign_rule_; }
  /// The option that needs them, for a refusal.
  std::string_view values_option() const { return weighted() ? "--weights" : "--negative"; }

  Handle node(std::string_view name, Place place);
  Handle node(Count number) { return names_.add(number); }
  Names& names() { return names_; }
  /// A later value takes the place of an earlier one. An empty one is none.
  void attribute(Handle node, std::string_view name, std::string_view value);

  /// The weight may be 1 unless needs_values(), or it is a matrix's.
  void edge(Handle u, Handle v, double weight, Place place);
  /// The same for a weight as the file spells it; empty if it has none.
  void edge(Handle u, Handle v, std::string_view weight, Place place);
  [[noreturn]] void refuse_weight(std::string_view text, Place place) const;
  Count records() const { return records_; }
  Count loops() const { return loops_; }
  /// The records that are edges, before repeats are merged.
  Count kept() const { return plain_.size() + weighted_.size(); }

  /// Holds for the edges that follow.
  void list_as(Listing listing) { listing_ = listing; }
  /// Call with the position of each entry of a square matrix, so that a triangle can be told.
  void see_entry(Count row, Count column) { above_ |= row<column, below_ |= row> column; }
  /// The file has a value for every pair, so a negative one is no sign of a link.
  void set_full() { full_ = true; }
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
    Count mutual = 0;  ///< pairs of nodes that are listed both ways
    bool symmetric = true;
  };

  bool weighted() const { return kind_ != WeightKind::none; }
  bool is_matrix() const { return listing_ == Listing::matrix; }
  bool says_directed() const { return has_arcs_ || (is_matrix() && above_ && below_); }
  bool takes_arcs() const;
  std::optional<double> by_sign_rule(double value, Place place);
  Edge edge_of(Count ends) const;
  template <class Item>
  void sort_by_ends(std::vector<Item>& items);
  template <class Item>
  Tally merge_edges(std::vector<Item>& items);
  template <class Item>
  Tally merge_arcs(std::vector<Item>& items);
  template <class Item>
  void add_link(std::span<Item> records, Edge ends);
  double merged_weight(std::span<Record> records, Edge ends) const;
  void check_signs() const;
  void report_directions(const Tally& tally);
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
  Listing listing_ = Listing::plain;
  std::vector<bool> two_way_;  ///< by record, up to the last that is Listing::edges
  bool has_arcs_ = false;
  bool above_ = false;  ///< the diagonal
  bool below_ = false;
  bool full_ = false;
  bool has_sign_rule_ = options_.contains("negative");
  Count negatives_ = 0;
  Record first_negative_{};
  std::optional<std::string> weights_from_;
  Attributes by_handle_;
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
