// Cuts the jobs into groups that are loaded together, and their steps into chunks.

#include "compute/invariants.hpp"
#include "kernels/counts/search.cuh"
#include "kernels/counts/steps.cuh"

namespace netfray::gpu {
namespace {

// Enough for a node or an edge of a chunk, at every stage and with any request.
constexpr Count kBytesPerItem = 512;

Count items_of(const Job& job) { return job.graph.nodes() + job.graph.edges() + 1; }

// Weighs a step by the pairs that it may have to search.
class Progress {
 public:
  Progress(std::span<const Job> jobs, const Request& request) : request_(request) {
    for (const Job& job : jobs) total_ += weight(job.graph.nodes()) * job.sequence.steps;
  }

  void begin_chunk(std::span<const View> views) {
    chunk_end_ = done_ = finished_;
    for (const View& view : views) chunk_end_ += weight(view.graph.nodes);
  }
  void add(double pairs) { report(std::min(done_ + pairs * request_.share.parts, chunk_end_)); }
  void end_chunk() { report(finished_ = chunk_end_); }

 private:
  double weight(Node nodes) const {
    const Node sources = request_.sources != 0 ? std::min(request_.sources, nodes) : nodes;
    const double searches = request_.per_node ? 2 : 1;
    return 1 + (request_.distances ? searches * sources : 1) * nodes;
  }
  void report(double done) {
    done_ = done;
    if (request_.progress) request_.progress(std::min(done / total_, 1.0));
  }

  const Request& request_;
  double total_ = 0;
  double done_ = 0;
  double finished_ = 0;
  double chunk_end_ = 0;
};

void measure_locally(Chunk& chunk, const Request& request, const CountContext& context) {
  const Triangles triangles = request.triangles
                                  ? find_triangles(chunk.graph, request.neighbourhoods, context)
                                  : Triangles{};
  measure_degrees(chunk, triangles);
  if (!request.per_node) return;
  store_per_node(chunk, &NodeCounts::degree, chunk.graph.degree);
  store_per_node(chunk, &NodeCounts::triangles, triangles.count);
  store_per_node(chunk, &NodeCounts::neighbour_closeness, triangles.closeness);
}

std::vector<StepCounts> measure(Chunk chunk, const Request& request, const CountContext& context) {
  if (request.degrees) measure_locally(chunk, request, context);
  context.workers.throw_if_stopped();
  if (request.components) measure_paths(chunk, request, context);
  if (!request.components) chunk.device_totals.download_later(chunk.totals);
  wait_for_downloads();
  for (std::size_t i = 0; i < chunk.views.size(); ++i) {
    const ViewTotals& totals = chunk.totals[i];
    StepCounts& step = chunk.counts[i];
    step.nodes = totals.nodes;
    step.edges = totals.edges;
    step.components = totals.components;
    step.giant_nodes = totals.giant_nodes();
    if (totals.components > 0)
      step.giant_first_node = totals.giant_root() - chunk.views[i].first_node;
    verify_counts(step, request, totals.joined_pairs);
  }
  return std::move(chunk.counts);
}

// Appends to each job's results the counts of the steps that it lacks.
void count_group(std::span<const Job> jobs, const Request& request, const CountContext& context,
                 Progress& progress, std::span<std::vector<StepCounts>> results) {
  const DeviceJobs loaded = load_jobs(jobs, request.triangles);
  std::vector<View> views;
  std::vector<std::size_t> owners;
  Node nodes = 0;
  Count edges = 0;
  const auto flush = [&] {
    if (views.empty()) return;
    context.workers.throw_if_stopped();
    progress.begin_chunk(views);
    auto counts = measure(cut_chunk(std::exchange(views, {})), request, context);
    for (std::size_t i = 0; i < counts.size(); ++i)
      results[owners[i]].push_back(std::move(counts[i]));
    progress.end_chunk();
    owners.clear();
    edges = nodes = 0;
  };
  for (std::size_t j = 0; j < jobs.size(); ++j) {
    const DeviceJob& job = loaded.jobs[j];
    for (Step step = results[j].size(); step < jobs[j].sequence.steps; ++step) {
      if (nodes + edges + views.size() + items_of(jobs[j]) > context.limits.chunk_items) flush();
      views.push_back({job, step, nodes, edges});
      owners.push_back(j);
      nodes += job.graph.nodes;
      edges += job.graph.edges;
    }
  }
  flush();
}

}  // namespace

std::vector<std::vector<StepCounts>> count(int device, const Workers& workers,
                                           std::span<const Job> jobs, const Request& request,
                                           const Limits& limits) {
  Progress progress(jobs, request);
  CountContext context{workers, limits, request.share, [&](double pairs) { progress.add(pairs); }};
  std::vector<std::vector<StepCounts>> results(jobs.size());
  std::size_t begin = 0;
  on_device(device, [&] {  // another attempt goes on from the chunk that failed
    const Count most = context.limits.chunk_items =
        std::min(limits.chunk_items, usable_memory() / kBytesPerItem);
    for (std::size_t end = begin; begin < jobs.size(); begin = end) {
      workers.throw_if_stopped();
      Count items = items_of(jobs[end++]);
      while (end < jobs.size() && (items += items_of(jobs[end])) <= most) ++end;
      count_group(jobs.subspan(begin, end - begin), request, context, progress,
                  std::span(results).subspan(begin));
    }
  });
  return results;
}

// The greatest of the stages' needs, each in bytes for a node and for an edge, and the graph.
Count count_memory(Node nodes, Count edges, const Request& request) {
  const auto bytes = [&](Count node, Count edge) { return node * nodes + edge * edges; };
  Count most = bytes(40, 21);  // turning edges by degree; or a chunk, its triangles and components
  if (request.distances) {
    const Count per_node = request.per_node ? 1 : 0;  // its search keeps the chunk's edges
    const Count sources = request.sources != 0 ? std::min(request.sources, nodes) : nodes;
    const Count search = bytes(kSweepBytes + 70 + 40 * per_node, 13 + 8 * per_node) + 80 * sources;
    most = std::max({most, bytes(120, 21), search});
  }
  // A hub's neighbourhood may be nearly the whole graph.
  if (request.neighbourhoods) most = std::max(most, bytes(kSweepBytes + 210, 36));
  return bytes(8, 4) + most + (Count{1} << 20);
}

}  // namespace netfray::gpu
