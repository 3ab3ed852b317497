// Device memory: a cache of freed blocks, and how much a call may plan for.

#include <array>
#include <map>
#include <string>
#include <unordered_map>

#include "kernels/card_users.cuh"
#include "kernels/gpu.hpp"

namespace netfray::gpu {
namespace {

// Kernels are loaded into device memory at their first launch, and a desktop needs some too. Under
// WSL, cudaMalloc would not even refuse, but go on into the host's memory.
constexpr Count kReserveShare = 16;

struct Room {
  std::size_t free = 0;
  std::size_t total = 0;
};

Room room() {
  Room now;
  check(cudaMemGetInfo(&now.free, &now.total));
  return now;
}

struct Pool {
  std::multimap<Count, void*> cached;
  Count cached_bytes = 0;
  Count used_bytes = 0;
  Count holders = 0;  // leases, and blocks in use
  std::optional<CardUsers> users;

  // Of the present turn.
  unsigned processes = 1;
  Count used_before = 0;
  Count most_wanted = 0;
  Count ceiling = 0;

  Count share(Room now) const { return now.total / processes; }

  // After a fault cudaFree fails too, and the next call will say so.
  void empty_cache() noexcept {
    for (const auto& [bytes, memory] : std::exchange(cached, {})) cudaFree(memory);
    static_cast<void>(cudaGetLastError());
    cached_bytes = 0;
  }
};

struct Block {
  int device;
  Count bytes;
};

std::mutex pools_mutex;
std::array<Pool, kMaxDevices> pools;
std::unordered_map<void*, Block> blocks_in_use;

CardUsers& users_of(int device) {
  std::optional<CardUsers>& users = pools.at(device).users;
  return users ? *users : users.emplace(device);
}

// The last holder gives everything back, so that a notebook keeps nothing between calls.
void let_go(int device) noexcept {
  Pool& pool = pools[device];
  if (--pool.holders > 0) return;
  pool.users->leave();
  if (pool.cached.empty()) return;
  cudaSetDevice(device);
  pool.empty_cache();
  if (current_device() >= 0) cudaSetDevice(current_device());
}

void* allocate_anew(Pool& pool, Count bytes) {
  const Room now = room();
  if (bytes + now.total / kReserveShare > now.free ||
      pool.used_bytes + pool.cached_bytes + bytes > pool.share(now))
    pool.empty_cache();
  void* memory = nullptr;
  cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation && !pool.cached.empty()) {
    pool.empty_cache();
    status = cudaMalloc(&memory, bytes);
  }
  if (status == cudaErrorMemoryAllocation) {
    static_cast<void>(cudaGetLastError());  // or the next launch would report the refusal
    throw NoRoom("the GPU has no room for another " + std::to_string(divide_up(bytes, 1 << 20)) +
                 " MiB");
  }
  check(status);
  return memory;
}

}  // namespace

std::shared_ptr<const void> lease(int device) {
  {
    const std::scoped_lock lock(pools_mutex);
    if (pools.at(device).holders++ == 0) users_of(device).join();
  }
  return {&pools[device], [device](const void*) {
            const std::scoped_lock lock(pools_mutex);
            let_go(device);
          }};
}

unsigned other_users(int device) {
  const std::scoped_lock lock(pools_mutex);
  return users_of(device).others();
}

void begin_planning(int device) {
  const std::scoped_lock lock(pools_mutex);
  Pool& pool = pools[device];
  pool.processes = 1 + pool.users->others();
  pool.used_before = pool.most_wanted = pool.used_bytes;
  pool.ceiling = ~Count{0};
}

Count usable_memory() {
  const Room now = room();
  const std::scoped_lock lock(pools_mutex);
  const Pool& pool = pools[current_device()];
  const Count most = std::min(pool.share(now), pool.ceiling);
  return std::min<Count>(now.free + pool.cached_bytes, most - std::min(most, pool.used_bytes));
}

void plan_for_less() {
  const std::scoped_lock lock(pools_mutex);
  Pool& pool = pools[current_device()];
  const Count tried = std::min(pool.most_wanted, pool.ceiling);
  pool.ceiling = pool.used_before + (tried - pool.used_before) / 2;
  pool.empty_cache();
}

Count free_memory(int device) {
  const Turn turn(device);
  const Room now = room();
  const std::scoped_lock lock(pools_mutex);
  return now.free + pools[device].cached_bytes;
}

void* allocate(Count bytes, std::optional<Count> slack) {
  if (bytes == 0) return nullptr;
  const std::scoped_lock lock(pools_mutex);
  Pool& pool = pools[current_device()];
  pool.most_wanted = std::max(pool.most_wanted, pool.used_bytes + bytes);
  void* memory = nullptr;
  if (const auto fit = pool.cached.lower_bound(bytes);
      fit != pool.cached.end() &&
      fit->first - bytes <= slack.value_or(std::min(bytes, Count{1} << 22))) {
    bytes = fit->first;
    pool.cached_bytes -= bytes;
    memory = pool.cached.extract(fit).mapped();
  } else {
    memory = allocate_anew(pool, bytes);
  }
  blocks_in_use[memory] = {current_device(), bytes};
  pool.used_bytes += bytes;
  ++pool.holders;
  return memory;
}

void Release::operator()(void* memory) const noexcept {
  const std::scoped_lock lock(pools_mutex);
  const auto [device, bytes] = blocks_in_use.extract(memory).mapped();
  Pool& pool = pools[device];
  pool.cached.emplace(bytes, memory);
  pool.cached_bytes += bytes;
  pool.used_bytes -= bytes;
  let_go(device);
}

}  // namespace netfray::gpu
