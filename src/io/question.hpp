#pragma once

// What a table leaves open is asked with the options that would settle it. Each is tried before it
// is advised, so that the advice is true.

#include <string>
#include <vector>

#include "io/builder.hpp"

namespace netfray::io {

struct Choice {
  std::string meaning;  ///< completes "give --header yes for ..."
  Values options;
};

/// Thrown by a reader that runs under read_or_ask().
struct Question {
  Place place;
  std::string doubt;
  std::vector<Choice> choices;
};

/// Refuses a Question with each choice's options, and the nodes and edges that they give.
void read_or_ask(Builder& builder, void (*read)(Builder&));

}  // namespace netfray::io
