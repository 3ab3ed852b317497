#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "netfray/io.hpp"
#include "support/harness.hpp"

namespace netfray::test {

/// A file's bytes, and how it is read. The options are as in "columns=3,5 keep_ids".
struct Input {
  std::string_view bytes;
  std::string_view options{};
  std::string_view name = "net.txt";
};

inline constexpr std::string_view kLength = "weights=length";

Values options_of(std::string_view words);
Network read(const Input& input);

/// The edges in order, then the isolated nodes: "a-b:1.5 b-c:2 d". An arc is "a>b".
std::string shown(const Network& network);

/// Checks that each input gives this network.
void gives(std::string_view expected, std::initializer_list<Input> inputs);

/// Checks that the input is refused with a message that has the file's name and all these parts.
void refuses(const Input& input, std::initializer_list<std::string_view> parts);

/// Checks that the input's notes have all these parts.
void reports(const Input& input, std::initializer_list<std::string_view> parts);

std::string gzipped(std::string_view bytes);
std::string repeated(std::string_view text, std::size_t times);

}  // namespace netfray::test
