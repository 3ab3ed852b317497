#include "io/dot_tokens.hpp"

#include <utility>

#include "io/words.hpp"

namespace netfray::io {

bool DotToken::is_keyword(std::string_view keyword) const {
  return kind == word && text.size() == keyword.size() && lowercase(text) == keyword;
}

bool DotToken::is_name() const {
  for (const std::string_view keyword :
       {"node", "edge", "graph", "digraph", "subgraph", "strict"}) {
    if (is_keyword(keyword)) return false;
  }
  return kind == word || kind == quoted || kind == html;
}

DotToken DotTokens::take() {
  skip_blanks();
  return std::exchange(next_, scan());
}

bool DotTokens::take(std::string_view sign) {
  if (!next_.is(sign)) return false;
  take();
  return true;
}

void DotTokens::skip_blanks() {
  while (at_ < text_.size()) {
    const std::string_view rest = text_.substr(at_);
    if (is_space(rest[0])) {
      ++at_;
    } else if (rest[0] == '#' || rest.starts_with("//")) {
      at_ += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*") && has(rest.substr(2), "*/")) {
      at_ += rest.find("*/", 2) + 2;
    } else {
      return;
    }
  }
}

DotToken DotTokens::cut(DotToken::Kind kind, std::size_t size) {
  at_ += size;
  return {kind, text_.substr(at_ - size, size), at_ - size};
}

DotToken DotTokens::scan() {
  const std::string_view rest = text_.substr(at_);
  if (rest.empty()) return cut(DotToken::end, 0);
  if (rest[0] == '"') return scan_quoted();
  if (rest[0] == '<') return scan_html();
  if (rest.starts_with("--") || rest.starts_with("->")) return cut(DotToken::mark, 2);
  if (has("{}[];,=:", rest.substr(0, 1))) return cut(DotToken::mark, 1);

  const auto is_letter = [](unsigned char c) {
    return c >= 128 || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  const auto goes_on = [&](char c) { return is_letter(c) || is_digit(c) || c == '.'; };
  const std::string_view word(rest.begin(),
                              std::find_if_not(rest.begin() + 1, rest.end(), goes_on));
  // Graphviz would cut 2a or a.1 in two, which their author hardly meant.
  const bool sound = is_letter(word[0]) ? !has(word, ".")
                                        : word[0] != '+' && std::ranges::none_of(word, is_letter) &&
                                              parse_number(word);
  return cut(sound ? DotToken::word : DotToken::broken, word.size());
}

// Only \" is an escape. A backslash joins two lines, and + two strings.
DotToken DotTokens::scan_quoted() {
  const Place start = at_;
  std::string& text = unquoted_.emplace_back();
  while (++at_ < text_.size()) {
    const std::string_view pair = text_.substr(at_, 2);
    if (pair == "\\\"" || pair == "\\\n" || pair == "\\\\") {
      text += pair[1] == '"' ? "\"" : pair[1] == '\n' ? "" : pair;
      ++at_;
    } else if (pair[0] != '"') {
      text += pair[0];
    } else {
      ++at_, skip_blanks();
      if (!text_.substr(at_).starts_with('+')) return {DotToken::quoted, text, start};
      ++at_, skip_blanks();
      if (!text_.substr(at_).starts_with('"')) break;
    }
  }
  return {DotToken::broken, text_.substr(start, at_ - start), start};
}

DotToken DotTokens::scan_html() {
  Count open = 0;
  for (Place end = at_; end < text_.size(); ++end) {
    if (text_[end] == '<') ++open;
    if (text_[end] != '>' || --open > 0) continue;
    const DotToken whole = cut(DotToken::html, end + 1 - at_);
    return {whole.kind, whole.text.substr(1, whole.text.size() - 2), whole.place};
  }
  return cut(DotToken::broken, text_.size() - at_);
}

}  // namespace netfray::io
