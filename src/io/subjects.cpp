#include "io/subjects.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "io/node_lookup.hpp"
#include "io/table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

// As sub-07 stands in sub-07_rest.csv, but not in sub-071.csv.
bool stands_in(std::string_view name, std::string_view label) {
  for (std::size_t at = label.find(name); at < label.size(); at = label.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_alphanumeric(label[at - 1])) &&
        (end == label.size() || !is_alphanumeric(label[end])))
      return true;
  }
  return false;
}

std::optional<Count> only_number_in(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t first = std::min(name.find_first_of(kDigits), name.size());
  return parse_count(name.substr(first, name.find_last_of(kDigits) + 1 - first));
}

}  // namespace

SubjectTable::SubjectTable(const std::filesystem::path& file) : input_(open_beside(file, {})) {
  const auto is_split = [](const SampleRow& row) { return row.cells.size() > 1; };
  RowReader reader(input_, 0, find_dialect(input_, {is_split, is_split}, {}));
  if (!reader.next())
    input_.fail("it is empty; give a header such as subject,group, and then rows");
  const List header(reader.cells().begin(), reader.cells().end());
  std::vector<Place> places;
  while (reader.next()) {
    if (reader.cells().size() > header.size())
      input_.fail(reader.place(), "{} has more cells than the header", in_quotes(reader.line()));
    Table::Row& row = table_.rows.emplace_back(header.size());
    for (std::size_t c = 0; c < reader.cells().size(); ++c) {
      if (!reader.cells()[c].empty()) row[c] = std::string(unguarded(reader.cells()[c]));
    }
    places.push_back(reader.place());
  }
  take_columns(header);
  for (std::size_t r = 0; r < places.size(); ++r) {
    const std::string subject = to_text(table_.rows[r].front());
    if (subject.empty()) input_.fail(places[r], "this row names no subject");
    if (const auto [first, is_new] = rows_.emplace(subject, r); !is_new) {
      input_.fail(places[r], "the subject {} is already on {}", in_quotes(subject),
                  input_.locate(places[first->second]));
    }
  }
}

void SubjectTable::take_columns(const List& header) {
  std::vector<std::size_t> order;
  for (std::size_t c = 0; c < header.size(); ++c) {
    if (std::ranges::count(header, header[c]) > 1 && !header[c].empty())
      input_.fail("two columns are called {}; rename one", in_quotes(header[c]));
    if (!header[c].empty()) order.push_back(c);
  }
  const auto bring = [&](std::size_t to, std::initializer_list<std::string_view> headings) {
    for (const std::string_view heading : headings) {
      const auto found =
          std::ranges::find(order, heading, [&](std::size_t c) { return lowercase(header[c]); });
      if (found == order.end() || found < order.begin() + to) continue;
      std::rotate(order.begin() + to, found, found + 1);
      return true;
    }
    return false;
  };
  // Without a column of that kind, the names may be those of pandas's index.
  if (!bring(0, {"subject", "subject_id", "participant_id", "participant", "file", "id", "name"}) &&
      header.front().empty())
    order.insert(order.begin(), 0);
  // A lone further column has the groups, if subjects share its values.
  const auto is_shared = [&](std::size_t c) {
    std::set<Cell> values;
    for (const Table::Row& row : table_.rows) values.insert(row[c]);
    return 2 * values.size() <= table_.rows.size();
  };
  const bool grouped = bring(1, {"group"}) || (order.size() == 2 && is_shared(order[1]));
  for (const std::size_t c : order) table_.columns.push_back(header[c]);
  table_.columns.front() = "subject";
  if (grouped) table_.columns[1] = "group";
  for (Table::Row& row : table_.rows) {
    Table::Row chosen;
    for (const std::size_t c : order) chosen.push_back(row[c]);
    row = std::move(chosen);
  }
}

std::size_t SubjectTable::row_of_file(const std::string& subject, const std::string& label) const {
  for (const std::string& name : {subject, label}) {
    if (const auto found = rows_.find(name); found != rows_.end()) return found->second;
  }
  std::vector<std::string_view> fitting;
  for (const auto& [name, row] : rows_) {
    const std::optional<Count> number = parse_count(name);
    if (number ? number == only_number_in(subject)
               : stands_in(name, label) || name.ends_with('/' + label))
      fitting.push_back(name);
  }
  if (fitting.size() == 1) return rows_.find(fitting.front())->second;
  if (fitting.empty()) {
    input_.fail("no row has the subject {}; below its header, its names are like {}",
                in_quotes(subject), in_quotes(rows_.empty() ? "" : rows_.begin()->first));
  }
  input_.fail("both {} and {} may be the subject {}; give that name in full", in_quotes(fitting[0]),
              in_quotes(fitting[1]), in_quotes(subject));
}

std::size_t SubjectTable::row_of_layer(Count layer, Count layers) const {
  if (rows_.size() != layers)
    input_.fail("it has {} below its header, but there are {} matrices",
                counted(rows_.size(), "row"), layers);
  const Count first = rows_.contains("0") ? 0 : 1;
  for (Count number = first; number < first + layers; ++number) {
    if (!rows_.contains(std::to_string(number))) return layer;
  }
  return rows_.at(std::to_string(first + layer));
}

}  // namespace netfray::io
