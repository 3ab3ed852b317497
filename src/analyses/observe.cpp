#include "analyses/observe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compute/invariants.hpp"
#include "core/files.hpp"
#include "netfray/error.hpp"

namespace netfray {

// For packed() and unpacked().
template <class Visit>
void visit_fields(ComponentSample& sample, Visit& visit) {
  visit(sample.first_node, sample.nodes, sample.sources);
}

template <class Visit>
void visit_fields(StepCounts& step, Visit& visit) {
  visit(step.nodes, step.edges, step.degrees, step.components, step.giant_nodes,
        step.giant_first_node, step.giant_pairs, step.other_pairs, step.samples, step.per_node);
}

template <class Visit>
void visit_fields(WeightedEfficiency& step, Visit& visit) {
  visit(step.global, step.local, step.node_global, step.node_local);
}

namespace {

// Where "error" starts. Fewer would make the spread that decides when to stop unreliable.
constexpr Node kFirstSample = 256;

// Grids and roads take several times their estimate, and should still save in good time.
constexpr double kThinNetworkMargin = 6;

// The sequence of only these steps, which ascend.
Sequence only_steps(const Sequence& sequence, std::span<const Step> steps) {
  std::vector<Step> new_life(sequence.steps + 1);
  for (const Step step : steps) new_life[step + 1] = 1;
  std::partial_sum(new_life.begin(), new_life.end(), new_life.begin());
  Sequence part{static_cast<Step>(steps.size()), sequence.node_life, sequence.edge_life};
  for (Step& life : part.node_life) life = new_life[life];
  for (Step& life : part.edge_life) life = new_life[life];
  return part;
}

// One of several runs of consecutive steps.
Sequence stretch(const Sequence& sequence, std::size_t number, std::size_t stretches) {
  const Step first = sequence.steps * number / stretches;
  std::vector<Step> steps(sequence.steps * (number + 1) / stretches - first);
  std::iota(steps.begin(), steps.end(), first);
  return only_steps(sequence, steps);
}

void add(std::vector<Count>& sum, const std::vector<Count>& part) {
  sum.resize(std::max(sum.size(), part.size()));
  std::ranges::transform(part, sum, sum.begin(), std::plus());
}

void add_share(StepCounts& sum, const StepCounts& share) {
  add(sum.giant_pairs, share.giant_pairs);
  add(sum.other_pairs, share.other_pairs);
  for (std::size_t c = 0; c < sum.samples.size(); ++c) {
    for (std::size_t s = 0; s < sum.samples[c].sources.size(); ++s) {
      SourceSums& source = sum.samples[c].sources[s];
      source.closeness += share.samples[c].sources[s].closeness;
      source.distances += share.samples[c].sources[s].distances;
      source.eccentricity += share.samples[c].sources[s].eccentricity;
    }
  }
  for (std::size_t v = 0; v < sum.per_node.size(); ++v)
    sum.per_node[v].closeness += share.per_node[v].closeness;
}

// A share of the sources cannot be checked alone, so wrong ones may have been saved.
void verify_summed_shares(std::span<const StepCounts> steps, const Checkpoints& checkpoints) {
  try {
    for (const StepCounts& step : steps) verify_counts(step, {.distances = true}, {});
  } catch (const GpuFault&) {
    if (checkpoints.folder && checkpoints.team.rank == 0)
      std::filesystem::remove_all(*checkpoints.folder);
    throw;
  }
}

std::vector<WeightedEfficiency> weigh_steps(const UnitContext& context, const Sequence& sequence,
                                            const WeightedRequest& request) {
  const Graph& graph = context.host_graph();
  const double seconds =
      sequence.steps * weighted_cpu_seconds(graph.nodes, graph.edges.size(), request);
  const std::size_t stretches = std::min<std::size_t>(
      std::max<std::size_t>(context.checkpoints.parts_for(seconds), context.checkpoints.team.size),
      sequence.steps);
  if (stretches <= 1) return weighted_efficiency(context.backend, graph, sequence, request);

  std::vector<WeightedEfficiency> steps;
  context.checkpoints.in_parts(
      "weighted", stretches,
      [&](std::size_t i) {
        return packed(
            weighted_efficiency(context.backend, graph, stretch(sequence, i, stretches), request));
      },
      [&](std::size_t, std::string_view bytes) {
        std::ranges::move(unpacked<std::vector<WeightedEfficiency>>(bytes),
                          std::back_inserter(steps));
      });
  return steps;
}

bool is_weighted(const Metric& metric) {
  return metric.basis == Basis::weighted_distances ||
         metric.basis == Basis::weighted_neighbourhoods;
}

std::vector<const Metric*> chosen_metrics(const Values& values, const Outline& outline,
                                          std::span<const std::string_view> usual) {
  std::vector<const Metric*> chosen;
  if (!values.contains("metrics")) {
    for (const Metric& metric : metrics()) {
      if (is_weighted(metric) ? outline.weighted : std::ranges::count(usual, metric.name) > 0)
        chosen.push_back(&metric);
    }
    return chosen;
  }
  for (const std::string& name : values.list("metrics")) {
    const auto metric = std::ranges::find(metrics(), name, &Metric::name);
    if (metric == metrics().end() || std::ranges::count(chosen, &*metric) > 0) continue;
    if (is_weighted(*metric)) require(Need::weights, outline, "the metric " + name);
    chosen.push_back(&*metric);
  }
  return chosen;
}

}  // namespace

std::vector<Parameter> metric_parameters(std::string_view metrics_help,
                                         const std::vector<std::string_view>& other_names) {
  std::vector<std::string_view> names = names_of(metrics());
  names.insert(names.end(), {"nodes", "edges"});
  names.insert(names.end(), other_names.begin(), other_names.end());
  return {
      list_key("metrics", metrics_help, names),
      count_key("sources", "estimate unweighted distances from this many sources in each component",
                {2, kMaxNodes}),
      real_key("error", "sample sources until the 95% intervals have this relative half-width",
               {0, 1, true}),
      word_key("local_form",
               "how weights enter local efficiency: through distances alone, or as in the Brain "
               "Connectivity Toolbox",
               {"raw", "bct", "bct_original"}, "raw")};
}

std::vector<StepCounts> count_steps(const UnitContext& context, const Sequence& sequence,
                                    Request request) {
  const GraphHandle& graph = context.network.graph();
  const auto counted = [&](Sequence steps, const Request& asked) {
    const Job job{graph, std::move(steps), context.seed.stream(Purpose::distance_sources)};
    return std::move(count(context.backend, {&job, 1}, asked).front());
  };

  // Steps are cut first. Sources are cut as well where one step is too long, or for a team.
  const Checkpoints& checkpoints = context.checkpoints;
  const double step_seconds = count_cpu_seconds(graph.nodes(), graph.edges(), request) *
                              (request.sources == 0 ? kThinNetworkMargin : 1);
  const std::size_t stretches =
      std::min<std::size_t>(checkpoints.parts_for(step_seconds * sequence.steps), sequence.steps);
  const std::size_t rounds = checkpoints.parts_for(step_seconds / checkpoints.team.size);
  const Node sources = request.sources != 0 ? request.sources : graph.nodes();
  const auto parts = static_cast<unsigned>(std::min<std::size_t>(rounds, sources / 1024 + 1) *
                                           checkpoints.team.size);
  if (!request.distances || stretches * parts <= 1) {
    request.progress = context.progress;
    return counted(sequence, request);
  }

  std::vector<StepCounts> steps;
  const std::size_t total = stretches * parts;
  const bool on_gpu = context.backend.gpu_for(Work::distances).has_value();
  checkpoints.in_parts(
      fmt::format("counts-{}-{}-{}-{}", on_gpu ? "gpu" : "cpu",
                  sha256(packed(sequence.node_life) + packed(sequence.edge_life)).substr(0, 16),
                  request.sources, parts),
      total,
      [&](std::size_t i) {
        const auto part = static_cast<unsigned>(i % parts);
        Request share = part == 0 ? request
                                  : Request{.distances = true,
                                            .per_node = request.per_node,
                                            .sources = request.sources};
        share.share = {part, parts};
        share.progress = [&, i](double done) {
          context.progress((static_cast<double>(i) + done) / static_cast<double>(total));
        };
        return packed(counted(stretch(sequence, i / parts, stretches), share));
      },
      [&](std::size_t i, std::string_view bytes) {
        auto part = unpacked<std::vector<StepCounts>>(bytes);
        if (i % parts == 0) {
          std::ranges::move(part, std::back_inserter(steps));
          return;
        }
        for (std::size_t s = 0; s < part.size(); ++s)
          add_share(steps[steps.size() - part.size() + s], part[s]);
      });
  if (on_gpu && parts > 1) verify_summed_shares(steps, checkpoints);
  return steps;
}

Observer::Observer(const Values& values, const Outline& outline,
                   std::span<const std::string_view> usual, Request also)
    : metrics_(chosen_metrics(values, outline, usual)), request_(std::move(also)) {
  const auto rests_on = [&](Basis basis) {
    return std::ranges::count(metrics_, basis, &Metric::basis) > 0;
  };
  request_.neighbourhoods |= rests_on(Basis::neighbourhoods) || request_.per_node;
  request_.triangles |= rests_on(Basis::triangles) || request_.neighbourhoods;
  request_.degrees |= rests_on(Basis::degrees);
  request_.components |= rests_on(Basis::components);
  request_.distances |= rests_on(Basis::distances) || request_.per_node;
  weighted_.per_node = request_.per_node && outline.weighted;
  weighted_.global = rests_on(Basis::weighted_distances) || weighted_.per_node;
  weighted_.local = rests_on(Basis::weighted_neighbourhoods) || weighted_.per_node;
  if (values.is("local_form", "bct")) weighted_.local_form = LocalForm::bct;
  if (values.is("local_form", "bct_original")) weighted_.local_form = LocalForm::bct_original;

  if (!values.contains("sources") && !values.contains("error")) return;
  if (values.contains("sources") && values.contains("error"))
    throw InputError("\"sources\" and \"error\" both set the size of the sample; give only one");
  if (request_.per_node)
    throw InputError(
        "\"per_node\" needs every node as a source; leave out \"sources\" and \"error\"");
  if (!request_.distances) return;
  error_ = values.contains("error") ? values.real("error") : 0;
  request_.sources = error_ > 0 ? kFirstSample : static_cast<Node>(values.count("sources"));
}

Cost Observer::cost(const Outline& outline, double steps) const {
  Cost cost{.request = request_, .bytes = 2 * sizeof(Step) * outline.nodes};
  if (error_ > 0) {  // sources usually differ by a tenth, and each doubling starts afresh
    const double needed = 2 * (0.2 / error_) * (0.2 / error_);
    cost.request.sources = static_cast<Node>(std::clamp<double>(needed, kFirstSample, kMaxNodes));
  }
  // Triangles are listed once for all steps.
  const Request each_step{
      .degrees = true, .distances = request_.distances, .sources = cost.request.sources};
  const double counting = count_cpu_seconds(outline.nodes, outline.edges, cost.request) +
                          (steps - 1) * count_cpu_seconds(outline.nodes, outline.edges, each_step);
  const double weighing =
      weighted_.global || weighted_.local
          ? steps * weighted_cpu_seconds(outline.nodes, outline.edges, weighted_)
          : 0;
  cost.add(counting, work_of(request_));
  cost.add(weighing, Work::weighted);
  cost.divisible = (request_.distances ? counting : 0) + (steps > 1 ? weighing : 0);
  if (weighing > counting) {
    cost.advice = "weighted metrics are always exact; \"metrics\" (--metrics) can leave them out";
  } else if (exact_distances() && !request_.per_node) {
    cost.advice =
        "\"sources\" (--sources 1024) or \"error\" (--error 0.01) would estimate distances far "
        "sooner";
  } else if (sampled()) {
    cost.advice = "fewer \"sources\" (--sources) or a larger \"error\" (--error) would shorten it";
  }
  return cost;
}

bool Observer::precise_enough(const StepCounts& counts) const {
  return std::ranges::all_of(metrics_, [&](const Metric* metric) {
    if (metric->basis != Basis::distances || metric->name == "diameter") return true;
    const auto [value, margin] =
        metric->name == "path_length" ? giant_distances(counts) : total_closeness(counts);
    return margin <= error_ * value;
  });
}

// Doubles the sample of each step until it is precise enough, as it is at last when it is whole.
void Observer::refine(const UnitContext& context, const Sequence& sequence,
                      std::vector<StepCounts>& counts) const {
  for (Node sources = 2 * kFirstSample;; sources *= 2) {
    std::vector<Step> vague;
    for (Step step = 0; step < sequence.steps; ++step) {
      if (!precise_enough(counts[step])) vague.push_back(step);
    }
    if (vague.empty()) return;
    std::vector<StepCounts> again =
        count_steps(context, only_steps(sequence, vague), {.distances = true, .sources = sources});
    for (std::size_t i = 0; i < vague.size(); ++i) {
      again[i].degrees = std::move(counts[vague[i]].degrees);
      counts[vague[i]] = std::move(again[i]);
    }
  }
}

std::vector<Observation> Observer::observe(const UnitContext& context,
                                           const Sequence& sequence) const {
  if (sequence.steps == 0) return {};
  std::vector<StepCounts> counts = count_steps(context, sequence, request_);
  if (error_ > 0) refine(context, sequence, counts);
  std::vector<Observation> seen;
  seen.reserve(counts.size());
  for (StepCounts& step : counts)
    seen.push_back({context.network.graph().nodes(), std::move(step)});
  if (weighted_.global || weighted_.local) {
    std::vector<WeightedEfficiency> weighted = weigh_steps(context, sequence, weighted_);
    for (Step step = 0; step < sequence.steps; ++step)
      seen[step].weighted = std::move(weighted[step]);
  }
  return seen;
}

std::vector<std::string> Observer::columns(std::vector<std::string> first) const {
  first.insert(first.begin(), {"nodes", "edges"});
  for (const Metric* metric : metrics_) {
    const std::string name(metric->name);
    first.push_back(name);
    if (!sampled() || metric->basis != Basis::distances) continue;
    first.insert(first.end(), {name + "_low", name + "_high"});
    if (name == "diameter") first.emplace_back("diameter_is");
  }
  return first;
}

Table::Row Observer::row(Table::Row first, const Observation& seen) const {
  first.insert(first.begin(), {whole(seen.counts.nodes), whole(seen.counts.edges)});
  for (const Metric* metric : metrics_) {
    const Reading reading = metric->read(seen);
    first.push_back(reading.value);
    if (!sampled() || metric->basis != Basis::distances) continue;
    first.insert(first.end(), {reading.low, reading.high});
    if (metric->name == "diameter")
      first.emplace_back(giant_sample(seen.counts) != nullptr ? "lower bound" : "exact");
  }
  return first;
}

}  // namespace netfray
