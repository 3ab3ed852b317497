#include "analyses/analysis.hpp"
#include "graph/components.hpp"

namespace netfray {
namespace {

Plot fragments_plot(const Values& /*analysis*/) {
  return {.x = "size", .y = {"count"}, .log = "both", .figures = {Values{{"title", "Fragments"}}}};
}

TableSchema fragments_schema() {
  return {.name = "fragments", .keys = {"size"}, .plot = fragments_plot};
}

Output count_fragments(const UnitContext& unit) {
  std::map<Node, Count> by_size;
  for (const Component& one :
       components_without(unit.host_graph(), false, {}, unit.backend.workers))
    ++by_size[one.graph.nodes];
  Table table{{"size", "count"}};
  for (const auto& [size, count] : by_size) table.rows.push_back({whole(size), whole(count)});
  return {{{fragments_schema(), table}}};
}

}  // namespace

AnalysisKind fragments_analysis() {
  return {.name = "fragments",
          .help = "how many components with links there are of each size",
          .example = "--out results",
          .tables = {fragments_schema()},
          .tasks = [](const Values&, const Preview&) {
            return std::vector<Task>{{.name = "fragments", .run = count_fragments}};
          }};
}

}  // namespace netfray
