#include "io/builder.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "core/sort.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// Programs that compute each half of a symmetric matrix apart differ in the last digits.
bool nearly_equal(double a, double b) { return std::abs(a - b) <= 1e-12 * std::max(a, b); }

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

void Builder::edge(Handle u, Handle v, double weight, Place place) {
  if (++records_ > kMaxEdges) input_.fail(place, "more than the limit of {} edges", kMaxEdges);
  const Count ends = Count{u} << 32 | v;
  if (u == v) {
    ++loops_;
  } else if (!weighted()) {
    plain_.push_back(ends);
  } else if (in_range(weight)) {
    weighted_.push_back({ends, weight, place});
  } else if (weight == 0 && kind_ == WeightKind::strength) {
    ++zeros_;
  } else {
    input_.fail(place, "the weight is {}, but a {} must be {}; without --weights it is ignored",
                weight, options_.text("weights"),
                weight > 0 ? "from 1e-300 to 1e300" : "a number above 0");
  }
}

void Builder::edge(Handle u, Handle v, std::string_view weight, Place place) {
  if (!weighted() || u == v) return edge(u, v, 1.0, place);
  const std::optional<double> value = parse_number(weight);
  if (!value) refuse_weight(weight, place);
  edge(u, v, *value, place);
}

void Builder::refuse_weight(std::string_view text, Place place) const {
  input_.fail(place, "the weight is {}, but must be a number; without --weights it is ignored",
              or_missing(text));
}

Network Builder::finish() {
  if (names_.size() == 0) input_.fail("there are no nodes");
  if (weighted() && !weights_from_ && records_ > 0)
    input_.fail("there are no weights; leave out --weights");
  network_.names = names_.settle();
  network_.graph = {.nodes = static_cast<Node>(names_.size()), .weight_kind = kind_};
  report(weighted() ? merge(weighted_) : merge(plain_));
  return std::move(network_);
}

template <class Item>
Builder::Tally Builder::merge(std::vector<Item>& items) {
  constexpr bool kWeighted = std::is_same_v<Item, Record>;
  Graph& graph = network_.graph;

  // The ends become the smaller node, the larger node, and one bit for the direction.
  const int bits = std::bit_width(graph.nodes);
  const auto edge_of = [bits](Count ends) {
    return Edge{static_cast<Node>(ends >> (bits + 1)),
                static_cast<Node>(ends / 2 % (Count{1} << bits))};
  };
  for (Item& item : items) {
    Count& ends = ends_of(item);
    const Node u = names_.node(ends >> 32);
    const Node v = names_.node(static_cast<Handle>(ends));
    ends = (Count{std::min(u, v)} << bits | std::max(u, v)) * 2 + (u > v ? 1 : 0);
  }
  const auto key = [](const Item& item) { return ends_of(item); };
  // Two spellings of one number make a loop that shows only now.
  loops_ += std::erase_if(items, [&](const Item& item) {
    const auto [u, v] = edge_of(key(item));
    return u == v;
  });
  if (!std::ranges::is_sorted(items, {}, key)) sort_by_key(items, key, Workers(1));

  Tally tally;
  Count pairs = 0;
  for_each_pair(items, [&](std::span<Item> run) {
    const bool mutual = key(run.front()) != key(run.back());
    ++pairs;
    tally.mutual += mutual ? 1 : 0;
    tally.symmetric &= mutual && run.size() == 2;
    if constexpr (kWeighted) tally.symmetric &= nearly_equal(run.front().weight, run.back().weight);
  });
  const bool halves = matrix_ && tally.symmetric;
  tally.repeats = halves ? 0 : items.size() - pairs;

  graph.edges.reserve(pairs);
  for_each_pair(items, [&](std::span<Item> run) {
    graph.edges.push_back(edge_of(key(run.front())));
    if constexpr (kWeighted)
      graph.weights.push_back(merged_weight(halves ? run.first(1) : run, graph.edges.back()));
  });
  return tally;
}

double Builder::merged_weight(std::span<Record> records, Edge edge) const {
  if (records.size() == 1) return records[0].weight;
  // In this order, the sum does not depend on the order of the rows.
  std::ranges::sort(records, {}, &Record::weight);
  const Record& least = records.front();
  const Record& most = records.back();
  if (options_.is("duplicates", "sum")) {
    double sum = 0;
    for (const Record& record : records) sum += record.weight;
    if (!in_range(sum)) input_.fail(most.place, "this edge's weights add up to more than 1e300");
    return sum;
  }
  if (!options_.contains("duplicates") && !nearly_equal(least.weight, most.weight)) {
    const Record& first = least.place < most.place ? least : most;
    const Record& second = least.place < most.place ? most : least;
    input_.fail(second.place,
                "the edge between {} and {} has the weight {} here and {} on {}; say how to merge "
                "them with --duplicates sum, max or min",
                in_quotes(network_.name(edge.u)), in_quotes(network_.name(edge.v)), second.weight,
                first.weight, input_.locate(first.place));
  }
  return options_.is("duplicates", "min") ? least.weight : most.weight;
}

void Builder::report(const Tally& tally) {
  const bool directed = directed_ || (matrix_ ? !tally.symmetric : tally.mutual > 0);
  const bool unused = weights_from_ && !weighted();
  fact("edge_records", static_cast<double>(records_));
  fact("loops_dropped", static_cast<double>(loops_));
  fact("repeats_merged", static_cast<double>(tally.repeats));
  fact("directions_ignored", directed);
  fact("weights", weighted() ? options_.text("weights") : "none");
  fact("weights_unused", unused);

  if (loops_ > 0) note(counted(loops_, "loop") + " dropped");
  if (tally.repeats > 0) {
    const bool by_rule = weighted() && options_.contains("duplicates");
    note(counted(tally.repeats, "repeat") + " merged" +
         (by_rule ? " by " + options_.text("duplicates") : ""));
  }
  if (directed) note("directions ignored");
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
