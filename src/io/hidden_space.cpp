// Puts a network in the hidden space that a coordinates file gives.

#include <algorithm>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "graph/components.hpp"
#include "graph/renumbering.hpp"
#include "io/coordinates.hpp"
#include "io/node_lookup.hpp"

namespace netfray::io {
namespace {

Connection connection_of(const Input& input, const Coordinates& given) {
  const bool power = given.header.contains("alpha");
  const char* const exponent = power ? "alpha" : "beta";
  for (const char* key : {exponent, "mu"}) {
    if (!given.header.contains(key)) input.fail(R"(there is no line "# {}: ..."; add one)", key);
  }
  const Connection connection{given.space.connection.dimension,
                              power ? Falloff::power : Falloff::fermi_dirac,
                              given.header.real(exponent), given.header.real("mu")};
  if (connection.exponent <= connection.dimension || connection.mu <= 0)
    input.fail("{} must be above the dimension, {}, and mu above 0", exponent,
               connection.dimension);
  return connection;
}

// An embedding is of the largest component, so only whole smaller ones may lack rows.
void require_rows(const Input& input, const Network& network, std::span<const Node> numbers) {
  const auto require = [&](Node v) {
    if (numbers[v] != kLeftOut) return;
    input.fail("there is no row for the node {}; are these another network's coordinates?",
               in_quotes(network.name(v)));
  };
  for (const Count v : largest_component(network.graph, Workers(1)).items) require(v);
  for (const auto [u, v] : network.graph.edges) {
    if (numbers[u] != kLeftOut) require(v);
    if (numbers[v] != kLeftOut) require(u);
  }
}

}  // namespace

Network with_hidden_space(const Input& input, Network network) {
  Coordinates given = read_coordinates(input);
  given.space.connection = connection_of(input, given);
  const auto rows = static_cast<Node>(given.space.kappa.size());
  std::vector<Node> numbers(network.graph.nodes, kLeftOut);
  const NodeLookup lookup(input, network);
  for (Node row = 0; row < rows; ++row) {
    const std::optional<Node> v = lookup.find(given.name(row));
    if (v && std::exchange(numbers[*v], row) != kLeftOut)
      input.fail("the node {} has two rows; keep one", in_quotes(network.name(*v)));
  }
  require_rows(input, network, numbers);

  const Count left_out = std::ranges::count(numbers, kLeftOut);
  if (left_out > 0) {
    network.notes.push_back(
        fmt::format("nodes left out, in small components with no coordinates: {}", left_out));
  }
  if (const Count added = rows + left_out - numbers.size(); added > 0)
    network.notes.push_back(fmt::format("nodes without links, from the coordinates: {}", added));
  network = renumbered(std::move(network), numbers, rows);
  for (Node v = 0; v < rows; ++v) {
    if (network.names[v].empty()) network.names[v] = given.name(v);
  }
  network.hidden = std::move(given.space);
  network.facts[kCoordinatesHash] = given.sha256;
  return network;
}

}  // namespace netfray::io
