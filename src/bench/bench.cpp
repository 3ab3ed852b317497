#include "netfray/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backend/choice.hpp"
#include "bench/workloads.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/machine.hpp"
#include "core/refuse.hpp"
#include "netfray/error.hpp"
#include "netfray/io.hpp"
#include "report/figure.hpp"

namespace netfray {
namespace {

// A back end that is timed.
struct Entrant {
  std::string name;
  Backend backend;
};

struct EntrantTimes {
  Entrant entrant;
  std::vector<double> seconds{};  // ascending
  double transfers = 0;           // in all the runs

  double median() const {
    return (seconds[seconds.size() / 2] + seconds[(seconds.size() - 1) / 2]) / 2;
  }
};

class Bench {
 public:
  Bench(Values options, const Workers& workers) : options_(std::move(options)) {
    hardware_ = {{"cpu", processor_name()},
                 {"threads", static_cast<double>(workers.threads())},
                 {"vectors", cpu_vector_name()}};
    if (workers.threads() > 1) entrants_.push_back({"cpu 1", {Workers(1)}});
    entrants_.push_back({fmt::format("cpu {}", workers.threads()), {workers}});
    if (!options_.is("backend", "cpu")) enter_gpu(workers);
  }

  void time_all(const std::string& name, const Network& network,
                const std::function<void(const std::string&)>& notify) {
    for (const Workload& workload : workloads()) {
      if (options_.contains("work") &&
          std::ranges::count(options_.list("work"), workload.name) == 0)
        continue;
      const Trial trial = workload.prepare(network);
      if (!trial.run) continue;
      if (!admits(entrants_.back(), trial)) {
        notify(fmt::format("left out {} on {}: it would take over --limit", workload.name, name));
        continue;
      }
      time({std::string(workload.name), name, std::int64_t{network.graph.nodes},
            static_cast<std::int64_t>(network.graph.edges.size())},
           trial);
    }
  }

  Benchmark result() const { return {hardware_, table_}; }

 private:
  void enter_gpu(const Workers& workers) {
    GpuDemand demand{.required = true};
    demand.seconds[Work::distances] = HUGE_VAL;  // so that it has timings, as a long job would
    const GpuChoice choice = choose_gpu(workers, demand);
    if (!choice.backend.gpu) {
      if (options_.is("backend", "gpu")) throw InputError(choice.why_none);
      hardware_["why_no_gpu"] = choice.why_none;
      return;
    }
    hardware_.insert(
        {{"gpu", choice.gpu.name}, {"gpu_start_seconds", gpu_start_seconds(choice.gpu.number)}});
    entrants_.push_back({"gpu", choice.backend});
  }

  // A GPU goes as far as all the threads do, unless both it and the work were asked for by name.
  bool admits(const Entrant& entrant, const Trial& trial) const {
    if (entrant.backend.gpu && options_.is("backend", "gpu") && options_.contains("work"))
      return true;
    return trial.seconds / entrant.backend.workers.threads() <= options_.real("limit");
  }

  // Every run's answer must equal the first that any back end gave.
  static void run_once(const Trial& trial, EntrantTimes& timing, std::optional<Answer>& agreed) {
    const Backend& backend = timing.entrant.backend;
    const auto transfers = [&] { return backend.gpu ? gpu_transfer_seconds(*backend.gpu) : 0; };
    if (backend.gpu && timing.seconds.empty()) trial.run(backend);  // loading kernels is start-up
    timing.transfers -= transfers();
    const Stopwatch watch;
    Answer answer = trial.run(backend);
    const double seconds = watch.seconds();
    timing.transfers += transfers();
    timing.seconds.insert(std::ranges::lower_bound(timing.seconds, seconds), seconds);
    if (!agreed) {
      agreed = std::move(answer);
    } else if (answer != *agreed) {
      throw std::runtime_error(fmt::format("the answers differ on {}, which is a fault in netfray",
                                           timing.entrant.name));
    }
  }

  // Back ends take turns, so that a machine's changing speed touches all alike.
  void time(const Table::Row& subject, const Trial& trial) {
    const double limit = options_.real("limit");
    std::vector<EntrantTimes> timings;
    for (const Entrant& entrant : entrants_) {
      if (admits(entrant, trial)) timings.push_back({entrant});
    }
    std::optional<Answer> agreed;
    for (Count round = 0; round < options_.count("repeats"); ++round) {
      for (EntrantTimes& timing : timings) {
        if (std::reduce(timing.seconds.begin(), timing.seconds.end()) < limit)
          run_once(trial, timing, agreed);
      }
    }
    for (const EntrantTimes& timing : timings) {
      const auto runs = static_cast<std::int64_t>(timing.seconds.size());
      const double transfers = timing.transfers / static_cast<double>(runs);
      Table::Row& row = table_.rows.emplace_back(subject);
      row.insert(
          row.end(),
          {timing.entrant.name, timing.median(), timing.seconds.front(), timing.seconds.back(),
           runs, timing.entrant.backend.gpu ? Cell(transfers) : Cell(), timing.median() - transfers,
           timings.front().median() / timing.median()});
    }
  }

  Values options_;
  Values hardware_;
  std::vector<Entrant> entrants_;  // the strongest last
  Table table_{{"work", "network", "nodes", "edges", "backend", "seconds", "fastest", "slowest",
                "runs", "transfers", "compute", "speedup"}};
};

// A panel for each work, and in it a curve for each back end.
report::Figure timings_figure(const Table& table) {
  report::Figure figure{.name = "bench"};
  for (const Table::Row& row : table.rows) {
    const auto cell = [&](std::string_view column) { return row[*table.find(column)]; };
    const std::string work = to_text(cell("work"));
    auto panel = std::ranges::find(figure.panels, work, &report::Panel::title);
    if (panel == figure.panels.end())
      panel = figure.panels.insert(panel, {work, {"nodes", true}, {"seconds", true}});
    const std::string backend = to_text(cell("backend"));
    auto curve = std::ranges::find(panel->curves, backend, &report::Curve::label);
    if (curve == panel->curves.end()) {
      const std::size_t style = backend == "gpu" ? 0 : backend == "cpu 1" ? 1 : 2;
      curve = panel->curves.insert(curve, {.label = backend, .style = report::nth_style(style)});
    }
    curve->points.push_back({*number(cell("nodes")), *number(cell("seconds")),
                             *number(cell("fastest")), *number(cell("slowest"))});
    std::ranges::sort(curve->points, {}, &report::Point::x);
  }
  return figure;
}

}  // namespace

std::vector<Parameter> bench_parameters() {
  return {
      list_key("nodes", "the sizes of the S1 networks; 2000,10000,50000 if no file is named"),
      list_key("work", "what to time; all without it", names_of(workloads())),
      count_key("repeats", "runs of each", {1, 1000}, 5),
      real_key("limit",
               "leave out CPU runs that would take longer, and stop repeating, at these seconds",
               {.min = 0, .above_min = true}, 3)};
}

Benchmark run_benchmark(std::vector<std::pair<std::string, Network>> networks, const Values& given,
                        const std::function<void(const std::string&)>& notify) {
  const std::vector<Parameter> parameters = bench_parameters();
  const Values settings = only(setting_parameters(), given);
  Values options = resolve(parameters, only(parameters, given));
  options.merge(resolve(setting_parameters(), settings));
  if (networks.empty()) options.insert({"nodes", List{"2000", "10000", "50000"}});
  for (const std::string& nodes : options.contains("nodes") ? options.list("nodes") : List()) {
    Config config{.settings = settings, .networks = {{{{"model", "s1"}, {"nodes", nodes}}}}};
    config.settings["backend"] = "cpu";  // so that the GPU's start-up is still to come
    networks.emplace_back("S1", generate(config));
  }
  Bench bench(options, workers_for({.settings = settings}));
  for (const auto& [name, network] : networks) bench.time_all(name, network, notify);
  return bench.result();
}

std::string to_json(const Benchmark& benchmark) {
  return pretty({{"version", version()},
                 {"hardware", as_json(benchmark.hardware)},
                 {"results", parsed(to_json(benchmark.timings))}});
}

void prepare_benchmark_folder(const std::filesystem::path& folder, const List& inputs) {
  constexpr std::pair<const char*, std::string_view> kBeginnings[] = {
      {"bench.json", "{\n  \"version\": "},
      {"bench.csv", "panel,x,y,"},
      {"bench.gp", "# netfray's figure"},
      {"bench.svg", "<?xml"},
      {"bench.pdf", "%PDF"}};
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
    refuse("cannot write in {}: {}", folder.string(), error.message());
  const bool benchmarked = std::filesystem::exists(folder / "bench.json");
  for (const auto& [name, beginning] : kBeginnings) {
    check_output(folder / name, inputs);
    const std::string start = file_start(folder / name, beginning.size());
    if (!start.empty() && !(benchmarked && start == beginning)) {
      refuse("{} is not from a benchmark, and would be overwritten; choose another --out",
             (folder / name).string());
    }
  }
}

void save_benchmark(const Benchmark& benchmark, const std::filesystem::path& folder) {
  write_file(folder / "bench.json", to_json(benchmark));
  if (!benchmark.timings.rows.empty()) report::draw(timings_figure(benchmark.timings), folder);
}

}  // namespace netfray
