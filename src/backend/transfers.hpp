#pragma once

namespace netfray {

/// The time that this process has spent on copies to and from a GPU, since it first asked.
double gpu_transfer_seconds(int gpu);

}  // namespace netfray
