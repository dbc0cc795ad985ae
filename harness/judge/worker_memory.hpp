// Where one simulator keeps its buffers: in a share of this machine's memory, and beyond that in a
// file.
#pragma once

#include <cstdint>
#include <string>

#include "harness/support/descriptor.hpp"

namespace warplab {

class WorkerMemory {
 public:
  // Takes room for buffers of that many bytes, or else what the workers that run now have left.
  explicit WorkerMemory(std::uint64_t wanted_bytes);
  ~WorkerMemory();
  WorkerMemory(const WorkerMemory&) = delete;
  WorkerMemory& operator=(const WorkerMemory&) = delete;

  std::uint64_t bytes_for_buffers() const { return bytes_for_buffers_; }

  // A sparse file with no name, or -1 if none could be made.
  int backing_file() const { return backing_file_.number(); }

 private:
  std::uint64_t bytes_for_buffers_ = 0;
  Descriptor backing_file_;
};

// The reason, and the remedy, for a size whose buffers found no room in either place.
std::string describe_lack_of_room();

}  // namespace warplab
