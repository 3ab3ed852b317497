#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace netfray::io {

struct DotToken {
  enum Kind { end, mark, word, quoted, html, broken };

  Kind kind;
  std::string_view text;  ///< without its quotes; lives as long as the DotTokens
  Place place;

  bool is(std::string_view sign) const { return kind == mark && text == sign; }
  bool is_keyword(std::string_view keyword) const;
  bool is_name() const;
};

/// Cuts Graphviz's DOT language into tokens. What it cannot is a broken token.
class DotTokens {
 public:
  explicit DotTokens(std::string_view text) : text_(text) { take(); }

  const DotToken& next() const { return next_; }
  DotToken take();
  /// Takes the next token if it is this mark.
  bool take(std::string_view sign);

 private:
  void skip_blanks();
  DotToken cut(DotToken::Kind kind, std::size_t size);
  DotToken scan();
  DotToken scan_quoted();
  DotToken scan_html();

  std::string_view text_;
  Place at_ = 0;
  DotToken next_{};
  std::deque<std::string> unquoted_;
};

}  // namespace netfray::io
