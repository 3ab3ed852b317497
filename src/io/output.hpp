#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/files.hpp"
#include "netfray/network.hpp"

namespace netfray::io {

/// Stands in the output for a node's name.
struct NameOf {
  Node node;
};

/// Writes piece by piece, so that memory does not grow with the number of edges.
class TextOutput {
 public:
  explicit TextOutput(const std::filesystem::path& file) : file_(file) {}

  void spell_names(const Network& network, std::string (*spell)(std::string_view)) {
    for (const std::string& name : network.names) names_.push_back(spell(name));
  }
  template <class... Parts>
  void put(const Parts&... parts) {
    (add(parts), ...);
    if (buffer_.size() >= 1 << 20) flush();
  }
  void commit() {
    flush();
    file_.commit();
  }

 private:
  void add(std::string_view text) { buffer_.append(text); }
  void add(Count number) {
    const fmt::format_int digits(number);
    add({digits.data(), digits.size()});
  }
  void add(NameOf name) { names_.empty() ? add(Count{name.node}) : add(names_[name.node]); }
  void add(double number) { fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}"), number); }
  void flush() {
    file_.write({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

  AtomicFile file_;
  List names_;
  fmt::memory_buffer buffer_;
};

// The formats that declare each node, and then each edge.
void write_gexf(const Network& network, TextOutput& out);
void write_graphml(const Network& network, TextOutput& out);
void write_node_link(const Network& network, TextOutput& out);

}  // namespace netfray::io
