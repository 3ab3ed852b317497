#pragma once

#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// Works out this process's share of the device, at the start of a turn.
void begin_planning(int device);

/// The processes of one user that work on a card. Each locks a byte of an empty file, so one that
/// dies leaves nothing behind. Where there is no such file, a process takes itself to be alone.
class CardUsers {
 public:
  explicit CardUsers(int device);

  void join();
  void leave();
  unsigned others() const;

 private:
  int file_ = -1;  // never closed, which would drop all the process's locks on it
};

}  // namespace netfray::gpu
