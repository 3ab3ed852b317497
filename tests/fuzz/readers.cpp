// Any bytes must give a sound network or order, or an InputError. Their length picks the options.
// Targets: table gml graphml pajek matrix_market metis tntp order
// Targets: gexf json dimacs dl dot npy npz xlsx

#include <zip.h>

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
  zip_source_t* const target = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_t* const archive = zip_open_from_source(target, ZIP_TRUNCATE, nullptr);
  zip_source_keep(target);
  while (!members.empty()) {
    const std::string name(io::take_line(members));
    const std::string_view bytes = members.substr(0, members.find('\f'));
    members.remove_prefix(std::min(bytes.size() + 1, members.size()));
    zip_source_t* const source = zip_source_buffer(archive, bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
    if (index < 0) zip_source_free(source);
    if (index >= 0) zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
  }
  if (zip_close(archive) != 0) zip_discard(archive);
  std::string packed(1 << 18, 0);
  const bool opened = zip_source_open(target) == 0;
  packed.resize(opened ? zip_source_read(target, packed.data(), packed.size()) : 0);
  zip_source_free(target);
  return packed;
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
