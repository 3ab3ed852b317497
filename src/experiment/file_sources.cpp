// The networks of an entry that names files, or holds networks in memory.

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/packing.hpp"
#include "core/refuse.hpp"
#include "experiment/identity.hpp"
#include "experiment/paths.hpp"
#include "graph/positions.hpp"
#include "io/coordinates.hpp"
#include "io/patterns.hpp"
#include "io/subjects.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

bool has_threshold(const Values& values) {
  return values.contains("density") || values.contains("min_weight");
}

// What a network in memory has beside its graph and names.
Values hashes_of_extras(const Network& network) {
  Values hashes;
  std::string described = packed(network.positions);
  for (const auto& [name, values] : network.attributes) {
    for (const auto& [v, text] : values) described += packed(name) + packed(v) + packed(text);
  }
  if (!network.attributes.empty()) hashes["attributes"] = sha256(described);
  if (const std::optional<Demand>& demand = network.graph.demand)
    hashes["trips"] = sha256(packed(demand->trips) + packed(demand->zones));
  if (network.facts.contains(io::kCoordinatesHash))
    hashes["coordinates"] = network.facts.at(io::kCoordinatesHash);
  return hashes;
}

// A layer goes by its own content, so that an array may be saved again with more subjects.
bool is_whole_file(const Network& network) {
  return network.facts.contains("sha256") && !network.facts.contains("layer");
}

Source with_network(Source source, std::shared_ptr<const Network> network) {
  check_network(*network);
  const Graph& graph = network->graph;
  source.identity = graph_identity(graph);
  // Full matrices differ only in their weights.
  if (has_threshold(source.transform_values))
    source.identity ^= std::stoull(sha256(packed(graph.weights)).substr(0, 16), nullptr, 16);
  source.hashed = by_content(read_parameters(), source.values);
  source.hashed["file"] = is_whole_file(*network)
                              ? network->facts.text("sha256")
                              : sha256(packed(graph.edges) + packed(graph.weights) +
                                       packed(graph.weight_kind) + packed(graph.nodes) +
                                       packed(network->names) + (graph.directed ? "directed" : ""));
  if (!network->facts.contains("sha256")) source.hashed.merge(hashes_of_extras(*network));
  source.facts = network->facts;
  source.notes = network->notes;
  Outline outline =
      transforms_in(source.transform_values).empty() ? measured_outline(graph) : outline_of(graph);
  outline.placed = axes_of(*network).has_value();
  outline.straight_links = network->facts.is("weights", "distance");
  const bool has_coordinates = network->facts.contains(io::kCoordinatesHash);
  outline.on_circle = outline.mapped = has_coordinates && !network->hidden->angle.empty();
  source.preview = {outline, std::move(network), has_coordinates};
  return source;
}

fs::path last_parts(const fs::path& file, std::ptrdiff_t parts) {
  fs::path end;
  for (auto part = std::prev(file.end(), parts); part != file.end(); ++part) end /= *part;
  return end;
}

// Enough of a match's path to tell it from the others, and nothing of where the project lies.
fs::path cohort_label(const fs::path& file, const fs::path& pattern, bool in_project) {
  const std::ptrdiff_t varying = io::varying_parts(pattern);
  const std::ptrdiff_t kept =
      varying > 1 && in_project
          ? std::max(varying,
                     std::ranges::count_if(pattern, [](auto& part) { return part != ".."; }))
          : varying;
  return last_parts(file, kept);
}

struct Member {
  fs::path file;
  std::string label;
};

std::vector<Member> matches_of(const std::string& name, const fs::path& folder) {
  const fs::path pattern = expanded(name);
  const bool wild = is_pattern(folder, pattern);
  const bool in_project = pattern.is_relative() && pattern == name;
  std::vector<Member> members;
  for (const fs::path& file : named_files(folder, pattern))
    members.push_back({file, name == "-" ? "stdin"
                             : wild      ? cohort_label(file, pattern, in_project)
                                         : file.filename()});
  return members;
}

// Files of one name go by as many of their folders as tell them apart.
std::vector<Member> members_of(const List& names, const fs::path& folder) {
  std::vector<Member> members;
  for (const std::string& name : names)
    std::ranges::copy(matches_of(name, folder), std::back_inserter(members));
  for (std::ptrdiff_t parts = 2; names.size() > 1; ++parts) {
    std::set<std::string> labels;
    for (const Member& member : members) labels.insert(member.label);
    if (labels.size() == members.size()) break;
    bool longer = false;
    for (Member& member : members) {
      if (std::distance(member.file.begin(), member.file.end()) < parts) continue;
      member.label = last_parts(member.file, parts);
      longer = true;
    }
    if (!longer) throw InputError("\"file\" lists one file twice");
  }
  return members;
}

// Gives subjects their labels, and says whether their summaries are pooled.
class Roster {
 public:
  Roster(const Values& values, const fs::path& folder, const std::string& default_name)
      : named_(values.contains("name")),
        name_(named_ ? values.text("name") : default_name),
        pooled_(named_ || values.contains("subjects") || has_threshold(values)) {
    if (!values.contains("subjects")) return;
    const Values file = anchored(only(std::array{subjects_parameter()}, values), folder);
    by_content(std::array{subjects_parameter()}, file);  // refuses a pipe
    table_.emplace(file.text("subjects"));
  }

  // A subject is its file less the extension, or its folder where all files have one name.
  void add_file(Source& source, const fs::path& label, bool by_folder) const {
    fs::path subject = by_folder && label.has_parent_path() ? label.parent_path() : label;
    if (subject == label && subject.extension() == ".gz") subject.replace_extension();
    if (!by_folder) subject.replace_extension();
    add(source, subject, table_ ? table_->row_of_file(subject, label) : 0, pooled_);
  }

  void add_layer(Source& source, Count layer, Count layers) const {
    const std::size_t row = table_ ? table_->row_of_layer(layer, layers) : 0;
    add(source, table_ ? to_text(table_->table().rows[row].front()) : std::to_string(layer), row,
        true);
  }

 private:
  void add(Source& source, const std::string& subject, std::size_t row, bool pooled) const {
    if (pooled) source.cohort = name_;
    Table& labels = source.labels =
        table_ ? Table{table_->table().columns, {table_->table().rows[row]}}
               : Table{{"subject"}, {{Cell()}}};
    labels.rows[0].front() = subject;
    for (std::string& column : std::span(labels.columns).subspan(1)) {
      constexpr std::string_view kTaken[] = {"network",  "subject", "realization",
                                             "analysis", "density", "min_weight"};
      if (std::ranges::count(kTaken, column) > 0) column.insert(0, "subject_");
    }
    if (!named_ || labels.find("group")) return;
    labels.columns.insert(labels.columns.begin() + 1, "group");
    labels.rows[0].insert(labels.rows[0].begin() + 1, name_);
  }

  bool named_;
  std::string name_;
  bool pooled_;
  std::optional<io::SubjectTable> table_;
};

// A threshold ranks links by the file's values, even where nothing else is to follow them.
std::vector<Network> read_for(Source& source, const Values& values, const fs::path& folder) {
  source.values = anchored(only(read_parameters(), values), folder);
  by_content(read_parameters(), source.values);  // refuses a pipe before it is emptied
  const bool implied = has_threshold(values) && source.values.emplace("weights", "strength").second;
  if (implied) source.transform_values["binarize"] = true;
  return at_place(implied ? "a threshold reads the weights as strengths" : "",
                  [&] { return read_networks(source.file, source.values); });
}

}  // namespace

Values expand_files(const Values& given, const fs::path& folder, const TakeSource& take) {
  const List* const listed = std::get_if<List>(&given.at("file"));
  Values values = given;
  if (listed != nullptr && !listed->empty()) values["file"] = listed->front();
  values = resolve(file_keys(), values);
  const List names = listed != nullptr ? *listed : List{values.text("file")};
  const std::vector<Member> members = members_of(names, folder);
  const fs::path first = expanded(names.front());
  const bool several = listed != nullptr || is_pattern(folder, first);
  const Roster roster(
      values, folder,
      listed != nullptr ? "subjects" : last_parts(first, io::varying_parts(first)).string());
  const bool by_folder = several && std::ranges::all_of(members, [&](const Member& member) {
                           return member.file.filename() == first.filename() &&
                                  fs::path(member.label).has_parent_path();
                         });

  for (const auto& [file, label] : members) {
    Source whole = source_from(values, label);
    if (several && values.contains("name")) whole.name += ": " + label;
    whole.file = file;
    for (Network& network : read_for(whole, values, folder)) {
      Source source = whole;
      if (const Values& facts = network.facts; facts.contains("layer")) {
        source.name += fmt::format(": {}", facts.count("layer"));
        if (members.size() == 1) {
          roster.add_layer(source, facts.count("layer"), facts.count("layers"));
        } else {
          roster.add_file(source, fmt::format("{}:{}", label, facts.count("layer")), true);
        }
      } else if (several || values.contains("subjects")) {
        const bool wild = by_folder && names.size() == 1;
        roster.add_file(source, wild ? last_parts(file, io::varying_parts(first)) : fs::path(label),
                        by_folder);
      }
      take(with_network(std::move(source), std::make_shared<const Network>(std::move(network))));
    }
  }
  values = anchored(values, folder);
  List patterns;
  for (const std::string& name : names) {
    const fs::path start =
        is_pattern(folder, expanded(name)) ? io::as_pattern(fs::current_path() / folder) : folder;
    patterns.push_back(anchored({{"file", name}}, start).text("file"));
  }
  values["file"] = listed != nullptr ? Value(patterns) : Value(patterns.front());
  return values;
}

Values expand_memory(const NetworkEntry& entry, const fs::path& folder, const TakeSource& take) {
  if (entry.network) {
    Values values = resolve(network_parameters(), entry.values);
    take(with_network(source_from(values, "network"), entry.network));
    return values;
  }
  const Values values =
      resolve(joined(network_parameters(), std::array{subjects_parameter()}), entry.values);
  const Roster roster(values, folder, "subjects");
  for (Count layer = 0; layer < entry.subjects.size(); ++layer) {
    Source source = source_from(values, "subjects");
    source.name += fmt::format(": {}", layer);
    roster.add_layer(source, layer, entry.subjects.size());
    take(with_network(std::move(source), entry.subjects[layer]));
  }
  return anchored(values, folder);
}

}  // namespace netfray
