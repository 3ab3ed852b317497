#include "netfray/bench.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/io.hpp"

namespace netfray::cli {
namespace {

std::string benchmark_text(Benchmark benchmark) {
  for (Table::Row& row : benchmark.timings.rows) {
    for (Cell& cell : row) {
      if (const auto* real = std::get_if<double>(&cell)) cell = fmt::format("{:.3g}", *real);
    }
  }
  std::string lines;
  const Json hardware = json_of(benchmark.hardware);
  for (const auto& [key, value] : hardware.items())
    lines += fmt::format("{}: {}\n", key, plain_text(value));
  return lines + '\n' + aligned(benchmark.timings);
}

void bench(const Call& call) {
  if (call.team.rank != 0) return;
  std::vector<std::pair<std::string, Network>> networks;
  for (const std::filesystem::path file : call.arguments)
    networks.emplace_back(file.filename(),
                          read_network(file, only(read_parameters(), call.options)));
  const bool saved = call.options.contains("out");
  if (saved) prepare_benchmark_folder(call.options.text("out"), call.arguments);
  const Benchmark benchmark = run_benchmark(std::move(networks), call.options, tell);
  print(call.options.flag("json") ? to_json(benchmark) : benchmark_text(benchmark));
  if (saved) save_benchmark(benchmark, call.options.text("out"));
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .help = "Time the GPU against one CPU thread and all, on the same work",
          .example = "netfray bench --nodes 1e4,1e5 --work distances,attack --out timings",
          .argument = "FILE",
          .argument_help = "networks to time on, in place of S1's",
          .arguments = Arity::any,
          .groups = {{"Benchmark", bench_parameters()},
                     {"Network", joined(read_parameters())},
                     {"Output",
                      {json_option(),
                       path_key("out", "also write bench.json and a figure in this folder")}},
                     {"Settings", with_keys(setting_parameters(), {"seed", "backend", "threads"})}},
          .run = bench};
}

}  // namespace netfray::cli
