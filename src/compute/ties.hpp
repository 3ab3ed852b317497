#pragma once

#include <functional>
#include <set>
#include <span>
#include <vector>

#include "netfray/workers.hpp"

namespace netfray {

/// Sums that are equal on paper differ in their last bits when their terms do. Scores this close,
/// relative to their size, are one score; rounding errors are about a thousand times smaller.
inline constexpr double kTieTolerance = 1e-12;

/// Makes tied scores equal. None may be negative.
void level_ties(std::span<double> scores, const Workers& workers);

/// The same for the highest scores of a list, given in falling order and only to a relative
/// `error`. Keeps the first `few` and those tied with them. False if the exact scores might tie
/// otherwise, or if the ties may go on among scores that are not given.
bool level_leading_ties(std::vector<double>& scores, double error, std::size_t few, bool all_given);

/// A score that is known to a relative `error`, and exactly at some cost.
struct RoughScore {
  double value;
  double error = 0;
  std::function<double()> exact{};
};

/// Levels scores that come one at a time. They tie and rank as their exact values would, which are
/// asked for only where the errors leave that in doubt.
class TieLevels {
 public:
  /// An earlier score that ties with this one, or else this one. A level may later be made exact,
  /// but keeps its place among the others.
  const double& operator()(RoughScore score);

 private:
  struct Level {
    mutable RoughScore score;
    operator double() const { return score.value; }
  };

  std::set<Level, std::less<>> levels_;
  double widest_error_ = 0;
};

}  // namespace netfray
