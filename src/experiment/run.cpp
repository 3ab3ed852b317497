#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "backend/batching.hpp"
#include "core/json.hpp"
#include "core/machine.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/exports.hpp"
#include "experiment/folder.hpp"
#include "experiment/identity.hpp"
#include "experiment/manifest.hpp"
#include "experiment/notes.hpp"
#include "experiment/outcome.hpp"
#include "experiment/progress.hpp"
#include "experiment/schedule.hpp"

namespace netfray {
namespace {

struct Drawn {
  HeldNetwork network;
  double seconds;
};

// One handle serves all the units of a file, so that it goes to a GPU once.
struct HeldFile {
  std::optional<HeldNetwork> held{};
  std::size_t units_left = 0;
};

class Run {
 public:
  Run(const Plan& plan, Resources& resources, const RunOptions& options, Records& records)
      : plan_(plan),
        resources_(resources),
        options_(options),
        team_(options.team),
        records_(records) {}

  // Rank 0 then has a record of each unit.
  void finish() {
    const std::vector<std::size_t> pending = resume();
    progress_.estimate(pending, resources_);
    const RankUnits shares = share_out(plan_, pending, team_);
    for (const auto* units : {&shares.joint, &shares.own}) {
      for (const std::size_t u : *units) {
        progress_.expect(u);
        ++files_[plan_.units[u].source].units_left;
      }
    }
    options_.progress(0);
    with_fallback(resources_, options_, [&] { run_jointly(unfinished(shares.joint)); });
    for (const std::vector<std::size_t>& round : in_rounds(plan_, shares.own))
      with_fallback(resources_, options_, [&] { run_alone(unfinished(round)); });
    send_to_leader(shares.own);
    for (const std::string& line : notes_.lines()) progress_.tell(line);
  }

 private:
  // An earlier reader may have made another network of the same file.
  bool is_current(const Record& saved, const Unit& unit) const {
    const Source& source = plan_.sources[unit.source];
    if (saved.revisions != unit.task->revisions) return false;
    // The outline of an embedded network may be only a bound.
    if (source.model != nullptr || source.transform_values.flag("embed")) return true;
    const Json log = parsed(saved.log);
    return log.at("nodes") == source.preview.outline.nodes &&
           log.at("edges") == source.preview.outline.edges;
  }

  // Loads what an earlier run finished, and gives the units that are left.
  std::vector<std::size_t> resume() {
    std::vector<std::size_t> pending;
    std::size_t outdated = 0;
    for (std::size_t u = 0; team_.rank == 0 && u < plan_.units.size(); ++u) {
      std::optional<Record> saved =
          options_.out ? load_unit(*options_.out, plan_.units[u]) : std::nullopt;
      if (saved && is_current(*saved, plan_.units[u])) {
        records_.keep(u, *std::move(saved), true);
      } else {
        outdated += saved ? 1 : 0;
        pending.push_back(u);
      }
    }
    if (outdated > 0) {
      const auto kept = set_results_aside(*options_.out, "superseded");
      progress_.tell(fmt::format(
          "{} saved units follow the definitions of an earlier netfray, and are done again{}",
          outdated, kept ? "; the earlier results are now in " + kept->string() : ""));
    }
    pending = unpacked<std::vector<std::size_t>>(team_.gather(packed(pending)).front());
    if (pending.size() < plan_.units.size()) {
      progress_.tell(fmt::format("resuming: {} of {} units were already done",
                                 plan_.units.size() - pending.size(), plan_.units.size()));
    }
    return pending;
  }

  std::vector<Draw> unfinished(std::vector<std::size_t> units) const {
    std::erase_if(units, [&](std::size_t u) { return records_.has(u); });
    return by_draw(plan_, units);
  }

  void run_jointly(const std::vector<Draw>& draws) {
    sharing_faults(team_, [&](const Team& team) {
      for (const Draw& draw : draws) {
        const Drawn drawn = draw_network(draw, resources_.backend);
        for (const std::size_t u : draw) run_unit(u, drawn, resources_.backend, team);
      }
    });
  }

  void run_alone(std::vector<Draw> draws) {
    const Workers& workers = resources_.backend.workers;
    for (const Wave& wave : in_waves(plan_, std::move(draws), resources_)) {
      std::atomic<std::size_t> next = 0;
      const auto take_batches = [&](std::size_t /*lane*/) {
        try {
          for (std::size_t b = next++; b < wave.batches.size(); b = next++)
            run_batch(wave.batches[b]);
        } catch (...) {
          next = wave.batches.size();
          throw;
        }
      };
      workers.for_each_at_once(std::min(wave.at_once, wave.batches.size()), take_batches);
    }
  }

  void run_batch(const DrawBatch& batch) {
    std::vector<std::optional<Drawn>> drawn(batch.draws.size());
    run_as_batch(resources_.backend, drawn.size(), [&](std::size_t d, const Backend& backend) {
      drawn[d] = draw_network(batch.draws[d], backend);
    });
    std::vector<std::pair<std::size_t, const Drawn*>> units;
    for (std::size_t d = 0; d < drawn.size(); ++d) {
      for (const std::size_t u : batch.draws[d]) units.emplace_back(u, &drawn[d].value());
    }
    for (std::size_t first = 0; first < units.size(); first += batch.units_at_once) {
      run_as_batch(resources_.backend, std::min(batch.units_at_once, units.size() - first),
                   [&](std::size_t i, const Backend& backend) {
                     run_unit(units[first + i].first, *units[first + i].second, backend, {});
                   });
    }
  }

  Drawn draw_network(const Draw& draw, const Backend& backend) {
    const Unit& first = plan_.units[draw.front()];
    const Source& source = plan_.sources[first.source];
    const Seed seed = plan_.seed_of(first.source, first.realization);
    if (source.at_hand()) {
      const std::scoped_lock lock(mutex_);
      std::optional<HeldNetwork>& held = files_[first.source].held;
      return {held ? *held : held.emplace(source.draw(seed, backend)), 0};
    }
    const Stopwatch drawing;
    // A picture needs its few edges on the host, so it has them drawn there.
    const HeldNetwork network = at_place(place_of(source), [&] {
      return source.draw(seed, first.analysis ? backend : Backend{backend.workers});
    });
    const List& notes = network.notes();
    tell_of(source, {notes.begin() + std::ssize(source.notes), notes.end()});
    return {network, drawing.seconds() - seconds_for_others(backend)};
  }

  void run_unit(std::size_t u, const Drawn& drawn, const Backend& backend, const Team& team) {
    const Unit& unit = plan_.units[u];
    const Source& source = plan_.sources[unit.source];
    // Ranks must cut a joint unit alike, whatever their hardware.
    Checkpoints checkpoints{
        .team = team,
        .save_every = plan_.settings.real("save_every"),
        .speed = unpacked<double>(team.gather(packed(resources_.speed(unit.task->cost))).front())};
    if (options_.out) checkpoints.folder = checkpoint_folder(*options_.out, unit);
    const Stopwatch working;
    Record record{at_place(place_of(source), [&] {
      return unit.task->run({drawn.network, plan_.seed_of(unit.source, unit.realization), backend,
                             checkpoints, unit.id(),
                             [&](double done) { progress_.credit(u, done); }});
    })};
    record.log = unit_log(unit, drawn.network, backend, drawn.seconds,
                          working.seconds() - seconds_for_others(backend));
    record.revisions = unit.task->revisions;
    tell_of(source, record.output.notes);
    check_inputs_unchanged(unit, source);
    team.gather({});  // no rank may still need the checkpoints that saving deletes
    if (options_.out && team.rank == 0) save_unit(*options_.out, unit, record);
    progress_.credit(u, 1);
    records_.keep(u, std::move(record), options_.out.has_value());
    const std::scoped_lock lock(mutex_);
    if (--files_[unit.source].units_left == 0) files_.erase(unit.source);
  }

  // Of a fault that shows only in the work.
  std::string place_of(const Source& source) const {
    return plan_.sources.size() > 1 ? in_quotes(source.name) : "";
  }

  // Orders and coordinates are read as they are needed.
  static void check_inputs_unchanged(const Unit& unit, const Source& source) {
    const auto same = [](std::span<const Parameter> parameters, const Values& values,
                         const Values& hashed) {
      return by_content(parameters, values) == only(parameters, hashed);
    };
    if ((source.model != nullptr &&
         !same(source.model->parameters, source.values, source.hashed)) ||
        (unit.analysis != nullptr &&
         !same(unit.analysis->kind->parameters, unit.analysis->values, unit.analysis->hashed)))
      throw InputError("an input file changed while the experiment ran");
  }

  void send_to_leader(const std::vector<std::size_t>& own) {
    for (std::size_t i = 0;; ++i) {
      std::string next;
      if (team_.rank != 0 && i < own.size())
        records_.read(own[i],
                      [&](const Record& record) { next = packed(own[i]) + encode(record); });
      const List sent = team_.gather(std::move(next));
      if (std::ranges::all_of(sent, &std::string::empty)) return;
      for (const std::string_view message : sent) {
        if (team_.rank != 0 || message.empty()) continue;
        const auto u = unpacked<std::size_t>(message);
        Record record = decode(message.substr(sizeof u));
        tell_of(plan_.sources[plan_.units[u].source], record.output.notes);
        // A shared file system may be slow to show this rank what another has saved.
        records_.keep(u, std::move(record), false);
      }
    }
  }

  void tell_of(const Source& source, const List& notes) {
    const std::scoped_lock lock(mutex_);
    for (const std::string& note : notes)
      gathers_ ? notes_.add(source.name, note)
               : progress_.tell(in_quotes(source.name) + ": " + note);
  }

  const Plan& plan_;
  Resources& resources_;
  const RunOptions& options_;
  const Team& team_;
  Records& records_;
  Progress progress_{plan_, options_};

  bool gathers_ = Notes::are_gathered(plan_);

  std::mutex mutex_;
  Notes notes_;
  std::map<std::size_t, HeldFile> files_;  // by source
};

Resources start(const Config& config, const Plan& plan, const RunOptions& options) {
  const Workers workers = options.workers ? *options.workers : workers_for(config, options.team);
  Resources resources = choose_resources(plan, workers, options.team);
  const List all = options.team.gather(resources.description);
  options.notify(fmt::format("back end{}: {}",
                             all.size() > 1 ? fmt::format(" of {} ranks", all.size()) : "",
                             fmt::join(std::set(all.begin(), all.end()), "; ")));
  return resources;
}

// On rank 0, or else null.
std::shared_ptr<const Outcome> carry_out(const Config& config, const RunOptions& options,
                                         bool in_memory) {
  const Stopwatch whole_run;
  for (const NetworkEntry& entry : config.networks) {
    if (options.team.size > 1 && entry.values.is("file", "-"))
      throw InputError("standard input reaches only one rank; name a file that all can read");
  }
  const auto outcome =
      std::make_shared<Outcome>(make_plan(config, options.out.has_value()), options.out, in_memory);
  const Plan& plan = outcome->plan;
  at_place(config.origin, [&] {
    if (plan.analyses.empty())
      throw InputError(R"("analyses" lists none; add one, such as {"kind": "measure"})");
  });
  check_ranks_agree(plan, options);
  if (options.team.rank == 0) check_exports(config, plan, options);
  std::ranges::for_each(lines_on_reading(plan), options.notify);
  Resources resources = start(config, plan, options);
  const bool leads = options.team.rank == 0;
  std::optional<Claim> claim;
  if (options.out && leads) claim.emplace(*options.out, plan);

  Run(plan, resources, options, outcome->records).finish();
  if (!leads) return nullptr;
  outcome->conclude(resources, options.team, whole_run.seconds());
  if (claim) claim->finish();
  write_exports(plan, outcome->records, resources.backend.workers, options);
  return outcome;
}

}  // namespace

Results run_experiment(const Config& config, const RunOptions& options) {
  const std::shared_ptr<const Outcome> outcome = carry_out(config, options, !options.out);
  return outcome ? outcome->whole() : Results();
}

StreamedResults stream_experiment(const Config& config, const RunOptions& options) {
  const std::shared_ptr<const Outcome> outcome = carry_out(config, options, false);
  return outcome ? outcome->streamed() : StreamedResults();
}

Network generate(const Config& config, const RunOptions& options) {
  Plan plan = make_plan(config, false);
  if (plan.sources.size() != 1)
    throw InputError("only one network can be generated at a time, not a sweep or a cohort");
  plan.units = {{.task = std::make_shared<Task>()}};
  const Source& source = plan.sources.front();
  Resources resources = start(config, plan, options);
  Network network = with_fallback(
      resources, options, [&] { return source.draw_own(plan.seed_of(0, 0), resources.backend); });
  if (source.model != nullptr) network.facts.insert(source.values.begin(), source.values.end());
  return network;
}

}  // namespace netfray
