#include "experiment/folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "core/files.hpp"
#include "core/refuse.hpp"
#include "experiment/identity.hpp"
#include "experiment/paths.hpp"
#include "experiment/renumber.hpp"
#include "experiment/tables.hpp"
#include "netfray/experiment.hpp"
#include "results/checkpoints.hpp"

namespace netfray {
namespace {

namespace fs = std::filesystem;

List own_names() {
  List names{"manifest.json", "report.html", "figures", "orders", "networks"};
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& table : kind.tables) {
      for (const char* ending : {"", kSummary, kSubjectSummary, kAreas, kAreaSummary})
        names.push_back(table.name + ending + ".csv");
    }
  }
  return names;
}

bool is_own(const std::string& name) { return std::ranges::count(own_names(), name) > 0; }

Growth checked_growth(const fs::path& folder, const Json& saved, const Plan& plan) {
  const Json format = saved.is_object() ? saved.value("format", Json()) : Json();
  if (format.is_number() && format > kResultsFormat) {
    refuse("{} was written by a later netfray, in format {}; upgrade, or choose another --out",
           folder.string(), format.dump());
  }
  Growth growth = growth_of(saved.is_discarded() ? Json() : saved, plan);
  if (!growth.difference) return growth;
  refuse(
      "{} holds the results of another experiment: its config or input files differ, first at "
      "\"{}\". A folder can only gain networks, realizations, analyses and strategies. Choose "
      "another --out, or delete that folder",
      folder.string(), *growth.difference);
}

// A folder that grows gets tables that it did not have, whose names the user may have taken since.
void check_no_strangers(const fs::path& folder, const Json& saved, const Plan& plan) {
  if (saved == experiment_identity(plan) || !fs::exists(folder / "manifest.json")) return;
  const Json tables =
      read_manifest(folder / "manifest.json", [](const Json&) {}).value("tables", Json::array());
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (entry.extension() == ".csv" && is_own(entry.filename()) &&
        std::ranges::count(tables, Json(entry.filename().string())) == 0)
      refuse("{} is not from this experiment, and could be overwritten; move it", entry.string());
  }
}

void check_nothing_in_the_way(const fs::path& folder) {
  if (!fs::exists(folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!is_own(entry.path().filename())) continue;
    refuse("{} is not from this experiment, and could be overwritten; choose another --out",
           entry.path().string());
  }
}

// What a killed run was writing.
void remove_drafts(const fs::path& folder) {
  std::vector<fs::path> drafts;
  const auto note = [&](const fs::path& file) {
    if (file.extension() == kDraftExtension) drafts.push_back(file);
  };
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (is_own(entry.stem().stem())) note(entry);
    if (!fs::is_directory(entry) || !(entry.filename() == "units" || is_own(entry.filename())))
      continue;
    for (const fs::path& file : fs::recursive_directory_iterator(entry)) note(file);
  }
  for (const fs::path& draft : drafts) fs::remove_all(draft);
}

// Release 0.1.0 had no such column. Those of its units that are kept all counted undirected hops.
void add_missing_paths(ResultRows& rows) {
  if (std::ranges::count(find_table(rows.name).second.texts, kPathsColumn) == 0 ||
      rows.table.find(kPathsColumn))
    return;
  add_paths(rows.table, false, false);
}

fs::path unit_file(const fs::path& folder, const Unit& unit) {
  return folder / "units" / (unit.id() + ".unit");
}

std::optional<Record> read_unit(const fs::path& folder, const Unit& unit) {
  const std::optional<std::string> bytes = read_sealed(unit_file(folder, unit));
  if (!bytes) return {};
  Record record = decode(*bytes);
  std::ranges::for_each(record.output.tables, add_missing_paths);
  return record;
}

// The places that a run writes in, which links may have put elsewhere.
std::vector<fs::path> own_places(const fs::path& folder) {
  std::vector<fs::path> places;
  for (const std::string& name : own_names()) places.push_back(real_place(folder / name));
  return places;
}

void check_inputs_are_safe(const fs::path& folder, const Plan& plan) {
  const std::vector<fs::path> places = own_places(folder);
  for (const auto& [file, hash] : plan.inputs()) {
    const fs::path input = real_place(file == "-" ? "/dev/stdin" : file);
    if (std::ranges::any_of(places, [&](const fs::path& own) { return lies_in(own, input); })) {
      refuse(
          "the input {} lies where the results go, and could be overwritten; move it, or choose "
          "another --out",
          file);
    }
  }
}

}  // namespace

fs::path claim_file(const fs::path& folder) { return folder / "units" / "experiment.json"; }

bool is_among_results(const fs::path& folder, const fs::path& file) {
  const fs::path place = real_place(file);
  return place == real_place(folder) || lies_in(real_place(folder / "units"), place) ||
         std::ranges::any_of(own_places(folder),
                             [&](const fs::path& own) { return lies_in(own, place); });
}

bool is_results_folder(const fs::path& folder) {
  std::error_code unknown;
  return fs::exists(claim_file(folder), unknown);
}

Claim::Claim(const fs::path& folder, const Plan& plan) : folder_(folder) {
  const fs::path claim = claim_file(folder);
  std::error_code error;
  if (fs::exists(folder, error) && !fs::is_directory(folder))
    refuse("{} is a file, but --out must name a folder", folder.string());
  if (!error && !fs::exists(claim, error)) check_nothing_in_the_way(folder);
  check_inputs_are_safe(folder, plan);
  fs::create_directories(claim.parent_path(), error);
  if (!error) lock_.reset(std::fopen((folder / "units" / "lock").c_str(), "ae"));
  if (!lock_) {
    if (!error) error.assign(errno, std::generic_category());
    const std::string message = "cannot write in " + folder.string();
    if (error == std::errc::no_space_on_device) throw std::system_error(error, message);
    throw InputError(message + ": " + error.message());
  }
  // Some cluster file systems have no locks at all; that must not stop a run.
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse("another netfray run is at work in {}; wait for it, or choose another --out",
           folder.string());
  }

  if (fs::exists(claim)) {
    finish_renumbering(folder);
    const Json saved = Json::parse(read_file(claim), nullptr, false);
    const Growth growth = checked_growth(folder, saved, plan);
    check_no_strangers(folder, saved, plan);
    remove_drafts(folder);
    if (growth.renumbers()) stage_renumbering(folder, plan, growth);
    finish_renumbering(folder);
  } else {
    for (const Unit& unit : plan.units) {  // with no claim, nothing says whose they were
      fs::remove(unit_file(folder, unit));
      fs::remove_all(checkpoint_folder(folder, unit));
    }
  }
  write_file(claim, pretty(experiment_identity(plan)));
}

void Claim::finish() const {
  if (fs::exists(folder_ / kBeforeGrowing / "manifest.json"))
    fs::remove_all(folder_ / kBeforeGrowing);
}

std::optional<Record> load_unit(const fs::path& folder, const Unit& unit) {
  std::optional<Record> record = read_unit(folder, unit);
  if (!record) return {};
  for (const auto& [name, hash] : record->output.files) {
    if (!fs::exists(folder / name) || file_sha256(folder / name) != hash) return {};
  }
  return record;
}

Record load_unit_again(const fs::path& folder, const Unit& unit) {
  if (std::optional<Record> record = read_unit(folder, unit)) return *std::move(record);
  throw std::runtime_error(unit_file(folder, unit).string() +
                           " was lost during the run; the same command makes it again");
}

std::optional<fs::path> set_results_aside(const fs::path& folder, const std::string& name) {
  if (!fs::exists(folder / "manifest.json")) return {};
  fs::path kept = folder / name;
  for (int number = 2; fs::exists(kept); ++number)
    kept = folder / fmt::format("{}-{}", name, number);
  const fs::path draft = folder / "units" / "superseding";
  fs::remove_all(draft);
  fs::create_directory(draft);
  std::vector<fs::path> results;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (!is_own(entry.filename())) continue;
    fs::copy(entry, draft / entry.filename(), fs::copy_options::recursive);
    // The units that stay have their files in these two.
    if (entry.filename() != "orders" && entry.filename() != "networks") results.push_back(entry);
  }
  fs::rename(draft, kept);
  fs::remove(folder / "manifest.json");
  for (const fs::path& entry : results) fs::remove_all(entry);
  return kept;
}

void save_unit(const fs::path& folder, const Unit& unit, Record& record) {
  for (auto& [name, bytes] : record.output.files) {
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, bytes);
    bytes = sha256(bytes);
  }
  write_sealed(unit_file(folder, unit), encode(record));
  fs::remove_all(checkpoint_folder(folder, unit));
}

fs::path checkpoint_folder(const fs::path& folder, const Unit& unit) {
  constexpr int kLayout = 2;  // goes up whenever an entry of any journal changes its form
  const List& revisions = unit.task->revisions;
  return folder / "units" /
         fmt::format("{}.pieces-{}-{}{}", unit.id(), version(), kLayout,
                     revisions.empty() ? "" : "-" + sha256(packed(revisions)).substr(0, 8));
}

}  // namespace netfray
