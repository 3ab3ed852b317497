#pragma once

#include "netfray/backend.hpp"

namespace netfray::gpu {

/// Without CUDA nothing in kernels/ is compiled, so calls into it stand under `if constexpr`.
inline constexpr bool kBuilt = NETFRAY_HAS_CUDA;

inline constexpr int kMaxDevices = 64;

GpuSurvey survey();
std::string start(int device);
Count free_memory(int device);
std::shared_ptr<const void> lease(int device);

/// The other netfray processes of this user that hold a lease on the device. It is not started.
unsigned other_users(int device);

/// Copies are timed from the first call on.
double transfer_seconds(int device);

}  // namespace netfray::gpu
