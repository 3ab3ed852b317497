#include "core/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sha2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <sstream>
#include <system_error>

#include "core/refuse.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

bool is_standard_output(const fs::path& file) {
  struct stat named{};
  struct stat output{};
  return file == "-" || (stat(file.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         named.st_dev == output.st_dev && named.st_ino == output.st_ino);
}

}  // namespace

bool is_stream(const fs::path& file) {
  std::error_code missing;
  return fs::is_other(file, missing) || is_standard_output(file);
}

AtomicFile::AtomicFile(const fs::path& file) : file_(file) {
  if (is_stream(file)) {
    stream_ =
        is_standard_output(file) ? fdopen(dup(STDOUT_FILENO), "w") : std::fopen(file.c_str(), "w");
  } else {
    std::error_code missing;
    const fs::file_status old = fs::status(file, missing);
    if (fs::exists(old)) file_ = fs::canonical(file);
    draft_ = fmt::format("{}.{}{}", file_.string(), getpid(), kDraftExtension);
    stream_ = std::fopen(draft_.c_str(), "wb");
    if (stream_ != nullptr && fs::exists(old)) fs::permissions(draft_, old.permissions(), missing);
  }
  if (stream_ != nullptr) return;
  if (errno == ENOSPC || errno == EDQUOT) fail();
  refuse("cannot write {}: {}", file_.string(), std::strerror(errno));
}

AtomicFile::~AtomicFile() {
  std::fclose(stream_);
  unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void AtomicFile::flush() {
  if (std::fflush(stream_) != 0 || (!draft_.empty() && fsync(fileno(stream_)) != 0)) fail();
}

void AtomicFile::commit() {
  flush();
  if (!draft_.empty() && std::rename(draft_.c_str(), file_.c_str()) != 0) fail();
}

void AtomicFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  AtomicFile out(file);
  out.write(bytes);
  out.commit();
}

std::ifstream open_file(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in || fs::is_directory(file))
    refuse("cannot read {}: {}", file.string(), std::strerror(in ? EISDIR : errno));
  return in;
}

std::string read_file(const fs::path& file) {
  std::ostringstream bytes;
  bytes << open_file(file).rdbuf();
  return std::move(bytes).str();
}

std::string file_start(const fs::path& file, std::size_t bytes) {
  if (std::error_code missing; !fs::is_regular_file(file, missing)) return {};
  std::string start(bytes, '\0');
  start.resize(open_file(file).read(start.data(), static_cast<std::streamsize>(bytes)).gcount());
  return start;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA2_CTX state;
  SHA256Init(&state);
  SHA256Update(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  SHA256Final(digest.data(), &state);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string file_sha256(const std::filesystem::path& file) { return sha256(read_file(file)); }

}  // namespace netfray
