#include "core/machine.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include "core/text.hpp"
#include "netfray/version.hpp"
#include "netfray/workers.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

// What follows the label on the first line of a file that begins with it.
std::string labelled(const fs::path& file, std::string_view label) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(label)) return line.erase(0, line.find_first_not_of(" \t:", label.size()));
  }
  return {};
}

// Containers and Slurm set their limits on this process's control group or on one above it. Gives
// the folders of them all, in the unified hierarchy and in the older one of this controller.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t last = line.find(':', first);
    const std::string controllers = line.substr(first, last - first);
    if (!controllers.empty() &&
        (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    fs::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    for (const fs::path& part : fs::path('.' + line.substr(last + 1)))
      folders.push_back(group /= part);
  }
  return folders;
}

std::uint64_t group_memory_limit() {
  double limit = 0x1p62;
  for (const fs::path& group : control_groups("/", "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"})
      limit = std::min(limit, parse_number(labelled(group / file, "")).value_or(limit));
  }
  return static_cast<std::uint64_t>(limit);
}

}  // namespace

std::string processor_name() { return labelled("/proc/cpuinfo", "model name"); }

unsigned allowed_cores() {
#ifdef CPU_COUNT
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::thread::hardware_concurrency();
}

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

unsigned cpu_quota(const fs::path& root) {
  double cores = UINT_MAX;
  for (const fs::path& group : control_groups(root, "cpu")) {
    // With no quota, the first word is "max" or -1.
    std::istringstream words(labelled(group / "cpu.max", "") +
                             labelled(group / "cpu.cfs_quota_us", "") + ' ' +
                             labelled(group / "cpu.cfs_period_us", ""));
    double quota = 0;
    double period = 0;
    if (words >> quota >> period && quota > 0) cores = std::min(cores, std::ceil(quota / period));
  }
  return static_cast<unsigned>(cores);
}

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
