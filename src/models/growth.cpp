// The networks that grow node by node: Barabasi-Albert and Klemm-Eguiluz.

#include <numeric>

#include "core/random.hpp"
#include "core/refuse.hpp"
#include "models/catalogue.hpp"

namespace netfray {
namespace {

Count grown_edges(Count nodes, Count links) { return links * nodes - links * (links + 1) / 2; }

// Starts as a clique. Each newcomer then gets `links` distinct older neighbours.
class Growth {
 public:
  Growth(const Values& values, Node clique, const Workers& workers)
      : workers_(workers), links_(values.count("links")), last_suitor_(values.count("nodes")) {
    edges_.reserve(grown_edges(last_suitor_.size(), links_));
    for (newcomer_ = 0; newcomer_ < clique; ++newcomer_) {
      workers_.throw_if_stopped();
      for (Node older = 0; older < newcomer_; ++older) link(older);
    }
    settled_ = edges_.size();
  }

  bool done() const { return newcomer_ == last_suitor_.size(); }
  Node newcomer() const { return newcomer_; }

  void link(Node older) {
    last_suitor_[older] = newcomer_;
    edges_.push_back({older, newcomer_});
  }

  // Makes the newcomer's remaining links in proportion to degree, and gives all its links.
  std::span<const Edge> settle(Draws& draws) {
    workers_.throw_if_stopped();
    while (edges_.size() < settled_ + links_) {
      const Count end = draws.below(2 * settled_);
      const Node older = end % 2 == 0 ? edges_[end / 2].u : edges_[end / 2].v;
      if (last_suitor_[older] != newcomer_) link(older);
    }
    settled_ = edges_.size();
    ++newcomer_;
    return std::span(edges_).last(links_);
  }

  Network finish() { return {.graph = make_graph(newcomer_, std::move(edges_), workers_)}; }

 private:
  const Workers& workers_;
  Count links_;
  std::vector<Node> last_suitor_;
  std::vector<Edge> edges_;
  Count settled_ = 0;
  Node newcomer_ = 0;
};

ModelPlan plan_growth(const Values& values, const Backend& /*backend*/) {
  const Count nodes = values.count("nodes");
  const Count links = values.count("links");
  if (links >= nodes) refuse(R"("links" is {}, but must be below "nodes", {})", links, nodes);
  return linear_plan(nodes, grown_edges(nodes, links), 1.25e-7, 16, 8);
}

Network draw_ba(const Values& values, const Seed& seed, const Backend& backend) {
  plan_growth(values, backend);
  Draws draws(seed.stream(Purpose::model_links));
  Growth growth(values, values.count("links") + 1, backend.workers);
  while (!growth.done()) growth.settle(draws);
  return growth.finish();
}

// One of the active nodes, with probability in proportion to 1 / degree.
Node& draw_retiree(std::vector<Node>& active, const std::vector<Node>& degree, Draws& draws) {
  double total = 0;
  for (const Node v : active) total += 1.0 / degree[v];
  double rest = draws.unit() * total;
  for (Node& v : active) {
    rest -= 1.0 / degree[v];
    if (rest <= 0) return v;
  }
  return active.back();
}

Network draw_ke(const Values& values, const Seed& seed, const Backend& backend) {
  plan_growth(values, backend);
  const double mu = values.real("mu");
  Draws draws(seed.stream(Purpose::model_links));
  std::vector<Node> active(values.count("links"));
  std::iota(active.begin(), active.end(), 0);
  std::vector<Node> degree(active.size(), active.size() - 1);
  degree.resize(values.count("nodes"));
  Growth growth(values, active.size(), backend.workers);
  while (!growth.done()) {
    const Node newcomer = growth.newcomer();
    for (const Node v : active) {
      if (draws.unit() > mu) growth.link(v);
    }
    for (const auto [u, v] : growth.settle(draws)) ++degree[u], ++degree[v];
    draw_retiree(active, degree, draws) = newcomer;
  }
  return growth.finish();
}

Parameter links_parameter(double least) {
  return count_key("links", "the links that each new node makes", {least, kMaxNodes}, 2);
}

}  // namespace

Model ba_model() {
  return {
      "ba",
      "Barabasi-Albert: growth by preferential attachment",
      {required(nodes_parameter()), links_parameter(1)},
      plan_growth,
      draw_ba,
      {{"The BA model",
        "A.-L. Barabási, R. Albert, Science 286, 509 (1999). doi:10.1126/science.286.5439.509"}}};
}

Model ke_model() {
  return {"ke",
          "Klemm-Eguiluz: scale-free and clustered",
          {required(nodes_parameter()), links_parameter(2),
           real_key("mu", "the probability that a link is made by preferential attachment", {0, 1},
                    0.1)},
          plan_growth,
          draw_ke,
          {{"The KE model",
            "K. Klemm, V. M. Eguíluz, Phys. Rev. E 65, 057102 (2002). "
            "doi:10.1103/PhysRevE.65.057102"}}};
}

}  // namespace netfray
