#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/launcher.hpp"
#include "netfray/error.hpp"

#ifdef NETFRAY_HAS_MPI
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>
#endif

namespace netfray::cli {
namespace {

#ifdef NETFRAY_HAS_MPI

std::vector<std::string> gather(const Team& team, std::string own) {
  // Blocking calls spin, and a rank may wait here for hours.
  std::vector<std::uint64_t> sizes(team.size);
  const std::uint64_t own_size = own.size();
  MPI_Request request{};
  MPI_Iallgather(&own_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD,
                 &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
    std::this_thread::sleep_for(std::chrono::microseconds(200));

  constexpr std::size_t kLongest = 1 << 30;  // MPI counts in ints
  std::vector<std::string> messages(team.size);
  messages[team.rank] = std::move(own);
  for (unsigned rank = 0; rank < team.size; ++rank) {
    messages[rank].resize(sizes[rank]);
    for (std::size_t at = 0; at < sizes[rank]; at += kLongest) {
      MPI_Bcast(&messages[rank][at], static_cast<int>(std::min(kLongest, sizes[rank] - at)),
                MPI_BYTE, static_cast<int>(rank), MPI_COMM_WORLD);
    }
  }
  return messages;
}

Team start_mpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const auto ask = [](auto question, MPI_Comm group) {
    int answer = 0;
    question(group, &answer);
    return static_cast<unsigned>(answer);
  };
  Team team{ask(MPI_Comm_rank, MPI_COMM_WORLD), ask(MPI_Comm_size, MPI_COMM_WORLD),
            ask(MPI_Comm_rank, machine), ask(MPI_Comm_size, machine)};
  MPI_Comm_free(&machine);
  team.gather = std::bind_front(gather, team);
  return team;
}

#endif

}  // namespace

Team join_ranks([[maybe_unused]] const std::string& command) {
  // Starting MPI takes longer than many jobs, so it is left alone unless a launcher says otherwise.
  const unsigned launched = launched_ranks();
  if (launched <= 1) return {};
#ifdef NETFRAY_HAS_MPI
  Team team = start_mpi();
  if (team.size == launched) {
    if (std::ranges::count(team.gather(command), command) == team.size) return team;
    throw InputError("the ranks were given different commands; every rank needs the same one");
  }
#endif
  throw InputError(fmt::format(
      "started as one of {} ranks, but this netfray cannot reach the others. With srun, "
      "give the --mpi= that suits its MPI, such as --mpi=pmix or --mpi=pmi2; else build "
      "it again with the launcher's mpicxx on PATH, or start one process",
      launched));
}

void leave_ranks([[maybe_unused]] int status) {
#ifdef NETFRAY_HAS_MPI
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) return;
  if (status != 0) {
    // An abort ends the launcher too, which may not yet have passed on the reason.
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
#endif
}

}  // namespace netfray::cli
