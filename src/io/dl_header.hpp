#pragma once

// The phrases of a UCINET DL file, from "DL" up to "DATA:".

#include <optional>
#include <string_view>

#include "io/input.hpp"
#include "netfray/parameters.hpp"

namespace netfray::io {

/// The rows or the columns.
struct DlSide {
  Count size = 0;
  List labels{};
  bool embedded = false;  ///< the labels stand among the data
};

struct DlHeader {
  enum Layout { full, upper_half, lower_half, edge_list, node_list };

  DlSide rows;
  DlSide columns;
  Count matrices = 1;
  Layout layout = full;
  bool diagonal = true;
  bool square = false;         ///< one N gives both sizes
  std::optional<Count> modes;  ///< 1 or 2, where the format's name tells
  std::string_view data;

  bool is_list() const { return layout >= edge_list; }
};

DlHeader read_dl_header(const Input& input);

/// Takes a word off the text, or all that is in quotes. Nothing at the end.
std::optional<std::string_view> take_dl_word(std::string_view& text);

}  // namespace netfray::io
