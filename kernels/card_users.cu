#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "kernels/memory.cuh"

namespace netfray::gpu {
namespace {

constexpr off_t kMostUsers = 64;

flock byte_range(short type, off_t first, off_t bytes) {
  flock range{};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = bytes;
  return range;
}

}  // namespace

CardUsers::CardUsers(int device) {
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
  const std::filesystem::path folder = std::filesystem::temp_directory_path(none);
  if (!none) file_ = open((folder / name).c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

void CardUsers::join() {
  for (off_t byte = 0; byte < kMostUsers; ++byte) {
    if (flock own = byte_range(F_WRLCK, byte, 1); fcntl(file_, F_SETLK, &own) == 0) return;
  }
}

void CardUsers::leave() {
  flock all = byte_range(F_UNLCK, 0, kMostUsers);
  fcntl(file_, F_SETLK, &all);
}

unsigned CardUsers::others() const {
  const auto taken = [&](off_t first, off_t bytes) {
    flock range = byte_range(F_WRLCK, first, bytes);
    return fcntl(file_, F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  };
  unsigned count = 0;
  for (off_t byte = 0; byte < kMostUsers && taken(byte, kMostUsers - byte); ++byte)
    count += taken(byte, 1) ? 1 : 0;
  return count;
}

}  // namespace netfray::gpu
