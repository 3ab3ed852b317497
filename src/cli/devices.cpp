#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/counts.hpp"
#include "netfray/error.hpp"

namespace netfray::cli {
namespace {

// Adds the outcome to the GPU's entry in both, and gives whether it passed.
bool check_and_time(const Gpu& gpu, Table& table, Json& entry) {
  std::string fault = start_gpu(gpu.number);
  Timings timings;
  try {
    if (fault.empty()) timings = take_timings(gpu, Workers());
  } catch (const GpuFault& error) {
    fault = error.what();
  }
  entry["check"] = fault.empty() ? "passed" : fault;
  table.rows.push_back({"", "self-check", fault.empty() ? "passed" : "failed: " + fault});
  if (!fault.empty()) return false;
  entry["start_seconds"] = timings.start_seconds;
  table.rows.push_back({"", "start-up", fmt::format("{:.2g} s", timings.start_seconds)});
  for (const auto& [work, name] : kWorkNames) {
    const double threads = timings.gpu_rate[work] / timings.thread_rate[work];
    entry["worth_threads"][name] = threads;
    table.rows.push_back(
        {"", std::string(name), fmt::format("as fast as {:.3g} CPU threads", threads)});
  }
  return true;
}

void list_devices(const Call& call) {
  const GpuSurvey survey = find_gpus();
  Table table{{"device", "name", "details"},
              {{"cpu", processor_name(),
                fmt::format("{} threads, {} vectors", available_threads(), cpu_vector_name())}}};
  Json json{{"cpu", processor_name()},
            {"threads", available_threads()},
            {"vectors", cpu_vector_name()},
            {"gpus", Json::array()}};
  const bool checking = call.options.flag("check");
  bool passed = true;
  for (const Gpu& gpu : survey.gpus) {
    table.rows.push_back({fmt::format("gpu {}", gpu.number), gpu.name,
                          fmt::format("{:.1f} GB, {} multiprocessors",
                                      static_cast<double>(gpu.memory) / 1e9, gpu.multiprocessors)});
    json["gpus"].push_back(
        {{"name", gpu.name}, {"memory", gpu.memory}, {"multiprocessors", gpu.multiprocessors}});
    if (checking) passed &= check_and_time(gpu, table, json["gpus"].back());
  }
  if (survey.gpus.empty()) {
    table.rows.push_back({"gpu", "none", survey.why_none});
    json["why_no_gpu"] = survey.why_none;
  }
  print(call.options.flag("json") ? indented(json) : aligned(table));
  if (checking && survey.gpus.empty()) throw GpuFault("there is no GPU to check");
  if (!passed) throw GpuFault("a GPU failed its check, so the back end auto will not use it");
}

}  // namespace

Command devices_command() {
  return {
      .name = "devices",
      .help = "List the GPUs, CPU threads and vector width found",
      .groups = {{"Check",
                  {flag_key("check",
                            "test each GPU against the CPU, and time both for the back end auto")}},
                 {"Output", {json_option()}}},
      .run = list_devices};
}

}  // namespace netfray::cli
