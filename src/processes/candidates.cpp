#include "processes/candidates.hpp"

#include <algorithm>
#include <numeric>

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

std::pair<Node, Node> head_first(const NewLink& link) { return {link.ends.v, link.ends.u}; }

}  // namespace

Candidates::Candidates(const Values& values, const Network& network) {
  std::vector<NewLink> links;
  if (values.contains("candidate_links"))
    links = read_links(values.text("candidate_links"), network);
  const bool lacks_lengths = network.graph.weighted() &&
                             (links.empty() || std::ranges::count(links, 0, &NewLink::weight) > 0);
  if (lacks_lengths && !axes_of(network)) {
    throw InputError(
        "with weights, each new link needs one too: give it as the third column of "
        "\"candidate_links\" (--candidate-links FILE), or give the nodes' positions "
        "(--node-table)");
  }
  if (values.contains("max_length")) max_length_ = values.real("max_length");
  if (max_length_ || lacks_lengths) positions_.emplace(network, "\"max_length\"");
  if (lacks_lengths && !network.facts.is("weights", "distance")) {
    notes_.push_back(fmt::format(
        "a new link's length is the distance {}, which must be in the unit of the other lengths",
        positions_->on_globe() ? "in km" : "in x and y"));
  }
  if (!links.empty()) {
    list(std::move(links), network);
  } else if (positions_ && positions_->missing() > 0) {
    notes_.push_back(
        fmt::format("nodes with no position get no new link: {}", positions_->missing()));
  }
}

double Candidates::weight_by_position(const Graph& graph, Edge ends) const {
  if (!graph.weighted()) return 0;
  const double distance = positions_.value().distance(ends.u, ends.v);
  return graph.weight_kind == WeightKind::strength ? 1 / distance : distance;
}

void Candidates::list(std::vector<NewLink> links, const Network& network) {
  const Graph& graph = network.graph;
  const auto named = [&](Edge ends) {
    return fmt::format("the new link from {} to {}", in_quotes(network.name(ends.u)),
                       in_quotes(network.name(ends.v)));
  };
  if (const Count present = std::erase_if(
          links, [&](const NewLink& link) { return find_edge(graph, link.ends).has_value(); }))
    notes_.push_back(
        fmt::format("candidates that the network has already are left out: {}", present));
  for (auto& [ends, weight] : links) {
    const bool by_position = graph.weighted() && weight == 0;
    if ((by_position || max_length_) && !(positions_->has(ends.u) && positions_->has(ends.v)))
      refuse("{} needs the positions of both its ends", named(ends));
    if (by_position && positions_->distance(ends.u, ends.v) == 0)
      refuse("{} joins two nodes in one place, but a length must be above 0", named(ends));
    if (by_position) weight = weight_by_position(graph, ends);
    if (!graph.directed && ends.u > ends.v) std::swap(ends.u, ends.v);
  }
  std::erase_if(links, [&](const NewLink& link) {
    return max_length_ && !positions_->within(link.ends.u, link.ends.v, *max_length_);
  });
  std::ranges::sort(links, {}, head_first);
  const auto clash = std::ranges::adjacent_find(links, [](const NewLink& a, const NewLink& b) {
    return a.ends == b.ends && a.weight != b.weight;
  });
  if (clash != links.end()) refuse("{} is listed with two weights; keep one", named(clash->ends));
  links.erase(std::ranges::unique(links, {}, head_first).begin(), links.end());
  listed_ = std::move(links);
}

std::vector<NewLink> Candidates::into(const Graph& graph, Node head) const {
  std::vector<NewLink> links;
  if (listed_) {
    const auto own =
        std::ranges::equal_range(*listed_, head, {}, [](auto& link) { return link.ends.v; });
    links.assign(own.begin(), own.end());
  }
  for (Node tail = 0; !listed_ && tail < (graph.directed ? graph.nodes : head); ++tail) {
    if (tail == head ||
        (positions_ && !positions_->within(tail, head, max_length_.value_or(INFINITY))))
      continue;
    if (!graph.weighted() || positions_->distance(tail, head) > 0)
      links.push_back({{tail, head}, weight_by_position(graph, {tail, head})});
  }
  std::erase_if(links,
                [&](const NewLink& link) { return find_edge(graph, link.ends).has_value(); });
  return links;
}

// Those up to a length are counted around some nodes only.
double Candidates::count(const Graph& graph) const {
  if (listed_) return static_cast<double>(listed_->size());
  const double ways = graph.directed ? 1 : 0.5;
  if (!max_length_) return ways * graph.nodes * (graph.nodes - 1.0);
  const Node stride = graph.nodes / 256 + 1;
  double near = 0;
  for (Node v = 0; v < graph.nodes; v += stride)
    near += static_cast<double>(positions_->around(v, *max_length_).size());
  return ways * near * stride;
}

}  // namespace netfray
