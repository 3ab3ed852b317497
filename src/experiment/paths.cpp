#include "experiment/paths.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "experiment/sources.hpp"
#include "io/patterns.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAnyUser = "$USER";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string user_name() {
  if (std::string name = variable("USER"); !name.empty()) return name;
  const passwd* entry = getpwuid(geteuid());
  return entry != nullptr ? entry->pw_name : kAnyUser;
}

fs::path with_folder_renamed(const fs::path& file, const std::string& from, const std::string& to) {
  fs::path renamed;
  for (const fs::path& part : file.parent_path()) renamed /= part == from ? fs::path(to) : part;
  return renamed / file.filename();
}

}  // namespace

std::span<const Parameter> path_parameters() {
  static const std::vector<Parameter> parameters = [] {
    std::vector<Parameter> all = file_keys();
    for (const Model& model : models()) all = joined(all, model.parameters);
    for (const AnalysisKind& kind : analysis_kinds()) all = joined(all, kind.parameters);
    std::erase_if(all, [](const Parameter& parameter) { return parameter.kind != Kind::path; });
    return all;
  }();
  return parameters;
}

Values with_paths(Values values, const std::function<std::string(const std::string&)>& change) {
  for (const auto& [key, value] : only(path_parameters(), values)) {
    const auto* name = std::get_if<std::string>(&value);
    if (name != nullptr && *name != "-") values[key] = change(*name);
    if (auto* names = std::get_if<List>(&values[key])) {
      for (std::string& one : *names) one = one == "-" ? one : change(one);
    }
  }
  return values;
}

Values with_base_names(Values values) {
  return with_paths(std::move(values),
                    [](const std::string& name) { return fs::path(name).filename().string(); });
}

fs::path expanded(const std::string& name) {
  fs::path file = name.starts_with("~/") ? variable("HOME") + name.substr(1) : name;
  if (name.find(kAnyUser) == std::string::npos) return file;
  return with_folder_renamed(file, kAnyUser, user_name());
}

Values anchored(Values values, const fs::path& folder) {
  return with_paths(std::move(values), [&](const std::string& name) {
    return fs::absolute(folder / expanded(name)).string();
  });
}

std::string seen_from(const fs::path& folder, const std::string& file) {
  if (file.empty() || file == "-") return file;
  // A link keeps its own name, which is also that of its network.
  const fs::path place = real_place(fs::absolute(file).parent_path()) / fs::path(file).filename();
  const fs::path start =
      is_pattern({}, file) ? io::as_pattern(real_place(folder)) : real_place(folder);
  const fs::path home = variable("HOME").empty() ? "/" : real_place(variable("HOME"));
  const fs::path way = lies_in(home, place) && !lies_in(home, start)
                           ? "~" / place.lexically_relative(home)
                           : place.lexically_relative(start);
  return with_folder_renamed(way, user_name(), kAnyUser);
}

fs::path real_place(const fs::path& file) {
  constexpr int kMostLinks = 40;
  std::error_code unknown;
  fs::path place = fs::current_path() / file;
  for (int links = 0; links < kMostLinks && fs::is_symlink(place, unknown); ++links)
    place = place.parent_path() / fs::read_symlink(place);
  const fs::path real = fs::weakly_canonical(place, unknown);
  if (unknown) return place;
  return real.has_filename() ? real : real.parent_path();
}

bool lies_in(const fs::path& folder, const fs::path& file) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
         folder.end();
}

}  // namespace netfray
