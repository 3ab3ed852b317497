#include "compute/ties.hpp"

#include <algorithm>
#include <functional>

#include "orders/support.hpp"

namespace netfray::test {
namespace {

// Scores in a few heaps, each about as wide as the tolerance, so that close calls are common.
std::vector<double> crowded_scores(Count count, Draws& draws) {
  std::vector<double> scores(count);
  for (double& score : scores) {
    const double offset = draws.below(2) == 0 ? 0 : draws.below(300) * kTieTolerance / 100;
    score = draws.below(6) * (1 + offset);
  }
  return scores;
}

double blurred(double score, double error, Draws& draws) {
  return score * (1 + error * (draws.below(199) / 100.0 - 0.99));
}

}  // namespace

TEST_CASE("rough scores tie and rank as their exact values do") {
  Draws draws({21});
  for (unsigned round = 0; round < 300; ++round) {
    TieLevels exact;
    TieLevels rough;
    std::vector<std::pair<const double*, const double*>> levels;
    for (const double score : crowded_scores(20, draws)) {
      const double error = draws.below(4) * draws.below(4) * kTieTolerance / 4;
      levels.emplace_back(&exact({score}),
                          &rough({blurred(score, error, draws), error, [=] { return score; }}));
    }
    Count wrong = 0;
    for (const auto& [a, rough_a] : levels) {
      for (const auto& [b, rough_b] : levels)
        wrong += (*a <=> *b) == (*rough_a <=> *rough_b) ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a clear tie or a clear gap needs no exact value") {
  TieLevels level;
  unsigned asked = 0;
  const auto rough = [&](double score) {
    return level({score, kTieTolerance / 10, [&asked, score] { return ++asked, score; }});
  };
  CHECK(rough(5) == 5);
  CHECK(rough(5 * (1 + kTieTolerance / 2)) == 5);
  CHECK(rough(5 * (1 - 2 * kTieTolerance)) < 5);
  CHECK(asked == 0);
  rough(5 * (1 + kTieTolerance));
  CHECK(asked == 2);
}

TEST_CASE("leading ties are those of the exact scores, or are refused") {
  Draws draws({22});
  constexpr unsigned kRounds = 3000;
  unsigned refused = 0;
  for (unsigned round = 0; round < kRounds; ++round) {
    const double error = (1 + draws.below(3)) * kTieTolerance / 10;
    std::vector<double> exact = crowded_scores(12, draws);
    std::vector<std::pair<double, Count>> rough;
    rough.reserve(exact.size());
    for (Count i = 0; i < exact.size(); ++i) rough.emplace_back(blurred(exact[i], error, draws), i);
    std::ranges::sort(rough, std::greater());
    level_ties(exact, Workers(1));

    const Count few = 1 + draws.below(4);
    std::vector<double> leading(few + draws.below(13 - few));
    for (Count i = 0; i < leading.size(); ++i) leading[i] = rough[i].first;
    if (!level_leading_ties(leading, error, few, leading.size() == exact.size())) {
      ++refused;
      continue;
    }
    REQUIRE(leading.size() >= few);
    Count wrong = 0;
    for (Count i = 0; i < leading.size(); ++i) {
      const double level = exact[rough[i].second];
      wrong += std::abs(leading[i] - level) <= error * level ? 0 : 1;
      for (Count j = i; j < exact.size(); ++j) {
        const double other = j < leading.size() ? leading[j] : -1;
        wrong += (leading[i] <=> other) == (level <=> exact[rough[j].second]) ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
  }
  CHECK(refused > kRounds / 10);
  CHECK(refused < kRounds * 9 / 10);
}

}  // namespace netfray::test
