// The commands for whole experiments.

#include <algorithm>
#include <exception>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/report.hpp"

namespace netfray::cli {
namespace {

// A bare name that is no file may be one of the configs installed with the program, or of the
// checkout that it was built in.
std::filesystem::path config_file(const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  if (name.has_parent_path() || name.has_extension() ||
      (fs::exists(name, unknown) && !fs::is_directory(name, unknown)))
    return name;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  for (const char* folder : {"share/netfray/configs", "configs"}) {
    List known;
    for (const fs::path& file : fs::directory_iterator(prefix / folder, unknown)) {
      if (file.extension() != ".json" || file.stem() == "schema") continue;
      if (file.stem() == name) return file;
      known.push_back(file.stem());
    }
    std::ranges::sort(known);
    if (!known.empty())
      refuse_unknown("file or bundled config", name.string(),
                     std::vector<std::string_view>(known.begin(), known.end()));
  }
  return name;
}

std::string report_line(const std::filesystem::path& folder, const Workers& workers) {
  return "report: " + write_report(folder, {workers, tell}).string();
}

void redraw(const Call& call) {
  if (call.team.rank == 0) print(report_line(call.arguments.front(), Workers()) + '\n');
}

void run(const Call& call) {
  Config config = read_config(config_file(call.arguments.front()));
  for (const auto& [key, value] : call.options) {
    if (key != "out") config.settings[key] = value;
  }
  RunOptions options = interactive(config, call.team);
  options.out = call.options.text("out");
  const StreamedResults results = stream_experiment(config, options);
  if (call.team.rank != 0) return;

  Table summary{{"table", "rows"}};
  for (const auto& [name, table] : results.tables) {
    if (!name.ends_with("_summary"))
      summary.rows.push_back({name + ".csv", static_cast<std::int64_t>(table.rows)});
  }
  conclude(
      config, options, [&] { print(aligned(summary)); },
      [](const std::string& line) { print(line + '\n'); });
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .help = "Run a whole experiment; the same command continues one that was stopped",
          .example = "netfray run experiment.json --out results",
          .argument = "CONFIG",
          .argument_help =
              "the experiment, as JSON, a results folder's manifest.json, or the name of a bundled "
              "one, such as quickstart",
          .groups = {{"Output", {required(path_key("out", "the results folder"))}},
                     {"Settings, which override the config's",
                      without_keys(setting_parameters(), {"name", "description"})}},
          .run = run};
}

void conclude(const Config& config, const RunOptions& options, const std::function<void()>& show,
              const std::function<void(const std::string&)>& say) {
  std::exception_ptr failure;
  try {
    show();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (options.out) {
    say(resolve(setting_parameters(), config.settings).flag("report")
            ? report_line(*options.out, *options.workers)
            : "results: " + options.out->string());
  }
  if (failure) std::rethrow_exception(failure);
}

Command report_command() {
  return {.name = "report",
          .help = "Draw the figures and write the page again, from saved results",
          .example = "netfray report results",
          .argument = "DIR",
          .argument_help = "the results folder",
          .run = redraw};
}

Command schema_command() {
  return {.name = "schema", .help = "Print the JSON Schema of a config", .run = [](const Call&) {
            print(config_schema());
          }};
}

}  // namespace netfray::cli
