// Any bytes must give a sound network or order, or an InputError. Their length picks the options.
// Targets: table gml graphml pajek matrix_market metis tntp order
// Targets: gexf json dimacs dl dot npy npz xlsx

#include <zlib.h>

#include <array>
#include <string>

#include "core/text.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"
#include "netfray/io.hpp"
#include "reading.hpp"

namespace netfray::fuzz {
namespace {

// With no format given, the way to a table also leads through telling the format.
Values table_options(std::size_t size) {
  static const std::array<Values, 13> options{{
      {{"format", "matrix"}},
      {{"format", "edge_list"}},
      {{"columns", "3,1"}},
      {{"header", "yes"}},
      {{"comments", "no"}},
      {{"skip_lines", 1.0}},
      {{"weight_column", "3"}, {"weights", "length"}},
  }};
  return options[size % options.size()];
}

bool gives_sound_network(const io::Input& input, Values options, std::size_t size) {
  if (size % 3 > 0) options["weights"] = size % 3 == 1 ? "length" : "strength";
  if (size % 2 == 1) options["duplicates"] = "sum";
  if (size % 5 < 2) options["directed"] = size % 5 == 0;
  if (size % 17 == 1) options["negative"] = "absolute";
  if (size % 7 == 1) options["keep_ids"] = true;
  if (size % 11 == 1) options["bipartite"] = true;
  return is_sound(io::read_input(input, resolve(read_parameters(), options)));
}

bool gives_sound_order(const io::Input& input, bool links) {
  static const Network network = make_network({"1", "2", "a b", "#c", "node", "=d"},
                                              {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {0, 5}}, {});
  const std::vector<Count> order = io::read_order(input, network, links);
  const std::set<Count> distinct(order.begin(), order.end());
  const Count items = links ? network.graph.edges.size() : network.graph.nodes;
  return distinct.size() == order.size() && distinct.lower_bound(items) == distinct.end();
}

// A header may declare a million nodes, and such inputs would take all the time.
bool is_slow(std::string_view text) {
  while (!text.empty()) {
    const double number = parse_number(io::take_word(text)).value_or(0);
    if (number > 5000 && number < 1.1 * io::kMaxUnlistedNodes) return true;
  }
  return false;
}

// A changed archive would only fail its checksums. So an input may also be the members themselves:
// each a line with its name, then its bytes, up to a form feed.
std::string zipped(std::string_view members) {
  const auto bytes_of = [](std::size_t value, int size) {
    std::string bytes;
    for (; size > 0; --size, value >>= 8) bytes += static_cast<char>(value);
    return bytes;
  };
  std::string files;
  std::string directory;
  std::size_t count = 0;
  for (; !members.empty(); ++count) {
    const std::string_view name = io::take_line(members);
    const std::string_view bytes = members.substr(0, members.find('\f'));
    members.remove_prefix(std::min(bytes.size() + 1, members.size()));
    const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    const std::string stored = bytes_of(20, 10) + bytes_of(sum, 4) + bytes_of(bytes.size(), 4) +
                               bytes_of(bytes.size(), 4) + bytes_of(name.size(), 4);
    directory += fmt::format("PK\1\2{}{}{}{}{}", bytes_of(20, 2), stored, bytes_of(0, 10),
                             bytes_of(files.size(), 4), name);
    files += fmt::format("PK\3\4{}{}{}", stored, name, bytes);
  }
  return files + directory + "PK\5\6" + bytes_of(0, 4) + bytes_of(count, 2) + bytes_of(count, 2) +
         bytes_of(directory.size(), 4) + bytes_of(files.size(), 6);
}

bool passes(const std::string& target, const std::string& bytes) {
  const std::size_t size = bytes.size();
  const bool pack = io::is_one_of(target, {"npz", "xlsx"}) && !bytes.starts_with(io::kZipMark);
  try {
    const io::Input input("input.csv", pack ? zipped(bytes) : bytes,
                          target == "order" ? io::Binary::refused : io::Binary::kept);
    if (target == "order") return gives_sound_order(input, size % 2 == 1);
    return gives_sound_network(
        input, target == "table" ? table_options(size) : Values{{"format", target}}, size);
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace
}  // namespace netfray::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  const std::string bytes(data, data + size);
  if (netfray::fuzz::is_slow(bytes)) return -1;
  if (!netfray::fuzz::passes(target != nullptr ? target : "table", bytes)) std::abort();
  return 0;
}
