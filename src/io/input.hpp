#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "netfray/graph.hpp"

namespace netfray::io {

inline constexpr std::size_t kMaxLineBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxNameBytes = 65'536;
inline constexpr std::size_t kMaxColumns = 1'000'000;
inline constexpr int kMaxNesting = 100;

/// A header may declare this many nodes, and one more for each byte of the file. So a few bytes
/// cannot claim all memory.
inline constexpr std::size_t kMaxUnlistedNodes = 1'000'000;

/// Packed data may unpack to this many times its size, and the allowance more.
inline constexpr std::size_t kMaxPackingRatio = 100;
inline constexpr std::size_t kPackingAllowance = std::size_t{256} << 20;

inline constexpr std::string_view kZipMark = "PK\3\4";
inline constexpr std::string_view kNpyMark = "\x93NUMPY";

/// Whether a zip archive or a NumPy array is refused, or kept as its bytes.
enum class Binary { refused, kept };

/// An offset into an Input's text. Its line is counted only when a message needs it.
using Place = std::size_t;

/// A file's text: unpacked, with no byte-order mark, and with \n for every line end.
class Input {
 public:
  /// The file "-" is standard input. An empty encoding leaves the bytes as they are.
  static Input open(const std::filesystem::path& file, const std::string& encoding = {},
                    Binary binary = Binary::refused);
  Input(std::string name, std::string bytes, Binary binary = Binary::refused);

  /// Stands for a graph held in memory, whose places are the positions of its edges.
  Input() = default;

  const std::string& name() const { return name_; }
  const std::string& sha256() const { return sha256_; }
  std::string_view text() const { return text_; }

  /// Then text() is the bytes of an archive or an array, and a place is an array's row.
  bool is_binary() const {
    return binary_ == Binary::kept && (text_.starts_with(kZipMark) || text_.starts_with(kNpyMark));
  }

  /// Where a part of text() begins.
  Place place(std::string_view part) const { return part.data() - text_.data(); }

  /// "line 12".
  std::string locate(Place place) const;

  /// These throw InputError.
  template <class... Args>
  [[noreturn]] void fail(Place place, fmt::format_string<Args...> cause, Args&&... args) const {
    raise(locate(place), fmt::vformat(cause, fmt::make_format_args(args...)));
  }
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    raise({}, fmt::vformat(cause, fmt::make_format_args(args...)));
  }

  /// A word of text() as a whole number from `min` to `max`; `what` names it in the refusal.
  Count count(std::string_view word, std::string_view what, Count min, Count max) const;

  /// A header's number of nodes, within the limits.
  Node node_count(std::string_view word) const;

 private:
  [[noreturn]] void raise(const std::string& where, const std::string& cause) const;
  void append(std::string_view bytes);
  void prepare(const std::string& encoding);
  void unpack();
  void convert(const std::string& encoding);
  void unify_line_ends();

  std::string name_;
  std::string sha256_;
  std::string text_;
  Place last_line_ = 0;
  Binary binary_ = Binary::refused;
};

}  // namespace netfray::io
