#include "core/machine.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"
#include "netfray/version.hpp"
#include "netfray/workers.hpp"

namespace netfray {
namespace {

// What follows the label on the first line of a file that begins with it.
std::string labelled(const std::filesystem::path& file, std::string_view label) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(label)) return line.erase(0, line.find_first_not_of(" \t:", label.size()));
  }
  return {};
}

// Containers and Slurm set their limits on this process's control group or on one above it.
std::uint64_t group_memory_limit() {
  double limit = 0x1p62;
  const auto heed = [&](const std::filesystem::path& file) {
    limit = std::min(limit, parse_number(labelled(file, "")).value_or(limit));
  };
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path group = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const auto& part : std::filesystem::path(line.replace(0, line.rfind(':') + 1, 1, '.')))
      heed((group /= part) / (unified ? "memory.max" : "memory.limit_in_bytes"));
  }
  return static_cast<std::uint64_t>(limit);
}

}  // namespace

std::string processor_name() { return labelled("/proc/cpuinfo", "model name"); }

std::uint64_t free_host_memory(unsigned processes) {
  std::uint64_t bytes = group_memory_limit();
  const std::string kibibytes = labelled("/proc/meminfo", "MemAvailable");
  if (!kibibytes.empty()) bytes = std::min<std::uint64_t>(bytes, 1024 * std::stoull(kibibytes));
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>(bytes / processes, address_space.rlim_cur);
}

std::uint64_t peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<std::uint64_t>(usage.ru_maxrss);
}

std::string_view version() { return NETFRAY_VERSION; }

}  // namespace netfray
