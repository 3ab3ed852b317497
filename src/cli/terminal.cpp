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
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

std::string aligned(const Table& table) {
  std::vector<std::vector<std::string>> lines{table.columns};
  for (const Table::Row& row : table.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Cell& cell : row) {
      const auto* real = std::get_if<double>(&cell);
      line.push_back(real != nullptr  ? fmt::format("{:.10g}", *real)
                     : cell == Cell() ? "-"
                                      : harmless(to_text(cell)));
    }
  }
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i)
      widths[i] = std::max(widths[i], line[i].size() + 2);
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) text += fmt::format("{:{}}", line[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace netfray::cli
