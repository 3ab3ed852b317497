#include "netfray/outputs.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/folder.hpp"
#include "experiment/paths.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesThatTell = 1 << 16;

// Neither a table of nodes nor a coordinates file is in any of these formats.
constexpr std::string_view kOtherFormats[] = {
    ".adjlist", ".bz2",     ".col",  ".dl",    ".dot",     ".edgelist", ".edges", ".feather",
    ".gexf",    ".gml",     ".gr",   ".graph", ".graphml", ".gv",       ".gz",    ".h5",
    ".html",    ".json",    ".mat",  ".metis", ".mtx",     ".net",      ".npy",   ".npz",
    ".ods",     ".parquet", ".pdf",  ".pkl",   ".png",     ".rds",      ".sif",   ".svg",
    ".tntp",    ".xls",     ".xlsx", ".xml",   ".xz",      ".zip",      ".zst"};

std::string_view kind_words(OutputKind kind) {
  if (kind == OutputKind::network) return "a network";
  return kind == OutputKind::node_table ? "a table of each node's values" : "a coordinates file";
}

// Empty for a config, other JSON or a table of results. Whatever else it is may be a network.
std::optional<OutputKind> kind_of(std::string_view start) {
  const auto has = [](std::string_view text, std::string_view part) {
    return text.find(part) < text.size();
  };
  const std::string_view header = start.substr(0, start.find('\n'));
  if (has(header, "node,degree,clustering,")) return OutputKind::node_table;
  if (start.starts_with('#') && has(start, "Inf.Kappa")) return OutputKind::coordinates;
  const bool other_json =
      trimmed(start).starts_with('{') &&
      (has(start, R"("networks":)") || has(start, R"("backend":)") || !has(start, R"("nodes")"));
  if (other_json || header.starts_with("network,") || has(header, ",efficiency_drop")) return {};
  return OutputKind::network;
}

void check_extension(const fs::path& file, OutputKind kind) {
  const std::string extension = lowercase(file.extension().string());
  const bool table = kind == OutputKind::node_table;
  if (kind == OutputKind::network) {
    check_output_format(file);
  } else if (std::ranges::count(kOtherFormats, extension) > 0 ||
             (table ? extension == ".tsv" || extension == ".inf_coord" : extension == ".csv")) {
    refuse("cannot write {}: {} is {}, so end its name in {}", file.string(), kind_words(kind),
           table ? "CSV" : "in Mercator's layout", table ? ".csv" : ".inf_coord");
  }
}

List input_names(const Config& config) {
  List names;
  const auto note = [&](const Values& values) {
    for (const auto& [key, value] : only(path_parameters(), values)) {
      if (std::ranges::find(path_parameters(), key, &Parameter::key)->writes) continue;
      with_paths({{key, value}}, [&](const std::string& name) {
        return names.emplace_back(config.folder / expanded(name));
      });
      if (value == Value("-")) names.emplace_back("-");
    }
  };
  for (const NetworkEntry& entry : config.networks) note(entry.values);
  std::ranges::for_each(config.analyses, note);
  return names;
}

void check_not_a_result(const fs::path& file, const std::optional<fs::path>& results) {
  const fs::path parent = real_place(file).parent_path();
  const auto holds = [&](const fs::path& folder) {
    return is_results_folder(folder) && is_among_results(folder, file) && fs::exists(file);
  };
  if ((results && is_among_results(*results, file)) || holds(parent) || holds(parent.parent_path()))
    refuse("{} is a results folder's own; write to another file", file.string());
}

}  // namespace

void check_output(const fs::path& file, OutputKind kind, const Config& config,
                  const std::optional<fs::path>& results) {
  check_extension(file, kind);
  check_not_a_result(file, results);
  const fs::path parent = real_place(file).parent_path();
  if (results && !fs::exists(parent) && lies_in(parent, real_place(*results)))
    return;  // the run will make that folder
  check_output(file, input_names(config));
  const std::string start = is_stream(file) ? "" : file_start(file, kBytesThatTell);
  if (!start.empty() && kind_of(start) != kind) {
    refuse("{} is there already, and is not {}; write to another file, or delete it first",
           file.string(), kind_words(kind));
  }
}

void check_generated_outputs(const Config& config, const std::optional<fs::path>& out,
                             const std::optional<fs::path>& coordinates) {
  if (out) check_output(*out, OutputKind::network, config);
  if (!coordinates) return;
  check_output(*coordinates, OutputKind::coordinates, config);
  const auto transformed = [](const NetworkEntry& entry) {
    return !transforms_in(
                resolve(transform_parameters(), only(transform_parameters(), entry.values)))
                .empty();
  };
  if (std::ranges::any_of(config.networks, transformed) ||
      (out && real_place(*out) == real_place(*coordinates)))
    throw InputError(
        "--coordinates-out needs a file of its own, and a network that is not randomized");
}

void check_not_piped_from(const fs::path& file, const Network& network) {
  std::error_code missing;
  if (fs::is_regular_file(file, missing) && network.facts.is("sha256", file_sha256(file)))
    refuse("{} is also the input; write to another file", file.string());
}

}  // namespace netfray
