#include "core/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

using Wide = __uint128_t;

constexpr std::size_t kPlaces = 24;
constexpr Wide kOne = Wide{1'000'000'000'000} * 1'000'000'000'000;
constexpr std::size_t kMostSteps = 1'000'000;

}  // namespace

Decimal Decimal::of(double value) {
  std::array<char, 400> digits{};
  std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::fixed);
  std::string text = digits.data();
  const std::size_t point = std::min(text.find('.'), text.size());
  text.erase(point, 1).resize(point + kPlaces, '0');
  Decimal decimal;
  for (const char digit : text) decimal.units = 10 * decimal.units + (digit - '0');
  return decimal;
}

double Decimal::value() const { return *parse_number(fmt::format("{}e-{}", units, kPlaces)); }

std::uint64_t Decimal::times(std::uint64_t items) const {
  return static_cast<std::uint64_t>((units * items + kOne / 2) / kOne);
}

std::vector<Decimal> read_steps(const Values& values, std::string_view key, double most,
                                bool whole) {
  const auto read = [&](std::string_view text) {
    const std::optional<double> number = parse_number(text);
    if (!number || *number < 0 || *number > most || (whole && *number != std::floor(*number))) {
      refuse("\"{}\" holds {}, but takes {} from 0 to {}", key, in_quotes(text),
             whole ? "whole numbers" : "numbers", most);
    }
    return Decimal::of(*number);
  };

  std::vector<Decimal> steps;
  for (const std::string_view item : values.list(key)) {
    const std::size_t first = item.find(':');
    const std::size_t last = item.rfind(':');
    if (first == last) {
      steps.push_back(read(item));
      continue;
    }
    const Wide from = read(item.substr(0, first)).units;
    const Wide to = read(item.substr(first + 1, last - first - 1)).units;
    const Wide step = read(item.substr(last + 1)).units;
    if (step == 0 || to < from) {
      refuse("\"{}\" holds the range {}, but a range from:to:step must rise, by a step above 0",
             key, in_quotes(item));
    }
    if (steps.size() + (to - from) / step > kMostSteps)
      refuse("\"{}\" has more than the limit of {} steps", key, kMostSteps);
    for (Wide units = from; units <= to; units += step) steps.push_back({units});
  }
  std::ranges::sort(steps);
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  return steps;
}

}  // namespace netfray
