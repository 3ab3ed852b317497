#include "results/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace netfray {

Spool::Spool(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::string name = folder_ / "netfray-XXXXXX";
  int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) {
    unlink(name.c_str());
  } else {
    name = fmt::format("/netfray-{}-{}", getpid(), fmt::ptr(this));
    descriptor = shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (descriptor >= 0) shm_unlink(name.c_str());
  }
  file_.reset(fdopen(descriptor, "w+b"));
  if (!file_) fail();
}

long Spool::add(std::string_view bytes) {
  std::FILE* const file = file_.get();
  const long place = std::fseek(file, 0, SEEK_END) == 0 ? std::ftell(file) : -1;
  const std::size_t size = bytes.size();
  if (place < 0 || std::fwrite(&size, sizeof size, 1, file) != 1 ||
      std::fwrite(bytes.data(), 1, size, file) != size || std::fflush(file) != 0)
    fail();
  return place;
}

std::string Spool::at(long place) const {
  std::FILE* const file = file_.get();
  std::size_t size = 0;
  if (std::fseek(file, place, SEEK_SET) != 0 || std::fread(&size, sizeof size, 1, file) != 1)
    fail();
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, file) != size) fail();
  return bytes;
}

void Spool::fail() const {
  throw std::system_error(errno, std::generic_category(),
                          "cannot write a temporary file in " + folder_.string());
}

}  // namespace netfray
