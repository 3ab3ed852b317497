#include "compute/ties.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/sort.hpp"
#include "netfray/graph.hpp"

namespace netfray {
namespace {

// A margin for the rounding of the comparisons themselves.
constexpr double kComparisonError = 0x1p-50;

// Whether two scores might lie on either side of the tolerance, given the sum of their errors.
bool is_close_call(double a, double b, double errors) {
  const double larger = std::max(a, b);
  return errors > 0 && std::abs(std::abs(a - b) - kTieTolerance * larger) <
                           (errors * 1.01 + kComparisonError) * larger;
}

void make_exact(RoughScore& score) {
  if (score.error > 0) score = {score.exact()};
}

}  // namespace

void level_ties(std::span<double> scores, const Workers& workers) {
  struct Entry {
    double score;
    Count item;
  };
  std::vector<Entry> entries(scores.size());
  for (Count i = 0; i < scores.size(); ++i) entries[i] = {scores[i], i};
  sort_by_key(entries, [](Entry entry) { return std::bit_cast<Count>(entry.score); }, workers);
  double level = 0;
  for (const auto [score, item] : entries) {
    if (score > level * (1 + kTieTolerance)) level = score;
    scores[item] = level;
  }
}

bool level_leading_ties(std::vector<double>& scores, double error, std::size_t few,
                        bool all_given) {
  std::size_t end = 0;
  for (std::size_t first = 0; first < std::min(few, scores.size()); first = end) {
    end = first + 1;
    while (end < scores.size() && scores[first] <= scores[end] * (1 + kTieTolerance)) ++end;
    const double level = scores[end - 1];
    if (end - first > 1 && is_close_call(scores[first], level, 2 * error)) return false;
    if (end == scores.size() ? !all_given
                             : level <= scores[end] * (1 + kTieTolerance) ||
                                   is_close_call(level, scores[end], 2 * error))
      return false;
    std::fill(&scores[first], &scores[end - 1], level);
  }
  scores.resize(end);
  return true;
}

const double& TieLevels::operator()(RoughScore score) {
  widest_error_ = std::max(widest_error_, score.error);
  if (widest_error_ > 0) {
    const double reach = 2 * kTieTolerance + 4 * widest_error_;
    const auto end = levels_.upper_bound(score.value * (1 + reach));
    for (auto near = levels_.lower_bound(score.value * (1 - reach)); near != end; ++near) {
      if (!is_close_call(score.value, *near, score.error + near->score.error)) continue;
      make_exact(score);
      make_exact(near->score);
    }
  }
  auto level = levels_.lower_bound(score.value * (1 - kTieTolerance));
  if (level == levels_.end() || *level > score.value * (1 + kTieTolerance))
    level = levels_.insert(level, {std::move(score)});
  return level->score.value;
}

}  // namespace netfray
