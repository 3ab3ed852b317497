#pragma once

// What the choice of a back end, and the benchmark, need to know of a GPU beyond backend.hpp.

namespace netfray {

/// What finding and starting the GPU took, when this process did that.
double gpu_start_seconds(int gpu);

/// Makes the next start_gpu() check it again.
void distrust_gpu(int gpu);

/// The other netfray processes of this user that work on it. It is not started.
unsigned other_gpu_users(int gpu);

/// The time that this process has spent on copies to and from it, since it first asked.
double gpu_transfer_seconds(int gpu);

}  // namespace netfray
