#pragma once

#include <map>

#include "experiment/plan.hpp"

namespace netfray {

/// Notes on many networks, so that one that holds for several is told once.
class Notes {
 public:
  /// Whether the plan has enough networks for that.
  static bool are_gathered(const Plan& plan);

  void add(const std::string& network, const std::string& note);

  /// Notes that differ only in their numbers are one, and the first stands for all.
  List lines() const;

 private:
  struct Kind {
    std::map<std::string, std::string> by_network{};
    bool alike = true;
  };

  std::map<std::string, Kind> kinds_;  // by the text without its numbers
};

/// What was read: a line for each file, or for many, one on their sizes and one for each note.
List lines_on_reading(const Plan& plan);

}  // namespace netfray
