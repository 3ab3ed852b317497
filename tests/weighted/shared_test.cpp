#include <nlohmann/json.hpp>

#include <fstream>
#include <string>

#include "netfray/io.hpp"
#include "netfray/weighted.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

double global_efficiency(const std::string& file, const std::string& weights,
                         const std::string& duplicates) {
  Values options{{"weights", weights}, {"duplicates", duplicates}, {"directed", false}};
  if (file == "cal.cedge") {
    options["columns"] = List{"2", "3"};
    options["weight_column"] = "4";
  }
  const Network network = read_network(shared_file("data/networks") / file, options);
  return weighted_efficiency(backend(), network.graph, {}, {.local = false}).at(0).global;
}

TEST_SUITE("shared backend") {
  TEST_CASE("real networks have their known weighted efficiencies") {
    const auto all =
        nlohmann::json::parse(std::ifstream(shared_file("data/networks/expected.json")));
    int checked = 0;
    for (const auto& entry : all.items()) {
      const auto& known = entry.value();
      if (!known.contains("weights") || (simulated() && known["nodes"] > 1000)) continue;
      CAPTURE(entry.key());
      const auto check = [&](const std::string& duplicates, const std::string& field) {
        CHECK(global_efficiency(entry.key(), known["weights"]["used_as"], duplicates) ==
              near(known[field], 1e-9));
      };
      check(known["weights"]["duplicates"], "weighted_global_efficiency");
      const std::string strongest = "weighted_global_efficiency_duplicates_max";
      if (known.contains(strongest)) check("max", strongest);
      ++checked;
    }
    CHECK(checked >= 5);
  }
}

}  // namespace
}  // namespace netfray::test
