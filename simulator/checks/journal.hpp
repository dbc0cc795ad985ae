// Keeps what global memory held before a launch wrote to it, so that the launch can be undone.
#pragma once

#include <mutex>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

class Journal {
 public:
  // `marks` is null, or has a byte for each of the region's, and is kept along with them.
  void keep(const Access& access, std::uint8_t* marks);

  void keep(const BulkAccess& access, std::uint8_t* marks);

  void undo();
  void forget();

 private:
  struct Pages;

  void keep(Region& region, Stretch stretch, std::uint8_t* marks);

  struct Entry {
    std::atomic<bool>* is_kept;
    std::uint8_t* location;
    std::vector<std::uint8_t> bytes;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace warplab::sim
