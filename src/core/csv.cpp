#include "core/csv.hpp"

#include <algorithm>

namespace netfray {

CsvRow::State CsvRow::add(std::string_view line) {
  const auto skip = [&](std::size_t bytes) { line.remove_prefix(std::min(bytes, line.size())); };
  open_ ? cells_.back().push_back('\n') : cells_.clear();
  for (;; skip(1)) {
    if (!open_) {
      const std::string_view plain = line.substr(0, line.find(separator_));
      const std::size_t quote = plain.find('"');
      open_ = quote != std::string_view::npos;
      if (open_ && quote != plain.find_first_not_of(' ')) return open_ = false, State::misquoted;
      cells_.emplace_back(open_ ? "" : plain);
      skip(open_ ? quote + 1 : plain.size());
    }
    while (open_) {
      const std::size_t quote = line.find('"');
      cells_.back() += line.substr(0, quote);
      if (quote == std::string_view::npos) return State::open;
      skip(quote + 1);
      open_ = line.starts_with('"');
      if (open_) cells_.back() += '"';
      skip(open_ ? 1 : line.find_first_not_of(' '));
    }
    if (line.empty() || cells_.size() == most_cells_) return State::whole;
    if (line.front() != separator_) return State::misquoted;
  }
}

}  // namespace netfray
