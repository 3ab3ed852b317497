#include "support.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "io/words.hpp"

namespace netfray::test {

Values options_of(std::string_view words) {
  Values options;
  for (auto word = io::take_word(words); !word.empty(); word = io::take_word(words)) {
    const std::size_t mark = word.find('=');
    if (word == "no_directed") {
      options["directed"] = false;
      continue;
    }
    Value& value = options[std::string(word.substr(0, mark))] = true;
    if (mark != std::string_view::npos) value = std::string(word.substr(mark + 1));
  }
  return options;
}

Network read(const Input& input) {
  const Scratch scratch;
  return read_network(scratch.write(input.name, input.bytes), options_of(input.options));
}

std::string shown(const Network& network) {
  const Graph& graph = network.graph;
  std::string text;
  for (Count e = 0; e < graph.edges.size(); ++e) {
    text += fmt::format(" {}{}{}", network.name(graph.edges[e].u), graph.directed ? '>' : '-',
                        network.name(graph.edges[e].v));
    if (!graph.weights.empty()) text += fmt::format(":{}", graph.weights[e]);
  }
  const std::vector<Node> degree = degrees(graph);
  for (Node v = 0; v < graph.nodes; ++v) {
    if (degree[v] == 0) text += " " + network.name(v);
  }
  return text.substr(1);
}

void gives(std::string_view expected, std::initializer_list<Input> inputs) {
  for (const Input& input : inputs) {
    INFO(std::string(input.bytes.substr(0, 500)));
    std::string found;
    const std::string message = refusal([&] { found = shown(read(input)); });
    CHECK_EQ(found + message, std::string(expected));
  }
}

void refuses(const Input& input, std::initializer_list<std::string_view> parts) {
  const std::string message = refusal([&] { read(input); });
  INFO(std::string(input.bytes.substr(0, 500)), "\n", message);
  CHECK(contains(message, input.name));
  for (const std::string_view part : parts)
    CHECK_MESSAGE(contains(message, part), std::string(part));
}

void reports(const Input& input, std::initializer_list<std::string_view> parts) {
  std::string notes;
  for (const std::string& note : read(input).notes) notes += note + "\n";
  INFO(notes);
  for (const std::string_view part : parts) CHECK_MESSAGE(contains(notes, part), std::string(part));
}

std::string gzipped(std::string_view bytes) {
  z_stream stream{};
  REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), 0);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace netfray::test
