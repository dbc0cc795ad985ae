// A sparse file that holds the buffers for which the machine has no memory. The operating system
// keeps as many of its pages in memory as it can spare.
#pragma once

#include <cstdint>
#include <map>

#include "simulator/engine/zero_pages.hpp"

namespace warplab::sim {

class BackingFile {
 public:
  // The descriptor must stay open. The file's length is the most that it will hold.
  explicit BackingFile(int descriptor) : descriptor_(descriptor) {}

  // Throws std::bad_alloc if the file or its disk is full.
  ZeroPages<std::uint8_t> take(std::uint64_t bytes);

  // For pages that came from take().
  void give_back(ZeroPages<std::uint8_t> pages);

 private:
  struct Stretch {
    std::uint64_t bytes;
    const std::uint8_t* mapped_at;
  };

  int descriptor_;
  std::map<std::uint64_t, Stretch> taken_;  // by their offsets in the file
};

}  // namespace warplab::sim
