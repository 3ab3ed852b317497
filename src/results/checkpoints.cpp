#include "results/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/files.hpp"
#include "core/machine.hpp"
#include "netfray/parameters.hpp"

namespace netfray {
namespace {

// Each file holds a run of entries, and is named after the first.
class SavedEntries {
 public:
  SavedEntries(std::filesystem::path stem, double save_every)
      : stem_(std::move(stem)), save_every_(save_every) {}

  std::string operator()(const Journal::Make& make) {
    if (taken_ == 0) {
      if (const auto saved = read_sealed(file())) run_ = unpacked<List>(*saved);
      replaying_ = !run_.empty();
      unsaved_ = {};
    }
    if (!replaying_) run_.push_back(make());
    std::string entry = run_[taken_++];
    if (replaying_ ? taken_ < run_.size() : unsaved_.seconds() < save_every_) return entry;
    if (!replaying_) {
      std::filesystem::create_directories(stem_.parent_path());
      write_sealed(file(), packed(run_));
    }
    first_ += std::exchange(taken_, 0);
    run_.clear();
    return entry;
  }

 private:
  std::string file() const { return fmt::format("{}-from-{}", stem_.string(), first_); }

  std::filesystem::path stem_;
  double save_every_;
  List run_;
  std::size_t first_ = 0;
  std::size_t taken_ = 0;
  bool replaying_ = false;
  Stopwatch unsaved_;
};

}  // namespace

Journal Checkpoints::journal(std::string_view key, std::function<void(double)> progress) const {
  Journal journal{std::move(progress)};
  if (folder) journal.entry = SavedEntries(*folder / key, save_every);
  return journal;
}

std::size_t Checkpoints::parts_for(double work_seconds) const {
  constexpr double kMostParts = 1e6;
  const double saves = folder ? std::ceil(work_seconds / speed / save_every) : 0;
  return static_cast<std::size_t>(std::clamp(saves, 1.0, kMostParts));
}

void Checkpoints::in_parts(std::string_view key, std::size_t parts,
                           const std::function<std::string(std::size_t)>& make,
                           const std::function<void(std::size_t, std::string_view)>& take) const {
  // The parts were cut to the time between saves, so each round is saved as it ends.
  const Journal rounds =
      Checkpoints{folder}.journal(fmt::format("{}-{}-parts-by-{}", key, parts, team.size));
  for (std::size_t first = 0; first < parts; first += team.size) {
    // The leader sends a round that was saved, or nothing if all are to make it.
    const auto settle = [&](const std::string& saved) {
      const std::string sent = team.gather(saved).front();
      const std::size_t own = first + team.rank;
      return sent.empty() ? packed(team.gather(own < parts ? make(own) : "")) : sent;
    };
    std::string round;
    const std::string saved =
        team.rank == 0 ? rounds.entry([&] { return round = settle({}); }) : "";
    if (round.empty()) round = settle(saved);
    const auto made = unpacked<List>(round);
    for (std::size_t i = first; i < std::min(parts, first + team.size); ++i)
      take(i, made[i - first]);
  }
}

void write_sealed(const std::filesystem::path& file, std::string_view bytes) {
  AtomicFile out(file);
  out.write(bytes);
  out.write(sha256(bytes));
  out.commit();
}

std::optional<std::string> read_sealed(const std::filesystem::path& file) {
  constexpr std::size_t kSealSize = 64;
  if (!std::filesystem::exists(file)) return {};
  std::string bytes = read_file(file);
  if (bytes.size() < kSealSize) return {};
  const std::string seal = bytes.substr(bytes.size() - kSealSize);
  bytes.resize(bytes.size() - kSealSize);
  if (seal != sha256(bytes)) return {};
  return bytes;
}

}  // namespace netfray
