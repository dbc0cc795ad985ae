// Keeps what global memory held before a launch wrote to it, so that the launch can be undone.
#pragma once

#include <mutex>

#include "simulator/checks/written_bits.hpp"

namespace warplab::sim {

class Journal {
 public:
  explicit Journal(Memory& memory) : memory_(memory) {}

  // Any core may call these. `written` is null, or is kept along with the region's bytes.
  void keep(const BatchAccess& access, WrittenBits* written);
  void keep(const BulkAccess& access, WrittenBits* written);

  void undo();
  void forget();

 private:
  class Copy;
  struct Pages;

  Pages& pages_of(Region& region, WrittenBits* written);

  Memory& memory_;
  std::mutex mutex_;
  std::vector<Pages*> regions_;  // that this launch has written to
};

}  // namespace warplab::sim
