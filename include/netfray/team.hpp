#pragma once

#include <functional>
#include <string>
#include <vector>

namespace netfray {

/// The processes that run one experiment together, such as the ranks of an MPI job.
struct Team {
  unsigned rank = 0;
  unsigned size = 1;
  unsigned local_rank = 0;  ///< among those on this machine
  unsigned local_size = 1;
  /// Every member calls this with its message, and gets them all, in the order of rank.
  std::function<std::vector<std::string>(std::string)> gather = [](const std::string& own) {
    return std::vector{own};
  };
};

}  // namespace netfray
