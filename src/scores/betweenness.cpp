#include "netfray/betweenness.hpp"

#include "netfray/scores.hpp"

namespace netfray {
namespace {

Node sampled_sources(const Values& values) {
  return values.contains("betweenness_sources") ? values.count("betweenness_sources") : 0;
}

}  // namespace

Score betweenness_score() {
  return {.name = "betweenness",
          .help = "betweenness",
          .citation =
              {"Betweenness",
               "U. Brandes, J. Math. Sociol. 25, 163 (2001). doi:10.1080/0022250X.2001.9990249"},
          .takes_links = true,
          .parameters = {count_key(
              "betweenness_sources",
              "estimate betweenness from this many sampled sources; exact without it",
              {.min = 1, .max = kMaxNodes})},
          .work = Work::betweenness,
          .advice = "--betweenness-sources 256 would estimate betweenness far sooner",
          .seconds =
              [](const Values& values, const Outline& outline) {
                return betweenness_cpu_seconds(
                    outline, {values.is("remove", "links"), sampled_sources(values)});
              },
          .compute =
              [](const ScoreCall& call) {
                return betweenness(call.backend, call.graph,
                                   {call.links, sampled_sources(call.values), call.sample},
                                   call.journal);
              }};
}

}  // namespace netfray
