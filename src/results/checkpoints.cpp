#include "results/checkpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stopwatch.hpp"
#include "results/sealed.hpp"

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

Journal Pieces::journal(std::string_view key, std::function<void(double)> progress) const {
  Journal journal{std::move(progress)};
  if (folder) journal.entry = SavedEntries(*folder / key, save_every);
  return journal;
}

std::size_t Pieces::count_for(double work_seconds) const {
  constexpr double kMostPieces = 1e6;
  const double saves = folder ? std::ceil(work_seconds / speed / save_every) : 0;
  return static_cast<std::size_t>(std::clamp(saves, 1.0, kMostPieces));
}

void Pieces::run(std::string_view key, std::size_t count,
                 const std::function<std::string(std::size_t)>& make,
                 const std::function<void(std::size_t, std::string_view)>& take) const {
  const auto piece = [&](std::size_t i) -> std::string {
    if (i >= count) return {};
    if (!folder) return make(i);
    const std::filesystem::path file = *folder / fmt::format("{}-{}-of-{}", key, i + 1, count);
    if (std::optional<std::string> saved = read_sealed(file)) return *std::move(saved);
    std::string bytes = make(i);
    std::filesystem::create_directories(*folder);
    write_sealed(file, bytes);
    return bytes;
  };
  for (std::size_t first = 0; first < count; first += team.size) {
    const std::vector<std::string> round = team.gather(piece(first + team.rank));
    for (std::size_t i = first; i < std::min(count, first + team.size); ++i)
      take(i, round[i - first]);
  }
}

}  // namespace netfray
