#include "analyses/scenarios.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "backend/batching.hpp"

namespace netfray {

void Scenarios::run(const UnitContext& context,
                    const std::function<std::string(Count, const UnitContext&)>& make,
                    const std::function<void(Count, std::string_view)>& take) const {
  constexpr Count kMostInPart = 4096;
  if (count == 0) return;
  const Checkpoints& whole = context.checkpoints;
  const GraphHandle& graph = context.network.graph();
  const Count parts = std::min(count, std::max<Count>({whole.parts_for(seconds * count),
                                                       whole.team.size, count / kMostInPart + 1}));
  const auto first_of = [&](Count part) { return count * part / parts; };
  const auto make_part = [&](std::size_t part) {
    const Count first = first_of(part);
    List made(first_of(part + 1) - first);
    std::atomic<Count> done = first;
    side_by_side(
        context.backend, made.size(), graph.nodes() + graph.edges(),
        [&](std::size_t i, const Backend& backend) {
          Checkpoints own{{}, {}, whole.save_every, whole.speed};
          if (whole.folder) own.folder = *whole.folder / fmt::format("{}-{}", key, first + i);
          const auto tell = [&](double share) {
            context.progress((static_cast<double>(done) + share) / static_cast<double>(count));
          };
          made[i] = make(first + i,
                         {context.network, context.seed, backend, own, context.file_stem, tell});
          ++done;
          tell(0);
        });
    return packed(made);
  };
  whole.in_parts(key, parts, make_part, [&](std::size_t part, std::string_view bytes) {
    for (Count i = first_of(part); const std::string& one : unpacked<List>(bytes)) take(i++, one);
  });
}

}  // namespace netfray
