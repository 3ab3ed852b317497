#pragma once

#include <functional>
#include <string>

namespace netfray {

/// What a caller may lend to long work, to watch it and to take it up again after a stop.
struct Journal {
  using Make = std::function<std::string()>;

  /// Called now and then, from any thread, with the rough fraction that is done.
  std::function<void(double)> progress = [](double) {};

  /// The work is a fixed series of entries. Gives make(), or what an earlier run of the same work
  /// got at this place in the series.
  std::function<std::string(const Make&)> entry = [](const Make& make) { return make(); };
};

/// For showing progress: "40 s", "12 min", "3.5 h" or "20 days".
std::string duration_text(double seconds);

}  // namespace netfray
