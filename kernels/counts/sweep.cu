// What sweeps count.

#include "kernels/counts/sweep.cuh"

namespace netfray::gpu {
namespace {

struct PairTally : IdleTally {
  Count* pairs;
  SourceLeaves<kLanes>* source_leaves;
  Node current = 0;
  Node slot = 0;
  PairCounts counts{};

  __device__ void seed(Node batch, unsigned bit, Node leaves) const {
    source_leaves[batch].record(bit, leaves);
  }
  __device__ void begin_batch(const Sweep& sweep, Node batch) {
    if (sweep.batches[batch].slot != slot) end_level(sweep);
    current = batch;
    slot = sweep.batches[batch].slot;
  }
  __device__ void add(Node /*v*/, Node leaves, Bits arrived) {
    counts.add(arrived, leaves, source_leaves[current], threadIdx.x % kLanes);
  }
  __device__ void end_level(const Sweep& sweep) { counts.end_all(pairs + slot + sweep.level); }
};

// Counts each source's finds in shared memory, and adds them to its sums as it leaves the batch.
struct SourceTally : IdleTally {
  SourceSums* sums;

  __device__ static Node& found(unsigned source) {
    __shared__ Node counters[kSweepSources];
    return counters[source];
  }
  __device__ static void begin_batch(const Sweep& sweep, Node batch) {
    const Node sources = sweep.batches[batch].sources;
    for (Node source = threadIdx.x; source < sources; source += kBlock) found(source) = 0;
    __syncthreads();
  }
  __device__ static void add(Node /*v*/, Node /*leaves*/, Bits arrived) {
    each_set_bit(arrived,
                 [](unsigned bit) { atomicAdd(&found(source_at(threadIdx.x % kLanes, bit)), 1); });
  }
  __device__ void end_batch(const Sweep& sweep, Node number) const {
    __syncthreads();
    const SourceBatch batch = sweep.batches[number];
    for (Node source = threadIdx.x; source < batch.sources; source += kBlock) {
      const Node count = found(source);
      if (count == 0) continue;
      SourceSums& own = sums[batch.slot + batch.first_source + source];
      atomic_add(&own.closeness, Wide{fixed_inverse(sweep.level)} * count);
      atomic_add(&own.distances, Count{sweep.level} * count);
      own.eccentricity = sweep.level;  // all that write in one launch write the same
    }
  }
};

}  // namespace

void search_sweeping(LayoutView graph, std::span<const SourceRange> ranges, SearchSums results,
                     const CountContext& context) {
  for (const SweepPlan& plan : plan_sweeps(ranges, context.limits)) {
    if (results.pairs != nullptr) {
      const auto source_leaves = Buffer<SourceLeaves<kLanes>>::zeros(plan.batches.size());
      run_sweep(graph, plan, PairTally{{}, results.pairs, source_leaves.data()}, context);
    } else {
      run_sweep(graph, plan, SourceTally{{}, results.sums}, context);
    }
    context.searched(plan.pairs);
  }
}

}  // namespace netfray::gpu
