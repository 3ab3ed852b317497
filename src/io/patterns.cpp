#include "io/patterns.hpp"

#include <glob.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "io/words.hpp"
#include "netfray/io.hpp"

namespace netfray {

namespace fs = std::filesystem;

fs::path io::as_pattern(const fs::path& path) {
  std::string literal;
  for (const char letter : path.string()) {
    if (has("*?[\\", {&letter, 1})) literal += '\\';
    literal += letter;
  }
  return literal;
}

std::ptrdiff_t io::varying_parts(const fs::path& pattern) {
  const auto is_wild = [](const fs::path& part) { return glob_pattern_p(part.c_str(), 1) != 0; };
  return std::max<std::ptrdiff_t>(
      std::distance(std::ranges::find_if(pattern, is_wild), pattern.end()), 1);
}

bool is_pattern(const fs::path& folder, const std::string& name) {
  std::error_code unreadable;
  return name.find_first_of("*?[") != std::string::npos && !fs::exists(folder / name, unreadable);
}

std::vector<fs::path> named_files(const fs::path& folder, const std::string& pattern) {
  if (!is_pattern(folder, pattern)) return {pattern == "-" ? fs::path(pattern) : folder / pattern};
  glob_t found{};
  glob((io::as_pattern(folder) / pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::erase_if(files, [](const fs::path& file) { return fs::is_directory(file); });
  if (files.empty()) refuse("no file matches {}", in_quotes((folder / pattern).string()));
  std::ranges::sort(files);
  return files;
}

void check_output(const fs::path& file, const List& inputs) {
  std::error_code missing;
  for (const std::string& input : inputs) {
    for (const fs::path& named : named_files({}, input)) {
      if (fs::is_regular_file(file, missing) &&
          fs::equivalent(file, named == "-" ? "/dev/stdin" : named, missing))
        refuse("{} is also the input; write to another file", file.string());
    }
  }
  if (fs::is_directory(file, missing))
    refuse("{} is a folder, but must name a file", file.string());
  if (!is_stream(file)) const AtomicFile trial(file);
}

}  // namespace netfray
