#include "cli/launcher.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <optional>
#include <sstream>

#include "netfray/workers.hpp"

namespace netfray::cli {
namespace {

std::optional<unsigned> count_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? std::nullopt
                          : std::optional<unsigned>(std::strtoul(value, nullptr, 10));
}

// Whether Slurm started this process, or one above it, as a task with no terminal.
bool in_batch_task() {
  int terminal = 0;  // of the process below
  for (pid_t pid = getpid(); pid > 0;) {
    std::string stat;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), stat);
    if (stat.find("(slurmstepd)") != std::string::npos) return terminal == 0;
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    std::string skipped;
    if (!(fields >> skipped >> pid >> skipped >> skipped >> terminal)) break;
  }
  return false;
}

bool has_process_manager() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("PMI")) return true;
  }
  return false;
}

// `srun -n 4 --pty bash` makes the shell the first of four tasks, and every command inherits that.
bool in_slurm_shell() {
  const bool under_hydra = count_in("MPI_LOCALNRANKS").has_value();
  return count_in("SLURM_STEP_NUM_TASKS") && count_in("SLURM_PROCID").value_or(0) == 0 &&
         !under_hydra && (count_in("SLURM_PTY_PORT") || !has_process_manager()) && !in_batch_task();
}

// A thread of its own asks for every core, and gets those of the job.
unsigned unbound_threads() {
  const auto ask = [] {
    cpu_set_t all;
    std::memset(&all, 0xFF, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    return available_threads();
  };
  return std::async(std::launch::async, ask).get();
}

}  // namespace

unsigned launched_ranks() {
  if (const auto ranks = count_in("OMPI_COMM_WORLD_SIZE")) return *ranks;
  if (in_slurm_shell()) return 1;
  return count_in("PMI_SIZE").value_or(count_in("SLURM_STEP_NUM_TASKS").value_or(1));
}

std::string binding_advice() {
  const unsigned ranks =
      count_in("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(count_in("OMPI_COMM_WORLD_SIZE").value_or(0));
  if (ranks == 0) return {};
  const unsigned share = unbound_threads() / ranks;
  if (share < 2 * available_threads()) return {};
  return fmt::format(
      "mpirun has bound each rank to {} of the {} cores that it could use; pass --bind-to none to "
      "mpirun",
      available_threads(), share);
}

}  // namespace netfray::cli
