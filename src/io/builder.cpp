#include "io/builder.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <type_traits>
#include <utility>

#include "core/sort.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr std::string_view kSignRemedy =
    "say what negative values mean with --negative drop or --negative absolute";

// The halves of a symmetric matrix may have been computed apart, and in single precision.
bool nearly_equal(double a, double b) { return std::abs(a - b) <= 1e-6 * std::max(a, b); }

// A strength is inverted, so its inverse must be an ordinary number too.
bool in_range(double weight) { return weight >= 1e-300 && weight <= 1e300; }

template <class Item>
auto& ends_of(Item& item) {
  if constexpr (std::is_integral_v<Item>) {
    return item;
  } else {
    return item.ends;
  }
}

// Calls visit with each run of sorted items that join the same two nodes.
template <class Item, class Visit>
void for_each_pair(std::vector<Item>& items, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && ends_of(items[end]) / 2 == ends_of(items[begin]) / 2) ++end;
    visit(std::span(items).subspan(begin, end - begin));
  }
}

template <class Item>
void keep_every_other(std::vector<Item>& items) {
  for (Count i = 0; 2 * i < items.size(); ++i) items[i] = items[2 * i];
  items.resize(items.size() / 2);
}

// Of ascending weights. Side by side, strengths add up, and so do the inverses of lengths.
double combined(const auto& weights, const Values& options) {
  if (options.is("duplicates", "min")) return weights.front();
  if (options.is("duplicates", "max")) return weights.back();
  const bool inverses = options.is("duplicates", "parallel") && options.is("weights", "length");
  double sum = 0;
  for (const double weight : weights) sum += inverses ? 1 / weight : weight;
  if (options.is("duplicates", "mean")) return sum / static_cast<double>(weights.size());
  return inverses ? 1 / sum : sum;
}

}  // namespace

Builder::Builder(const Input& input, const Values& options, Count size)
    : input_(input),
      options_(options),
      kind_(options.is("weights", "length")     ? WeightKind::length
            : options.is("weights", "strength") ? WeightKind::strength
                                                : WeightKind::none),
      names_(2 * kMaxUnlistedNodes + 8 * size) {}

Handle Builder::node(std::string_view name, Place place) {
  if (name.empty()) input_.fail(place, "a node has an empty name");
  if (name.size() > kMaxNameBytes)
    input_.fail(place, "a name is longer than the limit of {} bytes", kMaxNameBytes);
  const Handle handle = names_.add(name);
  if (names_.size() > kMaxNodes) input_.fail(place, "more than the limit of {} nodes", kMaxNodes);
  return handle;
}

void Builder::attribute(Handle node, std::string_view name, std::string_view value) {
  if (!name.empty() && !trimmed(value).empty())
    by_handle_[std::string(name)][node] = trimmed(value);
}

std::optional<double> Builder::by_sign_rule(double value, Place place) {
  if (negatives_++ == 0) first_negative_ = {0, value, place};
  if (has_sign_rule_) return options_.is("negative", "drop") ? std::nullopt : std::optional(-value);
  if (weighted())
    input_.fail(place, "the weight is {}, but must be above 0; {}", value, kSignRemedy);
  return value;
}

void Builder::edge(Handle u, Handle v, double weight, Place place) {
  if (++records_ > kMaxEdges) input_.fail(place, "more than the limit of {} edges", kMaxEdges);
  const Count ends = Count{u} << 32 | v;
  const std::optional<double> value = weight < 0 && u != v ? by_sign_rule(weight, place) : weight;
  if (!value) return;
  if (u == v) return void(++loops_);
  if (!weighted()) {
    plain_.push_back(ends);
  } else if (in_range(*value)) {
    weighted_.push_back({ends, *value, place});
  } else if (*value == 0 && kind_ == WeightKind::strength) {
    return void(++zeros_);
  } else {
    input_.fail(place, "the weight is {}, but a {} must be {}; without --weights it is ignored",
                weight, options_.text("weights"),
                *value > 0 ? "from 1e-300 to 1e300" : "a number above 0");
  }
  has_arcs_ |= listing_ == Listing::arcs;
  if (listing_ != Listing::edges) return;
  two_way_.resize(plain_.size() + weighted_.size() - 1);
  two_way_.push_back(true);
}

void Builder::edge(Handle u, Handle v, std::string_view weight, Place place) {
  if (!needs_values() || u == v) return edge(u, v, 1.0, place);
  const std::optional<double> value = parse_number(weight);
  if (!value) refuse_weight(weight, place);
  edge(u, v, *value, place);
}

void Builder::refuse_weight(std::string_view text, Place place) const {
  input_.fail(place, "the weight is {}, but must be a number; without {} it is ignored",
              or_missing(text), values_option());
}

bool Builder::takes_arcs() const {
  return options_.contains("directed") ? options_.flag("directed") : says_directed();
}

Network Builder::finish() {
  if (names_.size() == 0) input_.fail("there are no nodes");
  if (needs_values() && !weights_from_ && records_ > 0)
    input_.fail("there are no weights; leave out {}", values_option());
  network_.names = names_.settle();
  for (auto& [name, values] : std::exchange(by_handle_, {})) {
    Attribute& by_node = network_.attributes[name];
    for (auto& [handle, value] : values) by_node[names_.node(handle)] = std::move(value);
  }
  network_.graph = {
      .nodes = static_cast<Node>(names_.size()), .weight_kind = kind_, .directed = takes_arcs()};
  const auto merge = [&](auto& items) {
    sort_by_ends(items);
    return takes_arcs() ? merge_arcs(items) : merge_edges(items);
  };
  const Tally tally = weighted() ? merge(weighted_) : merge(plain_);
  check_signs();
  report(tally);
  return std::move(network_);
}

Edge Builder::edge_of(Count ends) const {
  const int bits = std::bit_width(network_.graph.nodes);
  return {static_cast<Node>(ends >> (bits + 1)), static_cast<Node>(ends / 2 % (Count{1} << bits))};
}

// The ends become the smaller node, the larger node, and one bit for the direction.
template <class Item>
void Builder::sort_by_ends(std::vector<Item>& items) {
  const int bits = std::bit_width(network_.graph.nodes);
  for (Item& item : items) {
    Count& ends = ends_of(item);
    const Node u = names_.node(ends >> 32);
    const Node v = names_.node(static_cast<Handle>(ends));
    ends = (Count{std::min(u, v)} << bits | std::max(u, v)) * 2 + (u > v ? 1 : 0);
  }
  for (Count i = 0; network_.graph.directed && i < two_way_.size(); ++i) {
    if (two_way_[i]) ends_of(items.emplace_back(Item(items[i]))) ^= 1;
  }
  const auto key = [](const Item& item) { return ends_of(item); };
  // Two spellings of one number make a loop that shows only now.
  loops_ += std::erase_if(items, [&](const Item& item) {
    const auto [u, v] = edge_of(key(item));
    return u == v;
  });
  if (!std::ranges::is_sorted(items, {}, key)) sort_by_key(items, key, Workers(1));
}

template <class Item>
void Builder::add_link(std::span<Item> records, Edge ends) {
  network_.graph.edges.push_back(ends);
  if constexpr (std::is_same_v<Item, Record>)
    network_.graph.weights.push_back(merged_weight(records, ends));
}

template <class Item>
Builder::Tally Builder::merge_edges(std::vector<Item>& items) {
  Tally tally;
  Count pairs = 0;
  for_each_pair(items, [&](std::span<Item> run) {
    const bool mutual = ends_of(run.front()) != ends_of(run.back());
    ++pairs;
    tally.mutual += mutual ? 1 : 0;
    tally.symmetric &= mutual && run.size() == 2;
    if constexpr (std::is_same_v<Item, Record>)
      tally.symmetric &= nearly_equal(run.front().weight, run.back().weight);
  });
  const bool halves = is_matrix() && tally.symmetric;
  tally.repeats = halves ? 0 : items.size() - pairs;
  network_.graph.edges.reserve(pairs);
  for_each_pair(items, [&](std::span<Item> run) {
    add_link(halves ? run.first(1) : run, edge_of(ends_of(run.front())));
  });
  return tally;
}

template <class Item>
Builder::Tally Builder::merge_arcs(std::vector<Item>& items) {
  Graph& graph = network_.graph;
  Tally tally;
  for_each_pair(items, [&](std::span<Item> run) {
    const auto [u, v] = edge_of(ends_of(run.front()));
    const Count upward =
        std::ranges::count_if(run, [](const Item& item) { return ends_of(item) % 2 == 0; });
    if (upward > 0) add_link(run.first(upward), {u, v});
    if (upward < run.size()) add_link(run.subspan(upward), {v, u});
    tally.symmetric &= upward > 0 && upward < run.size() &&
                       (!weighted() || nearly_equal(graph.weights.end()[-2], graph.weights.back()));
  });
  tally.repeats = items.size() - graph.edges.size();
  if (tally.symmetric && !options_.contains("directed")) {
    graph.directed = false;
    keep_every_other(graph.edges);
    keep_every_other(graph.weights);
  }
  sort_edges(graph);
  return tally;
}

double Builder::merged_weight(std::span<Record> records, Edge ends) const {
  if (records.size() == 1) return records[0].weight;
  // In this order, a sum does not depend on the order of the rows.
  std::ranges::sort(records, {}, &Record::weight);
  const Record& least = records.front();
  const Record& most = records.back();
  if (options_.contains("duplicates")) {
    const double weight = combined(records | std::views::transform(&Record::weight), options_);
    if (!in_range(weight))
      input_.fail(most.place, "this edge's weights add up to {}, outside 1e-300 to 1e300", weight);
    return weight;
  }
  if (nearly_equal(least.weight, most.weight)) return most.weight;
  const Record& first = least.place < most.place ? least : most;
  const Record& second = least.place < most.place ? most : least;
  const bool arc = network_.graph.directed;
  const bool opposite = first.ends != second.ends && !options_.contains("directed");
  input_.fail(second.place,
              "the {} {} {} {} has the weight {} here and {} on {}; say how to merge them with "
              "--duplicates sum, max, min, mean or parallel{}",
              arc ? "arc from" : "edge between", in_quotes(network_.name(ends.u)),
              arc ? "to" : "and", in_quotes(network_.name(ends.v)), second.weight, first.weight,
              input_.locate(first.place), opposite ? ", or keep both with --directed" : "");
}

// Where every pair is linked, a sparse matrix is a full one too.
void Builder::check_signs() const {
  const Graph& graph = network_.graph;
  const Count pairs = Count{graph.nodes} * (graph.nodes - 1) / (graph.directed ? 1 : 2);
  if (negatives_ == 0 || has_sign_rule_ || (!full_ && graph.edges.size() < pairs)) return;
  input_.fail(first_negative_.place, "the matrix has {}, the first of them {}; {}",
              counted(negatives_, "negative value"), first_negative_.weight, kSignRemedy);
}

void Builder::report_directions(const Tally& tally) {
  const bool directed = network_.graph.directed;
  const bool ignored =
      !takes_arcs() &&
      (has_arcs_ || (is_matrix() ? says_directed() && !tally.symmetric : tally.mutual > 0));
  fact("directed", directed);
  fact("directions_ignored", ignored);
  if (directed) {
    note(options_.contains("directed") ? "directed" : "directed; see --no-directed");
  } else if (ignored) {
    note(options_.contains("directed") ? "directions ignored"
                                       : "directions ignored; see --directed");
  } else if (has_arcs_) {
    note("undirected, as every arc has a twin");
  } else if (is_matrix() && above_ != below_) {
    note("undirected, as the matrix is a triangle");
  }
}

void Builder::report(const Tally& tally) {
  const bool unused = weights_from_ && !weighted();
  fact("edge_records", static_cast<double>(records_));
  fact("loops_dropped", static_cast<double>(loops_));
  fact("repeats_merged", static_cast<double>(tally.repeats));
  fact("weights", weighted() ? options_.text("weights") : "none");
  fact("weights_unused", unused);
  if (options_.contains("encoding")) fact("encoding", options_.text("encoding"));

  if (loops_ > 0) note(counted(loops_, "loop") + " dropped");
  if (tally.repeats > 0) {
    const bool by_rule = weighted() && options_.contains("duplicates");
    note(counted(tally.repeats, "repeat") + " merged" +
         (by_rule ? " by " + options_.text("duplicates") : ""));
  }
  report_directions(tally);
  if (negatives_ > 0) {
    fact("negative_values", static_cast<double>(negatives_));
    note(counted(negatives_, "negative value") + (!has_sign_rule_ ? " read as edges; see --negative"
                                                  : options_.is("negative", "drop")
                                                      ? " dropped"
                                                      : " made positive"));
  }
  if (zeros_ > 0) {
    fact("zero_strengths_dropped", static_cast<double>(zeros_));
    note(counted(zeros_, "edge") + " of strength 0 dropped");
  }
  if (!weights_from_) return;
  fact("weights_from", *weights_from_);
  note(unused ? fmt::format("weights present ({}) but unused; see --weights", *weights_from_)
              : fmt::format("{}s from {}", options_.text("weights"), *weights_from_));
}

}  // namespace netfray::io
