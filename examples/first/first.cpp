#include <netfray/netfray.hpp>

#include <cstdio>

int main() try {
  const auto network = netfray::read_network("grid.gml");
  const double e = netfray::global_efficiency(network);
  const auto curve = netfray::attack(network, {.by = "degree_recalculated"});
  std::printf("%g\n%s", e, netfray::to_csv(curve).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
