#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// The processes of one user that work on a card. Each locks a byte of an empty file, so one that
/// dies leaves nothing behind. Where there is no such file, a process takes itself to be alone.
class CardUsers {
 public:
  explicit CardUsers(int device) {
    cudaDeviceProp card{};
    if (cudaGetDeviceProperties(&card, device) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      return;
    }
    std::string name = "netfray-" + std::to_string(getuid()) + "-gpu-";
    for (const unsigned char byte : card.uuid.bytes) {
      for (const int digit : {byte / 16, byte % 16}) name += "0123456789abcdef"[digit];
    }
    std::error_code none;
    const std::filesystem::path path = std::filesystem::temp_directory_path(none) / name;
    if (!none) file_ = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  }

  void join() const {
    for (off_t byte = 0; byte < kMostUsers; ++byte) {
      if (flock own = byte_range(F_WRLCK, byte, 1); fcntl(file_, F_SETLK, &own) == 0) return;
    }
  }

  void leave() const {
    flock all = byte_range(F_UNLCK, 0, kMostUsers);
    fcntl(file_, F_SETLK, &all);
  }

  unsigned others() const {
    const auto taken = [&](off_t first, off_t bytes) {
      flock range = byte_range(F_WRLCK, first, bytes);
      return fcntl(file_, F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
    };
    unsigned count = 0;
    for (off_t byte = 0; byte < kMostUsers && taken(byte, kMostUsers - byte); ++byte)
      count += taken(byte, 1) ? 1 : 0;
    return count;
  }

 private:
  static constexpr off_t kMostUsers = 64;

  static flock byte_range(short type, off_t first, off_t bytes) {
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = bytes, .l_pid = 0};
  }

  int file_ = -1;  // never closed, which would drop all the process's locks on it
};

}  // namespace netfray::gpu
