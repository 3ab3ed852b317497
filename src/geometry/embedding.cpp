#include "geometry/embedding.hpp"

#include <cmath>

#include "core/packing.hpp"
#include "core/refuse.hpp"
#include "geometry/ring_order.hpp"
#include "geometry/temperature.hpp"
#include "graph/components.hpp"
#include "graph/renumbering.hpp"

namespace netfray::circle {
namespace {

constexpr Node kFewestToEmbed = 10;
constexpr int kSweeps = 12;
constexpr double kSweepError = 0.2;  // of the expected degrees, while places or beta still change
constexpr double kFinalError = 0.08;

// The beta at which random places give this clustering.
double first_beta(const Adjacency& rows, double clustering, const Seed& seed,
                  const Backend& backend) {
  const auto at_random = [&](double beta) {
    Draws draws(seed.stream(Purpose::hidden_positions));
    std::vector<Spot> spots;
    for (const double reach : reaches_for(rows, beta))
      spots.push_back({(1 - draws.unit()) * rows.nodes(), 1 / reach});
    return drawn_clustering(backend, spots, beta, seed);
  };
  if (const double least = at_random(kLeastBeta); clustering <= least) {
    refuse(
        "cannot embed a network with so little clustering: it has {:.3g} among nodes of degree 2 "
        "or "
        "more, and its degrees alone give {:.3g} as beta nears 1, where geometry no longer shows",
        clustering, least);
  }
  return solve_for_beta(at_random, clustering, 2);
}

std::vector<Spot> first_spots(const Graph& graph, const Adjacency& rows, double beta, Stream stream,
                              const Workers& workers) {
  const std::vector<double> reaches = reaches_for(rows, beta);
  std::vector<Spot> spots(graph.nodes);
  for (double at = 0.5; const Node v : ring_order(graph, reaches, stream, workers))
    spots[v] = {at++, 1 / reaches[v]};
  return spots;
}

}  // namespace

Network largest_part(Network network, const Workers& workers) {
  const std::vector<Count> kept = largest_component(network.graph, workers).items;
  if (kept.size() == network.graph.nodes) return network;
  network.notes.push_back(fmt::format("nodes left out, as not in the largest component: {}",
                                      network.graph.nodes - kept.size()));
  std::vector<Node> numbers(network.graph.nodes, kLeftOut);
  for (Node i = 0; i < kept.size(); ++i) numbers[kept[i]] = i;
  return renumbered(std::move(network), numbers, kept.size());
}

void require_embeddable(Node nodes, Count links) {
  if (nodes < kFewestToEmbed) {
    refuse("cannot embed so few nodes: the largest component has {}, and a fit needs {}",
           std::max<Node>(nodes, 1), kFewestToEmbed);
  }
  if (links < nodes)
    refuse(
        "cannot embed a tree: geometry shows in triangles, and this network has no cycle at all");
  if (2 * links == Count{nodes} * (nodes - 1)) {
    refuse(R"(cannot embed a network in which all pairs are linked; "density" (--density) keeps )"
           "the strongest links");
  }
}

void embed(Network& network, std::optional<double> beta, const Seed& seed, const Backend& backend,
           const Journal& journal) {
  const Graph graph = make_graph(network.graph.nodes, network.graph.edges, backend.workers);
  require_embeddable(graph.nodes, graph.edges.size());
  const Adjacency rows = adjacency(graph);
  const double clustering = clustering_of(backend, std::array{GraphHandle::borrow(graph)});
  const double rough =
      beta ? *beta
           : journaled(journal, [&] { return first_beta(rows, clustering, seed, backend); });

  Draws streams(seed.stream(Purpose::embedding));
  const auto start = [&, stream = Stream{streams.bits()}] {
    return first_spots(graph, rows, rough, stream, backend.workers);
  };
  Placement placement(rows, journaled(journal, start), rough);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    journal.progress(0.2 + 0.65 * sweep / kSweeps);
    placement.set_spots(journaled(journal, [&, stream = Stream{streams.bits()}] {
      placement.sweep(backend, stream);
      // Until the angles have settled, a reach would only grow to excuse a bad one.
      if (2 * sweep >= kSweeps) placement.match_degrees(backend, kSweepError, 1);
      return placement.spots();
    }));
  }

  // Real angles are uneven, so they give another clustering than random ones.
  const auto as_fitted = [&](double tried) {
    placement.set_beta(tried);
    placement.match_degrees(backend, kSweepError, 10);
    return drawn_clustering(backend, placement.spots(), tried, seed);
  };
  if (!beta) beta = solve_for_beta(as_fitted, clustering, rough);
  placement.set_beta(*beta);
  network.facts["degree_rms_error"] = placement.match_degrees(backend, kFinalError, 100);
  network.facts["log_likelihood"] = placement.log_likelihood(backend);
  network.facts.erase("gamma");  // a drawn network's theory is for the space that it had
  network.hidden =
      space_of(placement.spots(), *beta, static_cast<double>(rows.targets.size()) / graph.nodes);
  if (network.graph.directed) network.notes.emplace_back("directions ignored for embedding");
}

double embedding_seconds(Node nodes, Count edges) {
  return std::log2(nodes + 2.0) * (2e-5 * nodes + 2e-6 * static_cast<double>(edges));
}

Count embedding_bytes(Node nodes, Count edges) { return Count{400} * nodes + 200 * edges; }

}  // namespace netfray::circle
