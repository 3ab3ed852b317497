#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace netfray {

/// A pipe, a device, or this process's standard output, which "-" also names.
bool is_stream(const std::filesystem::path& file);

/// A file that appears under its name only when it is whole and on disk. A link to it and its
/// permissions are kept. A stream is written to as it is.
class AtomicFile {
 public:
  /// Throws InputError if the place cannot be written to.
  explicit AtomicFile(const std::filesystem::path& file);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// After this, a full disk cannot fail commit().
  void flush();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::filesystem::path draft_;  // empty for a stream
  std::FILE* stream_;
};

/// The ending of a file that an AtomicFile has not finished.
inline constexpr std::string_view kDraftExtension = ".draft";

void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Both throw InputError if the file does not open.
std::ifstream open_file(const std::filesystem::path& file);
std::string read_file(const std::filesystem::path& file);

/// Up to so many of a regular file's first bytes; empty for anything else.
std::string file_start(const std::filesystem::path& file, std::size_t bytes);

/// In lower-case hex.
std::string sha256(std::string_view bytes);
std::string file_sha256(const std::filesystem::path& file);

}  // namespace netfray
