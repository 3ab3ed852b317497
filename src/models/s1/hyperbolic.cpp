// The hidden space as a hyperbolic one, and as a coordinates file.

#include "models/s1/hyperbolic.hpp"

#include <fmt/format.h>

#include "compute/s1/connection.hpp"
#include "core/files.hpp"
#include "netfray/error.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

double disc_radius(const HiddenSpace& space) {
  const int dimension = space.connection.dimension;
  return 2 * portable::log(2 * s1::radius(dimension, space.kappa.size())) -
         2 * portable::log(space.connection.mu * space.kappa0 * space.kappa0) / dimension;
}

std::string header_of(const HiddenSpace& space) {
  const auto [dimension, falloff, exponent, mu] = space.connection;
  std::string text = fmt::format(
      "# Parameters\n#   - nb. vertices: {}\n#   - {}: {}\n#   - mu: {}\n#   - radius_S{}: {}\n"
      "#   - radius_H{}: {}\n#   - kappa_min: {}\n# Vertex\tInf.Kappa",
      space.kappa.size(), falloff == Falloff::power ? "alpha" : "beta", exponent, mu, dimension,
      s1::radius(dimension, space.kappa.size()), dimension + 1, disc_radius(space), space.kappa0);
  if (dimension == 1) return text + "\tInf.Theta\tInf.Hyp.Rad.\n";
  text += "\tInf.Hyp.Rad";
  for (int k = 0; k <= dimension; ++k) text += fmt::format("\tInf.Pos.{}", k + 1);
  return text + '\n';
}

// Mercator knows no quotes, so only a name that needs them gets them.
std::string cell_for(const std::string& name) {
  if (name.find_first_of(" \t\n\"") == std::string::npos && name.find_first_of("#%") != 0)
    return name;
  std::string cell = "\"";
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

// Gives `write` the text of a coordinates file. position(v, k) is a node's theta, or on a sphere
// its component k. Seeds depend on this text, so it must not change.
void write_layout(const HiddenSpace& space, const std::function<std::string(Node)>& name,
                  const std::function<double(Node, int)>& position,
                  const std::function<void(std::string_view)>& write) {
  const int dimension = space.connection.dimension;
  const std::vector<double> radii = hyperbolic_radii(space);
  write(header_of(space));
  for (Node v = 0; v < radii.size(); ++v) {
    std::string row = cell_for(name(v));
    const auto add = [&](double value) { fmt::format_to(std::back_inserter(row), "\t{}", value); };
    add(space.kappa[v]);
    if (dimension == 1) add(position(v, 0));
    add(radii[v]);
    for (int k = 0; dimension > 1 && k <= dimension; ++k) add(position(v, k));
    write(row += '\n');
  }
}

}  // namespace

std::vector<double> hyperbolic_radii(const HiddenSpace& space) {
  check_space(space);
  const double rim = disc_radius(space);
  std::vector<double> radii = space.kappa;
  for (double& r : radii)
    r = rim - 2 * portable::log(r / space.kappa0) / space.connection.dimension;
  return radii;
}

std::string s1::hash_of_values(io::Coordinates read) {
  // The layout needs both numbers. Where the file lacks one, the model's key is in the seed anyway.
  Connection& connection = read.space.connection;
  const bool power = read.header.contains("alpha");
  read.header.insert({{"beta", connection.dimension + 1.0}, {"mu", 1.0}});
  connection.falloff = power ? Falloff::power : Falloff::fermi_dirac;
  connection.exponent = read.header.real(power ? "alpha" : "beta");
  connection.mu = read.header.real("mu");
  std::string text;
  write_layout(
      read.space, [&](Node v) { return read.name(v); },
      [&](Node v, int k) { return read.given[v][k]; },
      [&](std::string_view more) { text += more; });
  return sha256(text);
}

void write_coordinates(const Network& network, const std::filesystem::path& file) {
  check_network(network);
  if (!network.hidden)
    throw InputError("only a network of the model s1, or an embedded one, has hidden coordinates");
  const HiddenSpace& space = *network.hidden;
  const int dimension = space.connection.dimension;
  const double sphere = s1::radius(dimension, space.kappa.size());
  AtomicFile out(file);
  write_layout(
      space, [&](Node v) { return network.name(v); },
      [&](Node v, int k) {
        return dimension == 1 ? radians(space.angle[v]) : sphere * space.direction[v][k];
      },
      [&](std::string_view text) { out.write(text); });
  out.commit();
}

}  // namespace netfray
