#pragma once

// Times one CPU thread, all threads and the GPU on the same work. docs/performance.md has the
// method.

#include <filesystem>

#include "netfray/network.hpp"
#include "netfray/table.hpp"

namespace netfray {

std::vector<Parameter> bench_parameters();

struct Benchmark {
  Values hardware{};
  Table timings{};
};

/// Times these networks, by their names, and the S1 networks that "nodes" asks for. The options are
/// those of bench_parameters() and a config's settings. Throws if the back ends' answers differ.
Benchmark run_benchmark(std::vector<std::pair<std::string, Network>> networks,
                        const Values& options,
                        const std::function<void(const std::string&)>& notify);

std::string to_json(const Benchmark& benchmark);

/// Makes the folder. Throws InputError if save_benchmark would replace one of the inputs there, or
/// anything but an earlier benchmark.
void prepare_benchmark_folder(const std::filesystem::path& folder, const List& inputs);

/// Writes bench.json and a figure in a folder that exists.
void save_benchmark(const Benchmark& benchmark, const std::filesystem::path& folder);

}  // namespace netfray
