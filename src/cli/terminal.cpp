#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <utility>

#include "netfray/journal.hpp"

namespace netfray::cli {
namespace {

bool progress_shown = false;

void erase_progress() {
  if (std::exchange(progress_shown, false)) std::fputs("\r\x1b[K", stderr);
}

// A name from a file must not steer the terminal.
std::string harmless(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; },
      '?');
  return shown;
}

std::string cell_text(const Cell& cell) {
  if (const auto* real = std::get_if<double>(&cell)) return fmt::format("{:.10g}", *real);
  return cell == Cell() ? "-" : harmless(to_text(cell));
}

void write_aligned(const TableStream& table, const std::function<void(std::string_view)>& write) {
  const Table header{.rows = {{table.columns.begin(), table.columns.end()}}};
  std::vector<std::size_t> widths(table.columns.size());
  const auto widen = [&](const Table& part) {
    for (const Table::Row& row : part.rows) {
      for (std::size_t i = 0; i + 1 < row.size(); ++i)
        widths[i] = std::max(widths[i], cell_text(row[i]).size() + 2);
    }
  };
  const auto show = [&](const Table& part) {
    for (const Table::Row& row : part.rows) {
      std::string line;
      for (std::size_t i = 0; i < row.size(); ++i)
        line += fmt::format("{:{}}", cell_text(row[i]), widths[i]);
      write(line + '\n');
    }
  };
  widen(header);
  table.for_each_part(widen);
  show(header);
  table.for_each_part(show);
}

// The items of an array of the outermost object, each after a line end.
std::string nested_items(const Table& part) {
  const std::string text = indented(Json::array({json_of(part)}));
  constexpr std::string_view kOpening = "[\n  [";
  constexpr std::string_view kClosing = "\n  ]\n]\n";
  return text.substr(kOpening.size(), text.size() - kOpening.size() - kClosing.size());
}

}  // namespace

void tell(std::string_view message) {
  erase_progress();
  std::fputs(fmt::format("netfray: {}\n", harmless(message)).c_str(), stderr);
}

void show_progress(double done) {
  static const auto start = std::chrono::steady_clock::now();
  static double last = 0;
  const double spent =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (done >= 1) erase_progress();
  if (done <= 0 || done >= 1 || spent - last < 0.2 || isatty(STDERR_FILENO) == 0) return;
  last = spent;
  fmt::print(stderr, "\r{:3.0f}% done in {}, about {} remaining\x1b[K", 100 * done,
             duration_text(spent), duration_text(spent * (1 - done) / done));
  progress_shown = true;
}

void print(std::string_view text) {
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno != EPIPE)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

std::string aligned(const Table& table) {
  std::string text;
  write_aligned(stream_of(table), [&](std::string_view line) { text += line; });
  return text;
}

void print_aligned(const TableStream& table) { write_aligned(table, print); }

void print_json(const Json& object, const std::map<std::string, TableStream, std::less<>>& tables) {
  const std::string opening = indented(object);
  print(opening.substr(0, opening.rfind("\n}")));
  for (const auto& [name, table] : tables) {
    print(fmt::format(",\n  \"{}\": [", name));
    bool first = true;
    table.for_each_part([&](const Table& part) {
      if (!part.rows.empty()) print((std::exchange(first, false) ? "" : ",") + nested_items(part));
    });
    print(first ? "]" : "\n  ]");
  }
  print("\n}\n");
}

}  // namespace netfray::cli
