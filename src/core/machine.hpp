#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace netfray {

/// The cores' worth of time that this process's control groups allow, rounded up; the greatest
/// number if they set no limit. `root` holds proc/ and sys/.
unsigned cpu_quota(const std::filesystem::path& root = "/");

/// The bytes that each of so many processes on this machine may take.
std::uint64_t free_host_memory(unsigned processes);

/// The most that this process has held so far, in bytes.
std::uint64_t peak_memory();

/// Runs from its construction.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Those that this process may run on, where the system tells; else all.
unsigned allowed_cores();

/// A hint, for a system that takes it. The memory starts at such a page.
void prefer_large_pages(void* memory, std::size_t bytes);

}  // namespace netfray
