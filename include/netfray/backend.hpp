#pragma once

#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/workers.hpp"

namespace netfray {

/// The kinds of work that a GPU can do. Each is timed, and routed, by itself. `trees` are
/// betweenness and efficiency drops along lengths or directions.
enum class Work { distances, triangles, betweenness, weighted, sampling, trees };

/// A number for each kind of work.
struct ByWork {
  std::array<double, 6> values{};

  double& operator[](Work work) { return values.at(static_cast<std::size_t>(work)); }
  double operator[](Work work) const { return values.at(static_cast<std::size_t>(work)); }
  double sum() const { return std::reduce(values.begin(), values.end()); }
  void add(const ByWork& more, double times = 1) {
    for (std::size_t i = 0; i < values.size(); ++i) values.at(i) += times * more.values.at(i);
  }
};

class BatchMember;

/// Where work runs. A function that takes one gives the same bits on every back end, and may be
/// called from several threads at once.
struct Backend {
  Workers workers{};
  std::optional<int> gpu{};  ///< a CUDA device's number; without one, the CPU does the work
  /// How many times faster than the workers the GPU is. Work below 1 stays on the CPU.
  ByWork speedup{{1, 1, 1, 1, 1, 1}};
  std::shared_ptr<const void> lease{};  ///< from lease_gpu()
  BatchMember* member = nullptr;        ///< if set, calls wait to share launches with others

  std::optional<int> gpu_for(Work work) const { return speedup[work] >= 1 ? gpu : std::nullopt; }
};

struct Gpu {
  int number = 0;
  std::string name;
  Count memory = 0;
  int multiprocessors = 0;
};

struct GpuSurvey {
  std::vector<Gpu> gpus{};
  std::string why_none{};
};

/// The GPUs of a kind that this build supports. None of them is started.
GpuSurvey find_gpus();

/// Returns nothing if the GPU is ready, or else why not: it may be full or reserved, its driver may
/// be unable to load this build's kernels, or they may not match the CPU on a small graph.
std::string start_gpu(int gpu);

Count free_gpu_memory(int gpu);

/// While the lease lives, memory that one call frees is kept for the next, and other netfray
/// processes leave this one a share of the GPU. Without one, each call gives all its memory back.
std::shared_ptr<const void> lease_gpu(int gpu);

inline constexpr std::pair<Work, std::string_view> kWorkNames[] = {
    {Work::distances, "distances"},     {Work::triangles, "triangles"},
    {Work::betweenness, "betweenness"}, {Work::weighted, "weighted"},
    {Work::sampling, "sampling"},       {Work::trees, "trees"}};

/// A rate is the estimated seconds of work that are done in one real second.
struct Timings {
  double start_seconds = 0;  ///< of the GPU, with its self-check
  ByWork thread_rate{};
  ByWork gpu_rate{};
};

/// Takes about a second, on a GPU that has been started. Stores them for later runs, unless another
/// process was using the GPU. Throws GpuFault.
Timings take_timings(const Gpu& gpu, const Workers& workers);

/// The least memory that a piece of work needs, in bytes.
struct MemoryNeed {
  Count host = 0;
  Count device = 0;
};

}  // namespace netfray
