#include "io/node_lookup.hpp"

#include "core/refuse.hpp"
#include "io/formats.hpp"
#include "netfray/table.hpp"

namespace netfray {
namespace io {
namespace {

constexpr std::size_t kUnknownShown = 20;

// It has its network's encoding, unless it is UTF-8, as all that netfray writes is.
Input open_in_encoding_of(const std::filesystem::path& file, const Network& network) {
  if (!network.facts.contains("encoding")) return Input::open(file, {}, Binary::kept);
  try {
    if (std::filesystem::is_regular_file(file)) return Input::open(file, "UTF-8", Binary::kept);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is not
  }
  return Input::open(file, network.facts.text("encoding"), Binary::kept);
}

}  // namespace

Input open_beside(const std::filesystem::path& file, const Network& network) {
  Input input = open_in_encoding_of(file, network);
  if (!input.is_binary()) return input;
  try {
    return {input.name(), read_sheet(input, {}).text};
  } catch (const InputError&) {
    input.fail("this is neither text nor a workbook of one sheet; save the table as CSV");
  }
}

NodeLookup::NodeLookup(const Input& input, const Network& network)
    : input_(input), network_(network) {
  for (const std::string& name : network.names) nodes_.emplace(name, nodes_.size());
}

std::optional<Node> NodeLookup::find_exact(std::string_view name) const {
  if (network_.names.empty()) {
    const std::optional<Count> number = parse_count(name);
    if (!number || *number >= network_.graph.nodes || network_.name(*number) != name) return {};
    return *number;
  }
  const auto found = nodes_.find(name);
  return found == nodes_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Node> NodeLookup::find(std::string_view name) const {
  std::optional<Node> node = find_exact(unguarded(name));
  if (!node) node = find_exact(name);
  if (const std::optional<Count> whole = node ? std::nullopt : parse_whole_real(name))
    node = find_exact(std::to_string(*whole));
  return node;
}

std::optional<Node> NodeLookup::expect(std::string_view name, Place place) {
  const std::optional<Node> found = find(name);
  if (!found) note_unknown("node " + in_quotes(name), place);
  return found;
}

void NodeLookup::note_unknown(const std::string& entry, Place place) {
  if (unknown_.insert(entry).second && shown_.size() < kUnknownShown)
    shown_.emplace_back(entry, place);
}

void NodeLookup::check() const {
  if (unknown_.empty()) return;
  std::string list = shown_[0].first;
  for (const auto& [entry, place] : std::span(shown_).subspan(1))
    list += fmt::format(", no {} ({})", entry, input_.locate(place));
  if (unknown_.size() > 1)
    list += fmt::format("{}: {} unknown in all",
                        unknown_.size() > shown_.size() ? " and so on" : "", unknown_.size());
  input_.fail(shown_[0].second, "the network has no {}; its names are like {}", list,
              in_quotes(network_.name(0)));
}

}  // namespace io

Node find_node(const Network& network, std::string_view name) {
  const io::Input typed;
  if (const std::optional<Node> found = io::NodeLookup(typed, network).find(name)) return *found;
  refuse("the network has no node {}; its names are like {}", in_quotes(name),
         in_quotes(network.name(0)));
}

}  // namespace netfray
