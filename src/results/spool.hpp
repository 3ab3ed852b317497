#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace netfray {

/// Keeps entries out of memory, in a file that has no name and so goes with the process.
class Spool {
 public:
  /// Where the folder cannot be written to, the entries stay in memory after all.
  explicit Spool(std::filesystem::path folder);

  /// Gives the entry's place.
  long add(std::string_view bytes);
  std::string at(long place) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace netfray
