#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analyses/damage.hpp"
#include "analyses/efficiency.hpp"
#include "analyses/scenarios.hpp"
#include "core/refuse.hpp"
#include "core/steps.hpp"
#include "netfray/betweenness.hpp"
#include "processes/cascades.hpp"

namespace netfray {
namespace {

constexpr std::string_view kCascadeMetrics[] = {"giant_fraction",
                                                "global_efficiency",
                                                "global_efficiency_original_n",
                                                "weighted_global_efficiency",
                                                "weighted_global_efficiency_original_n",
                                                "demand_efficiency",
                                                "demand_served"};

constexpr Count kMostCascades = 10'000'000;
constexpr Count kMostFailuresListed = 1'000'000;  // with "every", which could give N^2
constexpr double kUsualRounds = 4;

Plot cascade_plot(const Values& values) {
  const bool congestion = values.is("model", "crucitti");
  Values figure{{"title", congestion ? "Congestion against tolerance" : "Damage against tolerance"},
                {"caption", "A capacity is the load in the intact network, times 1 + α."}};
  if (values.flag("every"))
    std::get<std::string>(figure["caption"]) += " Bands are over all triggers.";
  if (congestion) {
    figure["y"] = List{"efficiency"};
    std::get<std::string>(figure["caption"]) += " Efficiency is the mean over the later rounds.";
  }
  return {.x = "tolerance", .words = {{"tolerance", "tolerance α"}}, .figures = {figure}};
}

List trigger_texts(List own) {
  own.insert(own.end(), {"strategy", "trigger", "trigger_source", "trigger_target"});
  return own;
}

TableSchema cascade_schema() {
  return {.name = "cascade",
          .keys = {"strategy", "tolerance"},
          .texts = metric_texts(trigger_texts({})),
          .citation = {"Cascades of overloads",
                       "A. E. Motter, Y.-C. Lai, Phys. Rev. E 66, 065102 (2002). "
                       "doi:10.1103/PhysRevE.66.065102. For congestion: P. Crucitti, V. Latora, M. "
                       "Marchiori, Phys. Rev. E 69, 045104 (2004). doi:10.1103/PhysRevE.69.045104"},
          .plot = cascade_plot};
}

TableSchema failures_schema() {
  return {.name = "cascade_failures",
          .keys = trigger_texts({"tolerance", "node", "source", "target"}),
          .texts = trigger_texts({"node", "source", "target"}),
          .summarized = false,
          .in_report = false};
}

struct CascadeStudy {
  Observer observer;
  bool links;
  std::vector<double> tolerances{};
  Count congested_rounds = 0;  // 0 for Motter and Lai's model
  double seconds = 0;          // for one trigger and tolerance
};

// The efficiency along the lengths of one round.
double congested_efficiency(const Graph& graph, const UnitContext& context) {
  if (graph.edges.empty()) return 0;
  const HeldNetwork network({}, GraphHandle::borrow(graph));
  const Checkpoints unsaved;
  return Efficiency(outline_of(graph))
      .of({network, context.seed, context.backend, unsaved, {}, [](double) {}});
}

// The mean, least and greatest efficiency over the second half of the rounds.
Table::Row congest(const CascadeStudy& study, const Cascade& cascade,
                   std::span<const Count> trigger, std::vector<double> loads, double tolerance,
                   const UnitContext& context) {
  const Journal journal = context.checkpoints.journal("rounds");
  std::vector<double> later;
  Graph last;
  for (Count round = 1; round <= study.congested_rounds; ++round) {
    Graph now = cascade.congested(trigger, loads, tolerance);
    const bool settled = now == last;
    last = std::move(now);
    if (round > study.congested_rounds / 2) {
      later.push_back(settled && !later.empty() ? later.back() : journaled(journal, [&] {
        return congested_efficiency(last, context);
      }));
    }
    if (!settled && round < study.congested_rounds)
      loads = journaled(journal, [&] { return cascade.loads_on(context.backend, last); });
    context.progress(static_cast<double>(round) / static_cast<double>(study.congested_rounds));
  }
  const auto [least, most] = std::ranges::minmax(later);
  const double mean =
      std::accumulate(later.begin(), later.end(), 0.0) / static_cast<double>(later.size());
  return {std::clamp(mean, least, most), least, most};
}

class CascadeRun {
 public:
  CascadeRun(const CascadeStudy& study, std::string strategy, bool every,
             const UnitContext& context)
      : study_(study),
        strategy_(std::move(strategy)),
        every_(every),
        context_(context),
        cascade_(context.backend, graph_, study.links,
                 context.routed_journal("intact", [](double) {})) {}

  Output run(const std::vector<std::vector<Count>>& triggers) {
    List head{"strategy"};
    if (every_) std::ranges::copy(item_columns(study_.links, "trigger"), std::back_inserter(head));
    head.emplace_back("tolerance");
    curve_.columns = failures_.columns = head;
    curve_.columns.insert(curve_.columns.end(), {"rounds", "failed"});
    curve_.columns = study_.observer.columns(curve_.columns);
    if (study_.congested_rounds > 0)
      curve_.columns.insert(curve_.columns.end(),
                            {"efficiency", "efficiency_min", "efficiency_max"});
    failures_.columns.emplace_back("round");
    std::ranges::copy(item_columns(study_.links), std::back_inserter(failures_.columns));

    const auto tolerances = static_cast<double>(study_.tolerances.size());
    if (every_) {
      Scenarios{"triggers", triggers.size(), study_.seconds * tolerances}.run(
          context_,
          [&](Count i, const UnitContext& own) { return encode({follow(triggers[i], own)}); },
          [&](Count, std::string_view bytes) { take(decode(bytes).output); });
    } else {
      take(follow(triggers.front(), context_));
    }
    return finish();
  }

 private:
  // The two tables' rows for one trigger.
  Output follow(std::span<const Count> trigger, const UnitContext& context) const {
    const std::vector<double> loads =
        cascade_.loads(context.backend, trigger, context.routed_journal("first", [](double) {}));
    Output all = no_rows();
    Scenarios{"tolerances", study_.tolerances.size(), study_.seconds}.run(
        context,
        [&](Count i, const UnitContext& own) {
          return encode({at_tolerance(trigger, loads, study_.tolerances[i], own)});
        },
        [&](Count, std::string_view bytes) {
          const Output one = decode(bytes).output;
          for (std::size_t t = 0; t < 2; ++t) all.tables[t].table.append(one.tables[t].table);
        });
    return all;
  }

  Output at_tolerance(std::span<const Count> trigger, const std::vector<double>& loads,
                      double tolerance, const UnitContext& context) const {
    Table::Row head{strategy_};
    if (every_) add_item(head, context, study_.links, trigger.front());
    head.emplace_back(tolerance);
    const std::vector<std::vector<Count>> rounds =
        study_.congested_rounds > 0 ? std::vector(1, std::vector(trigger.begin(), trigger.end()))
                                    : cascade_.failures(context.backend, trigger, loads, tolerance,
                                                        context.checkpoints.journal("rounds"));
    Output output = no_rows();
    std::vector<Count> failed;
    for (Count round = 0; round < rounds.size(); ++round) {
      for (const Count item : rounds[round]) {
        Table::Row& row = output.tables[1].table.rows.emplace_back(head);
        row.push_back(whole(round));
        add_item(row, context, study_.links, failed.emplace_back(item));
      }
    }
    head.insert(head.end(), {whole(rounds.size() - 1), whole(failed.size())});
    const Sequence left = without(graph_, study_.links, failed);
    Table::Row& row = output.tables[0].table.rows.emplace_back(
        study_.observer.row(head, study_.observer.observe(context.stage(0, 0), left).front()));
    if (study_.congested_rounds > 0)
      std::ranges::copy(congest(study_, cascade_, trigger, loads, tolerance, context),
                        std::back_inserter(row));
    return output;
  }

  Output no_rows() const {
    return {{{cascade_schema(), {curve_.columns}}, {failures_schema(), {failures_.columns}}}};
  }

  void take(const Output& rows) {
    curve_.append(rows.tables[0].table);
    too_many_ |=
        every_ && failures_.rows.size() + rows.tables[1].table.rows.size() > kMostFailuresListed;
    too_many_ ? failures_.rows.clear() : failures_.append(rows.tables[1].table);
  }

  Output finish() {
    add_paths(curve_, context_.network.graph());
    Output output{{{cascade_schema(), std::move(curve_)}}};
    if (too_many_) {
      output.notes.push_back(fmt::format(
          "no cascade_failures, as there are over {}; --by order lists those of one trigger",
          kMostFailuresListed));
    } else {
      output.tables.emplace_back(failures_schema(), std::move(failures_));
    }
    return output;
  }

  const CascadeStudy& study_;
  std::string strategy_;
  bool every_;
  const UnitContext& context_;
  const Graph& graph_ = context_.host_graph();
  Cascade cascade_;
  Table curve_;
  Table failures_;
  bool too_many_ = false;
};

Output after_damage(const CascadeStudy& study, const Damage& damage, const UnitContext& context) {
  const Order trigger = damage.order(context.stage(0, 0));
  Output output = CascadeRun(study, damage.strategy().name, false, context).run({trigger.items});
  output.notes = damage.notes(context.network.graph().directed());
  return output;
}

Output after_each(const CascadeStudy& study, const UnitContext& context) {
  const GraphHandle& graph = context.network.graph();
  std::vector<std::vector<Count>> triggers(study.links ? graph.edges() : graph.nodes());
  for (Count item = 0; item < triggers.size(); ++item) triggers[item] = {item};
  return CascadeRun(study, "every", true, context).run(triggers);
}

std::vector<Task> cascade_tasks(const Values& values, const Preview& preview) {
  const Outline& outline = preview.outline;
  const bool congestion = values.is("model", "crucitti");
  // Only the efficiency itself follows congested lengths.
  CascadeStudy study{
      Observer(values, outline,
               std::span(kCascadeMetrics).first(congestion ? 1 : std::size(kCascadeMetrics))),
      values.is("remove", "links")};
  for (const Decimal tolerance : read_steps(values, "tolerance", 1e6, false))
    study.tolerances.push_back(tolerance.value());
  if (congestion) study.congested_rounds = values.count("rounds");

  Outline loaded = outline;
  loaded.weighted |= congestion;
  Cost one = study.observer.cost(outline, 1);
  one.add((congestion ? values.real("rounds") : kUsualRounds) *
              betweenness_cpu_seconds(loaded, {study.links}),
          work_on(loaded, Work::betweenness));
  study.seconds = one.divisible = one.seconds;
  const Count items = study.links ? outline.edges : outline.nodes;
  const Count cascades = study.tolerances.size() * (values.flag("every") ? items : 1);
  if (cascades > kMostCascades)
    refuse(
        "that makes {} cascades, past the limit of {}; give fewer tolerances, or leave out "
        "\"every\"",
        cascades, kMostCascades);
  Cost cost{.request = one.request};
  cost.add(one, static_cast<double>(cascades));
  const Count failures =
      values.flag("every") ? std::min(cascades * items, kMostFailuresListed) : cascades * items;
  cost.bytes += 32 * sizeof(Cell) * cascades + 12 * sizeof(Cell) * failures;
  cost.advice = "fewer values of \"tolerance\" would shorten it";
  List idle = study.observer.idle_keys();
  if (!congestion) idle.emplace_back("rounds");

  if (values.flag("every")) {
    idle.insert(idle.end(), {"by", "removed"});
    for (const Parameter& parameter : order_parameters()) {
      if (parameter.key != "remove") idle.emplace_back(parameter.key);
    }
    return {
        {"every", study.observer.sampled(), cost, std::bind_front(after_each, study), {}, idle}};
  }
  std::vector<Task> tasks;
  for (const Damage& damage : Damage::first_of(values, preview)) {
    Task& task = tasks.emplace_back(Task{damage.strategy().name,
                                         damage.strategy().uses_seed || study.observer.sampled(),
                                         cost,
                                         std::bind_front(after_damage, study, damage),
                                         {},
                                         idle});
    task.cost.add(damage.cost());
    std::ranges::copy(damage.idle_keys(), std::back_inserter(task.idle_keys));
  }
  return tasks;
}

}  // namespace

AnalysisKind cascade_analysis() {
  const std::vector<Parameter> parameters{
      with_default(
          list_key(
              "tolerance",
              "by what share a capacity exceeds the intact load: numbers, or ranges from:to:step"),
          {"0.1", "0.2", "0.5", "1"}),
      word_key("model", "what an overload does: fail, or slow its links down",
               {"motter_lai", "crucitti"}, "motter_lai"),
      count_key("rounds", "of the model crucitti", {1, 1e6}, 50),
      with_default(list_key("by", "the strategies whose first removals are the trigger",
                            names_of(strategies())),
                   {"betweenness_initial"}),
      count_key("removed", "how many the trigger removes", {1, kMaxEdges - 1}, 1),
      flag_key("every", "take each node, or link, as the trigger in turn", false)};
  return {.name = "cascade",
          .help = "how far overloads spread from one failure",
          .example = "--tolerance 0.1,0.5,1",
          .parameters = joined(parameters, order_parameters(),
                               metric_parameters("measure these on what is left; without it, the "
                                                 "largest component and the efficiencies")),
          .tables = {cascade_schema(), failures_schema()},
          .tasks = cascade_tasks};
}

}  // namespace netfray
